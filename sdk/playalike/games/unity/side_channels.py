"""The frames that ride beside each step: engine settings, parameters and statistics."""

import struct
from collections.abc import Iterator, Mapping
from uuid import UUID

from playalike.wire.batches import LimitError, WireError

ENGINE = UUID("e951342c-4f7e-11ea-b238-784f4387d1f7")
PARAMETERS = UUID("534c891e-810f-11ea-a9d0-822485860400")
STATS = UUID("a1d8f7b7-cec8-50f9-b78b-d3e165a78520")

MAX_BYTES = 2**24

_HEAD = struct.Struct("<16si")
_RESOLUTION, _TIME_SCALE, _TARGET_FRAME_RATE, _CAPTURE_FRAME_RATE = 0, 2, 3, 4
_PLAIN_FLOAT = 0
_LATEST, _SUM = 1, 2


def frame(channel: UUID, payload: bytes) -> bytes:
    return _HEAD.pack(channel.bytes_le, len(payload)) + payload


def read_frames(data: bytes) -> Iterator[tuple[UUID, bytes]]:
    LimitError.check("bytes in the side channels of one step", len(data), MAX_BYTES)
    offset = 0
    while offset < len(data):
        start = offset + _HEAD.size
        channel, length = _HEAD.unpack_from(data, offset) if start <= len(data) else (b"", -1)
        offset = start + length
        if not start <= offset <= len(data):
            raise WireError("a side-channel frame is cut short")
        yield UUID(bytes_le=channel), data[start:offset]


def engine_frames(time_scale: float) -> bytes:
    """Run as fast as the machine allows, in a small window.

    The quality level is left alone, so that cameras see what they saw while recording.
    """
    settings = [
        struct.pack("<iii", _RESOLUTION, 640, 360),
        struct.pack("<if", _TIME_SCALE, time_scale),
        struct.pack("<ii", _TARGET_FRAME_RATE, -1),
        struct.pack("<ii", _CAPTURE_FRAME_RATE, 60),
    ]
    return b"".join(frame(ENGINE, setting) for setting in settings)


def parameter_frames(parameters: Mapping[str, float]) -> bytes:
    """Values for `Academy.Instance.EnvironmentParameters`. Unity reads the names as ASCII."""
    return b"".join(
        frame(
            PARAMETERS,
            struct.pack(f"<i{len(name)}sif", len(name), name.encode("ascii"), _PLAIN_FLOAT, value),
        )
        for name, value in parameters.items()
    )


class Stats:
    """What the game gave its `StatsRecorder`, summed up in the way it asked for."""

    def __init__(self) -> None:
        self._totals: dict[str, tuple[float, int]] = {}

    def add(self, payload: bytes) -> None:
        length = int.from_bytes(payload[:4], "little")
        if len(payload) < 4 + length + 8:
            raise WireError("a statistic is cut short")
        name = payload[4 : 4 + length].decode("ascii", "replace")
        value, method = struct.unpack_from("<fi", payload, 4 + length)
        total, count = (0.0, 0) if method == _LATEST else self._totals.get(name, (0.0, 0))
        self._totals[name] = total + value, 1 if method == _SUM else count + 1

    def take(self) -> dict[str, float]:
        totals, self._totals = self._totals, {}
        return {name: total / count for name, (total, count) in totals.items()}
