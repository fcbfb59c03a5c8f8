"""The player's screen: the city from above, north up, following the player."""

import cmath

from PIL import Image

from playalike.arrays import Pixels
from playalike_examples.navigation import rules
from playalike_examples.navigation.city import City
from playalike_examples.navigation.scenery import paint_city
from playalike_examples.navigation.tiles import CELLS_ACROSS
from playalike_examples.painting import LEAN, OVERSAMPLING, SHADOW, Painter, Trails

SPAN = 18
TRAIL_LENGTH = 24

PLAYER = (255, 214, 64)
TRAIL = (255, 214, 64, 150)
WAYPOINT = (96, 200, 255)
ELEVATOR = (150, 110, 240)
GOAL = (70, 236, 130)
ENEMY = (240, 72, 72)
INK = (24, 26, 38)
WHITE = (255, 255, 255)
ARROW = (1, -0.7 + 0.75j, -0.3, -0.7 - 0.75j)
DIAMOND = (1, 1j, -1, -1j)


class Camera:
    def __init__(self, world: rules.World) -> None:
        self._world = world
        self._trails = Trails(len(world.positions), TRAIL_LENGTH)
        self._backdrops: dict[int, tuple[City, dict[int, Image.Image]]] = {}

    def begin(self, agent: int) -> None:
        self._trails.begin(agent, self._world.positions[agent])

    def follow(self) -> None:
        self._trails.extend(self._world.positions + LEAN * self._world.heights)

    def picture(self, agent: int, size: int) -> Pixels:
        world = self._world
        painter = self._view(agent, size)
        self._paint_goal(painter, agent)
        self._paint_markers(painter, agent)
        for enemy in world.enemies.positions[agent, world.enemies.alive[agent]].tolist():
            painter.disc(enemy, 0.4, SHADOW)
            for radius, colour in ((0.5, INK), (0.42, ENEMY), (0.15, WHITE)):
                painter.disc(enemy + LEAN, radius, colour)
        self._paint_player(painter, agent)
        painter.gauge(0, world.health[agent] / rules.HEALTH, ENEMY)
        painter.gauge(1, world.rounds[agent] / rules.MAGAZINE, WHITE)
        return painter.pixels()

    def _view(self, agent: int, size: int) -> Painter:
        """A painter on the scenery round the player. The scenery is painted once for each city."""
        city = self._world.cities[agent]
        if agent not in self._backdrops or self._backdrops[agent][0] is not city:
            self._backdrops[agent] = city, {}
        by_size = self._backdrops[agent][1]
        if size not in by_size:
            by_size[size] = paint_city(city, round(size * CELLS_ACROSS / SPAN))
        backdrop = by_size[size]

        position, half = self._world.positions[agent], SPAN / 2
        z, x = (min(max(at, half), CELLS_ACROSS - half) for at in (position.real, position.imag))
        edges = (x - half, CELLS_ACROSS - z - half, x + half, CELLS_ACROSS - z + half)
        left, top, right, bottom = (edge / CELLS_ACROSS * backdrop.width for edge in edges)
        canvas = (size * OVERSAMPLING, size * OVERSAMPLING)
        image = backdrop.resize(canvas, Image.Resampling.NEAREST, (left, top, right, bottom))
        return Painter(image, complex(z, x), SPAN)

    def _paint_goal(self, painter: Painter, agent: int) -> None:
        city = self._world.cities[agent]
        if city.goal_height:
            inward = (city.goal - city.entrance) / abs(city.goal - city.entrance)
            deck = city.entrance + LEAN * self._world.elevator_heights[agent]
            painter.line([city.entrance, deck], 0.5, INK)
            for inset, colour in ((0, WHITE), (0.15, ELEVATOR)):
                corner = complex(1 - inset, 1.5 - inset)
                outline = (corner, corner.conjugate(), -corner, -corner.conjugate())
                painter.shape(outline, deck, inward, colour)
        foot = city.goal + LEAN * city.goal_height
        painter.disc(foot, rules.GOAL_RADIUS, (*GOAL, 110))
        painter.disc(foot, 0.6, GOAL)
        painter.line([foot, foot + 1.5], 0.1, WHITE)
        painter.polygon([foot + 1.5, foot + 1.2 + 0.9j, foot + 0.9], WHITE)

    def _paint_markers(self, painter: Painter, agent: int) -> None:
        world = self._world
        position, tile = world.positions[agent], world.marker_tiles[agent]
        waypoint, short_cut = world.waypoints[agent, tile], world.short_cuts[agent, tile]
        if waypoint != world.goals[agent]:
            # A waypoint can be off the screen, and then its marker waits at the edge.
            offset = waypoint - position
            offset *= min(1, (SPAN / 2 - 1) / (abs(offset) + 1e-9))
            painter.shape(DIAMOND, position + offset, 0.55, WAYPOINT)
        if short_cut:
            painter.shape(DIAMOND, short_cut + LEAN, 0.55, WHITE)

    def _paint_player(self, painter: Painter, agent: int) -> None:
        world = self._world
        position, height = world.positions[agent], world.heights[agent]
        facing = cmath.exp(1j * world.headings[agent])
        body = position + LEAN * height
        painter.line(self._trails.of(agent), 0.16, TRAIL)
        painter.disc(position + LEAN * min(height, world.floors[agent]), 0.5, SHADOW)
        if world.firing[agent]:
            painter.line([body, body + facing * rules.SHOT_RANGE], 0.16, (*WHITE, 200))
        # The player grows as it leaves the floor, so that a hop shows even on a small screen.
        scale = 0.7 + 0.25 * min(max(height - world.floors[agent], 0), 1.5)
        painter.shape(ARROW, body, facing * (scale + 0.18), INK)
        painter.shape(ARROW, body, facing * scale, PLAYER)
