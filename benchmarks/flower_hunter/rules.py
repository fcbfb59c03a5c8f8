"""Flower Hunter's rules, written from the description that comes with the recordings.

Everything is in the screen's pixels, y down. The player stands still, and the world moves round it.
"""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

TILE, SCREEN, PLAYER, PLAYER_SIZE, STRIDE = 20, 600, 285, 30, 5
GHOST, COIN, FOOD, FLOWER = range(4)
SWORD_TICKS = 3
MOVES = np.array([(0, 0), (0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (1, -1), (-1, 1), (1, 1)])
OBSERVATIONS = 26

THING = np.dtype(
    [(name, "f8") for name in ("exact_x", "exact_y")]
    + [(name, "i8") for name in ("kind", "x", "y", "width", "height", "hp")]
)
"""`x` and `y` are the top left of its box. A thing with no `hp` is gone."""

HERO = np.dtype(
    [(name, "i8") for name in ("x", "y", "hp", "coins", "kills", "facing", "action", "won")]
    + [("swords", "i8", SWORD_TICKS)]
)
"""`x` and `y` are in the map. `swords` has the facing of each swing, oldest first, or 0."""

_BOXES = {
    "f": (GHOST, 0, 0, 26, 47),
    "m": (COIN, 4, 0, 12, 20),
    "r": (FOOD, 5, 5, 20, 20),
    "0": (FLOWER, 0, 0, 20, 20),
}
SWORDS = np.array(
    [(0, 0, 0, 0), (12, -15, 6, 15), (12, 30, 6, 15), (-15, 12, 15, 6), (30, 12, 15, 6)]
    + [(x, y, 14, 14) for y in (-8, 22) for x in (-8, 22)]
)
_RIGHT = 4

Records = NDArray[np.void]


def read_map(text: str) -> tuple[NDArray[np.bool_], Records, Records]:
    """The walls as (rows, columns), then the hero and the things as an episode finds them."""
    lines = text.splitlines()
    tiles = np.array([list(line.ljust(max(map(len, lines)))) for line in lines])
    top, left = np.argwhere(tiles == "p")[0] * TILE
    things = []
    for row, column in np.argwhere(np.isin(tiles, list(_BOXES))):
        kind, right, down, width, height = _BOXES[tiles[row, column]]
        x, y = PLAYER + column * TILE - left + right, PLAYER + row * TILE - top + down
        things.append((x, y, kind, x, y, width, height, 50))
    hero = np.array([(left, top, 100, 0, 0, _RIGHT, 0, 0, 0)], HERO)
    walls, placed = tiles == "x", np.array([things], THING)
    tick(walls, hero, placed, np.zeros(1, np.int32))
    return walls, hero[0], placed[0]


@njit(cache=True)
def tick(walls, heroes: Records, things: Records, actions) -> None:
    for agent in range(len(heroes)):
        hero, action = heroes[agent], actions[agent]
        for age in range(SWORD_TICKS - 1):
            hero.swords[age] = hero.swords[age + 1]
        hero.swords[-1] = hero.facing if action >= len(MOVES) else 0
        move = action % len(MOVES)
        right, down = STRIDE * MOVES[move, 0], STRIDE * MOVES[move, 1]
        right *= not _blocked(walls, hero.x + right, hero.y)
        down *= not _blocked(walls, hero.x + right, hero.y + down)
        hero.x += right
        hero.y += down
        for thing in things[agent]:
            if thing.hp > 0:
                _update(hero, thing, right, down)
        hero.facing, hero.action = move or hero.facing, action


@njit(cache=True)
def _blocked(walls, x: int, y: int) -> bool:
    for row in range(y // TILE, (y + PLAYER_SIZE - 1) // TILE + 1):
        for column in range(x // TILE, (x + PLAYER_SIZE - 1) // TILE + 1):
            if walls[row, column]:
                return True
    return False


@njit(cache=True)
def _touches(thing, x: int, y: int, width: int, height: int) -> bool:
    """The other box is given from the player's top left."""
    across, down = thing.x - PLAYER - x, thing.y - PLAYER - y
    return -thing.width < across < width and -thing.height < down < height


@njit(cache=True)
def _pull(thing, strength: float, distance: float) -> None:
    thing.exact_x += strength * (PLAYER - thing.exact_x) / distance
    thing.exact_y += strength * (PLAYER - thing.exact_y) / distance
    thing.x, thing.y = int(thing.exact_x), int(thing.exact_y)


@njit(cache=True)
def _update(hero, thing, right: int, down: int) -> None:
    # The original divides by zero where a ghost lands exactly on the player.
    distance = math.sqrt((thing.x - PLAYER) ** 2 + (thing.y - PLAYER) ** 2) or 1.0
    thing.exact_x -= right
    thing.exact_y -= down
    chasing = thing.kind == GHOST and distance <= 200
    _pull(thing, 1.0 if chasing else 0.0, distance)
    if thing.kind == GHOST:
        thing.width, thing.height = (26, 47) if chasing else (34, 36)
        _fight(hero, thing, distance)
    elif _touches(thing, 0, 0, PLAYER_SIZE, PLAYER_SIZE):
        if thing.kind == FLOWER:
            hero.won = 1
        elif thing.kind == COIN:
            thing.hp, hero.coins = 0, hero.coins + 1
        else:
            thing.hp, hero.hp = 0, min(hero.hp + 10, 100)


@njit(cache=True)
def _fight(hero, ghost, distance: float) -> None:
    if _touches(ghost, 0, 0, PLAYER_SIZE, PLAYER_SIZE):
        _pull(ghost, -8.0, distance)
        hero.hp -= 5
    for facing in hero.swords:
        x, y, width, height = SWORDS[facing]
        if facing and _touches(ghost, x, y, width, height):
            _pull(ghost, -20.0, distance)
            ghost.hp -= 10
    hero.kills += ghost.hp <= 0


@njit(cache=True)
def observe(walls, heroes: Records, things: Records, left: int, top: int) -> NDArray[np.float32]:
    """The recordings' 26 columns, for heroes that started at `left` and `top`."""
    rows = np.zeros((len(heroes), OBSERVATIONS), np.float32)
    for agent in range(len(heroes)):
        hero, row = heroes[agent], rows[agent]
        row[0], row[1] = hero.x - left, hero.y - top
        row[2], row[3], row[4] = hero.hp, hero.coins, hero.kills
        for axis in range(2):
            row[5 + axis] = MOVES[hero.facing, axis]
            row[7 + axis] = MOVES[hero.action % len(MOVES), axis]
        row[9] = hero.action >= len(MOVES)
        for thing in things[agent]:
            shown = -thing.width <= thing.x <= SCREEN and -thing.height <= thing.y <= SCREEN
            if thing.hp > 0 and shown:
                count, x, y = 10 + 3 * thing.kind, thing.x - PLAYER, thing.y - PLAYER
                if not row[count] or x**2 + y**2 < row[count + 1] ** 2 + row[count + 2] ** 2:
                    row[count + 1], row[count + 2] = x, y
                row[count] += 1
        for way in range(4):
            right, down = STRIDE * MOVES[way + 1, 0], STRIDE * MOVES[way + 1, 1]
            row[22 + way] = _blocked(walls, hero.x + right, hero.y + down)
    return rows
