"""Turns the study's key presses into episodes, by playing them back in the game."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.flower_hunter.game import FILE_NAME, MOVE_NAMES, address
from playalike import Episode, open_game
from playalike.arrays import Bools, Floats, Ints
from playalike.games.game import Actions, Decisions
from playalike.runtime.rollout import Rollout


@dataclass(frozen=True)
class Attempt:
    """One person's play of one level, as the study's file has it."""

    person: str
    won: bool
    actions: Ints
    observations: Floats


def read_attempts(folder: Path, level: int) -> list[Attempt]:
    with np.load(folder / FILE_NAME) as study:
        starts = np.cumsum(study["episode_lengths"])[:-1]
        play = (np.split(study[name], starts) for name in ("actions", "observations"))
        rows = zip(
            study["levels"], study["labels"].tolist(), study["won"].tolist(), *play, strict=True
        )
        return [Attempt(*row) for played, *row in rows if played == level]


class _Playback:
    """Agent i presses the keys of attempt i."""

    def __init__(self, attempts: list[Attempt]) -> None:
        self._keys = [iter(attempt.actions.tolist()) for attempt in attempts]

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        pressed = np.array([next(keys, 0) for keys in self._keys], np.int32)
        swings, moves = np.divmod(pressed, len(MOVE_NAMES))
        return Actions(np.zeros((len(pressed), 0), np.float32), np.stack([moves, swings], axis=1))


def replayed(folder: Path, level: int) -> list[Episode]:
    """An episode for each of `read_attempts`, in that order."""
    attempts = read_attempts(folder, level)
    with open_game(address(folder, level), agents=len(attempts)) as game:
        played = dict(iter(Rollout(game, _Playback(attempts), len(attempts))))
    return [replace(played[agent], index=0) for agent in range(len(attempts))]
