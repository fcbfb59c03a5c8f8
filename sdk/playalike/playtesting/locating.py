"""Where on the map two builds differ."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array, csc_array
from scipy.spatial import KDTree

from playalike.arrays import Bools, Floats, Ints
from playalike.playtesting.results import EpisodeRecord

Records = Sequence[EpisodeRecord]

SURROUNDINGS = 1.5
"""The radius, in cells, within which an episode lingers at a cell."""


class Visits:
    """The paths of two builds, on a grid of the cells that anybody came to.

    `points` holds every path end to end, and `cells` and `episodes` say whose each point is.
    Tallies are (2, cells): episodes of the earlier build, then of the later.
    """

    def __init__(self, before: Records, after: Records, size: float) -> None:
        self.points, self.episodes = points_of([*before, *after])
        self._size, self._first_later = size, len(before)
        # Heights are rounded, so that ground at a round height lies in the middle of its cell.
        corners = np.floor(self.points / size + [0, 0.5, 0]).astype(np.int64)
        # Far quicker than finding unique rows. Only cells a million apart can share a code.
        self.cells = np.unique(corners @ [2**40, 2**20, 1], return_inverse=True)[1]
        sums = np.column_stack([np.bincount(self.cells, axis) for axis in self.points.T])
        self.centres = sums / np.bincount(self.cells)[:, None]
        strides = np.array([episode.stride for episode in (*before, *after)], float)
        self._decisions = coo_array((strides[self.episodes], (self.episodes, self.cells))).tocsc()

    def came(self) -> Ints:
        return self._tally(self._decisions, self._decisions.data > 0)

    def lingered(self) -> Ints:
        """Episodes that spent over twice the usual time around a cell.

        What is usual is taken from both builds together, so it favours neither.
        """
        tree = KDTree(self.centres)
        close = tree.sparse_distance_matrix(tree, SURROUNDINGS * self._size, output_type="ndarray")
        times = (
            self._decisions @ coo_array((np.ones(len(close)), (close["i"], close["j"])))
        ).tocsc()
        usual = np.array([np.median(cell) for cell in np.split(times.data, times.indptr[1:-1])])
        usual = np.maximum(usual, np.median(times.data))
        return self._tally(times, times.data > 2 * np.repeat(usual, np.diff(times.indptr)))

    def peaks(self, totals: Ints) -> Ints:
        """Cells that are well apart, each with the highest total around it.

        Neighbours share their surroundings, so testing them all would spend the risk many times
        on the same episodes.
        """
        tree, free = KDTree(self.centres), totals > 0
        peaks: list[int] = []
        for cell in np.argsort(-totals, kind="stable"):
            if free[cell] or not peaks:
                peaks.append(cell)
                free[tree.query_ball_point(self.centres[cell], 2 * SURROUNDINGS * self._size)] = (
                    False
                )
        return np.array(peaks)

    def hub(self, cell: int) -> Floats:
        """The spot around a cell at which the later build has gained the most time."""
        around = np.linalg.norm(self.points - self.centres[cell], axis=1) <= 2 * self._size
        later = self.episodes >= self._first_later
        weight = (self.episodes[-1] + 1 - self._first_later) / self._first_later
        points = self.points[around & later]
        return _most_gained(points, self.points[around & ~later], weight, self._size / 2)[0]

    def _tally(self, table: csc_array, chosen: Bools) -> Ints:
        cells = np.repeat(np.arange(len(self.centres)), np.diff(table.indptr))
        later = table.indices >= self._first_later
        sides = chosen & ~later, chosen & later
        return np.array([np.bincount(cells[side], minlength=len(self.centres)) for side in sides])


def points_of(records: Records) -> tuple[Floats, Ints]:
    """All the paths end to end, and the number of the episode that each point is from."""
    points = np.array([point for episode in records for point in episode.path]).reshape(-1, 3)
    lengths = np.array([len(episode.path) for episode in records], int)
    return points, np.repeat(np.arange(len(records)), lengths)


def new_failures(before: Records, after: Records, near: float) -> Floats | None:
    """The place that has gained the most failures, if one stands out."""
    old, new = (
        np.array([e.trouble for e in side if e.trouble and not e.completed]).reshape(-1, 3)
        for side in (before, after)
    )
    return _standing_out(new, old, len(after) / len(before), near)


def parting(before: Records, after: Records, near: float) -> Floats | None:
    """Where the earlier episodes entered ground that the later ones keep off."""
    visits = Visits(before, after, near / 2)
    earlier, later = visits.came()
    lost = (earlier >= 5) & (later / len(after) < earlier / len(before) / 4)
    on_lost = lost[visits.cells] & (visits.episodes < len(before))
    # Three points in a row, since a single cell may be missed by chance.
    entries = np.flatnonzero(on_lost[:-2] & on_lost[1:-1] & on_lost[2:])
    _, firsts = np.unique(visits.episodes[entries], return_index=True)
    return _standing_out(visits.points[entries[firsts]], np.zeros((0, 3)), 0, near)


def _standing_out(points: Floats, usual: Floats, weight: float, near: float) -> Floats | None:
    """The place that has gained the most, if that is a fifth of all that was gained."""
    if not len(points):
        return None
    place, gain = _most_gained(points, usual, weight, near)
    return place if gain >= max(3, (len(points) - weight * len(usual)) / 5) else None


def _most_gained(
    points: Floats, usual: Floats, weight: float, reach: float
) -> tuple[Floats, float]:
    """The place with the most points beyond `weight` times the usual ones, and how many more."""
    spots, tree = points[:: 1 + len(points) // 500], KDTree(points)
    expected = weight * KDTree(usual).query_ball_point(spots, reach, return_length=True)
    gains = np.asarray(tree.query_ball_point(spots, reach, return_length=True) - expected)
    around = points[tree.query_ball_point(spots[gains.argmax()], reach)]
    return np.median(around, axis=0), float(gains.max())
