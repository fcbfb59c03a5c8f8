"""Generates a forest stage from a seed. Lengths are in metres, and stations are metres along it."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from playalike_examples.plane import Points

LENGTH = 320
START, FINISH = 30, 250
SECTION = 10
"""There is a checkpoint at the start of each section, and a lone tree near its middle."""

ROAD_EDGE = 4.5
FOREST_EDGE = 8.0
TREE_RADIUS = 0.7

_STATIONS = np.arange(LENGTH)
_SECTIONS = LENGTH // SECTION


@dataclass(frozen=True, eq=False)
class Track:
    """The centre line and its direction at each station, and the lone tree of each section."""

    centres: Points
    directions: Points
    trees: Points


@lru_cache(maxsize=1)
def generate_track(seed: int) -> Track:
    rng = np.random.default_rng(seed)
    # Sweeps and kinks together never turn a right angle from the mean, so the road cannot cross
    # itself, and no bend is tighter than 16 m.
    swings = rng.uniform((0.5, 0.12), (0.9, 0.26))
    wavelengths = rng.uniform((150, 75), (230, 110))
    phases = rng.uniform(0, math.tau, 3)
    waves = np.sin(_STATIONS[:, None] * (math.tau / wavelengths) + phases[:2])
    directions = np.exp(1j * (waves @ swings + phases[2]))
    centres = np.cumsum(directions)

    stations = _STATIONS[SECTION // 2 :: SECTION] + rng.integers(-2, 3, _SECTIONS)
    sides = np.sign(rng.random(_SECTIONS) - 0.5)
    # A car fits between a lone tree and the forest, so that there is no corner to be wedged in.
    across = sides * (ROAD_EDGE + rng.uniform(0.4, 1, _SECTIONS))
    return Track(centres, directions, centres[stations] + 1j * across * directions[stations])
