"""How players move, climb, ride and shoot. Lengths are in cells, and times in decisions."""

import math
from random import Random

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike_examples.batched_game import Turn
from playalike_examples.navigation.city import CENTRES, TILE_COUNT, City, generate_city
from playalike_examples.navigation.enemies import Enemies
from playalike_examples.navigation.tiles import (
    CELLS_ACROSS,
    COLUMNS,
    LETTERS,
    TILE,
    TILES_ACROSS,
    centre_of,
)
from playalike_examples.options import SEED_LIMIT
from playalike_examples.plane import Points, cells_of

ACTION_NAMES = (
    "nothing",
    "forward",
    "backward",
    "turn right",
    "turn left",
    "jump",
    "shoot",
    "sidestep right",
    "sidestep left",
)
NOTHING, FORWARD, BACKWARD, TURN_RIGHT, TURN_LEFT, JUMP, SHOOT, STEP_RIGHT, STEP_LEFT = range(9)
_STRIDES = np.array([0, 0.6, -0.35, 0, 0, 0, 0, 0.45j, -0.45j])
_TURNS = np.radians([0, 0, 0, 20, -20, 0, 0, 0, 0])

GROUND_GRIP, AIR_GRIP, AIR_DRAG = 0.55, 0.35, 0.04
BODY_RADIUS = 0.3
STEP_HEIGHT = 0.3
JUMP_SPEED, GRAVITY, FASTEST_FALL = 0.6, 0.2, 1.5
JUMP_COOL_DOWN = 8
CLIMB_SPEED, CLIMB_REACH = 0.3, 0.8
ELEVATOR_SPEED = 0.25
MAGAZINE, RELOAD_TIME = 8, 10
SHOT_RANGE, SHOT_SPREAD = 6.0, math.radians(22)
HEALTH = 3
GOAL_RADIUS = 1.2
MARKER_LAG = 0.7

_HEIGHTS = np.array([column.height for column in COLUMNS.values()], float)
_SHAFT, _FENCE = LETTERS.index("e"), LETTERS.index("f")
_ALONG_A_SHOT = np.linspace(0, 1, 8)


