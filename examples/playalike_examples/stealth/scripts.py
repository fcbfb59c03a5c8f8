"""The three scripted strategies. Each rates the cells around it by the way still to go."""

from abc import ABC, abstractmethod
from functools import cache

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike.games.game import Actions, Decisions
from playalike_examples.stealth.levels import SIZE, Level, Tile
from playalike_examples.stealth.patrols import REACH, patrols_of
from playalike_examples.stealth.rules import STEPS, Move, World

# Costs, in steps of detour that the script would take instead.
COST_OF_BEING_SEEN = 12
COST_OF_BRUSHING_A_GUARD = 1.5
IMPASSABLE = 1e4

_WALKS = STEPS[: Move.TAKEDOWN]


class Script(ABC):
    """Walks down `costs`, and among equally good moves tends to keep its direction."""

    def __init__(self, world: World, rng: np.random.Generator) -> None:
        self._world = world
        self._rng = rng

    @abstractmethod
    def costs(self, x: Ints, z: Ints) -> Floats:
        """For each player (rows), the cost of being in each of these cells after this move."""

    def moves(self) -> Ints:
        world = self._world
        x, z = np.moveaxis(world.cells[:, None] + _WALKS, -1, 0)
        costs = self.costs(x, z) + 0.6 * self._rng.random(x.shape)
        costs[np.arange(len(costs)), world.facing] -= 0.3
        return np.asarray(costs.argmin(axis=1))

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        moves = self.moves()[decisions.ids, None].astype(np.int32)
        return Actions(np.zeros((len(moves), 0), np.float32), moves)


class Vents(Script):
    """Takes the shortest way out that keeps clear of the guards' hall."""

    def costs(self, x: Ints, z: Ints) -> Floats:
        return _steps_to(self._world.level, Tile.EXIT, by_vent=True)[x, z]


class Camouflage(Script):
    """Fetches the camouflage, then walks through the hall, stepping around the guards."""

    def costs(self, x: Ints, z: Ints) -> Floats:
        world = self._world
        guards = world.patrols.positions[world.patrols.following[world.poses]][..., None]
        gaps = np.hypot(guards[:, :, 0] - x[:, None], guards[:, :, 1] - z[:, None])
        brushing = COST_OF_BRUSHING_A_GUARD * ((gaps <= REACH) & world.awake[..., None]).any(axis=1)
        return np.where(
            world.disguised[:, None],
            _steps_to(world.level, Tile.EXIT)[x, z] + brushing,
            _steps_to(world.level, Tile.CAMOUFLAGE)[x, z],
        )


class Takedown(Script):
    """Creeps up on the guards from south to north, and leaves when all are down."""

    def costs(self, x: Ints, z: Ints) -> Floats:
        world, patrols = self._world, self._world.patrols
        poses = patrols.following[world.poses]
        target = np.take_along_axis(poses, world.awake.argmax(axis=1)[:, None], axis=1)
        stalking = _steps_to_takedown(world.level)[target, x, z]
        others = world.awake & (np.cumsum(world.awake, axis=1) > 1)
        danger = _danger(world.level)[poses[..., None], x[:, None], z[:, None]]
        stalking += (danger * others[..., None]).sum(axis=1)
        leaving = _steps_to(world.level, Tile.EXIT)[x, z]
        return np.where(world.awake.any(axis=1, keepdims=True), stalking, leaving)

    def moves(self) -> Ints:
        return np.where(self._world.within_reach.any(axis=1), Move.TAKEDOWN, super().moves())


SCRIPTS: dict[str, type[Script]] = {"camouflage": Camouflage, "takedown": Takedown, "vents": Vents}


@cache
def _steps_to(level: Level, goal: Tile, by_vent: bool = False) -> Floats:
    """(SIZE, SIZE): the cost of the way from each cell to the goal."""
    tolls = _tolls(level, Tile.CAMOUFLAGE if by_vent else Tile.VENT)
    if by_vent:
        tolls += COST_OF_BEING_SEEN * patrols_of(level).watched.any(axis=0)
    costs = np.full((SIZE, SIZE), IMPASSABLE)
    for _ in range(4 * SIZE):
        costs = np.where(level.tiles == goal, 0, tolls + _best_neighbour(costs))
    return costs


@cache
def _steps_to_takedown(level: Level) -> Floats:
    """(poses, SIZE, SIZE): the cost of getting at a guard who is now in that pose."""
    patrols = patrols_of(level)
    tolls = _tolls(level, Tile.VENT, Tile.CAMOUFLAGE) + _danger(level)
    costs = np.full(tolls.shape, IMPASSABLE)
    for poses in patrols.rounds:
        # Backwards in time, for enough rounds to reach the furthest cell.
        for pose in np.resize(poses[::-1], len(poses) + 3 * SIZE):
            onward = tolls[pose] + _best_neighbour(costs[patrols.following[pose]])
            costs[pose] = np.where(patrols.exposed[pose], 0, onward)
    return costs


@cache
def _danger(level: Level) -> Floats:
    """(poses, SIZE, SIZE): the cost of cells that a guard sees, or soon will."""
    patrols = patrols_of(level)
    danger, seen = np.zeros(patrols.watched.shape), patrols.watched
    for weight in (1, 0.3, 0.2, 0.1):
        danger += weight * COST_OF_BEING_SEEN * seen
        seen = seen[patrols.following]
    return danger


def _tolls(level: Level, *shunned: Tile) -> Floats:
    """The cost of a step in each cell. People keep off the walls, so the scripts do too."""
    walls = level.tiles == Tile.WALL
    beside_wall = _best_neighbour(1.0 - walls) == 0
    off_limits = np.isin(level.tiles, shunned)
    return np.asarray(1 + 0.3 * beside_wall + 50 * off_limits + IMPASSABLE * walls)


def _best_neighbour(costs: Floats) -> Floats:
    """The least of each cell and the four beside it. The rim, all wall, keeps its own."""
    best = costs.copy()
    inside = best[1:-1, 1:-1]
    for x, z in _WALKS[1:] + 1:
        np.minimum(inside, costs[x : x + SIZE - 2, z : z + SIZE - 2], out=inside)
    return best
