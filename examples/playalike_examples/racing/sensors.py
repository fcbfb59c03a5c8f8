"""What a driver senses of the track, all of it relative to the car's heading."""

import numpy as np

from playalike.arrays import Floats, Ints
from playalike.games.spec import Sensor, Voxels
from playalike_examples.plane import MAP_OFFSETS, MAP_SHAPE, PLACE_SIZE, Points, flat_map, places
from playalike_examples.racing import rules
from playalike_examples.racing.track import FINISH, FOREST_EDGE, ROAD_EDGE, SECTION

CHECKPOINTS, TREES = 4, 3
SIGHT = 20.0
CELL = 2.5
SPEED, FORWARD_SPEED, SIDEWAYS_SPEED, SPIN, DAMAGE = range(5)
EMPTY, EARTH, ROAD, GRASS, WOOD = range(5)

SENSORS = (
    Sensor("Entities", (CHECKPOINTS + TREES, PLACE_SIZE + 2)),
    Sensor("GameState", (5,)),
    Sensor("Goal", (PLACE_SIZE,), is_goal=True),
    Voxels(MAP_SHAPE, WOOD + 1).sensor("Occupancy"),
)

_KIND_FLAGS = np.repeat(np.eye(2), (CHECKPOINTS, TREES), axis=0)
_STACKS = np.array(
    [
        [EARTH, ROAD, EMPTY, EMPTY, EMPTY],
        [EARTH, GRASS, EMPTY, EMPTY, EMPTY],
        [EARTH, GRASS, WOOD, WOOD, WOOD],
    ],
    np.float32,
)


def sense(world: rules.World, agents: Ints) -> list[Floats]:
    positions, facings = world.positions[agents], np.exp(1j * world.headings[agents])
    velocities = world.velocities[agents] * facings.conj() / rules.TOP_SPEED
    spins = world.spins[agents] / rules.FASTEST_SPIN
    state = [np.abs(velocities), velocities.real, velocities.imag, spins, world.damage[agents]]
    return [
        _entities(world, agents, positions, facings),
        np.stack(state, axis=1, dtype=np.float32),
        places((world.centres[agents, FINISH] - positions) * facings.conj(), 0, FINISH),
        _occupancy(world, agents[:, None], positions[:, None], facings[:, None]),
    ]


def _entities(world: rules.World, agents: Ints, positions: Points, facings: Points) -> Floats:
    """The next checkpoints, then the lone trees from this section on that are in sight."""
    rows = agents[:, None]
    sections = world.stations[rows] // SECTION
    checkpoints = world.centres[rows, (sections + np.arange(1, CHECKPOINTS + 1)) * SECTION]
    points = np.concatenate([checkpoints, world.trees[rows, sections + np.arange(TREES)]], axis=1)
    offsets = (points - positions[:, None]) * facings.conj()[:, None]
    entities = np.empty((len(agents), *SENSORS[0].shape), np.float32)
    entities[..., :PLACE_SIZE] = places(offsets, 0, SIGHT)
    entities[..., PLACE_SIZE:] = _KIND_FLAGS
    out_of_sight = np.logical_or.accumulate(np.abs(offsets[:, CHECKPOINTS:]) > SIGHT, axis=1)
    entities[:, CHECKPOINTS:][out_of_sight] = 0
    return entities


def _occupancy(world: rules.World, agents: Ints, positions: Points, facings: Points) -> Floats:
    points = positions + facings * (CELL * MAP_OFFSETS)
    stations, offsets = world.locate(agents, points, world.stations[agents])
    across = np.abs(offsets.imag)
    # A trunk is thinner than a cell, so it fills the cell whose middle is near.
    near_tree = np.abs(points - world.trees_at(agents, stations)) < 0.7 * CELL
    wooded = near_tree | (across > FOREST_EDGE) | (stations < rules.BARRIER)
    return flat_map(_STACKS.take(np.where(wooded, 2, across > ROAD_EDGE), axis=0))
