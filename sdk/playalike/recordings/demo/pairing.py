"""Divides records into episodes, and gives each observation the action that was chosen on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from playalike.arrays import Ints
from playalike.recordings.demo.framing import Frames
from playalike.recordings.episode import Ending


@dataclass(frozen=True)
class Span:
    """The records that hold an episode's n + 1 observations, n actions and n rewards."""

    observations: slice | Ints
    actions: slice
    rewards: slice
    ending: Ending

    @property
    def decisions(self) -> slice:
        """The records on which the actions were chosen."""
        return slice(self.rewards.start - 1, self.rewards.stop - 1)


def find_spans(frames: Frames, rows: NDArray[np.void]) -> Iterator[Span]:
    """A span for each episode, even one with no decision, so that their numbers hold.

    A record holds the action and the reward that *led to* its observation. Only in converted
    files has the action been moved to the observation on which it was chosen.
    """
    if _is_early(frames):
        return _early_spans(rows, lag=0 if frames.converted else 1)
    return _spans(rows)


def _spans(rows: NDArray[np.void]) -> Iterator[Span]:
    ends = rows["done"][:-1] | (np.diff(rows["id"]) != 0)
    for first, stop in pairwise([0, *(np.flatnonzero(ends) + 1).tolist(), len(rows)]):
        later = slice(first + 1, stop)
        yield Span(slice(first, stop), later, later, _ending(rows[stop - 1]))


def _early_spans(rows: NDArray[np.void], lag: int) -> Iterator[Span]:
    """Here the game was reset before a done record was written, so it also opens the next episode.

    The true last observation was never stored; the one before it stands in.
    """
    for first, last in pairwise([0, *np.flatnonzero(rows["done"]).tolist(), len(rows) - 1]):
        seen = np.minimum(np.arange(first, last + 1), last - 1)
        yield Span(
            seen if rows["done"][last] else slice(first, last + 1),
            slice(first + lag, last + lag),
            slice(first + 1, last + 1),
            _ending(rows[last]),
        )


def _ending(row: np.void) -> Ending:
    if not row["done"]:
        return "cut_off"
    return "step_limit" if row["interrupted"] else "game"


def _is_early(frames: Frames) -> bool:
    return "?team=" not in frames.behaviour.name and not frames.behaviour.HasField("actions")
