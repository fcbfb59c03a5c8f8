"""Writes many protobuf messages of one shape at once, as rows of a byte matrix."""

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from google.protobuf.message import DecodeError, Message
from numpy.typing import NDArray

from playalike.arrays import Floats, Ints
from playalike.wire import mlagents_pb2 as pb

Bytes = NDArray[np.uint8]
Parsed = TypeVar("Parsed", bound=Message)

VARINT, DELIMITED, FIXED32 = 0, 2, 5

# Parsers accept a varint that is longer than it need be, so every int32 can take five bytes.
VARINT_WIDTH = 5
_SHIFTS = np.arange(VARINT_WIDTH, dtype=np.uint32) * 7
_CONTINUES = np.array([0x80, 0x80, 0x80, 0x80, 0], np.uint8)


class WireError(ValueError):
    """Bytes that break the ML-Agents format. The caller knows which file or game to name."""


class LimitError(WireError):
    """Bytes that ask for more time or memory than any real game needs."""

    @classmethod
    def check(cls, what: str, count: int, most: int) -> None:
        if count > most:
            raise cls(f"there are {count:,} {what}, and the limit is {most:,}")


def parse(kind: type[Parsed], data: bytes) -> Parsed:
    try:
        return kind.FromString(data)
    except DecodeError as error:
        raise WireError("the bytes are not an ML-Agents message") from error


def batch(records: Iterable[bytes]) -> bytes:
    """Serialised messages as one Batch. Batches joined end to end are a batch too."""
    return pb.Batch(records=records).SerializeToString()


def varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def key(number: int, wire_type: int) -> bytes:
    return varint(number << 3 | wire_type)


def opening(number: int, length: int) -> bytes:
    """What stands before the `length` bytes of a delimited field."""
    return key(number, DELIMITED) + varint(length)


def varint_bytes(values: Ints) -> Bytes:
    """(n, ...) integers as (n, 5 bytes for each)."""
    groups = (values.astype(np.uint32)[..., None] >> _SHIFTS).astype(np.uint8)
    return (groups | _CONTINUES).reshape(len(values), -1)


def float_bytes(values: Floats) -> Bytes:
    """(n, ...) numbers as (n, 4 bytes for each)."""
    return np.ascontiguousarray(values, "<f4").reshape(len(values), -1).view(np.uint8)


class Template:
    """The bytes that all rows share, with gaps for the values that differ."""

    def __init__(self) -> None:
        self._shared = b""
        self._gaps: list[slice] = []

    def __len__(self) -> int:
        return len(self._shared)

    def add(self, constant: bytes, gap: int = 0) -> None:
        self._shared += constant + bytes(gap)
        if gap:
            self._gaps.append(slice(len(self) - gap, len(self)))

    def fill(self, count: int, columns: Iterable[NDArray[Any]]) -> list[bytes]:
        """One message for each row, given a (count, width) array for each gap."""
        rows = np.empty((count, len(self)), np.uint8)
        rows[:] = np.frombuffer(self._shared, np.uint8)
        for gap, column in zip(self._gaps, columns, strict=True):
            rows[:, gap] = column
        messages: list[bytes] = rows.view(f"V{len(self)}").ravel().tolist()
        return messages
