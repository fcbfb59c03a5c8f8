"""The three scripted styles. A style is a generator that plays one episode of one agent."""

import cmath
import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from playalike.arrays import Bools
from playalike.games.game import Actions, Decisions
from playalike_examples.doom.controls import FULL_TURN, action
from playalike_examples.doom.engine import ARENA_MIDDLE, Engine, Kind, Moment

Play = Iterator[Actions]
Style = Callable[[Engine, np.random.Generator], Play]

ARRIVED_WITHIN = 36
PATIENCE = 45
AIM_ERROR = 1.5
MONSTER_RADIUS = 24

# Routes are x and z from the middle of the arena, which has an armoury to the east and west and
# a store to the north and south. These are the eastern and northern ones.
CORNER = [(455, 455)]
ARMOURY_RUN = [(440, 304), (680, 304), (736, 128), (690, 290), (430, 304)]
STORE_ENTRY = [(0, 440), (0, 608), (0, 720)]
STORE_ROUND = [(420, 725), (420, 625), (0, 640), (-420, 625), (-420, 725), (0, 725)]


def camper(engine: Engine, rng: np.random.Generator) -> Play:
    """Holds the nearest corner with the pistol."""
    yield from _walk(engine, CORNER, _own_quarter(engine), rng)
    while True:
        yield _fight(engine.now, rng, close_to=math.inf)


def gunner(engine: Engine, rng: np.random.Generator) -> Play:
    """Fetches the plasma rifle from the nearest armoury, then runs the monsters down."""
    yield from _walk(engine, ARMOURY_RUN, (_own_quarter(engine)[0], 1), rng)
    while True:
        yield _fight(engine.now, rng, close_to=220)


def collector(engine: Engine, rng: np.random.Generator) -> Play:
    """Takes the armour in the nearest store and goes round its shelves, without a shot."""
    mirror = (rng.choice((-1, 1)), _own_quarter(engine)[1])
    yield from _walk(engine, STORE_ENTRY, mirror, rng)
    while True:
        yield from _walk(engine, STORE_ROUND, mirror, rng)


STYLES: dict[str, Style] = {"camper": camper, "collector": collector, "gunner": gunner}


class Script:
    def __init__(self, style: Style, engines: Sequence[Engine], rng: np.random.Generator) -> None:
        self._style = style
        self._engines = engines
        self._rng = rng
        self._plays: dict[int, Play] = {}

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        for agent in decisions.ids[starting].tolist():
            self._plays[agent] = self._style(self._engines[agent], self._rng)
        return Actions.joined([next(self._plays[agent]) for agent in decisions.ids.tolist()])


def _own_quarter(engine: Engine) -> tuple[int, int]:
    offset = engine.now.position - ARENA_MIDDLE
    return 1 if offset.imag > 0 else -1, 1 if offset.real > 0 else -1


def _walk(
    engine: Engine,
    route: Sequence[tuple[int, int]],
    mirror: tuple[int, int],
    rng: np.random.Generator,
) -> Play:
    for x, z in np.multiply(route, mirror) + rng.uniform(-8, 8, (len(route), 2)):
        for _ in range(PATIENCE):
            now = engine.now
            distance, bearing = _way_to(ARENA_MIDDLE + complex(z, x), now)
            if distance < ARRIVED_WITHIN:
                break
            facing = abs(bearing) < 35
            blocked = facing and abs(now.velocity) < 2
            sidestep = int(np.sign(bearing)) if blocked else 0
            yield action(_turn(bearing, rng), ahead=int(facing), right=sidestep)


def _fight(now: Moment, rng: np.random.Generator, close_to: float) -> Actions:
    """Face the nearest monster and fire, from no further than `close_to`."""
    monsters = now.points[now.kinds == Kind.MONSTER]
    any_left = len(monsters) > 0
    target = min(monsters, key=lambda point: abs(point - now.position), default=ARENA_MIDDLE)
    distance, bearing = _way_to(target, now)
    ahead = int(distance > close_to and abs(bearing) < 45)
    if close_to < math.inf and any_left and distance < close_to / 2:
        ahead = -1
    on_target = abs(bearing) < 3 + math.degrees(math.atan2(MONSTER_RADIUS, distance))
    return action(_turn(bearing, rng), ahead, fire=any_left and on_target)


def _way_to(point: complex, now: Moment) -> tuple[float, float]:
    """Distance, and degrees to the right."""
    distance, bearing = cmath.polar((point - now.position) / now.facing)
    return distance, math.degrees(bearing)


def _turn(bearing: float, rng: np.random.Generator) -> float:
    return 0.0 if abs(bearing) < 1 else (0.8 * bearing + rng.normal(0, AIM_ERROR)) / FULL_TURN
