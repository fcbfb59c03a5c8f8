"""Where on the map two builds part ways."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from playalike.arrays import Floats, Ints
from playalike.playtesting.results import EpisodeRecord

Records = Sequence[EpisodeRecord]


class Visits:
    """For each cell that anybody came to: its centre, and how many episodes of each build came.

    `points` holds every path end to end, and `cells` and `episodes` say whose each point is.
    """

    def __init__(self, before: Records, after: Records, size: float) -> None:
        self.points, self.episodes = points_of([*before, *after])
        # Heights are rounded, so that ground at a round height lies in the middle of its cell.
        corners = np.floor(self.points / size + [0, 0.5, 0])
        self.cells = np.unique(corners, axis=0, return_inverse=True)[1].ravel()
        sizes = np.bincount(self.cells)
        episode, cell = np.divmod(np.unique(self.episodes * len(sizes) + self.cells), len(sizes))
        self.before = np.bincount(cell[episode < len(before)], minlength=len(sizes))
        self.after = np.bincount(cell[episode >= len(before)], minlength=len(sizes))
        sums = np.column_stack([np.bincount(self.cells, axis) for axis in self.points.T])
        self.centres = sums / sizes[:, None]


def points_of(records: Records) -> tuple[Floats, Ints]:
    """All the paths end to end, and the number of the episode that each point is from."""
    points = np.array([point for episode in records for point in episode.path]).reshape(-1, 3)
    lengths = np.array([len(episode.path) for episode in records], int)
    return points, np.repeat(np.arange(len(records)), lengths)


def new_trouble(before: Records, after: Records, near: float) -> Floats | None:
    """The place that has gained the most trouble, if one stands out."""
    old, new = (
        np.array([episode.trouble for episode in side if episode.trouble]).reshape(-1, 3)
        for side in (before, after)
    )
    return _standing_out(new, old, len(after) / len(before), near)


def parting(before: Records, after: Records, near: float) -> Floats | None:
    """Where the earlier episodes entered ground that the later ones keep off."""
    visits = Visits(before, after, near / 2)
    lost = (visits.before >= 5) & (visits.after / len(after) < visits.before / len(before) / 4)
    on_lost = lost[visits.cells] & (visits.episodes < len(before))
    # Three points in a row, since a single cell may be missed by chance.
    entries = np.flatnonzero(on_lost[:-2] & on_lost[1:-1] & on_lost[2:])
    _, firsts = np.unique(visits.episodes[entries], return_index=True)
    return _standing_out(visits.points[entries[firsts]], np.zeros((0, 3)), 0, near)


def _standing_out(points: Floats, usual: Floats, weight: float, near: float) -> Floats | None:
    """The place with the most points beyond `weight` times the usual, if it has a fifth of them."""
    if len(points) < 3:
        return None
    spots, tree = points[:: 1 + len(points) // 500], KDTree(points)
    expected = weight * KDTree(usual).query_ball_point(spots, near, return_length=True)
    gains = np.asarray(tree.query_ball_point(spots, near, return_length=True) - expected)
    if gains.max() < max(3, (len(points) - weight * len(usual)) / 5):
        return None
    around = points[tree.query_ball_point(spots[gains.argmax()], near)]
    return np.asarray(np.median(around, axis=0))
