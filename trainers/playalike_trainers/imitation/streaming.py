"""Images that are read from the recordings as minibatches ask for them."""

import numpy as np
import torch
from torch import Tensor

from playalike.arrays import Floats
from playalike.games.spec import Sensor
from playalike.recordings.sampling import SensorRows


def stored(sensor: Sensor, rows: Floats) -> Tensor:
    """Observations in the form that `Samples` keeps. PNG frames lose nothing by it."""
    if sensor.compressed:
        return torch.from_numpy(np.rint(rows * 255).astype(np.uint8))
    return torch.tensor(rows, dtype=torch.float32)


def room_for(sensor: Sensor, count: int, device: str = "cpu") -> Tensor:
    kind = torch.uint8 if sensor.compressed else torch.float32
    return torch.empty(count, *sensor.shape, dtype=kind, device=device)


class Stream:
    """Holds on to the first `capacity` rows that it reads.

    Minibatches go through all rows before repeating any, so no other choice would be hit more.
    """

    def __init__(self, rows: SensorRows, capacity: int) -> None:
        self._rows = rows
        self._held = room_for(rows.sensor, capacity)
        self._slots = torch.full((len(rows),), -1, dtype=torch.int32)
        self._filled = 0

    def take(self, rows: Tensor) -> Tensor:
        slots = self._slots[rows]
        known = slots >= 0
        taken = room_for(self._rows.sensor, len(rows))
        taken[known] = self._held[slots[known]]
        if not known.all():
            new, places = rows[~known].unique(return_inverse=True)
            taken[~known] = self._read(new)[places]
        return taken

    def _read(self, rows: Tensor) -> Tensor:
        read = torch.cat([stored(self._rows.sensor, part) for part in self._rows.at(rows.numpy())])
        first, count = self._filled, min(len(rows), len(self._held) - self._filled)
        self._held[first : first + count] = read[:count]
        self._slots[rows[:count]] = torch.arange(first, first + count, dtype=torch.int32)
        self._filled += count
        return read
