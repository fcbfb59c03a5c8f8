"""Gymnasium's spaces as sensors and actions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from typing import Any

import numpy as np
from gymnasium import Space, spaces

from playalike.arrays import Floats
from playalike.errors import InputError
from playalike.games.game import Actions
from playalike.games.spec import ActionSpec, Sensor

_IMAGE_CHANNELS = (1, 3, 4)
_SMALLEST_IMAGE = 8
_LEAVES = (spaces.Box, spaces.Discrete, spaces.MultiDiscrete, spaces.MultiBinary)


@dataclass(frozen=True)
class _Leaf:
    path: tuple[str | int, ...]
    space: Space[Any]


class ObservationReader:
    """One sensor for each leaf of the space. Choices become one-hot, and images C, H, W."""

    def __init__(self, space: Space[Any]) -> None:
        self._leaves = list(_leaves(space))
        self.sensors = tuple(map(_sensor, self._leaves))

    def read(self, observations: Sequence[Any]) -> list[Floats]:
        arrays = []
        for leaf, sensor in zip(self._leaves, self.sensors, strict=True):
            values = [reduce(getitem, leaf.path, observation) for observation in observations]
            if not isinstance(leaf.space, spaces.Box):
                values = [spaces.flatten(leaf.space, value) for value in values]
            array = np.array(values, np.float32)
            if sensor.compressed:
                array /= 255
                if values and _has_channels_last(leaf.space):
                    array = np.ascontiguousarray(array.transpose(0, 3, 1, 2))
            arrays.append(array.reshape(len(values), *sensor.shape))
        return arrays


class ActionWriter:
    """A bounded Box is driven from -1 to 1. Each discrete value is a branch of its own."""

    def __init__(self, space: Space[Any]) -> None:
        self._space = space
        self._leaves = [leaf.space for leaf in _leaves(space)]
        self._widths = [int(np.prod(leaf.shape or ())) for leaf in self._leaves]
        self.spec = ActionSpec(
            sum(leaf.low.size for leaf in self._leaves if isinstance(leaf, spaces.Box)),
            tuple(size for leaf in self._leaves for size in _branches(leaf)),
        )

    def write(self, actions: Actions) -> list[Any]:
        columns: list[Any] = []
        axes, choices = actions.continuous, actions.discrete
        for leaf, width in zip(self._leaves, self._widths, strict=True):
            shape = (len(actions), *(leaf.shape or ()))
            if isinstance(leaf, spaces.Box):
                columns.append(_scaled(axes[:, :width].reshape(shape), leaf))
                axes = axes[:, width:]
            else:
                values = choices[:, :width].reshape(shape) + getattr(leaf, "start", 0)
                columns.append(values.astype(leaf.dtype) if leaf.shape else values.tolist())
                choices = choices[:, width:]
        return [_assembled(self._space, iter(row)) for row in zip(*columns, strict=True)]


def _leaves(space: Space[Any], path: tuple[str | int, ...] = ()) -> Iterator[_Leaf]:
    if isinstance(space, spaces.Dict):
        for name, part in space.spaces.items():
            yield from _leaves(part, (*path, name))
    elif isinstance(space, spaces.Tuple):
        for index, part in enumerate(space.spaces):
            yield from _leaves(part, (*path, index))
    elif isinstance(space, _LEAVES):
        yield _Leaf(path, space)
    else:
        raise InputError(
            f"The space {type(space).__name__} has no fixed size, so no model can use it. Wrap the "
            "environment so that it has only Box, Discrete, MultiDiscrete and MultiBinary spaces."
        )


def _assembled(space: Space[Any], values: Iterator[Any]) -> Any:
    if isinstance(space, spaces.Dict):
        return {name: _assembled(part, values) for name, part in space.spaces.items()}
    if isinstance(space, spaces.Tuple):
        return tuple(_assembled(part, values) for part in space.spaces)
    return next(values)


def _sensor(leaf: _Leaf) -> Sensor:
    name, space = ".".join(map(str, leaf.path)) or "observation", leaf.space
    if not _is_image(space):
        return Sensor(name, (spaces.flatdim(space),))
    shape = space.shape or ()
    if _has_channels_last(space):
        shape = (shape[2], *shape[:2])
    return Sensor(name, (1, *shape)[-3:], compressed=True)


def _is_image(space: Space[Any]) -> bool:
    return (
        isinstance(space, spaces.Box)
        and space.dtype == np.uint8
        and len(space.shape) in (2, 3)
        and sorted(space.shape)[-2] >= _SMALLEST_IMAGE
        and bool(np.all(space.high == 255))
    )


def _has_channels_last(space: Space[Any]) -> bool:
    shape = space.shape or ()
    return len(shape) == 3 and (shape[2] in _IMAGE_CHANNELS or shape[2] < shape[0] == shape[1])


def _branches(space: Space[Any]) -> list[int]:
    if isinstance(space, spaces.Discrete):
        return [int(space.n)]
    if isinstance(space, spaces.MultiDiscrete):
        return [int(size) for size in space.nvec.flat]
    return [2] * spaces.flatdim(space) if isinstance(space, spaces.MultiBinary) else []


def _scaled(values: Floats, box: spaces.Box) -> Floats:
    bounded = box.bounded_below & box.bounded_above
    low, high = np.where(bounded, box.low, -1.0), np.where(bounded, box.high, 1.0)
    scaled = np.clip(low + (values + 1) / 2 * (high - low), box.low, box.high)
    is_whole = not np.issubdtype(box.dtype, np.floating)
    result: Floats = (np.rint(scaled) if is_whole else scaled).astype(box.dtype)
    return result
