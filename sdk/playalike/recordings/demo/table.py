"""Decodes the records of a .demo file into one array with a row for each; PNGs wait till asked."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playalike.arrays import Floats
from playalike.errors import InputError
from playalike.games.spec import ActionSpec
from playalike.progress import progress
from playalike.recordings.cache import decode_once
from playalike.recordings.demo.framing import Frames
from playalike.recordings.excerpts import LazyObservations
from playalike.wire.actions import decode_actions
from playalike.wire.agents import AgentDecoder, AgentRecords
from playalike.wire.batches import WireError, batch

_BATCH_VALUES = 2**22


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
        self._part = repr(decoder.layouts)
        self.rows = decode_once(frames.path, self._part, self._row, len(frames), self._chunks)

    def load(self, sensor: int) -> Floats:
        if self.sensors[sensor].compressed:
            return _recent_images(self, sensor)
        return self.rows[f"sensor {sensor}"]

    def damage(self) -> str | None:
        """What is wrong with the record at which `rows` stops short, if it does."""
        return self._fault_in(len(self.rows)) if len(self.rows) < len(self.frames) else None

    def decode_images(self, sensor: int) -> Floats:
        row = np.dtype([("image", "<f4", self.sensors[sensor].shape)])
        images = decode_once(
            self.frames.path,
            f"sensor {sensor} of {self._part}",
            row,
            len(self.rows),
            lambda: (chunk.reshape(-1).view(row) for chunk in self._image_chunks(sensor)),
        )
        return images["image"]

    def _chunks(self) -> Iterator[NDArray[np.void]]:
        with progress(f"Reading {self.frames.path.name}", len(self.frames)) as bar:
            for rows in self.frames.batches(len(self.frames)):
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
        for index, sensor in enumerate(self.sensors):
            if not sensor.compressed:
                values = table[f"sensor {index}"] = agents.observations[index]
                table["finite"][:, index] = np.isfinite(values).all(tuple(range(1, values.ndim)))
            else:
                table["finite"][:, index] = True

    def _image_chunks(self, sensor: int) -> Iterator[Floats]:
        most = max(_BATCH_VALUES // max(self.sensors[sensor].size, 1), 1)
        with progress(f"Decoding the images of {self.frames.path.name}", len(self.rows)) as bar:
            for rows in self.frames.batches(len(self.rows), most):
                agents = batch(record.agent for record in self.frames.read(rows))
                try:
                    yield self._decoder.decode(agents).observations[sensor]
                except WireError as error:
                    first, last = self.frames.edges[[rows.start, rows.stop]]
                    raise InputError(
                        f"{self.frames.path} is damaged between bytes {first:,} and {last:,}, in "
                        f"sensor {self.sensors[sensor].name or sensor}: {error}. "
                        "Copy it again, or move it out of the recordings."
                    ) from error
                bar.update(rows.stop)


_recent_images = lru_cache(maxsize=8)(Table.decode_images)
"""Episodes of one file are read together; keeping every file's images would fill the memory."""


def _row_type(decoder: AgentDecoder, actions: ActionSpec) -> np.dtype[Any]:
    fields: list[tuple[str, str, tuple[int, ...]]] = [
        (f"sensor {index}", "<f4", sensor.shape)
        for index, sensor in enumerate(decoder.sensors)
        if not sensor.compressed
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
