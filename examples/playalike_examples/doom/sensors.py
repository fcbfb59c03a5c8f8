"""What a Doom agent senses without the screen. The entities and the map turn with it."""

import numpy as np
from PIL import Image, ImageDraw

from playalike.arrays import Floats, Ints
from playalike.games.spec import Sensor, Voxels
from playalike_examples.doom.engine import ARENA_MIDDLE, Kind, Moment
from playalike_examples.plane import PLACE_SIZE, Points, places

MAP_WIDTH = 9
MAP_CELL = 48
# How many of the nearest things of each kind are listed.
LISTED = {Kind.MONSTER: 3, Kind.WEAPON: 2, Kind.ARMOUR: 1, Kind.HEALTH: 1, Kind.AMMUNITION: 1}
UNIT = 512
WALKING_SPEED = 8

STATE = (
    *("x", "z", "facing x", "facing z", "speed right", "speed ahead"),
    *("health", "armour", "heavy weapon", "ammunition", "kills", "time"),
)
_ENTITIES = (sum(LISTED.values()), PLACE_SIZE + len(LISTED))
SENSORS = (
    Sensor("entities", _ENTITIES),
    Voxels((MAP_WIDTH, 1, MAP_WIDTH), len(Kind)).sensor("map"),
    Sensor("state", (len(STATE),)),
)

_ACROSS = MAP_CELL * (np.arange(MAP_WIDTH) - MAP_WIDTH // 2)
_MAP_OFFSETS = np.add.outer(1j * _ACROSS, _ACROSS)
_PLAN_CELL = 8
_PLAN_SIZE = 300
_OUTLINE = 255


class Senses:
    def __init__(self, walls: Points) -> None:
        plan = Image.new("L", (_PLAN_SIZE,) * 2, Kind.WALL)
        for x, z in zip(*_on_plan(walls), strict=True):
            ImageDraw.Draw(plan).line([(x[0], z[0]), (x[1], z[1])], fill=_OUTLINE)
        # Whatever cannot be reached from the middle of the arena is solid.
        ImageDraw.floodfill(plan, (_PLAN_SIZE // 2,) * 2, Kind.FLOOR)
        self._plan = np.asarray(plan, int).T.clip(max=Kind.WALL)

    def read(self, moment: Moment, time: float) -> list[Floats]:
        """One row for each of SENSORS. `time` is the share of the episode that has passed."""
        return [_entities(moment), self._map(moment), _state(moment, time)]

    def _map(self, moment: Moment) -> Floats:
        classes = self._plan[_on_plan(moment.position + _MAP_OFFSETS * moment.facing)]
        x, z = _cells((moment.points - moment.position) / moment.facing, MAP_CELL, MAP_WIDTH)
        near = (np.minimum(x, z) >= 0) & (np.maximum(x, z) < MAP_WIDTH)
        np.maximum.at(classes, (x[near], z[near]), moment.kinds[near])
        return np.asarray(classes.ravel(), np.float32)


def _on_plan(points: Points) -> tuple[Ints, Ints]:
    return _cells(points - ARENA_MIDDLE, _PLAN_CELL, _PLAN_SIZE)


def _cells(offsets: Points, cell: int, width: int) -> tuple[Ints, Ints]:
    """Their x and z in a square grid that has the origin in its middle cell."""
    rounded = (offsets / cell).round() + width // 2 * (1 + 1j)
    return rounded.imag.astype(int), rounded.real.astype(int)


def _entities(moment: Moment) -> Floats:
    """Each row is a place, and a flag for each kind."""
    offsets, flags = np.zeros(_ENTITIES[0], complex), np.zeros((_ENTITIES[0], len(LISTED)))
    first = 0
    for column, (kind, count) in enumerate(LISTED.items()):
        nearest = moment.offsets(kind)[:count]
        rows = slice(first, first + len(nearest))
        offsets[rows], flags[rows, column] = nearest, 1
        first += count
    return np.hstack([places(offsets, 0, UNIT), flags], dtype=np.float32)


def _state(moment: Moment, time: float) -> Floats:
    position = (moment.position - ARENA_MIDDLE) / UNIT
    velocity = moment.velocity / moment.facing / WALKING_SPEED
    return np.array(
        [
            *(part for z in (position, moment.facing, velocity) for part in (z.imag, z.real)),
            moment.health / 100,
            moment.armour / 100,
            moment.heavy_weapon,
            moment.ammunition / 100,
            moment.kills / 10,
            time,
        ],
        np.float32,
    )
