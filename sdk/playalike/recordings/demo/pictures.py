"""The images of one sensor in a .demo file, decoded when they are asked for."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from playalike.arrays import Floats, Ints
from playalike.errors import InputError
from playalike.progress import progress
from playalike.recordings import cache
from playalike.recordings.demo.framing import Frames
from playalike.recordings.limits import require_at_most
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.agents import AgentDecoder
from playalike.wire.batches import WireError, batch

MOST_WHOLE_BYTES = 4 * 2**30
"""A file whose images decode to more than this is decoded a stretch at a time."""

_BATCH_VALUES = 2**22
_RECENT = 8


class Pictures:
    """Those of the first `count` records."""

    _recent: ClassVar[dict[tuple["Pictures", range], Floats]] = {}
    """Episodes of one file are read together; keeping every file's images would fill the memory."""

    def __init__(self, frames: Frames, count: int, decoder: AgentDecoder, index: int) -> None:
        self._frames, self._count, self._decoder, self._index = frames, count, decoder, index
        self._sensor = decoder.sensors[index]
        self._row = np.dtype([("image", "<f4", self._sensor.shape)])

    def load(self, rows: slice | Ints) -> Floats:
        """Scattered rows come straight from the file, and a stretch through the cache."""
        if not isinstance(rows, slice):
            self._require_room(len(rows), cache.MOST_UNCACHED_BYTES)
            places = rows.tolist()
            records = [self._frames.read(range(row, row + 1))[0] for row in places]
            return self._decode(records, min(places), max(places) + 1)
        if self._count * self._row.itemsize > MOST_WHOLE_BYTES:
            return self._stretch(range(rows.start, rows.stop))
        return self._stretch(range(self._count))[rows]

    def _stretch(self, rows: range) -> Floats:
        if (images := self._recent.get((self, rows))) is not None:
            return images
        self._require_room(len(rows), cache.MOST_BYTES)
        part = f"sensor {self._index} of {self._decoder.layouts!r} in {rows}"
        decoded = cache.decode_once(
            self._frames.path, part, self._row, len(rows), lambda: self._chunks(rows)
        )
        # A map is not kept: its pages would stay resident, and Windows could not delete its file.
        if not cache.is_mapped(decoded):
            self._recent[self, rows] = decoded["image"]
            for key in list(self._recent)[:-_RECENT]:
                self._recent.pop(key, None)
        return decoded["image"]

    def _require_room(self, count: int, most: int) -> None:
        size, what = count * self._row.itemsize, f"bytes of images in one episode of {self._name}"
        remedy = "Shorten it with `playalike episodes --trim`."
        require_at_most(self._frames.path, size, what, most, remedy)

    def _chunks(self, rows: range) -> Iterator[NDArray[np.void]]:
        most = max(_BATCH_VALUES // max(self._sensor.size, 1), 1)
        with progress(f"Decoding the images of {self._frames.path.name}", len(rows)) as bar:
            for some in self._frames.batches(rows, most):
                images = self._decode(self._frames.read(some), some.start, some.stop)
                yield images.reshape(-1).view(self._row)
                bar.update(some.stop - rows.start)

    def _decode(self, records: Sequence[pb.DemoRecord], first: int, stop: int) -> Floats:
        try:
            agents = self._decoder.decode(batch(record.agent for record in records))
            return agents.observations[self._index]
        except WireError as error:
            start, end = self._frames.edges[[first, stop]]
            raise InputError(
                f"{self._frames.path} is damaged between bytes {start:,} and {end:,}, in "
                f"{self._name}: {error}. Copy it again, or move it out of the recordings."
            ) from error

    @property
    def _name(self) -> str:
        return f"sensor {self._sensor.name or self._index}"