class World:
    """One player and one city for each agent. Every array has a row for each agent."""

    def __init__(self, agents: int) -> None:
        self.cities: dict[int, City] = {}
        self.waypoints = np.zeros((agents, TILE_COUNT), complex)
        self.short_cuts = np.zeros((agents, TILE_COUNT), complex)
        self.positions: Points = np.zeros(agents, complex)
        self.goals, self.entrances, self.velocities = np.zeros((3, agents), complex)
        self.goal_heights, self.elevator_heights = np.zeros((2, agents))
        self.heights, self.floors, self.headings, self._rise_speeds = np.zeros((4, agents))
        self.cool_downs, self.rounds, self._reloads, self.health = np.zeros((4, agents), int)
        self.grounded, self.climbing, self.in_elevator, self.firing = np.zeros((4, agents), bool)
        self.enemies = Enemies(agents)
        self._columns = np.zeros((agents, CELLS_ACROSS**2), np.uint8)
        self.marker_tiles, self._goal_tiles = np.zeros((2, agents), int)
        self._everyone = np.arange(agents)

    def begin(self, agent: int, level: int, seed: int) -> None:
        city = self.cities[agent] = generate_city(level)
        self._columns[agent] = city.columns
        self.waypoints[agent], self.short_cuts[agent] = city.waypoints, city.short_cuts
        self.goals[agent], self.goal_heights[agent] = city.goal, city.goal_height
        self.entrances[agent], self._goal_tiles[agent] = city.entrance, city.goal_tile

        rng = Random(seed + SEED_LIMIT)  # The city may have been drawn from the same seed.
        crossing = self.marker_tiles[agent] = rng.choice(city.routes.starts)
        start = centre_of(crossing)
        self.positions[agent] = start + complex(rng.uniform(-1, 1), rng.uniform(-1, 1))
        self.headings[agent] = rng.uniform(0, math.tau)
        self.heights[agent] = self.floors[agent] = 0
        self.velocities[agent] = self._rise_speeds[agent] = 0
        self.elevator_heights[agent] = self.cool_downs[agent] = self._reloads[agent] = 0
        self.climbing[agent] = self.in_elevator[agent] = self.firing[agent] = False
        self.grounded[agent], self.rounds[agent], self.health[agent] = True, MAGAZINE, HEALTH
        self.enemies.begin(agent, city, rng)

    def advance(self, actions: Ints) -> Turn:
        self.headings += _TURNS[actions]
        facings = np.exp(1j * self.headings)
        jumped = self._jump(actions)
        grabbed = self._climb(actions, facings)
        self._walk(_STRIDES[actions] * facings)
        tiles = cells_of(self.positions * (1 / TILE), TILES_ACROSS)
        at_goal = tiles == self._goal_tiles
        self._move_markers(tiles, at_goal)
        arrived = self._run_elevators(at_goal)
        self._fall()
        shot = self._shoot(actions, facings)
        stung = self.enemies.advance(self.positions, self.heights)
        self.health -= stung
        near_goal = np.abs(self.goals - self.positions) < GOAL_RADIUS
        return Turn(
            won=near_goal & (self.heights >= self.goal_heights),
            lost=self.health <= 0,
            happened={
                "jumped": jumped,
                "climbed": grabbed,
                "rode elevator": arrived,
                "shot enemy": shot,
                "was stung": stung,
            },
        )

    def status(self, agents: Ints) -> Floats:
        """Climbing, grounded, in elevator, jump cool-down, magazine and health, in 0 to 1."""
        gauges = [self.cool_downs / JUMP_COOL_DOWN, self.rounds / MAGAZINE, self.health / HEALTH]
        flags = [self.climbing, self.grounded, self.in_elevator]
        return np.array([*flags, *gauges], np.float32).T[agents]

    def columns_at(self, agents: Ints, points: Points) -> Ints:
        return self._columns.take(agents * CELLS_ACROSS**2 + cells_of(points, CELLS_ACROSS))

    def floors_at(self, points: Points) -> Floats:
        """How high each player would stand at its point."""
        columns = self.columns_at(self._everyone, points)
        return np.where(columns == _SHAFT, self.elevator_heights, _HEIGHTS.take(columns))

    def _jump(self, actions: Ints) -> Bools:
        jumped: Bools = (actions == JUMP) & self.grounded & (self.cool_downs == 0)
        self.cool_downs = np.where(jumped, JUMP_COOL_DOWN, np.maximum(self.cool_downs - 1, 0))
        self._rise_speeds[jumped] = JUMP_SPEED + GRAVITY
        self.grounded &= ~jumped
        return jumped

    def _climb(self, actions: Ints, facings: Points) -> Bools:
        """Walking into a fence climbs it. The player hangs on until it backs or turns away."""
        ahead = self.columns_at(self._everyone, self.positions + CLIMB_REACH * facings)
        in_reach = (ahead == _FENCE) & (self.heights < _HEIGHTS[_FENCE]) & (actions != BACKWARD)
        pushing = actions == FORWARD
        grabbed: Bools = in_reach & pushing & ~self.climbing
        self.climbing = in_reach & (pushing | self.climbing)
        np.copyto(self._rise_speeds, GRAVITY + CLIMB_SPEED * pushing, where=self.climbing)
        return grabbed

    def _walk(self, strides: Points) -> None:
        in_air = np.where(strides == 0, AIR_DRAG, AIR_GRIP)
        grip = np.where(self.grounded | self.climbing, GROUND_GRIP, in_air)
        self.velocities += grip * (strides - self.velocities)
        reach = self.heights + STEP_HEIGHT
        # One axis at a time, so that a player slides along a wall instead of sticking to it.
        for axis, speeds in ((1, self.velocities.real), (1j, self.velocities.imag)):
            leading_edges = self.positions + axis * (speeds + np.copysign(BODY_RADIUS, speeds))
            speeds *= self.floors_at(leading_edges) <= reach
            self.positions += axis * speeds

    def _move_markers(self, tiles: Ints, at_goal: Bools) -> None:
        """The markers are those of the player's tile, but late, so they hold still at its edge."""
        offsets = self.positions - CENTRES.take(self.marker_tiles)
        left = np.maximum(np.abs(offsets.real), np.abs(offsets.imag)) > TILE / 2 + MARKER_LAG
        np.copyto(self.marker_tiles, tiles, where=left | at_goal)

    def _run_elevators(self, at_goal: Bools) -> Bools:
        """An elevator rises while its player is in it or on its roof, and otherwise sinks."""
        before = self.elevator_heights
        moves = np.where(at_goal, ELEVATOR_SPEED, -ELEVATOR_SPEED)
        self.elevator_heights = np.minimum(np.maximum(before + moves, 0), self.goal_heights)
        self.in_elevator = self.columns_at(self._everyone, self.positions) == _SHAFT
        arrived: Bools = (self.elevator_heights == self.goal_heights) & (before < self.goal_heights)
        return arrived

    def _fall(self) -> None:
        self.floors[:] = self.floors_at(self.positions)
        self._rise_speeds = np.maximum(self._rise_speeds - GRAVITY, -FASTEST_FALL)
        self.heights += self._rise_speeds
        self.grounded = self.heights <= self.floors + 1e-6
        np.copyto(self.heights, self.floors, where=self.grounded)
        self._rise_speeds[self.grounded] = 0

    def _shoot(self, actions: Ints, facings: Points) -> Bools:
        """A shot downs the nearest enemy in a narrow cone. An empty magazine reloads by itself."""
        self.firing = (actions == SHOOT) & (self.rounds > 0)
        self.rounds -= self.firing
        self._reloads = (self._reloads + 1) * (self.rounds == 0)
        self.rounds[self._reloads > RELOAD_TIME] = MAGAZINE
        hit = np.zeros(len(actions), bool)
        if not self.firing.any():
            return hit
        offsets = (self.enemies.positions - self.positions[:, None]) / facings[:, None]
        ranges = np.abs(offsets)
        in_cone = (offsets.real > ranges * math.cos(SHOT_SPREAD)) & (ranges < SHOT_RANGE)
        targets = in_cone & self.enemies.alive & self.firing[:, None]
        for agent in set(targets.nonzero()[0].tolist()):
            enemy = np.where(targets[agent], ranges[agent], np.inf).argmin()
            if self._in_sight(agent, self.enemies.positions[agent, enemy]):
                self.enemies.alive[agent, enemy], hit[agent] = False, True
        return hit

    def _in_sight(self, agent: int, point: complex) -> bool:
        line = self.positions[agent] + (point - self.positions[agent]) * _ALONG_A_SHOT
        columns = self._columns[agent].take(cells_of(line, CELLS_ACROSS))
        return bool(_HEIGHTS.take(columns).max() <= self.heights[agent] + 1)
