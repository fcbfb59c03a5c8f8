"""The shape of a game's world, judged from where agents went."""

import numpy as np

from playalike.arrays import Floats

FLAT = 0.01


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
