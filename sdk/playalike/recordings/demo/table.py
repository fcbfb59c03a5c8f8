"""Decodes the records of a .demo file into one array with a row for each; images wait."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playalike.arrays import Floats, Ints
from playalike.games.spec import ActionSpec, Sensor
from playalike.progress import progress
from playalike.recordings import cache
from playalike.recordings.demo.framing import Frames
from playalike.recordings.demo.pictures import Pictures
from playalike.recordings.excerpts import LazyObservations
from playalike.recordings.limits import require_at_most
from playalike.wire.actions import decode_actions
from playalike.wire.agents import AgentDecoder, AgentRecords
from playalike.wire.batches import WireError, batch

MOST_GROWTH = 64
"""How many times its size on disk a large file may take up once decoded, apart from its images."""

_ALWAYS_ALLOWED_BYTES = 2**28
_MOST_VALUES_IN_ROW = 1024


class Table(LazyObservations):
    """`rows` has the fields of `_row_type`, and stops before the first damaged record.

    As a sequence, the table gives each sensor's values in all those rows.
    """

    def __init__(self, frames: Frames, decoder: AgentDecoder, actions: ActionSpec) -> None:
        super().__init__(len(decoder.sensors))
        self.frames = frames
        self.sensors = decoder.sensors
        self._decoder = decoder
        self._actions = actions
        self._row = _row_type(decoder, actions)
        self.rows = self._read_rows()
        self._pictures = {
            index: Pictures(frames, len(self.rows), decoder, index)
            for index, sensor in enumerate(self.sensors)
            if _waits(sensor)
        }

    def load(self, sensor: int) -> Floats:
        return self.load_rows(sensor, slice(0, len(self.rows)))

    def load_rows(self, sensor: int, rows: slice | Ints) -> Floats:
        if sensor in self._pictures:
            return self._pictures[sensor].load(rows)
        return self.rows[f"sensor {sensor}"][rows]

    def damage(self) -> str | None:
        """What is wrong with the record at which `rows` stops short, if it does."""
        return self._fault_in(len(self.rows)) if len(self.rows) < len(self.frames) else None

    def _read_rows(self) -> NDArray[np.void]:
        path, count = self.frames.path, len(self.frames)
        size, stored = count * self._row.itemsize, int(self.frames.edges[-1])
        most = max(MOST_GROWTH * stored, _ALWAYS_ALLOWED_BYTES)
        remedy = "Check the sizes of the agent's discrete branches."
        require_at_most(path, size, f"bytes once its {stored:,} are decoded", most, remedy)
        # Few rows are worth caching too, if they lie among many images.
        known = count if stored < cache.LARGE_BYTES or size >= cache.LARGE_BYTES else None
        rows = cache.decode_once(path, repr(self._decoder.layouts), self._row, known, self._chunks)
        # Each map keeps a file open, and macOS allows 256.
        return rows.copy() if known is None else rows

    def _chunks(self) -> Iterator[NDArray[np.void]]:
        with progress(f"Reading {self.frames.path.name}", len(self.frames)) as bar:
            for rows in self.frames.batches(range(len(self.frames))):
                try:
                    yield self._decode(rows)
                except WireError:
                    yield self._decode(range(rows.start, next(filter(self._fault_in, rows))))
                    return
                bar.update(rows.stop)

    def _fault_in(self, row: int) -> str | None:
        try:
            self._decode(range(row, row + 1))
        except WireError as error:
            return str(error)
        return None

    def _decode(self, rows: range) -> NDArray[np.void]:
        records = self.frames.read(rows)
        agents = self._decoder.decode(batch([record.agent for record in records]))
        written = [record.action for record in records]
        acted = np.array(list(map(bool, written)), bool)
        actions = decode_actions(batch(filter(None, written)), self._actions, int(acted.sum()))
        table = np.zeros(len(rows), self._row)
        table["acted"] = acted
        table["continuous"][acted] = actions.continuous
        table["discrete"][acted] = actions.discrete
        self._fill(table, agents)
        return table

    def _fill(self, table: NDArray[np.void], agents: AgentRecords) -> None:
        table["id"], table["reward"] = agents.ids, agents.rewards
        table["done"], table["interrupted"] = agents.done, agents.interrupted
        if agents.allowed is not None and agents.allowed.shape == table["forbidden"].shape:
            table["forbidden"] = ~agents.allowed
        table["finite"] = True
        for index, sensor in enumerate(self.sensors):
            if not sensor.compressed:
                values = agents.observations[index]
                table["finite"][:, index] = np.isfinite(values).all(tuple(range(1, values.ndim)))
                if not _waits(sensor):
                    table[f"sensor {index}"] = values


def _waits(sensor: Sensor) -> bool:
    """A small grid costs less to keep than to read a second time."""
    return sensor.compressed or (sensor.is_image and sensor.size > _MOST_VALUES_IN_ROW)


def _row_type(decoder: AgentDecoder, actions: ActionSpec) -> np.dtype[Any]:
    fields: list[tuple[str, str, tuple[int, ...]]] = [
        (f"sensor {index}", "<f4", sensor.shape)
        for index, sensor in enumerate(decoder.sensors)
        if not _waits(sensor)
    ]
    fields += [
        ("continuous", "<f4", (actions.continuous,)),
        ("discrete", "<i4", (len(actions.branches),)),
        ("id", "<i4", ()),
        ("reward", "<f4", ()),
        ("done", "?", ()),
        ("interrupted", "?", ()),
        ("acted", "?", ()),
        ("forbidden", "?", (sum(actions.branches),)),
        ("finite", "?", (len(decoder.sensors),)),
    ]
    return np.dtype(fields, align=True)
