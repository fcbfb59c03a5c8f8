"""What the player senses: the paper's 5×5 grid, 20 named features, and finer measurements."""

import numpy as np

from playalike.arrays import Floats, Ints
from playalike.games.spec import Sensor, Voxels
from playalike_examples.platformer import rules
from playalike_examples.platformer.levels import BLOB, BRICK, COIN, FLAG, GROUND, SHELL, SNAIL

SIDE, MIDDLE = 5, 2
SIGHT = 6.0
SPEED, CLIMB, GROUNDED, IN_TILE, OVER_TILE, HEARTS, SAFE, PROGRESS = range(8)
ENEMY_SEEN, ENEMY_ACROSS, ENEMY_UP, ENEMY_SPEED = range(8, 12)

_AHEAD, _BEHIND, _ABOVE, _BELOW = np.s_[3:, :], np.s_[:2, :], np.s_[1:4, 3:], np.s_[1:4, :2]
_SIGHTS = {
    "coin ahead": ((COIN,), _AHEAD),
    "coin above": ((COIN,), _ABOVE),
    "brick above": ((BRICK,), _ABOVE),
    "enemy ahead": ((BLOB, SNAIL), _AHEAD),
    "enemy behind": ((BLOB, SNAIL), _BEHIND),
    "enemy below": ((BLOB, SNAIL), _BELOW),
    "shell near": ((SHELL,), np.s_[:, :]),
    "wall ahead": ((GROUND,), np.s_[3:, 2:3]),
}
_MOTIONS = ("right", "left", "sprinting", "rising", "falling", "blocked", "finished")
FEATURES = (*_MOTIONS, *rules.EVENTS, *_SIGHTS)

SENSORS = (
    Sensor.of_features(FEATURES),
    Voxels((SIDE, SIDE, 1), SHELL + 1).sensor("Grid"),
    Sensor("State", (ENEMY_SPEED + 1,)),
)


def _sight_table() -> Floats:
    """(cell, class, sight): 1 where that class in that cell makes the sight true."""
    table = np.zeros((SIDE, SIDE, SHELL + 1, len(_SIGHTS)), np.float32)
    for place, (classes, cells) in enumerate(_SIGHTS.values()):
        for kind in classes:
            table[:, :, kind, place][cells] = 1
    return table.reshape(SIDE * SIDE, SHELL + 1, -1)


_SIGHT_TABLE = _sight_table()
_OFFSETS = np.arange(SIDE) - MIDDLE


def sense(world: rules.World, agents: Ints) -> list[Floats]:
    grid = _grid(world, agents)
    return [_features(world, agents, grid), grid.astype(np.float32), _state(world, agents)]


def _grid(world: rules.World, agents: Ints) -> Ints:
    """(n, 25), column by column from the left, each from below. The player is in the middle."""
    columns = world.x[agents, None].astype(int)
    rows = (world.y[agents, None] + rules.HEIGHT / 2).astype(int)
    cells = agents[:, None, None], (columns + _OFFSETS)[:, :, None], (rows + _OFFSETS)[:, None]
    grid = world.tiles[cells]
    across = world.enemy_x[agents].astype(int) - columns
    up = world.enemy_y[agents].astype(int) - rows
    kinds = world.kinds[agents]
    shown = (kinds > 0) & (np.abs(across) <= MIDDLE) & (np.abs(up) <= MIDDLE)
    grid[shown.nonzero()[0], across[shown] + MIDDLE, up[shown] + MIDDLE] = kinds[shown]
    return np.reshape(grid, (len(agents), SIDE * SIDE))


def _features(world: rules.World, agents: Ints, grid: Ints) -> Floats:
    speed, climb, moving = world.speed, world.climb, rules.WALK / 3
    motions = [speed > moving, speed < -moving, np.abs(speed) > 1.2 * rules.WALK]
    motions += [climb > 0, climb < 0, world.blocked, world.finished]
    own = np.array([*motions, *world.happened.values()]).T[agents]
    sights = _SIGHT_TABLE[np.arange(SIDE * SIDE), grid].max(axis=1)
    return np.concatenate([own, sights], axis=1, dtype=np.float32)


def _state(world: rules.World, agents: Ints) -> Floats:
    """The player, then the nearest blob or snail within SIGHT, or zeros."""
    across = world.enemy_x - world.x[:, None]
    distances = np.where((world.kinds == BLOB) | (world.kinds == SNAIL), np.abs(across), np.inf)
    nearest = np.arange(len(across)), distances.argmin(axis=1)
    seen = distances[nearest] < SIGHT
    state = [
        world.speed / rules.SPRINT,
        world.climb / rules.JUMP,
        world.grounded,
        world.x % 1,
        (world.y + rules.HEIGHT / 2) % 1,
        world.hearts / rules.HEARTS,
        world.safe / rules.SAFE_AFTER_HURT,
        world.x / FLAG,
        seen,
        seen * across[nearest] / SIGHT,
        seen * (world.enemy_y[nearest] - world.y) / SIGHT,
        seen * np.sign(world.enemy_speed[nearest]),
    ]
    return np.array(state, np.float32).T[agents]
