"""Finds the header and the whole records of a .demo file, however the file ends."""

from array import array
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from playalike.arrays import Ints
from playalike.errors import InputError
from playalike.recordings import cache
from playalike.recordings.limits import require_at_most
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.batches import WireError, parse

HEADER_BYTES = 33
MOST_RECORD_BYTES = 2**28
MOST_RECORDS = 5_000_000

_RECORD_OPENING = b"\x0a"
_HEADER_OPENING = b"\x08\x01"
_OLDEST_BEHAVIOUR_OPENINGS = (b"\x08", b"\x10")
_GIT_LFS_POINTER = b"version https://git-lfs"
_LENGTH_BYTES = 5
_BATCH_BYTES = 2**21
_SPAN = np.dtype([("start", np.int64), ("end", np.int64)])


@dataclass(frozen=True)
class Frames:
    """Record i has its length at byte `edges[i]`, and fills `starts[i]` to `edges[i + 1]`.

    `closed` says that the copy of the header which Unity writes last follows the records, and
    `stray_bytes` counts what follows them otherwise. `converted` marks a file that Unity rewrote
    from the oldest layout; its behaviour keeps fields that later ones lack.
    """

    path: Path
    header: pb.DemoHeader
    behaviour: pb.Behaviour
    starts: Ints
    edges: Ints
    closed: bool
    stray_bytes: int
    converted: bool

    def __len__(self) -> int:
        return len(self.starts)

    def read(self, rows: range) -> list[pb.DemoRecord]:
        first = int(self.edges[rows.start])
        starts = self.starts[rows.start : rows.stop] - first
        ends = self.edges[rows.start + 1 : rows.stop + 1] - first
        with self.path.open("rb") as file:
            file.seek(first)
            data = file.read(int(self.edges[rows.stop]) - first)
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        return [parse(pb.DemoRecord, data[start:end]) for start, end in spans]

    def batches(self, rows: range, most: int = 4096) -> Iterator[range]:
        """These records, in runs of at most `most` that are small on disk too."""
        blocks = self.edges[rows.start : rows.stop] // _BATCH_BYTES
        by_size = rows.start + 1 + np.flatnonzero(np.diff(blocks))
        cuts = sorted({*by_size.tolist(), *rows[::most], rows.stop})
        return (range(first, stop) for first, stop in pairwise(cuts))


def find_frames(path: Path) -> Frames:
    size = path.stat().st_size
    with path.open("rb") as file:
        header = _read_header(file, path)
        behaviour, oldest = _read_behaviour(file, path, size)
        first = file.tell()
        if oldest:
            _require_converted(file, path, size)
        # Finding the records means reading the whole file, so a large one's places are cached.
        count = 0 if size < cache.LARGE_BYTES else None
        spans = cache.decode_once(path, "records", _SPAN, count, lambda: [_scan(path, first, size)])
        starts, edges = spans["start"].copy(), np.concatenate([[first], spans["end"]])
        file.seek(edges[-1])
        rest = file.read(HEADER_BYTES)
    closed = 0 < len(rest) < HEADER_BYTES and _HEADER_OPENING.startswith(rest[:2])
    stray = 0 if closed else size - int(edges[-1])
    return Frames(path.absolute(), header, behaviour, starts, edges, closed, stray, oldest)


def _scan(path: Path, place: int, size: int) -> NDArray[np.void]:
    spans = array("q")
    with path.open("rb") as file:
        for _ in range(MOST_RECORDS + 1):
            start, place, opening = _next_frame(file, place)
            if opening != _RECORD_OPENING or not start < place <= size:
                break
            spans.extend((start, place))
    remedy = "Record several shorter takes."
    require_at_most(path, len(spans) // 2, "steps or more", MOST_RECORDS, remedy)
    return np.array(spans, np.int64).view(_SPAN)


def _next_frame(file: BinaryIO, place: int) -> tuple[int, int, bytes]:
    """Where the message whose length is at `place` starts and ends, and its first byte."""
    file.seek(place)
    head = file.read(_LENGTH_BYTES + 1)
    length = width = 0
    for byte in head[:_LENGTH_BYTES]:
        length |= (byte & 0x7F) << 7 * width
        width += 1
        if byte < 0x80:
            break
    if length > MOST_RECORD_BYTES:
        length = 0
    return place + width, place + width + length, head[width : width + 1]


def _read_header(file: BinaryIO, path: Path) -> pb.DemoHeader:
    head = file.read(HEADER_BYTES)
    if head.startswith(_GIT_LFS_POINTER):
        raise InputError(f"{path} is a Git LFS pointer, not the recording. Run `git lfs pull`.")
    if not head:
        raise InputError(f"{path} is empty (0 bytes). Copy or record it again.")
    try:
        if not 0 < head[0] < HEADER_BYTES:
            raise WireError("there is no header")
        if len(head) < HEADER_BYTES:
            raise _cut_early(path, len(head))
        header = parse(pb.DemoHeader, head[1 : 1 + head[0]])
    except WireError as error:
        raise _foreign(path, 0, error) from error
    if header.api_version not in (0, 1):
        raise InputError(
            f"{path} has .demo version {header.api_version}, which this Playalike does not know. "
            "Upgrade Playalike."
        )
    return header


def _read_behaviour(file: BinaryIO, path: Path, size: int) -> tuple[pb.Behaviour, bool]:
    """The behaviour, and whether it was first written in the oldest layout."""
    start, end, opening = _next_frame(file, HEADER_BYTES)
    if end > size or start == size:
        raise _cut_early(path, size)
    file.seek(start)
    try:
        return parse(pb.Behaviour, file.read(end - start)), opening in _OLDEST_BEHAVIOUR_OPENINGS
    except WireError as error:
        raise _foreign(path, HEADER_BYTES, error) from error


def _require_converted(file: BinaryIO, path: Path, size: int) -> None:
    start, end, _ = _next_frame(file, file.tell())
    if not start < end <= size:
        return
    file.seek(start)
    with suppress(WireError):
        if parse(pb.AgentInfo, parse(pb.DemoRecord, file.read(end - start)).agent).observations:
            return
    raise InputError(
        f"{path} has the oldest .demo layout, from before ML-Agents 0.12, which is not supported. "
        "Record it again with ML-Agents 1.0 or later."
    )


def _cut_early(path: Path, size: int) -> InputError:
    return InputError(
        f"{path} is cut short at byte {size:,}, before its first step. Copy or record it again."
    )


def _foreign(path: Path, offset: int, error: WireError) -> InputError:
    return InputError(
        f"{path} is damaged at byte {offset}, or is not an ML-Agents recording: {error}. "
        "Copy or record it again."
    )
