"""Works out from one Observation what a sensor is and how its values are laid out."""

import math
import re
from dataclasses import dataclass

from playalike.games.spec import Sensor
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.batches import LimitError, WireError
from playalike.wire.images import default_mapping, png_size, sent_channels

MAX_SENSOR_VALUES = 2**24
MAX_CHANNELS = 1024

_NONE, _TRANSLATES, _VARIABLE = 1, 2, 4
_CHANNELS_FIRST = (_NONE, _TRANSLATES, _TRANSLATES)
_CHANNELS_LAST = (_TRANSLATES, _TRANSLATES, _NONE)

_FIRST_WITH_CHANNELS_FIRST = (3, 0, 0)
_LAST_WITH_ORDER_BUG = (4, 0, 0)


@dataclass(frozen=True)
class Layout:
    """How one sensor travels.

    With `channels_last`, an image's floats lie as H, W, C. `order_assumed` says that this rests on
    a guess, because the version of ML-Agents was unknown. `mapping` belongs to PNGs.
    """

    sensor: Sensor
    channels_last: bool = False
    order_assumed: bool = False
    mapping: tuple[int, ...] = ()


def read_layout(observation: pb.Observation, version: str | None) -> Layout:
    """`version` is that of the Unity package, where it is known."""
    shape = tuple(observation.shape)
    compressed = observation.compression == pb.Observation.PNG
    _check_shape(observation.name, shape, compressed)
    release = _release(version)
    declared_last = len(shape) == 3 and _declares_channels_last(observation, release)
    if declared_last:
        shape = (shape[2], shape[0], shape[1])
    sensor = Sensor(observation.name, shape, compressed, observation.purpose == pb.Observation.GOAL)
    if compressed:
        return Layout(sensor, mapping=_mapping(observation, shape[0]))
    if len(shape) != 3 or shape[0] == 1 or declared_last or observation.ordered_as_declared:
        return Layout(sensor, channels_last=declared_last)
    # ML-Agents 3.0.0 to 4.0.0 declare C, H, W and send H, W, C, yet feed a model true C, H, W.
    scrambled = release is None or _FIRST_WITH_CHANNELS_FIRST <= release <= _LAST_WITH_ORDER_BUG
    return Layout(sensor, channels_last=scrambled, order_assumed=release is None)


def dimension_properties(sensor: Sensor) -> tuple[int, ...]:
    by_rank = {2: (_VARIABLE, _NONE), 3: _CHANNELS_FIRST}
    return by_rank.get(len(sensor.shape), (_NONE,) * len(sensor.shape))


def describe_sensor(sensor: Sensor) -> pb.Observation:
    """An Observation that lacks only its values."""
    return pb.Observation(
        shape=sensor.shape,
        compression=pb.Observation.PNG if sensor.compressed else pb.Observation.NONE,
        dimension_properties=dimension_properties(sensor),
        purpose=pb.Observation.GOAL if sensor.is_goal else pb.Observation.DEFAULT,
        name=sensor.name,
        ordered_as_declared=len(sensor.shape) == 3 and not sensor.compressed,
    )


def _release(version: str | None) -> tuple[int, ...] | None:
    match = re.match(r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})", version or "")
    return tuple(map(int, match.groups())) if match else None


def _check_shape(name: str, shape: tuple[int, ...], compressed: bool) -> None:
    if not 1 <= len(shape) <= 3 or min(shape) < 0 or (compressed and len(shape) != 3):
        raise WireError(f"sensor {name!r} has the shape {list(shape)}, which no model can take")
    if math.prod(max(side, 1) for side in shape) > MAX_SENSOR_VALUES:
        raise LimitError(
            f"sensor {name!r} has the shape {list(shape)}; "
            f"the limit is {MAX_SENSOR_VALUES:,} values"
        )


def _declares_channels_last(observation: pb.Observation, release: tuple[int, ...] | None) -> bool:
    shape, properties = tuple(observation.shape), tuple(observation.dimension_properties)
    if observation.pngs and shape[:2] != shape[1:]:
        return png_size(observation.pngs) == shape[:2]
    if properties in (_CHANNELS_FIRST, _CHANNELS_LAST):
        return properties == _CHANNELS_LAST
    return release is None or release < _FIRST_WITH_CHANNELS_FIRST


def _mapping(observation: pb.Observation, channels: int) -> tuple[int, ...]:
    where = f"in the PNGs of sensor {observation.name!r}"
    LimitError.check(f"channels {where}", channels, MAX_CHANNELS)
    # At its most wasteful, Unity sends one grey PNG for each channel.
    sent = max(len(observation.channel_mapping), sent_channels(observation.pngs))
    LimitError.check(f"colours {where}", sent, 3 * channels)
    mapping = tuple(observation.channel_mapping) or default_mapping(channels, observation.pngs)
    if set(mapping) - {-1} != set(range(channels)):
        raise WireError(
            f"the PNGs of sensor {observation.name!r} do not fill its {channels} channels"
        )
    # A sensor whose last PNG is partly padding need not list the padding.
    return mapping + (-1,) * (-len(mapping) % 3)
