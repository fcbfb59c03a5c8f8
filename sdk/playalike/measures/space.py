"""The shape of a game's world, judged from where agents went."""

from collections.abc import Iterable

import numpy as np

from playalike.arrays import Floats, Ints

FLAT = 0.01

_WEIGHTS = np.square([1, 0.3, 1])


def map_axes(positions: Floats) -> tuple[int, int]:
    """The two axes of (n, 3) positions that a map shows: x and z, unless play keeps to a wall.

    Unity's 2D games move in x and y; a side view may also run along z.
    """
    known = positions[np.isfinite(positions).all(axis=1)]
    if not len(known):
        return 0, 2
    x, y, z = np.ptp(known, axis=0)
    if z <= FLAT * min(x, y) and y > 0:
        return 0, 1
    return (2, 1) if x <= FLAT * min(y, z) and y > 0 else (0, 2)


def nearness(paths: Iterable[Floats], seconds_per_decision: float) -> float:
    """The distance within which two points are one place; 0 where agents do not travel.

    Games have no common unit of length, so this is half a second at full speed, and at most an
    eighth of the way across an episode. Height is left out, because falling is not travel.
    """
    speeds, spans = [], []
    for path in paths:
        ground = path[np.isfinite(path).all(axis=1)][:, ::2].astype(float)
        steps = np.linalg.norm(np.diff(ground, axis=0), axis=1)
        if steps.any():
            # The middle of the longest few, since the very longest may be teleports.
            speeds.append(np.median(np.sort(steps[steps > 0])[-9:]) / seconds_per_decision)
            spans.append(np.linalg.norm(np.ptp(ground, axis=0)))
    if not speeds:
        return 0.0
    return float(min(np.median(speeds) / 2, np.quantile(spans, 0.75) / 8))


def separation(here: Floats, there: Floats) -> Floats:
    """Distance between (..., 3) points. Height counts less: a jump on the spot goes nowhere."""
    offset = here - there
    return np.asarray(np.sqrt(np.square(offset) @ _WEIGHTS))


def stays(path: Floats, near: float) -> Ints:
    """The rows at which an (n, 3) path arrives at a new place, and then n."""
    arrivals = [0]
    while arrivals[-1] < len(path):
        start = arrivals[-1]
        for stop in (start + 64, len(path)):
            away = np.flatnonzero(separation(path[start:stop], path[start]) > near)
            if len(away):
                break
        arrivals.append(start + int(away[0]) if len(away) else len(path))
    return np.array(arrivals)


def descent_starts(heights: Floats) -> Ints:
    """For each row, the row since which the height has fallen at every step."""
    level = np.diff(heights, prepend=-np.inf) >= 0
    return np.maximum.accumulate(np.arange(len(heights)) * level)
