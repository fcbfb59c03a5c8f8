"""The platformer's screen. A point is its height plus 1j times its distance along the level."""

import numpy as np

from playalike.arrays import Pixels
from playalike_examples.painting import Colour, Painter, shaded
from playalike_examples.platformer import levels, rules
from playalike_examples.platformer.levels import BLOB, BRICK, COIN, GROUND, SNAIL

SPAN = 13
SKY, HILL, EARTH, GRASS = (150, 205, 240), (135, 195, 185), (140, 98, 66), (92, 176, 84)
CLAY, GOLD, SLIME, AMBER = (196, 96, 64), (255, 208, 48), (150, 72, 190), (236, 140, 40)
SUIT, INK, WHITE, HEART = (36, 84, 200), (28, 28, 44), (250, 250, 250), (228, 52, 72)
HILL_SPACING = 9


def picture(world: rules.World, agent: int, size: int) -> Pixels:
    middle = float(np.clip(world.x[agent] + 2, SPAN / 2 + 2, levels.COLUMNS - SPAN / 2 - 1))
    painter = Painter.blank(size, complex(SPAN / 2, middle), SPAN, SKY)
    for hill in range(-1, 3):
        # Hills pass at half the speed, which makes them look far away.
        painter.disc(complex(1, middle + hill * HILL_SPACING - middle / 2 % HILL_SPACING), 6, HILL)
    _box(painter, complex(levels.LOWEST, levels.FLAG), 5 + 0.12j, WHITE)
    painter.shape((0, -0.6 + 1.5j, -1.2), complex(levels.LOWEST + 5, levels.FLAG + 0.12), 1, HEART)
    first = int(middle - SPAN / 2)
    for column in range(first, first + SPAN + 1):
        _column(painter, column, world.tiles[agent, column].tolist())
    for enemy in world.kinds[agent].nonzero()[0]:
        foot = complex(world.enemy_y[agent, enemy], world.enemy_x[agent, enemy])
        _enemy(painter, world.kinds[agent, enemy], foot, np.sign(world.enemy_speed[agent, enemy]))
    _player(painter, world, agent)
    painter.gauge(0, world.hearts[agent] / rules.HEARTS, HEART)
    painter.gauge(1, min(world.coins[agent] / 20, 1), GOLD)
    return painter.pixels()


def _box(painter: Painter, corner: complex, size: complex, colour: Colour) -> None:
    painter.shape((0, size.real, size, 1j * size.imag), corner, 1, colour)


def _column(painter: Painter, column: int, tiles: list[int]) -> None:
    floor = tiles.count(GROUND)
    _box(painter, complex(0, column), floor + 1j, shaded(EARTH, 1 - 0.06 * (column % 2)))
    _box(painter, complex(floor - 0.25, column), 0.25 + 1j, GRASS)
    for row, tile in enumerate(tiles):
        corner = complex(row, column)
        if tile == BRICK:
            _box(painter, corner, 1 + 1j, shaded(CLAY, 0.6))
            for course in (0.05, 0.53):
                _box(painter, corner + course + 0.05j, 0.42 + 0.9j, CLAY)
        elif tile == COIN:
            painter.disc(corner + 0.5 + 0.5j, 0.36, shaded(GOLD, 0.75))
            painter.disc(corner + 0.5 + 0.5j, 0.28, GOLD)


def _enemy(painter: Painter, kind: int, foot: complex, way: float) -> None:
    if kind == BLOB:
        painter.disc(foot + 0.36, 0.38, SLIME)
        _box(painter, foot - 0.42j, 0.3 + 0.84j, SLIME)
        _eye(painter, foot + 0.45 + 0.16j * way, way)
        return
    if kind == SNAIL:
        _box(painter, foot - 0.45j, 0.18 + 0.9j, WHITE)
        _eye(painter, foot + 0.36 + 0.45j * way, way)
    for radius, light in ((0.36, 0.7), (0.28, 1), (0.12, 0.7)):
        painter.disc(foot + 0.36, radius, shaded(AMBER, light))


def _player(painter: Painter, world: rules.World, agent: int) -> None:
    foot, lean = complex(world.y[agent], world.x[agent]), world.speed[agent] / rules.SPRINT
    colour = HEART if world.safe[agent] // 2 % 2 else SUIT
    stride = 0.2 * np.sin(4 * world.x[agent]) if world.grounded[agent] else 0.24
    for leg in (stride, -stride):
        painter.line((foot + 0.35, foot + 1j * leg), 0.16, INK)
    painter.disc(foot + 0.57 + 0.06j * lean, rules.HALF_WIDTH, colour)
    _eye(painter, foot + 0.64 + 0.2j * lean, lean)


def _eye(painter: Painter, centre: complex, way: float) -> None:
    painter.disc(centre, 0.14, WHITE)
    painter.disc(centre + 0.05j * way, 0.07, INK)
