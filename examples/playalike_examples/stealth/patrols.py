"""Every pose that a level's guards pass through, and what they see from it.

Guards never leave their routes, so a guard is one number: its row in these tables.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike_examples.stealth.levels import SIZE, Level, Tile

STRIDE = 0.5
TURN = np.radians(30)
SIGHT = 5.5
HALF_CONE = np.radians(35)
REACH = 2.1
RAY_ANGLES = np.linspace(-HALF_CONE, HALF_CONE, 29)


@dataclass(frozen=True, eq=False)
class Patrols:
    """Headings are in radians, clockwise from north.

    `rounds` has the poses of each guard in order, and `following` the pose after each pose.
    `sight` (poses, rays) is how far each ray of the cone goes. `watched` and `exposed`
    (poses, SIZE, SIZE) are the cells in the cone, and those from which a takedown succeeds.
    """

    rounds: tuple[Ints, ...]
    following: Ints
    positions: Floats
    headings: Floats
    sight: Floats
    watched: Bools
    exposed: Bools


@cache
def patrols_of(level: Level) -> Patrols:
    walks = [_walk(route) for route in level.routes]
    poses = np.concatenate(walks)
    positions, headings = poses[:, :2], poses[:, 2]
    rounds = np.split(np.arange(len(poses)), np.cumsum([len(walk) for walk in walks])[:-1])
    sight = _cast_rays(level, positions, headings)

    x, z = np.indices((SIZE, SIZE))[:, None] - positions.T[:, :, None, None]
    distance = np.hypot(x, z)
    bearing = _signed(np.arctan2(x, z) - headings[:, None, None])
    ray = np.interp(bearing, RAY_ANGLES, np.arange(len(RAY_ANGLES))).round().astype(int)
    clear = distance <= sight[np.arange(len(poses))[:, None, None], ray]
    in_the_open = ~np.isin(level.tiles, (Tile.WALL, Tile.VENT))
    watched = (np.abs(bearing) <= HALF_CONE) & clear & in_the_open
    exposed = (distance <= REACH) & ~watched & in_the_open
    following = np.concatenate([np.roll(poses, -1) for poses in rounds])
    return Patrols(tuple(rounds), following, positions, headings, sight, watched, exposed)


def _walk(corners: Ints) -> Floats:
    """Rows of x, z and heading: along each side, then turning on the spot to face the next."""
    sides = np.roll(corners, -1, axis=0) - corners
    headings = np.arctan2(*sides.T)
    turns = _signed(np.roll(headings, -1) - headings)
    poses = []
    for corner, side, heading, turn in zip(corners, sides, headings, turns, strict=True):
        for share in np.linspace(0, 1, round(np.hypot(*side) / STRIDE), endpoint=False):
            poses.append((*(corner + share * side), heading))
        for share in np.linspace(0, 1, round(abs(turn) / TURN), endpoint=False):
            poses.append((*(corner + side), heading + share * turn))
    return np.array(poses)


def _cast_rays(level: Level, positions: Floats, headings: Floats) -> Floats:
    lengths = np.linspace(0, SIGHT, 56)
    points = positions[:, None, None] + (
        direction(headings[:, None] + RAY_ANGLES)[:, :, None] * lengths[:, None]
    )
    cells = points.round().astype(int).clip(0, SIZE - 1)
    open_so_far = np.logical_and.accumulate(
        level.tiles[cells[..., 0], cells[..., 1]] != Tile.WALL, axis=-1
    )
    return np.asarray(lengths[open_so_far.sum(axis=-1) - 1])


def direction(headings: Floats) -> Floats:
    return np.stack([np.sin(headings), np.cos(headings)], axis=-1)


def _signed(angles: Floats) -> Floats:
    return (angles + np.pi) % (2 * np.pi) - np.pi
