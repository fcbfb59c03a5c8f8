"""One sensor's rows across many episodes, read in pieces so that no amount fills the memory."""

from collections.abc import Iterator, Sequence

import numpy as np

from playalike.arrays import Floats, Ints
from playalike.recordings.episode import Episode
from playalike.recordings.excerpts import rows_of

MOST_HELD_BYTES = 768 * 2**20
"""Of images. An hour of an 84 × 84 colour camera fits."""

_PIECE_VALUES = 2**24


def image_bytes(episodes: Sequence[Episode]) -> int:
    """What their own images take in memory, where a PNG's values are kept as bytes."""
    images = (sensor for sensor in episodes[0].spec.own_sensors if sensor.is_image)
    return sum(map(len, episodes)) * sum(s.size * (1 if s.compressed else 4) for s in images)


class SensorRows:
    """The episodes' own sensor at `place`, end to end: a row for each decision.

    `with_last` adds the observation with which each episode ends.
    """

    def __init__(self, episodes: Sequence[Episode], place: int, with_last: bool = False) -> None:
        self.sensor = episodes[0].spec.own_sensors[place]
        self._parts = [(e.observations, e.spec.own_indices[place]) for e in episodes]
        self._edges = np.cumsum([0, *(len(episode) + with_last for episode in episodes)])
        self._piece = max(_PIECE_VALUES // max(self.sensor.size, 1), 1)

    def __len__(self) -> int:
        return int(self._edges[-1])

    def in_order(self) -> Iterator[Floats]:
        for part, count in zip(self._parts, np.diff(self._edges).tolist(), strict=True):
            for first in range(0, count, self._piece):
                yield rows_of(*part, slice(first, min(first + self._piece, count)))

    def at(self, rows: Ints) -> Iterator[Floats]:
        """Only these rows, which are in rising order, are read from the recordings."""
        owners = np.searchsorted(self._edges, rows, "right") - 1
        firsts = np.flatnonzero(np.diff(owners, prepend=-1))
        for owner, own in zip(owners[firsts].tolist(), np.split(rows, firsts)[1:], strict=True):
            observations, index = self._parts[owner]
            for first in range(0, len(own), self._piece):
                some = own[first : first + self._piece] - self._edges[owner]
                yield rows_of(observations, index, some)
