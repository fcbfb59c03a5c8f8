"""Paints the parts of a city that never move."""

import numpy as np
from PIL import Image

from playalike_examples.navigation.city import TILE_COUNT, City
from playalike_examples.navigation.tiles import (
    BUILDINGS,
    CELLS_ACROSS,
    COLUMNS,
    LETTERS,
    TILE,
    centre_of,
)
from playalike_examples.painting import LEAN, SHADOW, Colour, Painter, shaded

ROAD = (72, 78, 94)
ROAD_PAINT = (108, 114, 128)
LEAVES = (72, 158, 92)
WINDOWS = ((58, 70, 100), (58, 70, 100), (250, 226, 150))
COLOURS: dict[str, Colour] = {
    "c": (190, 138, 80),
    "l": (232, 160, 72),
    "f": (104, 196, 176),
    "r": (196, 190, 214),
    "G": (196, 190, 214),
    "5": (176, 150, 142),
    "6": (146, 162, 184),
    "7": (190, 182, 164),
    "8": (140, 168, 164),
}
SQUARE = (-0.5 - 0.5j, -0.5 + 0.5j, 0.5 + 0.5j, 0.5 - 0.5j)


def paint_city(city: City, size: int) -> Image.Image:
    painter = Painter.blank(size, CELLS_ACROSS * (0.5 + 0.5j), CELLS_ACROSS, ROAD)
    for crossing in city.routes.distance:
        painter.shape(SQUARE, centre_of(crossing), TILE, shaded(ROAD, 1.12))
    for street in city.routes.streets:
        along = (city.waypoints[street] - centre_of(street)) / TILE
        for dash in (-2, -0.4, 1.2):
            start = centre_of(street) + along * dash
            painter.line([start, start + along * 0.8], 0.12, ROAD_PAINT)
    pieces = _pieces(city)
    for centre, width, letter in pieces:
        if letter != "t":
            painter.shape(SQUARE, centre - 0.05 * (1 - 1j) * COLUMNS[letter].height, width, SHADOW)
    for centre, width, letter in pieces:
        if letter == "t":
            painter.tree(centre, 0.6, COLUMNS[letter].height, LEAVES)
        else:
            _paint_box(painter, centre, width, COLUMNS[letter].height, COLOURS[letter])
        if width == TILE:
            _paint_details(painter, centre, COLUMNS[letter].height, COLOURS[letter])
    return painter.image()


def _paint_box(
    painter: Painter, centre: complex, width: float, height: float, colour: Colour
) -> None:
    south_west, south_east, _, north_west = (centre + width * corner for corner in SQUARE)
    rise = LEAN * height
    for corner, light in ((south_east, 0.66), (north_west, 0.8)):
        painter.polygon(
            [south_west, corner, corner + rise, south_west + rise], shaded(colour, light)
        )
    painter.shape(SQUARE, centre + rise, width, colour)


def _pieces(city: City) -> list[tuple[complex, int, str]]:
    """Centre, width and letter of each building and of every other column, farthest first."""
    columns = city.columns.reshape(CELLS_ACROSS, CELLS_ACROSS)
    pieces = []
    for tile in reversed(range(TILE_COUNT)):
        centre = centre_of(tile)
        z, x = int(centre.real), int(centre.imag)
        if LETTERS[columns[z, x]] in BUILDINGS:
            pieces.append((centre, TILE, LETTERS[columns[z, x]]))
            continue
        patch = columns[z - 2 : z + 3, x - 2 : x + 3]
        for row, column in np.argwhere(patch)[::-1].tolist():
            letter = LETTERS[patch[row, column]]
            if COLUMNS[letter].height:
                pieces.append((centre + complex(row - 2, column - 2), 1, letter))
    return pieces


def _paint_details(painter: Painter, centre: complex, height: int, colour: Colour) -> None:
    roof = centre + LEAN * height
    painter.shape(SQUARE, roof, TILE - 0.6, shaded(colour, 0.92))
    pattern = int(centre.real * 3 + centre.imag * 7) // TILE + height
    _paint_box(painter, roof + 1.1j ** (pattern % 4) * (1 + 0.6j), 0.9, 0.8, shaded(colour, 1.1))
    for floor in range(1, height, 2):
        for bay in range(4):
            sill = centre - TILE * (0.5 + 0.5j) + LEAN * floor + 1j * (0.5 + 1.1 * bay)
            pane = [sill, sill + 0.7j, sill + 0.7j + LEAN, sill + LEAN]
            painter.polygon(pane, WINDOWS[(pattern + floor * bay + bay) % len(WINDOWS)])
