"""Learning from recordings with no actions: python -m benchmarks.footage [TABLE ...]

Fills docs/footage.md. Each table can have a process of its own, once `levels` has its base model.
"""

import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from sklearn.ensemble import RandomForestClassifier

import playalike
import playalike_trainers
from benchmarks import camera_stealth
from benchmarks.discovery_data import film, personas_of, play
from benchmarks.scripted import TEST_SEED
from benchmarks.tables import RESULTS, measured, write_table
from playalike import Episode
from playalike.arrays import Floats
from playalike.measures.slider import quarter_mixes
from playalike.recordings.writing import write_take
from playalike.runtime.model_player import play_mixes
from playalike_examples.stealth.levels import LEVELS
from playalike_trainers.imitation.recipe import FOOTAGE_BASELINE
from playalike_trainers.training.methods import NEED_NO_ACTIONS, WATCHING

NAME, PAGE = "footage", "footage.md"
KEPT = RESULTS / "footage-data"
STYLES = ("camouflage", "takedown", "vents")
HARDEST = ("camouflage-moved", "flipped")
RECORDED, EPISODES = 20, 400
MINUTES, CAMERA_MINUTES = 5, 20
OTHER_GAMES = (
    ("doom", "video", 45),
    ("racing", "telemetry", MINUTES),
    ("platformer", "telemetry", MINUTES),
    ("platformer", "video", 10),
)
RECORDING_SEED = 100
BASELINE = FOOTAGE_BASELINE.model_copy(update={"patience": 1000})
"""A baseline never gives up before its time."""


def videos(game: str) -> Path:
    """A folder for each scripted persona."""
    for number, persona in enumerate(personas_of(game)):
        folder = KEPT / f"{game}-videos" / persona
        if len(list(folder.glob("*.mp4"))) < RECORDED:
            film(game, persona, RECORDED, RECORDING_SEED + number, folder)
    return KEPT / f"{game}-videos"


def recorded(game: str) -> list[list[Episode]]:
    personas = enumerate(personas_of(game))
    return [play(game, persona, RECORDED, RECORDING_SEED + number) for number, persona in personas]


def discovered() -> Path:
    """Styles found in unlabelled videos, each then named after the script behind most of it."""
    heap, found = KEPT / "unlabelled", KEPT / "styles"
    if not found.exists():
        heap.mkdir(parents=True, exist_ok=True)
        for video in videos("stealth").glob("*/*.mp4"):
            shutil.copy(video, heap)
        playalike_trainers.discover(heap, found)
        pairs = Counter(
            (str(e.persona), Path(e.file or "").name.partition("-")[0])
            for e in playalike.read_recordings(found)
        )
        playalike_trainers.restyle(
            found, rename=dict(pair for pair, _ in pairs.most_common()[::-1])
        )
    return found


def trained(
    name: str,
    recordings: Path,
    game: str,
    method: str = "dtwi",
    start: Path | None = None,
    seed: int = 0,
    minutes: float = MINUTES,
) -> Path:
    run = KEPT / "runs" / name
    if not (run / "report.html").exists():
        recipe = "default" if method == "dtwi" else BASELINE
        playalike_trainers.train(
            recordings,
            run,
            game,
            method,
            minutes,
            seed,
            overwrite=True,
            start_from=start,
            recipe=recipe,
        )
    return run


def stealth(level: str) -> str:
    return f"example:stealth?level={level}"


def run_name(level: str, method: str, seed: int) -> str:
    return f"{method}-{level}" + (f"-{seed}" if seed else "")


def stealth_run(level: str, method: str = "dtwi", seed: int = 0) -> Path:
    """Every method starts an altered level from the same model of the base level."""
    recordings = discovered()
    if method not in NEED_NO_ACTIONS:
        recordings = KEPT / "with-actions"
        if not recordings.exists():
            for episodes in recorded("stealth"):
                write_take(recordings / str(episodes[0].persona), episodes)
    start = None if level == "base" else stealth_run("base", seed=seed)
    name = run_name(level, method, seed)
    return trained(name, recordings, stealth(level), method, start, seed)


def played(run: Path, game: str, mixes: Floats, each: int = EPISODES) -> list[list[Episode]]:
    by_mix: list[list[Episode]] = [[] for _ in mixes]
    with playalike.open_game(game, seed=TEST_SEED) as live:
        keep = {sensor.name for sensor in live.spec.own_sensors if sensor.is_plain_vector}
        model = playalike.Model(run / "persona.onnx")
        for row, episode in play_mixes(live, model, mixes, each, keep=keep):
            by_mix[row].append(episode)
    return by_mix


def completed_shares(episodes: Sequence[Episode]) -> list[float]:
    """The share completed in each style, by the game's own rule, and then in any."""
    won = Counter(event.name for e in episodes for _, event in e.events if event.completed)
    return [count / len(episodes) for count in (*(won[style] for style in STYLES), won.total())]


def in_style(level: str, method: str = "dtwi", seed: int = 0) -> list[float]:
    def measure() -> list[float]:
        by_style = played(stealth_run(level, method, seed), stealth(level), np.eye(3))
        return [completed_shares(some)[style] for style, some in enumerate(by_style)]

    return list(measured(NAME, run_name(level, method, seed), measure))


