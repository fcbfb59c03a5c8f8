"""The six levels, all cut from one floor plan.

A cell is (x, z), with x to the east and z to the north. Arrays over a level are indexed [x, z].
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import numpy as np
from scipy import ndimage

from playalike.arrays import Bools, Floats, Ints


class Tile(IntEnum):
    """The classes of the semantic map. Where two meet in a cell, the higher one shows."""

    FLOOR = 0
    WALL = 1
    VENT = 2
    EXIT = 3
    CAMOUFLAGE = 4
    WATCHED = 5
    GUARD = 6


# s: starts. l, r: the two vents, with their mouths in capitals. c, e: the camouflage and the
# exits, which the altered levels move to C and E.
_PLAN = """
################################
##########eee######eee##########
#EE..........................EE#
#EE..........................EE#
#EE..........................EE#
###..........................###
###ll##....################rr###
###ll##....################rr###
#llll#....................#rrrr#
#llll#....................#rrrr#
#ll###....................###rr#
#ll###....................###rr#
#llll#....................#rrrr#
#llll#.....##......##.....#rrrr#
###ll#.....##......##.....#rr###
#llll#....................#rrrr#
#llll#....................#rrrr#
#ll###....................###rr#
#ll###....................###rr#
#llll#....................#rrrr#
#llll#....................#rrrr#
###ll################....##rr###
###LL################....##RR###
###..........................###
###..........................###
###..........................###
#########..............#########
#......##...ssssssss...##......#
#.cc........ssssssss........CC.#
#.cc........ssssssss........CC.#
#......##..............##......#
################################
"""
_MARKS = np.array([list(row) for row in reversed(_PLAN.split())]).T
SIZE = len(_MARKS)

# Each guard walks its corners in a loop. They are listed from south to north.
_ROUTES = (
    ((23, 12), (12, 12)),
    ((9, 15), (22, 15), (22, 20), (9, 20)),
    ((8, 22), (19, 22)),
)

# The marks that a level uses for its camouflage, its exits and its vents.
_VARIANTS = {
    "base": ("c", "e", "lr"),
    "camouflage-moved": ("C", "e", "lr"),
    "flipped": ("c", "e", "lr"),
    "exits-moved": ("c", "E", "lr"),
    "left-vent": ("c", "e", "l"),
    "right-vent": ("c", "e", "r"),
}
LEVELS = tuple(_VARIANTS)


@dataclass(frozen=True, eq=False)
class Level:
    """`tiles` is (SIZE, SIZE). The rest are rows of x and z: the middle of each thing."""

    tiles: Ints
    starts: Ints
    routes: tuple[Ints, ...]
    camouflage: Floats
    vent_mouths: Floats
    exits: Floats


@cache
def level_named(name: str) -> Level:
    camouflage, exits, vents = _VARIANTS[name]
    marks, routes = _MARKS, tuple(np.array(route) for route in _ROUTES)
    if name == "flipped":
        marks = marks[::-1]
        routes = tuple(route * (-1, 1) + (SIZE - 1, 0) for route in routes)
    tiles = np.full(marks.shape, Tile.WALL, np.uint8)
    tiles[np.isin(marks, list(".scC"))] = Tile.FLOOR
    tiles[np.isin(marks, list(vents + vents.upper()))] = Tile.VENT
    tiles[marks == camouflage] = Tile.CAMOUFLAGE
    tiles[marks == exits] = Tile.EXIT
    return Level(
        tiles,
        starts=np.argwhere(marks == "s"),
        routes=routes,
        camouflage=_middles(marks == camouflage),
        vent_mouths=_middles(np.isin(marks, list(vents.upper()))),
        exits=_middles(marks == exits),
    )


def _middles(cells: Bools) -> Floats:
    """The middle of each patch of cells, from west to east."""
    patches, count = ndimage.label(cells)
    return np.array([np.argwhere(patches == patch + 1).mean(axis=0) for patch in range(count)])
