"""Learning the stealth game's styles from video alone. Fills docs/footage.md."""

from functools import partial
from pathlib import Path

import numpy as np

import playalike
import playalike_trainers
from benchmarks.discovery_data import film
from benchmarks.scripted import TEST_SEED
from benchmarks.tables import RESULTS, measured, write_table
from playalike.recordings.episode import Episode
from playalike.runtime.model import Model
from playalike.runtime.model_player import play_mixes
from playalike_examples.stealth import StealthGame
from playalike_examples.stealth.levels import LEVELS
from playalike_trainers.imitation.recipe import FROM_FOOTAGE

STYLES = tuple(sorted(StealthGame.main_personas))
VIDEOS = 20
EPISODES = 400
RECIPE = FROM_FOOTAGE.model_copy(update={"most_steps": 400_000})


def videos() -> Path:
    folder = RESULTS / "recordings" / "stealth-videos"
    for style in STYLES:
        if len(list((folder / style).glob("*.mp4"))) < VIDEOS:
            (folder / style).mkdir(parents=True, exist_ok=True)
            film("stealth", style, VIDEOS, 100, folder / style)
    return folder


def model_for(level: str) -> Path:
    """Trained on the base level, and from there carried to the others."""
    run = RESULTS / "runs" / f"stealth-dtwi-{level}"
    if not (run / "report.html").exists():
        base = None if level == "base" else model_for("base").parent
        game = f"example:stealth?level={level}"
        playalike_trainers.train(videos(), run, game, resume=True, start_from=base, recipe=RECIPE)
    return run / "persona.onnx"


def style_of(episode: Episode) -> str:
    """By the game's own rule."""
    return next((event.name for _, event in episode.events if event.kind == "outcome"), "")


def play(level: str, mixes: np.ndarray) -> list[list[Episode]]:
    played: list[list[Episode]] = [[] for _ in mixes]
    with playalike.open_game(f"example:stealth?level={level}", seed=TEST_SEED) as game:
        for row, episode in play_mixes(game, Model(model_for(level)), mixes, EPISODES, keep=()):
            played[row].append(episode)
    return played


def in_style(level: str) -> list[float]:
    played = zip(STYLES, play(level, np.eye(len(STYLES))), strict=True)
    return [np.mean([e.completed and style_of(e) == style for e in some]) for style, some in played]


def main() -> None:
    rows = []
    for level in LEVELS:
        shares = measured("footage", level, partial(in_style, level))
        rows.append([f"`{level}`", *(f"{share:.0%}" for share in shares)])
    write_table("footage.md", "stealth-footage", ["Level", *STYLES], rows)


if __name__ == "__main__":
    main()
