"""The geometry of a level, judged from the play: its scale, its ground and its arenas."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from playalike.arrays import Bools, Floats, Ints
from playalike.games.spec import PROBE, GameSpec
from playalike.measures.space import map_axes, nearness
from playalike.playtesting.play import Moment, Position, Run, Trace
from playalike.runtime.experience import Experience

SAMPLE = 2000
"""So many episodes say all that there is to say about a level's geometry."""


class World:
    """`near` is the distance within which two points are one place, and `travels` says whether
    the play had a scale at all. `lowest` is the height of the lowest ground that anyone stood on.
    """

    def __init__(self, spec: GameSpec, traces: Sequence[Trace], known: Experience | None) -> None:
        self.spec = spec
        self.traces = traces
        self.has_probe = spec.index_of(PROBE) is not None
        self.seconds_per_decision = spec.seconds_per_decision
        self.deepest_recorded_fall = known.deepest_fall if known else 0.0
        self.sample = traces[:: 1 + len(traces) // SAMPLE]
        near = known.near if known else None
        near = near or nearness((trace.places for trace in self.sample), self.seconds_per_decision)
        self.travels = near > 0
        self.near = near or 1.0
        self._ground = {trace: trace.places[self._supported(trace)] for trace in traces}
        ground = np.concatenate([np.zeros((0, 3)), *self._ground.values()])
        self.axes = map_axes(ground)
        self.lowest = float(ground[:, 1].min(initial=np.inf))
        self.bounds = (
            (ground.min(axis=0), ground.max(axis=0)) if len(ground) else (np.zeros(3), np.zeros(3))
        )

    def position(self, place: Floats) -> Position | None:
        if not self.has_probe or not np.isfinite(place).all():
            return None
        x, y, z = (float(f"{value:.6g}") for value in place)
        return x, y, z

    def holds(self, points: Floats) -> Bools:
        """Which of (n, 3) points are in or close to the level; the far end of a fall is not."""
        low, high = self.bounds
        inside = (points >= low - 4 * self.near) & (points <= high + 4 * self.near)
        return np.asarray(inside.all(axis=1))

    def folded_distance(self, here: Position, there: Position) -> float:
        """The distance between two positions, which may be in different copies of the arena."""
        return float(np.min(self._arenas.query(self._arenas.data + np.subtract(here, there))[0]))

    def group(self, moments: Sequence[Moment]) -> list[list[Moment]]:
        """Moments at one place, in whichever copy of the arena, the largest group first."""
        if not moments or not self.has_probe:
            return [list(moments)] if moments else []
        # Thousands of moments at one spot would make millions of pairs; cells make a few.
        cell = self.near / 4
        points = np.nan_to_num(self.folded(moments))
        cells, which = np.unique((points / cell).round(), axis=0, return_inverse=True)
        pairs = KDTree(cells).query_pairs(2 * self.near / cell, output_type="ndarray")
        groups = defaultdict(list)
        for label, moment in zip(
            _components(pairs, len(cells))[which.ravel()], moments, strict=True
        ):
            groups[label].append(moment)
        return sorted(groups.values(), key=len, reverse=True)

    def densest(self, moments: Sequence[Moment]) -> list[Moment]:
        """The moments around the place where most of them are."""
        points = np.nan_to_num(self.folded(moments))
        tree, reach = KDTree(points), 1.5 * self.near
        centres = points[:: 1 + len(points) // 500]
        best = centres[np.argmax(tree.query_ball_point(centres, reach, return_length=True))]
        return [moments[index] for index in sorted(tree.query_ball_point(best, reach))]

    def folded(self, moments: Sequence[Moment]) -> Floats:
        """(n, 3) places, each moved into the first copy of the arena."""
        return np.array([moment.place - self.offset(moment.trace) for moment in moments])

    def offset(self, trace: Trace) -> Floats:
        """How far this episode's copy of the arena lies from the first."""
        return self._offsets.get((trace.run, trace.agent), np.zeros(3))

    def _supported(self, trace: Trace) -> Bools:
        """Rows that are part of the level: not in a fall, and not flung through the air."""
        known = np.isfinite(trace.places).all(axis=1)
        if trace.completed:
            return np.asarray(known)
        with np.errstate(invalid="ignore", over="ignore"):
            steps = np.diff(trace.places.astype(float), axis=0)
            travel = np.hypot(steps[:, 0], steps[:, 2])
            walked = (-steps[:, 1] <= travel) & (np.abs(steps).max(axis=1) < 10 * self.near)
        # A game may repeat the position in an ending, at the bottom of a fall too.
        walked[-1:] = False
        return np.asarray(known & np.r_[True, walked])

    @cached_property
    def _arenas(self) -> KDTree:
        return KDTree(np.unique([np.zeros(3), *self._offsets.values()], axis=0))

    @cached_property
    def _offsets(self) -> dict[tuple[Run, int], Floats]:
        """Agents whose ground never overlaps are taken to play in copies of one arena."""
        played = defaultdict(list)
        for trace, ground in self._ground.items():
            if len(ground):
                played[trace.run, trace.agent].append(ground)
        if not 1 < len(played) <= SAMPLE:
            return {}
        lows = np.array([np.concatenate(paths).min(axis=0) for paths in played.values()])
        highs = np.array([np.concatenate(paths).max(axis=0) for paths in played.values()])
        reaches = (lows[:, None] <= highs[None] + self.near / 2).all(axis=2)
        arenas = _components(np.argwhere(reaches & reaches.T), len(played))
        origins = []
        for arena in range(arenas.max() + 1):
            inside = arenas == arena
            members = (paths for paths, here in zip(played.values(), inside, strict=True) if here)
            starts = np.array([path[0] for paths in members for path in paths])
            middle = (lows[inside].min(axis=0) + highs[inside].max(axis=0)) / 2
            origins.append((starts.mean(axis=0), middle, np.ptp(starts, axis=0).max()))
        # A fixed start marks an arena exactly; otherwise the middle of the play has to do.
        fixed_starts = all(spread <= self.near for _, _, spread in origins)
        marks = np.array([start if fixed_starts else middle for start, middle, _ in origins])
        return dict(zip(played, marks[arenas] - marks[0], strict=True))


def _components(pairs: Ints, count: int) -> Ints:
    links = coo_array((np.ones(len(pairs)), (pairs[:, 0], pairs[:, 1])), shape=(count, count))
    return np.asarray(connected_components(links, directed=False)[1])
