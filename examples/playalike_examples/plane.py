"""Geometry on the ground, and the sensor layouts that follow from it.

A point is the complex number z + ix. Multiplying by exp(i * angle) then turns it clockwise from
above, as Unity's headings do, and in an agent's own frame `real` is ahead and `imag` to the right.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from playalike.arrays import Floats, Ints

Points = NDArray[np.complexfloating[Any, Any]]

MAP_SHAPE = (5, 5, 5)
MAP_REACH = 2
MAP_OFFSETS: Points = np.array([complex(z, x) for x in range(-2, 3) for z in range(-2, 3)])
"""The columns of a semantic map in the agent's frame, in cells, with x varying slowest."""

RIGHT, UP, AHEAD, SINE, COSINE = range(5)
PLACE_SIZE = 5
"""A place is given as its offset to the right, up and ahead, and the direction of its bearing."""


def places(offsets: Points, rises: Floats | float, scale: float) -> Floats:
    """Offsets in the agent's frame as (..., PLACE_SIZE), with lengths in units of `scale`."""
    described = np.empty((*offsets.shape, PLACE_SIZE), np.float32)
    lengths = np.abs(offsets) + 1e-9
    described[..., RIGHT] = offsets.imag / scale
    described[..., UP] = rises / scale
    described[..., AHEAD] = offsets.real / scale
    described[..., SINE] = offsets.imag / lengths
    described[..., COSINE] = offsets.real / lengths
    return described


def bearings(described: Floats) -> Floats:
    """The bearing of each place in degrees, positive to the right."""
    angles: Floats = np.degrees(np.arctan2(described[..., SINE], described[..., COSINE]))
    return angles


def flat_map(columns: Floats) -> Floats:
    """The sensor for (n, 25, 5): the classes of each of MAP_OFFSETS, from the bottom up."""
    return columns.reshape(-1, *MAP_SHAPE).transpose(0, 1, 3, 2).reshape(len(columns), -1)


def cells_of(points: Points, side: int) -> Ints:
    """Where each point is in a flattened square grid, indexed [z, x], that has unit cells."""
    cells: Ints = points.real.astype(int) * side + points.imag.astype(int)
    return cells


def poses_of(positions: Points, heights: Floats | float, headings: Floats) -> Floats:
    """x, y, z and heading in degrees, as the probe has them. `headings` are in radians."""
    poses = np.empty((len(positions), 4))
    poses[:, 0] = positions.imag
    poses[:, 1] = heights
    poses[:, 2] = positions.real
    poses[:, 3] = np.degrees(headings) % 360
    return poses
