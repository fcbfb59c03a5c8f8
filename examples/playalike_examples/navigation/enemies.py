"""Drones that circle in a street each, and go for a player who comes near."""

from random import Random

import numpy as np

from playalike.arrays import Bools, Floats
from playalike_examples.navigation.city import ENEMIES, City
from playalike_examples.navigation.tiles import centre_of
from playalike_examples.plane import Points

SPEED = 0.22
PATROL_RADIUS = 1.6
PATROL_TURN = np.exp(0.1j)
LEASH = 2.2
ALERT_RANGE = 4.5
STING_RANGE = 0.75
REST_AFTER_STING = 20


class Enemies:
    """Every array is (agents, ENEMIES). Speeds are in cells a decision."""

    def __init__(self, agents: int) -> None:
        shape = (agents, ENEMIES)
        self.positions = np.zeros(shape, complex)
        self.alive = np.zeros(shape, bool)
        self._posts = np.zeros(shape, complex)
        self._patrols = np.zeros(shape, complex)
        self._rest = np.zeros(shape, int)

    def begin(self, agent: int, city: City, rng: Random) -> None:
        self._posts[agent] = [centre_of(street) for street in city.guarded]
        self._patrols[agent] = [PATROL_RADIUS * 1j ** rng.uniform(0, 4) for _ in city.guarded]
        self.positions[agent] = self._posts[agent] + self._patrols[agent]
        self.alive[agent] = True
        self._rest[agent] = 0

    def advance(self, players: Points, heights: Floats) -> Bools:
        """Moves the drones, and says which players were stung."""
        self._patrols *= PATROL_TURN
        self._rest -= 1
        ranges = np.abs(players[:, None] - self.positions)
        hunting = self.alive & (self._rest <= 0) & (ranges < ALERT_RANGE)
        aims = np.where(hunting, players[:, None] - self._posts, self._patrols)
        aims *= LEASH / np.maximum(np.abs(aims), LEASH)
        moves = self._posts + aims - self.positions
        self.positions += moves * (SPEED / np.maximum(np.abs(moves), SPEED))
        stings = hunting & (ranges < STING_RANGE) & (np.abs(heights) < 1)[:, None]
        self._rest[stings] = REST_AFTER_STING
        stung = np.zeros(len(players), bool)
        stung[stings.nonzero()[0]] = True
        return stung
