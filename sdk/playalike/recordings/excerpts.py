"""Parts of episodes, which remember where they began and decode nothing until asked."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import overload

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike.recordings.episode import Episode


class LazyObservations(Sequence[Floats]):
    """An array for each of `count` sensors, made by `load` when that sensor is asked for."""

    def __init__(self, count: int) -> None:
        self._sensors = range(count)

    @abstractmethod
    def load(self, sensor: int) -> Floats:
        """Every row of one sensor."""

    def load_rows(self, sensor: int, rows: slice | Ints) -> Floats:
        """Override this where some rows cost less than all. A slice has a start and a stop."""
        return self.load(sensor)[rows]

    def __len__(self) -> int:
        return len(self._sensors)

    @overload
    def __getitem__(self, sensor: int) -> Floats: ...
    @overload
    def __getitem__(self, sensor: slice) -> list[Floats]: ...
    def __getitem__(self, sensor: int | slice) -> Floats | list[Floats]:
        if isinstance(sensor, slice):
            return [self.load(index) for index in self._sensors[sensor]]
        return self.load(self._sensors[sensor])


class Rows(LazyObservations):
    """The same rows of every sensor. A slice has a start and a stop, and no step."""

    def __init__(self, whole: Sequence[Floats], rows: slice | Ints) -> None:
        super().__init__(len(whole))
        self._whole: Sequence[Floats] = whole
        self._rows: slice | Ints = rows
        if isinstance(whole, Rows):
            self._whole, self._rows = whole._whole, _narrowed(whole._rows, rows)

    def load(self, sensor: int) -> Floats:
        return rows_of(self._whole, sensor, self._rows)

    def load_rows(self, sensor: int, rows: slice | Ints) -> Floats:
        return rows_of(self._whole, sensor, _narrowed(self._rows, rows))


def rows_of(observations: Sequence[Floats], sensor: int, rows: slice | Ints) -> Floats:
    """`observations[sensor][rows]`, without the cost of the other rows."""
    if isinstance(observations, LazyObservations):
        return observations.load_rows(sensor, rows)
    return observations[sensor][rows]


def _narrowed(outer: slice | Ints, inner: slice | Ints) -> slice | Ints:
    if not isinstance(outer, slice):
        return outer[inner]
    if isinstance(inner, slice):
        return slice(outer.start + inner.start, outer.start + inner.stop)
    return inner + int(outer.start)


@dataclass(frozen=True, eq=False)
class Excerpt(Episode):
    """Part of episode `index` of `file`, from its decision `start` on."""

    start: int = 0


def start_of(episode: Episode) -> int:
    return episode.start if isinstance(episode, Excerpt) else 0


def excerpt(episode: Episode, first: int, stop: int) -> Episode:
    """Decisions `first` to `stop` - 1. Only a part that reaches the end keeps the ending."""
    if not 0 <= first < stop <= len(episode):
        raise ValueError(f"decisions {first} to {stop} of an episode of {len(episode)}")
    if stop - first == len(episode):
        return episode
    rows = slice(first, stop)
    ends = stop == len(episode)
    return replace(
        Excerpt(**{field.name: getattr(episode, field.name) for field in fields(Episode)}),
        observations=Rows(episode.observations, slice(first, stop + 1)),
        actions=episode.actions[rows],
        rewards=episode.rewards[rows],
        allowed=None if episode.allowed is None else episode.allowed[rows],
        ending=episode.ending if ends else "cut_off",
        outcome=episode.outcome if ends else None,
        events=[
            (row - first, event) for row, event in episode.events if first <= row < stop + ends
        ],
        seed=episode.seed if first == 0 else None,
        start=start_of(episode) + first,
    )


def stretches(episode: Episode, wanted: Bools) -> list[Episode]:
    """An excerpt for each run of `wanted` decisions."""
    edges = np.flatnonzero(np.diff(wanted, prepend=False, append=False))
    return [excerpt(episode, first, stop) for first, stop in edges.reshape(-1, 2).tolist()]
