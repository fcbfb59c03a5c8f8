"""Defects planted in a city on purpose, to show what a playtest finds."""

import threading
from collections.abc import Collection
from dataclasses import replace
from random import Random

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike.games.game import Event
from playalike_examples.batched_game import Turn
from playalike_examples.navigation.city import City, generate_city
from playalike_examples.navigation.rules import World
from playalike_examples.navigation.tiles import TILE, centre_of, towards
from playalike_examples.options import one_of
from playalike_examples.plane import Points

# The trap comes first, to get a street where no enemy kills the player that it holds.
_ZONES = ("trap", "hole", "exception", "nan", "crash", "freeze")
DEFECTS = (*_ZONES, "blocked")
ZONE_RADIUS = 1.3
OUT_OF_REACH = 10_000.0

MESSAGE = "NullReferenceException: Object reference not set to an instance of an object"
STACK = (
    "StreetTrigger.PlayAmbience () (at Assets/Scripts/StreetTrigger.cs:41)\n"
    "StreetTrigger.OnTriggerEnter (Collider other) (at Assets/Scripts/StreetTrigger.cs:23)"
)


class DefectiveWorld(World):
    """One level with defects, which neither the sensors nor the screen show.

    `sites` has the place of each, which depends on the level alone, not on the other defects.
    """

    def __init__(self, agents: int, level: int, defects: Collection[str]) -> None:
        super().__init__(agents)
        city = generate_city(level)
        # A crossing marks only the last of its alleys.
        marked = dict(city.routes.alleys).items()
        crossing, way = max(marked, key=lambda alley: _traffic(city, alley[0]))
        self._alley = centre_of(crossing + way)
        sites = {**_zones(city, Random(level)), "blocked": towards(crossing, way, TILE / 2)}
        self.sites = {name: sites[one_of(name, DEFECTS, "defect")] for name in defects}

    def advance(self, actions: Ints) -> Turn:
        was_inside = self._inside("exception", self.positions)
        turn = super().advance(actions)
        if self._inside("crash", self.positions).any():
            raise RuntimeError("The game crashed on its planted defect.")
        if self._inside("freeze", self.positions).any():
            threading.Event().wait()
        entered = self._inside("exception", self.positions) & ~was_inside
        reports = [self._exception(agent) for agent in np.flatnonzero(entered).tolist()]
        return replace(turn, reports=reports)

    def status(self, agents: Ints) -> Floats:
        status = super().status(agents)
        status[self._inside("nan", self.positions[agents]), -1] = np.nan
        return status

    def floors_at(self, points: Points) -> Floats:
        floors = super().floors_at(points)
        floors[self._inside("hole", points)] = -OUT_OF_REACH
        if "blocked" in self.sites:
            offsets = points - self._alley
            floors[np.maximum(np.abs(offsets.real), np.abs(offsets.imag)) < TILE / 2] = OUT_OF_REACH
        return floors

    def _walk(self, strides: Points) -> None:
        free = ~self._inside("trap", self.positions)
        self.velocities *= free
        super()._walk(strides * free)

    def _inside(self, zone: str, points: Points) -> Bools:
        if zone not in self.sites:
            return np.zeros(len(points), bool)
        inside: Bools = np.abs(points - self.sites[zone]) < ZONE_RADIUS
        return inside

    def _exception(self, agent: int) -> Event:
        point = complex(self.positions[agent])
        position = (point.imag, float(self.heights[agent]), point.real)
        return Event("exception", agent, MESSAGE, STACK, position)


def _zones(city: City, rng: Random) -> dict[str, complex]:
    """Each zone is in the first street from a start of its own, so that no other can hide it."""
    streets = [start + city.routes.onward[start] for start in city.routes.starts]
    rng.shuffle(streets)
    streets.sort(key=lambda street: (street in city.fenced, street in city.guarded))
    return dict(zip(_ZONES, map(centre_of, streets), strict=False))


def _traffic(city: City, crossing: int) -> int:
    """The number of starts from which the waypoints lead through this crossing."""
    onward = city.routes.onward
    feeders = [other for other, way in onward.items() if other + 2 * way == crossing]
    return 1 + sum(_traffic(city, feeder) for feeder in feeders)
