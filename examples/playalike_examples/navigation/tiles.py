"""What a city is built from: columns of voxels, and tiles of five by five columns."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from playalike.arrays import Ints

TILE = 5
TILES_ACROSS = 11
CELLS_ACROSS = TILE * TILES_ACROSS
ROOF_HEIGHT = 3

EMPTY, SOLID, LEDGE, CLIMBABLE, ELEVATOR, ENEMY, GOAL = range(7)
CLASS_COUNT = 7


@dataclass(frozen=True)
class Column:
    """`height` cells of one class stand on the ground, with `cells_above` of `above` on top."""

    height: int
    material: int = SOLID
    above: int = EMPTY
    cells_above: int = 0

    def class_at(self, y: int) -> int:
        if y < self.height:
            return self.material if y >= 0 else SOLID
        return self.above if y < self.height + self.cells_above else EMPTY


# Buildings start at 5 so that no chain of jumps, from a fence to a tree and on, reaches their top.
BUILDINGS = "5678"
COLUMNS = {
    ".": Column(0),
    "c": Column(1, LEDGE),  # crate
    "l": Column(1, LEDGE),  # raised alley
    "f": Column(2, CLIMBABLE),  # fence
    "t": Column(3),  # tree
    "e": Column(0, above=ELEVATOR, cells_above=ROOF_HEIGHT),
    "r": Column(ROOF_HEIGHT),
    "g": Column(0, above=GOAL, cells_above=2),
    "G": Column(ROOF_HEIGHT, above=GOAL, cells_above=2),
    **{letter: Column(int(letter)) for letter in BUILDINGS},
}
LETTERS = "".join(COLUMNS)

# Each plan lists its rows in the direction of travel.
BARE_STREETS = (
    "..... ..... ..... ..... .....",
    "..... .c... ..... ...c. .....",
    "..... ...c. ..... ..... c....",
)
PLANTED_STREETS = (
    "..... t.... ..... ...t. .....",
    "..... ...t. ..... .c... .....",
    "t...t ..... ..... ..... t...t",
)
CROSSING = BARE_STREETS[0]
FENCED_STREET = "..... ..... fffff ..... ....."
ALLEY = "5lll5 5lll5 5lll5 5lll5 5lll5"
TOWER = "reeer reeer rrrrr rrrrr rrGrr"
COURTYARD = "..... t...t ..... ..... t.g.t"
BLOCKS = tuple(" ".join([letter * TILE] * TILE) for letter in BUILDINGS)

NORTH, WEST, SOUTH, EAST = DIRECTIONS = (TILES_ACROSS, -1, -TILES_ACROSS, 1)
"""What a step in each direction adds to a tile's number."""

_PLANS = (*BLOCKS, *BARE_STREETS, *PLANTED_STREETS, FENCED_STREET, ALLEY, TOWER, COURTYARD)
_STAMPS = np.array(
    [
        np.rot90([[LETTERS.index(letter) for letter in row] for row in plan.split()], -turns)
        for plan in _PLANS
        for turns in range(len(DIRECTIONS))
    ],
    np.uint8,
)


@cache
def stamp(plan: str, direction: int = NORTH) -> int:
    """The number of the tile that has this plan, turned to run in `direction`."""
    return _PLANS.index(plan) * len(DIRECTIONS) + DIRECTIONS.index(direction)


def columns_of(stamps: list[int]) -> Ints:
    """A whole city's columns, as indices into LETTERS, flattened from [z, x]."""
    tiles = _STAMPS[stamps].reshape(TILES_ACROSS, TILES_ACROSS, TILE, TILE)
    return tiles.transpose(0, 2, 1, 3).ravel()


@cache
def centre_of(tile: int) -> complex:
    row, column = divmod(tile, TILES_ACROSS)
    return complex(row + 0.5, column + 0.5) * TILE


def towards(tile: int, direction: int, cells: float) -> complex:
    """The point that many cells from a tile's centre."""
    centre = centre_of(tile)
    return centre + (centre_of(tile + direction) - centre) * cells / TILE
