"""AgentInfo messages to arrays and back, a batch at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import overload

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike.games.limits import MAX_STEP_VALUES
from playalike.games.spec import Sensor
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.batches import (
    FIXED32,
    VARINT,
    VARINT_WIDTH,
    LimitError,
    Template,
    WireError,
    float_bytes,
    key,
    opening,
    parse,
    varint_bytes,
)
from playalike.wire.images import decode_images, encode_image
from playalike.wire.sensors import describe_sensor, read_layout

MAX_SENSORS = 1024


@dataclass(frozen=True)
class AgentRecords:
    """n AgentInfo messages as columns. `allowed` is (n, choices), or None when none has a mask."""

    ids: Ints
    rewards: Floats
    done: Bools
    interrupted: Bools
    observations: Sequence[Floats]
    allowed: Bools | None = None

    def __len__(self) -> int:
        return len(self.ids)


class AgentDecoder:
    """Reads agents that have the sensors of `first`, one serialised AgentInfo."""

    def __init__(self, first: bytes, version: str | None = None) -> None:
        observations = parse(pb.AgentInfo, first).observations
        LimitError.check("sensors on one agent", len(observations), MAX_SENSORS)
        self.layouts = tuple(read_layout(observation, version) for observation in observations)
        self.sensors = tuple(layout.sensor for layout in self.layouts)
        sizes = [0 if sensor.compressed else sensor.size for sensor in self.sensors]
        self._starts = [0, *accumulate(sizes)]
        self._chunk_lengths = [4 * size for size in sizes if size]
        self._compressed = [i for i, sensor in enumerate(self.sensors) if sensor.compressed]

    def decode(self, batch: bytes, rows: Sequence[pb.StatusRows.Row] | None = None) -> AgentRecords:
        """Each item of `observations` is decoded whenever it is asked for, and only then.

        `rows` are those of this batch, if the caller has parsed them.
        """
        rows = (parse(pb.StatusRows, batch).rows if rows is None else rows)[:]
        count = len(rows)
        return AgentRecords(
            ids=np.fromiter([row.id for row in rows], np.int64, count),
            rewards=np.fromiter([row.reward for row in rows], np.float32, count),
            done=np.fromiter([row.done for row in rows], np.bool_, count),
            interrupted=np.fromiter([row.interrupted for row in rows], np.bool_, count),
            observations=_Observations(self, *self._columns(batch, count)),
            allowed=_allowed([row.forbidden for row in rows]),
        )

    def _columns(self, batch: bytes, count: int) -> tuple[Floats, list[bytes]]:
        columns = parse(pb.ObservationColumns, batch).agents.observations
        chunks, pngs = list(filter(None, columns.floats.data[:])), columns.pngs[:]
        if (
            list(map(len, chunks)) != self._chunk_lengths * count
            or len(pngs) != len(self._compressed) * count
        ):
            raise WireError(self._describe_misfit(batch))
        floats = np.frombuffer(bytearray().join(chunks), "<f4")
        return floats.reshape(count, self._starts[-1]), pngs

    def _describe_misfit(self, batch: bytes) -> str:
        for record in parse(pb.Batch, batch).records:
            sensors = AgentDecoder(record).sensors
            if [sensor.size for sensor in sensors] != [sensor.size for sensor in self.sensors]:
                return f"the sensors change from {_listed(self.sensors)} to {_listed(sensors)}"
        return f"the values sent do not fill the sensors {_listed(self.sensors)}"

    def observation(self, index: int, floats: Floats, pngs: list[bytes]) -> Floats:
        layout, shape = self.layouts[index], self.sensors[index].shape
        if layout.sensor.compressed:
            own = pngs[self._compressed.index(index) :: len(self._compressed)]
            return decode_images(own, shape, layout.mapping)
        values = floats[:, self._starts[index] : self._starts[index + 1]]
        if layout.channels_last:
            values = values.reshape(len(floats), *shape[1:], shape[0]).transpose(0, 3, 1, 2)
        return np.ascontiguousarray(values).reshape(len(floats), *shape)


class _Observations(Sequence[Floats]):
    def __init__(self, decoder: AgentDecoder, floats: Floats, pngs: list[bytes]) -> None:
        self._decoder, self._floats, self._pngs = decoder, floats, pngs

    def __len__(self) -> int:
        return len(self._decoder.sensors)

    @overload
    def __getitem__(self, index: int) -> Floats: ...
    @overload
    def __getitem__(self, index: slice) -> list[Floats]: ...
    def __getitem__(self, index: int | slice) -> Floats | list[Floats]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[one] for one in chosen]
        return self._decoder.observation(chosen, self._floats, self._pngs)


class AgentEncoder:
    """Writes agents with these sensors as ML-Agents 3 and later do: images are C, H, W."""

    def __init__(self, sensors: Sequence[Sensor]) -> None:
        self._sensors = tuple(sensors)
        self._templates: dict[int, Template] = {}

    def encode(self, records: AgentRecords) -> list[bytes]:
        """One serialised AgentInfo for each row."""
        if not len(records):
            return []
        columns = [
            float_bytes(records.rewards),
            records.done[:, None],
            records.interrupted[:, None],
            varint_bytes(records.ids),
        ]
        choices = 0 if records.allowed is None else records.allowed.shape[1]
        if records.allowed is not None and choices:
            columns.append(~records.allowed)
        plain = self._plain_count
        columns += [float_bytes(values) for values in records.observations[:plain] if values.size]
        messages = self._template(choices).fill(len(records), columns)
        for sensor, values in zip(self._sensors[plain:], records.observations[plain:], strict=True):
            messages = [
                message + _observation_field(sensor, row)
                for message, row in zip(messages, values, strict=True)
            ]
        return messages

    @cached_property
    def _plain_count(self) -> int:
        """The sensors before the first PNG have fixed places, so the template can hold them."""
        return [*(sensor.compressed for sensor in self._sensors), True].index(True)

    def _template(self, choices: int) -> Template:
        if choices not in self._templates:
            self._templates[choices] = _agent_template(self._sensors[: self._plain_count], choices)
        return self._templates[choices]


def _agent_template(sensors: Sequence[Sensor], choices: int) -> Template:
    template = Template()
    template.add(key(pb.AgentInfo.REWARD_FIELD_NUMBER, FIXED32), 4)
    template.add(key(pb.AgentInfo.DONE_FIELD_NUMBER, VARINT), 1)
    template.add(key(pb.AgentInfo.INTERRUPTED_FIELD_NUMBER, VARINT), 1)
    template.add(key(pb.AgentInfo.ID_FIELD_NUMBER, VARINT), VARINT_WIDTH)
    if choices:
        template.add(opening(pb.AgentInfo.FORBIDDEN_FIELD_NUMBER, choices), choices)
    for sensor in sensors:
        width = 4 * sensor.size
        data = opening(pb.FloatData.DATA_FIELD_NUMBER, width)
        floats = opening(pb.Observation.FLOATS_FIELD_NUMBER, len(data) + width) + data
        head = describe_sensor(sensor).SerializeToString() + floats
        field = opening(pb.AgentInfo.OBSERVATIONS_FIELD_NUMBER, len(head) + width)
        template.add(field + head, width)
    return template


def _observation_field(sensor: Sensor, values: Floats) -> bytes:
    observation = describe_sensor(sensor)
    if sensor.compressed:
        observation.pngs = encode_image(values)
    else:
        observation.floats.data = np.asarray(values, "<f4").tobytes()
    return pb.AgentInfo(observations=[observation]).SerializeToString()


def _allowed(masks: list[bytes]) -> Bools | None:
    """A mask is empty until the game first forbids that agent something."""
    if not any(masks):
        return None
    width = max(map(len, masks))
    LimitError.check("entries in the action masks", len(masks) * width, MAX_STEP_VALUES)
    forbidden = np.frombuffer(b"".join([mask.ljust(width, b"\0") for mask in masks]), np.uint8)
    allowed: Bools = forbidden.reshape(len(masks), width) == 0
    return allowed


def _listed(sensors: Sequence[Sensor]) -> str:
    return ", ".join(f"{sensor.name} {list(sensor.shape)}".strip() for sensor in sensors) or "none"
