"""The driver's screen: the stage from above, north up, following the car."""

import cmath

import numpy as np

from playalike.arrays import Pixels
from playalike_examples.painting import SHADOW, Painter, Trails, shaded
from playalike_examples.plane import Points
from playalike_examples.racing import rules
from playalike_examples.racing.track import (
    FINISH,
    FOREST_EDGE,
    LENGTH,
    ROAD_EDGE,
    SECTION,
    TREE_RADIUS,
    Track,
)

SPAN = 44
LEAD = 5
"""How far up the road the camera looks."""
TRAIL_LENGTH = 18
TRACK_IN_VIEW = 50

FOREST_FLOOR = (30, 66, 48)
GRASS = (112, 162, 88)
ROAD = (186, 164, 128)
RUTS = (70, 52, 36, 170)
PINE = (46, 112, 70)
LONE_TREE = (214, 140, 50)
CHECKPOINT = (255, 255, 255, 80)
BODY = (226, 48, 52)
GLASS = (30, 40, 62)
FLAME = (255, 206, 70)
DUST = (240, 228, 204, 130)
WHITE = (250, 250, 250)

CAR = (1.9 - 0.6j, 1.9 + 0.6j, 1.3 + 0.95j, -1.7 + 0.95j, -1.7 - 0.95j, 1.3 - 0.95j)
CABIN = (0.9 - 0.7j, 0.9 + 0.7j, -1.1 + 0.7j, -1.1 - 0.7j)
ROOF = (0.3 - 0.65j, 0.3 + 0.65j, -0.8 + 0.65j, -0.8 - 0.65j)

# Every stage has the same forest in the road's own frame: a station, then metres to the right.
_ROWS = np.array([1.5, 4.8, 8.5])
_PINE_STATIONS = np.repeat(np.arange(0, LENGTH, 4), 2 * len(_ROWS))
_JITTER = np.random.default_rng(0).random((3, len(_PINE_STATIONS)))
_PINE_OFFSETS = 3 * _JITTER[0] + 1j * np.resize([1, -1], len(_PINE_STATIONS)) * (
    FOREST_EDGE + np.resize(np.repeat(_ROWS, 2), len(_PINE_STATIONS)) + _JITTER[1]
)


class Camera:
    def __init__(self, world: rules.World) -> None:
        self._world = world
        self._trails = Trails(len(world.positions), TRAIL_LENGTH)

    def begin(self, agent: int) -> None:
        self._trails.begin(agent, self._world.positions[agent])

    def follow(self) -> None:
        self._trails.extend(self._world.positions)

    def picture(self, agent: int, size: int) -> Pixels:
        world = self._world
        track, station = world.tracks[agent], int(world.stations[agent])
        centre = complex(world.positions[agent] + LEAD * track.directions[station])
        painter = Painter.blank(size, centre, SPAN, FOREST_FLOOR)
        _paint_road(painter, track, station)
        self._paint_car(painter, agent)
        _paint_trees(painter, track, centre)
        painter.gauge(0, 1 - world.damage[agent], BODY)
        painter.gauge(1, abs(world.velocities[agent]) / rules.TOP_SPEED, WHITE)
        return painter.pixels()

    def _paint_car(self, painter: Painter, agent: int) -> None:
        world = self._world
        position, facing = complex(world.positions[agent]), cmath.exp(1j * world.headings[agent])
        trail = self._trails.of(agent)
        painter.line(trail, 0.5, RUTS)
        if world.skidding[agent] or world.on_grass[agent]:
            for age in range(1, 5):
                painter.disc(trail[-1 - age], 0.6 + 0.25 * age, DUST)
        if world.throttles[agent] > 0:
            flame = (-1.6 - 0.5j, -1.6 + 0.5j, -1.7 - 1.8 * world.throttles[agent])
            painter.shape(flame, position, facing, FLAME)
        painter.shape(CAR, position - 0.25 + 0.25j, facing, SHADOW)
        for outline, colour in ((CAR, BODY), (CABIN, GLASS), (ROOF, WHITE)):
            painter.shape(outline, position, facing, colour)


def _paint_road(painter: Painter, track: Track, station: int) -> None:
    first, last = max(station - TRACK_IN_VIEW, 0), min(station + TRACK_IN_VIEW, LENGTH)
    centres, rights = track.centres[first:last:2], 1j * track.directions[first:last:2]
    for edge, colour in ((FOREST_EDGE, GRASS), (ROAD_EDGE, ROAD), (2, shaded(ROAD, 1.04))):
        outline = np.concatenate([centres + edge * rights, (centres - edge * rights)[::-1]])
        painter.polygon(outline.tolist(), colour)
    for gate in range(first - first % SECTION, last, SECTION):
        painter.line(_across(track, gate, ROAD_EDGE, 2), 0.2, CHECKPOINT)
    for line, colours in ((rules.BARRIER, (BODY, WHITE)), (FINISH, (GLASS, WHITE))):
        if first <= line < last:
            for row in (0, 1):
                ends = _across(track, line - row, FOREST_EDGE, 16)
                for square in range(len(ends) - 1):
                    painter.line(ends[square : square + 2], 1, colours[(square + row) % 2])


def _across(track: Track, station: int, edge: float, count: int) -> list[complex]:
    centre, right = complex(track.centres[station]), 1j * complex(track.directions[station])
    return [centre + right * edge * (2 * step / (count - 1) - 1) for step in range(count)]


def _paint_trees(painter: Painter, track: Track, centre: complex) -> None:
    pines = track.centres[_PINE_STATIONS] + track.directions[_PINE_STATIONS] * _PINE_OFFSETS
    for pine in _in_view(pines, centre):
        growth = float(_JITTER[2, pine])
        painter.tree(complex(pines[pine]), 1.7 + 0.6 * growth, 6, shaded(PINE, 0.8 + 0.4 * growth))
    for tree in _in_view(track.trees, centre):
        painter.tree(complex(track.trees[tree]), TREE_RADIUS + 0.4, 3, LONE_TREE)


def _in_view(points: Points, centre: complex) -> list[int]:
    """The indices of the points that can show on the screen, farthest first."""
    offsets = points - centre
    near = np.flatnonzero(np.maximum(np.abs(offsets.real), np.abs(offsets.imag)) < SPAN / 2 + 3)
    indices: list[int] = near[np.argsort(-offsets.real[near])].tolist()
    return indices
