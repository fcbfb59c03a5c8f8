"""Scripted recordings and trained runs, made once and shared by the training benchmarks."""

import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import playalike
import playalike_trainers
from benchmarks.tables import RESULTS
from playalike.evaluation.yardstick import Yardstick
from playalike_trainers.imitation.recipe import Recipe

PERSONAS = {"navigation": ("jump", "strafe", "zigzag"), "racing": ("careful", "reckless")}
TEST_SEED = 900_000
"""Recordings and play from this seed on are for judging; nothing trains on them."""


def recordings(
    game: str, seed: int, episodes: int | None = None, personas: Sequence[str] = ()
) -> Path:
    """By default, a little over 20,000 decisions of each of the game's main personas."""
    personas = personas or PERSONAS[game]
    folder = RESULTS / "recordings" / f"{game}-{'-'.join(personas)}-{seed}-{episodes or 'full'}"
    if not folder.exists():
        draft = folder.with_suffix(".part")
        shutil.rmtree(draft, ignore_errors=True)
        for number, persona in enumerate(personas):
            playalike.record(f"example:{game}", persona, draft, True, episodes, 10 * seed + number)
        draft.rename(folder)
    return folder


@cache
def unseen_yardstick(game: str, personas: tuple[str, ...] = ()) -> Yardstick:
    episodes = playalike.read_recordings(recordings(game, TEST_SEED, personas=sorted(personas)))
    return Yardstick(sorted(personas or PERSONAS[game]), episodes, episodes)


def trained(
    name: str,
    source: Path,
    game: str,
    seed: int,
    recipe: str | Recipe = "default",
    method: str | None = None,
) -> Path:
    """The folder of a finished run. One that was stopped goes on from its checkpoint."""
    run = RESULTS / "runs" / name
    if not (run / "report.html").exists():
        address = f"example:{game}"
        if playalike_trainers.train(
            source, run, address, method, None, seed, True, recipe=recipe
        ).interrupted:
            (run / "report.html").unlink()
            raise KeyboardInterrupt
    return run
