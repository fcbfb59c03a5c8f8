"""The platformer's rules, for all agents at once. Lengths are in tiles and times in decisions."""

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike.games.spec import Timing
from playalike_examples.platformer import levels
from playalike_examples.platformer.levels import BLOB, BRICK, COIN, EMPTY, GROUND, SHELL, SNAIL

TIMING = Timing(decision_period=4)
STILL, LEFT, RIGHT = range(3)
EVENTS = ("coin", "brick", "stomp", "kick", "hurt")

WALK, SPRINT, GRIP = 0.25, 0.42, 0.5
JUMP, BOUNCE, GRAVITY, FASTEST_FALL = 0.8, 0.55, 0.14, 0.8
HALF_WIDTH, HEIGHT = 0.35, 0.9
HEARTS, SAFE_AFTER_HURT = 3, 20
ENEMY_SPEED, SHELL_SPEED, ENEMY_HEIGHT, REACH = 0.06, 0.7, 0.7, 0.7

_DIRECTIONS = np.array([0, -1, 1])
_SOLID = np.isin(np.arange(COIN + 1), (GROUND, BRICK))
_GAP = 1e-3


class World:
    """A player's `x` is its middle and `y` its feet. An enemy that is gone has the kind EMPTY."""

    def __init__(self, agents: int) -> None:
        self._agents = np.arange(agents)
        self.tiles = np.zeros((agents, levels.COLUMNS, levels.ROWS), np.int8)
        self.x, self.y, self.speed, self.climb = np.zeros((4, agents))
        self.hearts, self.safe, self.coins = np.zeros((3, agents), int)
        self.grounded, self.blocked = np.zeros((2, agents), bool)
        self._events = np.zeros((len(EVENTS), agents), bool)
        self.happened = dict(zip(EVENTS, self._events, strict=True))
        self.kinds = np.zeros((agents, levels.ENEMIES), int)
        self.enemy_x, self.enemy_y, self.enemy_speed, self._turn_left, self._turn_right = np.zeros(
            (5, agents, levels.ENEMIES)
        )

    def begin(self, agent: int, level: int, seed: int) -> None:
        built, rng = levels.build_level(level), np.random.default_rng([seed, 1])
        self.tiles[agent], self.kinds[agent] = built.tiles, built.kinds
        self._turn_left[agent], self._turn_right[agent], self.enemy_y[agent] = built.beats.T
        self.enemy_x[agent] = rng.uniform(self._turn_left[agent], self._turn_right[agent])
        self.enemy_speed[agent] = rng.choice([-ENEMY_SPEED, ENEMY_SPEED], levels.ENEMIES)
        self.x[agent], self.y[agent] = levels.LEFT_WALL + rng.uniform(2, 4), levels.LOWEST
        self.speed[agent] = self.climb[agent] = self.safe[agent] = self.coins[agent] = 0
        self.hearts[agent], self.grounded[agent] = HEARTS, True
        self.blocked[agent] = self._events[:, agent] = False

    @property
    def finished(self) -> Bools:
        return self.x >= levels.FLAG

    def advance(self, move: Ints, jump: Ints, sprint: Ints) -> None:
        self._events[:] = False
        feet_before = self.y.copy()
        self._run(_DIRECTIONS[move] * np.where(sprint, SPRINT, WALK))
        self._fly(self.grounded & (jump > 0))
        self._collect()
        self._move_enemies()
        self._meet_enemies(feet_before)

    def _solid(self, x: Floats, y: Floats) -> Bools:
        """Points have the agents along their last axis."""
        return np.asarray(_SOLID[self.tiles[self._agents, x.astype(int), y.astype(int)]])

    def _run(self, wanted: Floats) -> None:
        self.speed += GRIP * (wanted - self.speed)
        way = np.sign(self.speed)
        front = self.x + self.speed + way * HALF_WIDTH
        self.blocked = self._solid(front, self.y) | self._solid(front, self.y + HEIGHT)
        against_wall = np.floor(front) + (way < 0) - way * (HALF_WIDTH + _GAP)
        self.x = np.where(self.blocked, against_wall, self.x + self.speed)
        self.speed[self.blocked] = 0

    def _fly(self, jumping: Bools) -> None:
        self.climb = np.where(jumping, JUMP, np.maximum(self.climb - GRAVITY, -FASTEST_FALL))
        rising = self.climb > 0
        edge = self.y + self.climb + rising * HEIGHT
        stopped = self._solid(self.x - HALF_WIDTH, edge) | self._solid(self.x + HALF_WIDTH, edge)
        self._take(BRICK, edge, stopped & rising, "brick")
        rest = np.floor(edge) + np.where(rising, -HEIGHT - _GAP, 1)
        self.y = np.where(stopped, rest, self.y + self.climb)
        self.grounded = stopped & ~rising
        self.climb[stopped] = 0

    def _collect(self) -> None:
        """A broken brick gives up a coin."""
        self._take(COIN, self.y + HEIGHT / 2, ~self.happened["brick"], "coin")
        self.happened["coin"] |= self.happened["brick"]
        self.coins += self.happened["coin"]

    def _take(self, tile: int, y: Floats, able: Bools, event: str) -> None:
        columns, rows = self.x.astype(int), y.astype(int)
        taken = able & (self.tiles[self._agents, columns, rows] == tile)
        self.tiles[taken, columns[taken], rows[taken]] = EMPTY
        self.happened[event] |= taken

    def _move_enemies(self) -> None:
        x, speed = self.enemy_x, self.enemy_speed
        shells = self.kinds == SHELL
        outside = np.where(speed > 0, x > self._turn_right, x < self._turn_left)
        speed[outside & ~shells] *= -1
        x += speed
        sliding = shells & (speed != 0)
        if not sliding.any():
            return
        level = self.enemy_y[:, :, None] == self.enemy_y[:, None]
        struck = sliding[:, None] & level & (np.abs(x[:, :, None] - x[:, None]) < REACH)
        self.kinds[struck.any(axis=2) & ~sliding] = EMPTY
        # A shell breaks on a wall, and is lost over an edge.
        on_floor = self._solid(x.T, self.enemy_y.T - 1) & ~self._solid(x.T, self.enemy_y.T)
        self.kinds[sliding & (~on_floor.T | (x > levels.FLAG))] = EMPTY
        speed[self.kinds == EMPTY] = 0

    def _meet_enemies(self, feet_before: Floats) -> None:
        self.safe = np.maximum(self.safe - 1, 0)
        across, above = self.enemy_x - self.x[:, None], self.y[:, None] - self.enemy_y
        touched = (np.abs(across) < REACH) & (above < ENEMY_HEIGHT) & (above > -HEIGHT)
        alive = touched & ((self.kinds == BLOB) | (self.kinds == SNAIL))
        kicked = touched & (self.kinds == SHELL) & (self.enemy_speed == 0)
        from_above = (feet_before > self.y)[:, None] & (feet_before[:, None] > self.enemy_y + 0.3)
        stomped = alive & from_above
        self.kinds[stomped] = np.where(self.kinds[stomped] == SNAIL, SHELL, EMPTY)
        self.enemy_speed[stomped] = 0
        self.enemy_speed[kicked] = np.copysign(SHELL_SPEED, across[kicked])
        bounced = stomped.any(axis=1)
        self.climb[bounced], self.grounded[bounced] = BOUNCE + GRAVITY, False
        hurt = alive.any(axis=1) & ~bounced & (self.safe == 0)
        self.hearts -= hurt
        self.safe[hurt] = SAFE_AFTER_HURT
        self._events[EVENTS.index("stomp") :] = bounced, kicked.any(axis=1), hurt
