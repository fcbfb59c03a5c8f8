"""What an agent senses and what it can do: the same record for games, recordings and models."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

BRIDGE_PREFIX = "zz_"
SLIDER = "zz_persona"
PROBE = "zz_probe"
SCREEN = "zz_screen"
VIEW = "zz_view"
"""Added in Python, by training from footage: what its style reward compares."""
FEATURES_PREFIX = "Features:"

_VOXEL_NAME = re.compile(r"_(\d{1,9})x(\d{1,9})x(\d{1,9})_classes(\d{1,9})$")
_STACK_NAME = re.compile(r"StackingSensor_size([1-9]\d{0,5})_(.+)")
_SIZE_IN_NAME = re.compile(r"(?<=^VectorSensor_size)\d+$")


@dataclass(frozen=True)
class Voxels:
    """A semantic map: one class number a cell, cell (x, y, z) at `(x * ny + y) * nz + z`.

    x points to the agent's right, y up and z ahead. Class 0 is empty space.
    """

    shape: tuple[int, int, int]
    classes: int

    def sensor(self, stem: str) -> "Sensor":
        """The flat sensor whose name carries this shape."""
        cells = "x".join(map(str, self.shape))
        return Sensor(f"{stem}_{cells}_classes{self.classes}", (math.prod(self.shape),))


@dataclass(frozen=True)
class Sensor:
    """Rank 1 is a vector, rank 2 a list of entities padded with zero rows, rank 3 an image.

    An image is channels, height, width, whichever layout the game sends. `compressed` ones travel
    as PNG and hold values in 0 to 1.
    """

    name: str
    shape: tuple[int, ...]
    compressed: bool = False
    is_goal: bool = False

    @classmethod
    def of_features(cls, names: Sequence[str]) -> Self:
        """The vector whose name lists the features that apprenticeship learning is to weigh."""
        return cls(FEATURES_PREFIX + ",".join(names), (len(names),))

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def is_bridge(self) -> bool:
        return self.name.startswith(BRIDGE_PREFIX)

    @property
    def stack_size(self) -> int:
        """How many frames ML-Agents has joined along the first axis, as the name tells."""
        match = _STACK_NAME.fullmatch(self.name)
        return int(match[1]) if match and self.shape[0] % int(match[1]) == 0 else 1

    @property
    def frame(self) -> Self:
        """The sensor as it would be without stacking."""
        name = self.name.removeprefix(f"StackingSensor_size{self.stack_size}_")
        return replace(self, name=name, shape=(self.shape[0] // self.stack_size, *self.shape[1:]))

    @property
    def stem(self) -> str:
        """What stays of the name when the sensor is stacked or resized, since both rename it."""
        return _VOXEL_NAME.sub("", _SIZE_IN_NAME.sub("", self.frame.name))

    @property
    def is_image(self) -> bool:
        return len(self.shape) == 3

    @property
    def is_plain_vector(self) -> bool:
        """A vector of quantities, as against a map of class numbers."""
        return len(self.shape) == 1 and self.voxels is None

    @property
    def feature_names(self) -> tuple[str, ...]:
        """What a name such as "Features:coin,stomp" lists, if it has one name for each value."""
        names = tuple(name.strip() for name in self.name.removeprefix(FEATURES_PREFIX).split(","))
        named = self.name.startswith(FEATURES_PREFIX) and self.shape == (len(names),)
        return names if named else ()

    @property
    def voxels(self) -> Voxels | None:
        """The map that the name describes. A stacked sensor holds several of them end to end."""
        match = _VOXEL_NAME.search(self.name)
        if match is None or len(self.shape) != 1:
            return None
        x, y, z, classes = map(int, match.groups())
        if x * y * z * classes == 0 or self.size % (x * y * z):
            return None
        return Voxels((x, y, z), classes)


@dataclass(frozen=True)
class ActionSpec:
    """`continuous` axes in -1 to 1, and the number of choices in each discrete branch.

    `names`, where known, has each axis and then each choice of each branch.
    """

    continuous: int = 0
    branches: tuple[int, ...] = ()
    names: tuple[str, ...] = ()

    @property
    def firsts(self) -> list[int]:
        """The column at which each branch begins in a mask."""
        return [sum(self.branches[:branch]) for branch in range(len(self.branches))]

    @property
    def is_empty(self) -> bool:
        """Video and telemetry have no actions."""
        return not self.continuous and not self.branches

    @property
    def labels(self) -> tuple[str, ...]:
        """`names`, or numbered stand-ins for them."""
        return self.names or (
            *(f"axis {axis}" for axis in range(self.continuous)),
            *(
                f"branch {branch} action {choice}"
                for branch, size in enumerate(self.branches)
                for choice in range(size)
            ),
        )


@dataclass(frozen=True)
class Timing:
    """The game's physics step in seconds, and how many of them pass between two decisions."""

    time_step: float = 0.02
    decision_period: int = 5

    @property
    def seconds_per_decision(self) -> float:
        return self.time_step * self.decision_period


@dataclass(frozen=True)
class GameSpec:
    """`behaviour` has no `?team=` suffix. `timing` and `scene` are None where nobody said."""

    behaviour: str
    sensors: tuple[Sensor, ...]
    actions: ActionSpec
    timing: Timing | None = None
    scene: str | None = None

    @property
    def own_indices(self) -> tuple[int, ...]:
        """Where the game's own sensors are, leaving out the bridge's."""
        return tuple(index for index, sensor in enumerate(self.sensors) if not sensor.is_bridge)

    @property
    def bridge_indices(self) -> tuple[int, ...]:
        return tuple(index for index, sensor in enumerate(self.sensors) if sensor.is_bridge)

    @property
    def has_names(self) -> bool:
        """Stock models, and recordings from before ML-Agents 1.9, do not name their sensors."""
        return all(sensor.name for sensor in self.own_sensors)

    @property
    def own_sensors(self) -> tuple[Sensor, ...]:
        return tuple(self.sensors[index] for index in self.own_indices)

    @property
    def seconds_per_decision(self) -> float:
        """ML-Agents' defaults stand in for an unknown timing."""
        return (self.timing or Timing()).seconds_per_decision

    def index_of(self, name: str) -> int | None:
        return next((i for i, sensor in enumerate(self.sensors) if sensor.name == name), None)
