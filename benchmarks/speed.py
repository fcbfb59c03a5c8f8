"""Training beside mlagents-learn, and the model beside the paper's network. Fills docs/results.md.

Needs PLAYALIKE_STOCK_MLAGENTS, and a machine that is doing nothing else.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

import playalike
import playalike_trainers
from benchmarks.personas import EPISODES, unseen_game
from benchmarks.scripted import PERSONAS, recordings, unseen_yardstick
from benchmarks.stock_trainer import train_stock
from benchmarks.tables import measured, write_table
from playalike.evaluation.trial import play_for_measures
from playalike.measures.completion import completion
from playalike.measures.traits import actions_of
from playalike.runtime.model import Model

OUR_MINUTES = 1.0
STOCK_SECONDS = 120


def quality(path: Path, game: str, personas: Sequence[int]) -> tuple[float, float]:
    """The worst completion and divergence. A stock model plays the one persona that it learnt."""
    model, yardstick = Model(path), unseen_yardstick(game)
    mixes = np.eye(len(personas), len(model.personas))
    with unseen_game(game, 0) as live:
        played = play_for_measures(live, model, mixes, EPISODES, yardstick)
    divergences = [
        yardstick.bins.divergence(actions_of(yardstick.whole[persona]), actions_of(episodes))
        for persona, episodes in zip(personas, played, strict=True)
    ]
    return min(map(completion, played)), max(divergences)


def first_good(
    models: Sequence[tuple[float, Path]], game: str, personas: Sequence[int]
) -> dict[str, float | None]:
    for seconds, path in models:
        completed, divergence = quality(path, game, personas)
        if completed >= 0.95 and divergence <= 0.01:
            return {"seconds": seconds, "completion": completed, "divergence": divergence}
    return {"seconds": None, "completion": completed, "divergence": divergence}


def ours(game: str, folder: Path) -> dict[str, float | None]:
    """Times are from the start of the command to each persona.onnx that it writes."""
    model = folder / "run" / "persona.onnx"
    command = [sys.executable, "-m", "playalike_cli", "train", recordings(game, 0), "--json"]
    command += ["--out", model.parent, "--game", f"example:{game}", "--served"]
    started, models = time.time(), {}
    with subprocess.Popen([*command, "--minutes", str(OUR_MINUTES)], stdout=subprocess.PIPE) as run:
        while run.poll() is None:
            time.sleep(0.25)
            if model.exists() and (seconds := model.stat().st_mtime - started) not in models:
                models[seconds] = Path(shutil.copy(model, folder / f"{len(models)}.onnx"))
        rate = json.load(run.stdout)["steps_per_second"]
    return {"rate": rate, **first_good(list(models.items()), game, range(len(PERSONAS[game])))}


def stock(game: str, folder: Path) -> dict[str, float | None]:
    """Its rate is by its own timer of the training loop, which leaves out its start-up."""
    models = train_stock(game, recordings(game, 0) / PERSONAS[game][0], folder, STOCK_SECONDS, 0)
    timers = json.loads((folder / "results/ppo/run_logs/timers.json").read_text())
    learning = timers["children"]["TrainerController.start_learning"]["children"]
    rate = models[-1].steps / learning["TrainerController.advance"]["total"]
    return {"rate": rate, **first_good([(m.seconds, m.path) for m in models], game, [0])}


def compare(game: str) -> dict[str, dict[str, float | None]]:
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        return {"stock": stock(game, Path(first)), "ours": ours(game, Path(second))}


def answer_times(game: str) -> dict[str, list[float]]:
    """Microseconds for one decision of 1 and of 100 NPCs. The weights do not affect them."""
    source, times = recordings(game, 0, 3), {}
    observations = playalike.read_recordings(source)[0].own_observations
    for network in ("fast", "paper"):
        with tempfile.TemporaryDirectory() as folder:
            model = Model(
                playalike_trainers.train(source, folder, minutes=0.05, network=network).model
            )
        times[network] = []
        for count in (1, 100):
            rows = [np.resize(sensor, (count, *sensor.shape[1:])) for sensor in observations]
            weights = np.ones((count, len(model.personas)), np.float32)
            call = partial(
                model.run, rows, weights, np.zeros((count, model.memory_size), np.float32)
            )
            times[network].append(1e6 * float(np.median(timeit.repeat(call, number=1, repeat=300))))
    return times


def describe_time(result: dict[str, float | None], copies: int) -> str:
    if result["seconds"] is not None:
        return f"{copies * result['seconds']:.0f} s"
    reached = f"completion {result['completion']:.2f}, divergence {result['divergence']:.3f}"
    return f"over {copies * STOCK_SECONDS} s (by then: {reached})"


def main() -> None:
    rates, answers = [], []
    for game, personas in PERSONAS.items():
        sides = measured("speed", f"training-{game}", partial(compare, game))
        theirs, mine = sides["stock"], sides["ours"]
        rates.append(
            [
                game,
                f"{theirs['rate']:,.0f}",
                f"{mine['rate']:,.0f}",
                f"{mine['rate'] / theirs['rate']:.1f}×",
                describe_time(theirs, len(personas)),
                describe_time(mine, 1),
            ]
        )
        times = measured("speed", f"answers-{game}", partial(answer_times, game))
        for count, fast, paper in zip((1, 100), times["fast"], times["paper"], strict=True):
            answers.append(
                [game, str(count), f"{paper:,.0f}", f"{fast:,.0f}", f"{paper / fast:.1f}×"]
            )
    header = ["Game", "mlagents-learn, agent-steps/s", "Playalike", "Ratio"]
    header += ["mlagents-learn, time for all personas", "Playalike"]
    write_table("results.md", "training-speed", header, rates)
    header = ["Game", "NPCs", "Paper's network, µs", "Default, µs", "Ratio"]
    write_table("results.md", "answer-speed", header, answers)


if __name__ == "__main__":
    main()
