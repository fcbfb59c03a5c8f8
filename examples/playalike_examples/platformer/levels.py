"""Builds a level from a seed: flat stretches at changing heights, each with one attraction."""

from dataclasses import dataclass

import numpy as np

from playalike.arrays import Floats, Ints

EMPTY, GROUND, BRICK, COIN, BLOB, SNAIL, SHELL = range(7)
"""The first four are tiles. The others move, and stand in the sensors' grid by these numbers."""

STRETCH = 8
FIRST_STRETCH = 12
ENEMIES = 6
_ATTRACTIONS = ("enemy",) * 2 + ("enemies",) * 2 + ("coins",) * 3 + ("bricks",) * 2 + ("pillar",)

LEFT_WALL = 3
FLAG = FIRST_STRETCH + STRETCH * len(_ATTRACTIONS) + 3
COLUMNS, ROWS = FLAG + 10, 16
LOWEST, HIGHEST = 3, 6


@dataclass(frozen=True)
class Level:
    """`tiles` is (COLUMNS, ROWS), row 0 lowest. `beats` has each enemy's two ends and height."""

    tiles: Ints
    kinds: Ints
    beats: Floats


def build_level(seed: int) -> Level:
    rng = np.random.default_rng(seed)
    tiles = np.zeros((COLUMNS, ROWS), np.int8)
    tiles[:LEFT_WALL] = tiles[:, :LOWEST] = GROUND
    beats: list[tuple[float, float, float]] = []
    floor = LOWEST
    for place, attraction in enumerate(rng.permutation(_ATTRACTIONS)):
        left = FIRST_STRETCH + place * STRETCH
        floor = min(max(floor + int(rng.integers(-1, 2)), LOWEST), HIGHEST)
        stretch = tiles[left : left + STRETCH]
        stretch[:, :floor] = GROUND
        first, length, height = rng.integers((2, 2, 0), (4, 5, 3)).tolist()
        if attraction == "coins":
            stretch[first : first + length, floor + height] = COIN
        elif attraction == "bricks":
            stretch[first : first + min(length, 3), floor + 2] = BRICK
        elif attraction == "pillar":
            stretch[first : first + 2, floor : floor + 2] = GROUND
            stretch[first : first + 2, floor + 2] = COIN
        elif attraction == "enemy":
            beats.append((left + 2.5, left + 6.5, floor))
        else:
            beats += [(left + 1.5, left + 3.5, floor), (left + 5.5, left + 7.5, floor)]
    return Level(tiles, rng.choice([BLOB, SNAIL], ENEMIES), np.array(beats))