def levels() -> None:
    """The hardest are trained a second time, from a base model of their own."""
    runs = [*((level, 0) for level in LEVELS), *((level, 1) for level in ("base", *HARDEST))]
    rows = [
        [f"`{level}`", str(seed), *(f"{share:.1%}" for share in in_style(level, seed=seed))]
        for level, seed in runs
    ]
    write_table(PAGE, "levels", ["Level", "Seed", *STYLES], rows)


def baselines() -> None:
    rows = [
        [f"`{method}`", *(f"{1 - np.mean(in_style(level, method)):.1%}" for level in HARDEST)]
        for method in WATCHING
    ]
    write_table(PAGE, "baselines", ["Failures of", *(f"`{level}`" for level in HARDEST)], rows)


def mixes() -> None:
    asked = quarter_mixes(3, 4)

    def measure(level: str) -> list[list[float]]:
        by_mix = played(stealth_run(level), stealth(level), asked)
        return list(map(completed_shares, by_mix))

    rows = []
    for level in ("base", *HARDEST):
        shares = np.array(measured(NAME, f"mixes-{level}", partial(measure, level)))
        completion, pure = shares[:, -1], asked.max(axis=1) == 1
        weakest = (f"{completion[which].min():.1%}" for which in (pure, ~pure))
        rows.append([f"`{level}`", *weakest, f"{np.abs(shares[:, :-1] - asked).max():.3f}"])
    header = ["Level", "Least completion, pure", "Least completion, mixed", "Worst share error"]
    write_table(PAGE, "mixes", header, rows)


def control() -> None:
    """Each persona's folder holds the next one's videos."""

    def measure() -> list[list[float]]:
        folder = KEPT / "swapped"
        for name, source in zip(STYLES, np.roll(STYLES, -1), strict=True):
            shutil.copytree(videos("stealth") / source, folder / name, dirs_exist_ok=True)
        run = trained("swapped", folder, stealth("base"))
        return list(map(completed_shares, played(run, stealth("base"), np.eye(3))))

    rows = [
        [name, str(source), *(f"{share:.1%}" for share in shares[:-1])]
        for name, source, shares in zip(
            STYLES, np.roll(STYLES, -1), measured(NAME, "swapped", measure), strict=True
        )
    ]
    write_table(PAGE, "control", ["Persona", "Given the videos of", *STYLES], rows)


def camera() -> None:
    """The agent's one sensor is a camera, which the policy and the reward both read."""

    def measure() -> list[list[float]]:
        run = trained("camera", discovered(), camera_stealth.ADDRESS, minutes=CAMERA_MINUTES)
        return list(map(completed_shares, played(run, camera_stealth.ADDRESS, np.eye(3))))

    shares = np.diagonal(measured(NAME, "camera", measure))
    write_table(PAGE, "camera", STYLES, [[f"{share:.1%}" for share in shares]])


def vectors(episode: Episode) -> dict[str, Floats]:
    sensors = zip(episode.spec.sensors, episode.observations, strict=True)
    return {
        f"{sensor.name}[{column}]": rows[:, column]
        for sensor, rows in sensors
        if sensor.is_plain_vector and not sensor.is_bridge
        for column in range(sensor.size)
    }


def telemetry(game: str) -> Path:
    for episodes in recorded(game):
        folder = KEPT / f"{game}-telemetry" / str(episodes[0].persona)
        folder.mkdir(parents=True, exist_ok=True)
        tables = [pd.DataFrame({"episode": n, **vectors(e)}) for n, e in enumerate(episodes)]
        pd.concat(tables).to_csv(folder / "play.csv", index=False)
    return KEPT / f"{game}-telemetry"


def recognised(game: str, source: str, minutes: float) -> list[list[float]]:
    """For each persona: how often a classifier of the recordings names it, and its completion."""

    def traits(episodes: Sequence[Episode]) -> list[list[float]]:
        return [[f(v) for v in vectors(e).values() for f in (np.mean, np.std)] for e in episodes]

    recordings, address = videos(game) if source == "video" else telemetry(game), f"example:{game}"
    run = trained(f"{game}-{source}", recordings, address, minutes=minutes)
    examples = [episode for episodes in recorded(game) for episode in episodes]
    forest = RandomForestClassifier(random_state=0)
    forest.fit(traits(examples), [episode.persona for episode in examples])
    names = forest.classes_
    return [
        [np.mean(forest.predict(traits(some)) == name), np.mean([e.completed for e in some])]
        for name, some in zip(names, played(run, address, np.eye(len(names)), 100), strict=True)
    ]


def games() -> None:
    rows = []
    for game, source, minutes in OTHER_GAMES:
        figures = measured(NAME, f"{game}-{source}", partial(recognised, game, source, minutes))
        for persona, shares in zip(sorted(personas_of(game)), figures, strict=True):
            rows.append([game, source, str(minutes), persona, *(f"{one:.0%}" for one in shares)])
    header = ["Game", "From", "`--minutes`", "Persona", "Recognised", "Completed"]
    write_table(PAGE, "games", header, rows)


TABLES = {table.__name__: table for table in (levels, mixes, control, camera, games, baselines)}

if __name__ == "__main__":
    torch.set_num_threads(1)
    for name in sys.argv[1:] or TABLES:
        TABLES[name]()
