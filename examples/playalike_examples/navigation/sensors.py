"""What a player senses of the city, all of it relative to its heading."""

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike.games.spec import Sensor, Voxels
from playalike_examples.navigation import tiles
from playalike_examples.navigation.city import ENEMIES
from playalike_examples.navigation.rules import World
from playalike_examples.plane import (
    MAP_OFFSETS,
    MAP_REACH,
    MAP_SHAPE,
    PLACE_SIZE,
    Points,
    flat_map,
    places,
)

ENTITY_ROWS = 6
WAYPOINT, SHORT_CUT, ELEVATOR, ENEMY = range(PLACE_SIZE, PLACE_SIZE + 4)
"""An entity is a place, then a flag for its kind in one of these columns."""

CLIMBING, GROUNDED, IN_ELEVATOR, COOL_DOWN, ROUNDS, HEALTH = range(6)
SIGHT = 10.0

SENSORS = (
    Sensor("Entities", (ENTITY_ROWS, PLACE_SIZE + 4)),
    Sensor("GameState", (6,)),
    Sensor("Goal", (PLACE_SIZE,), is_goal=True),
    Voxels(MAP_SHAPE, tiles.CLASS_COUNT).sensor("Occupancy"),
)

_KIND_FLAGS = np.eye(4, dtype=np.float32)[[0, 1, 2, *[3] * ENEMIES]]
_FIRST_ENEMY = 3
_LEVELS = 7
_STACKS = np.array(
    [
        [column.class_at(level + y) for y in range(-MAP_REACH, MAP_REACH + 1)]
        for level in range(_LEVELS)
        for column in tiles.COLUMNS.values()
    ],
    np.float32,
)
"""The five cells of each kind of column that a player sees from each level."""


def sense(world: World, agents: Ints) -> list[Floats]:
    positions, heights = world.positions[agents], world.heights[agents]
    facings = np.exp(1j * world.headings[agents])
    offsets, rises, present = _surroundings(world, agents, positions, facings)
    goals = (world.goals[agents] - positions) / facings
    columns = world.columns_at(agents[:, None], positions[:, None] + facings[:, None] * MAP_OFFSETS)
    return [
        _entities(offsets, rises - heights[:, None], present),
        world.status(agents),
        places(goals, world.goal_heights[agents] - heights, tiles.CELLS_ACROSS),
        _occupancy(columns, heights, offsets[:, _FIRST_ENEMY:], present[:, _FIRST_ENEMY:]),
    ]


def _surroundings(
    world: World, agents: Ints, positions: Points, facings: Points
) -> tuple[Points, Floats, Bools]:
    """Offset, height and presence of the waypoint, the short cut, the elevator and each enemy."""
    here = world.marker_tiles[agents]
    points = np.empty((len(agents), len(_KIND_FLAGS)), complex)
    points[:, 0] = world.waypoints[agents, here]
    points[:, 1] = world.short_cuts[agents, here]
    points[:, 2] = world.entrances[agents]
    points[:, _FIRST_ENEMY:] = world.enemies.positions[agents]
    offsets = (points - positions[:, None]) * facings.conj()[:, None]

    goal_heights = world.goal_heights[agents]
    heights = np.zeros(points.shape)
    heights[:, 0] = goal_heights * (points[:, 0] == world.goals[agents])
    heights[:, 1] = tiles.COLUMNS["l"].height
    heights[:, 2] = world.elevator_heights[agents]

    present = np.abs(offsets) < SIGHT
    present[:, 0] = True
    present[:, 1] = points[:, 1] != 0
    present[:, 2] &= goal_heights > 0
    present[:, _FIRST_ENEMY:] &= world.enemies.alive[agents]
    return offsets, heights, present


def _entities(offsets: Points, rises: Floats, present: Bools) -> Floats:
    """The waypoint, then whatever else is present, nearest first."""
    ranges = np.where(present, np.abs(offsets), np.inf)
    ranges[:, 0] = -1
    order = ranges.argsort(axis=1)[:, :ENTITY_ROWS]
    picks = order + np.arange(0, offsets.size, offsets.shape[1])[:, None]
    described = places(offsets.take(picks), rises.take(picks), SIGHT)
    entities = np.concatenate([described, _KIND_FLAGS.take(order, axis=0)], axis=2)
    entities *= present.take(picks)[..., None]
    return entities


def _occupancy(columns: Ints, heights: Floats, enemies: Points, alive: Bools) -> Floats:
    levels = np.minimum(np.maximum(heights + 0.5, 0), _LEVELS - 1).astype(int)
    stacks = _STACKS.take(levels[:, None] * len(tiles.COLUMNS) + columns, axis=0)
    inside = np.maximum(np.abs(enemies.real), np.abs(enemies.imag)) < MAP_REACH + 0.5
    rows, seen = (inside & alive & (levels <= MAP_REACH)[:, None]).nonzero()
    near = np.rint(enemies[rows, seen])
    which = (near.imag * MAP_SHAPE[2] + near.real).astype(int) + len(MAP_OFFSETS) // 2
    stacks[rows, which, MAP_REACH - levels[rows]] = tiles.ENEMY
    return flat_map(stacks)
