"""How much of a recording a bot has matched, in order. The formula is our own design.

It is time warping in which only a step that moves both series on is paid, by how alike the two
moments are. Each recorded moment thus pays once: the score lies in 0 to 1, and a loop finds
its moments already spent. Waiting and skipping are free, so a detour that a changed
level forces on the bot does not cancel what comes after it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from playalike.arrays import Bools, Floats, Ints
from playalike.measures.dtw import Alignment
from playalike.runtime.seats import grown

TRAIL = 0.6
"""A moment is a view and its offset from a trailing average, which tells how it is moving."""

MOTION_SHARE = 0.5
COMMONPLACE = 0.9
"""A match pays only for being closer than this share of the persona's own moments would be.

Otherwise pacing one corridor would pass for walking every corridor that looks a little like it.
"""

TELLTALE_SHARE = 0.25
"""Of the score, for showing the persona's telltales as long as its recordings do."""

HEADWAY = 0.15
"""A telltale pays in full only while some matching gains this much, so pacing with it does not."""

STRAYING, STRAYED_AFTER = 0.6, 12
"""The share of the score lost for good once another's telltale has shown for so many decisions."""

SLACK = 1.3
"""An episode of up to this many times the recorded length is not overlong."""

STILL, MOVING = 0.02, 0.25
"""As shares of the recordings' median step: a bot is idle below one, a recording not above it."""


def pace(decisions: Ints, recorded: Floats | float) -> Floats:
    """Falls from 1 once an episode is overlong.

    Given long enough, wandering comes past most of a recording too, and that is no match.
    """
    return np.asarray(np.minimum(SLACK * recorded / np.maximum(decisions, 1), 1))


@dataclass(frozen=True)
class Scales:
    """`reach` is the squared distance at which two moments are 1/e alike."""

    motion: float
    step: float
    reach: float

    @classmethod
    def of(cls, series: Sequence[Floats]) -> "Scales":
        offsets = np.vstack([_offsets(views) for views in series])
        motion = float(np.sqrt(MOTION_SHARE / max(np.square(offsets).sum(axis=1).mean(), 1e-9)))
        step = float(np.median(np.concatenate([_steps(views) for views in series])))
        moments = [np.hstack([views, motion * _offsets(views)]) for views in series]
        # Midway, by ratio, between a moment's twin in another recording and any moment at all.
        halves = [np.vstack(moments[first::2] or moments) for first in (0, 1)]
        some, others = (half[:: -(-len(half) // 1500)] for half in halves)
        costs = cdist(some, others, "sqeuclidean")
        far = max(float(np.median(costs)), 1e-6)
        return cls(motion, step, float(np.sqrt(max(np.median(costs.min(axis=1)), far / 100) * far)))


def _offsets(views: Floats) -> Floats:
    trail, offsets = views[0], np.empty_like(views)
    for time, view in enumerate(views):
        offsets[time], trail = _trailed(view, trail)
    return offsets


def _trailed(views: Floats, trails: Floats) -> tuple[Floats, Floats]:
    offsets = views - trails
    return offsets, views - TRAIL * offsets


def _steps(views: Floats) -> Floats:
    return np.asarray(np.linalg.norm(np.diff(views, axis=0, prepend=views[:1]), axis=1))


class Matcher:
    """Follows many agents, each in a slot, against one persona's recordings.

    Views end with how clearly the telltales of each of `personas` show, and this one is `own`.
    """

    def __init__(
        self, references: Sequence[Floats], scales: Scales, personas: int, own: int
    ) -> None:
        self._scales, self._own = scales, own - personas
        self._foreign = np.delete(np.arange(-personas, 0), own)
        moments = [np.hstack([views, scales.motion * _offsets(views)]) for views in references]
        self._alignment = Alignment(moments, free_warping=True)
        self.lengths = self._alignment.lengths
        self._most_shown = np.mean([views[:, self._own].sum() for views in references])
        everything = np.vstack(moments)
        sample = everything[:: -(-len(everything) // 500)]
        self._commonplace = np.quantile(self._alike(sample), COMMONPLACE, axis=0).astype(np.float32)
        self._resting = np.zeros((self.lengths.max(), len(references)), np.float32)
        for lane, views in enumerate(references):
            self._resting[: len(views), lane] = _steps(views) <= MOVING * scales.step
        self._views, self._trails = np.zeros((2, 0, references[0].shape[1]), np.float32)
        self._shown, self._strayed = np.zeros((2, 0), np.float32)
        self._matched = np.zeros((0, len(references)))

    def advance(self, slots: Ints, views: Floats, starting: Bools) -> tuple[Floats, Floats]:
        """Each agent's score, and how alike its view is to the nearest recorded moment."""
        self._begin(slots[starting], views[starting])
        before, self._views[slots] = self._views[slots], views
        idle = np.linalg.norm(views - before, axis=1) <= STILL * self._scales.step
        offsets, self._trails[slots] = _trailed(views, self._trails[slots])

        alike = self._alike(np.hstack([views, self._scales.motion * offsets]))
        nearest = alike.max(axis=(1, 2))
        alike -= self._commonplace
        alike[idle] *= self._resting
        matched = -self._alignment.advance(slots, -alike)[:, -1]
        headway = (matched - self._matched[slots]).max(axis=1)
        self._matched[slots] = matched

        self._shown[slots] += views[:, self._own] * np.minimum(headway / HEADWAY, 1)
        shown = np.minimum(self._shown[slots], self._most_shown) / self.lengths.mean()
        # A glimpse of another persona's telltale, faint or in passing, hardly counts.
        self._strayed[slots] += views[:, self._foreign].max(axis=1, initial=0) ** 2
        strayed = np.minimum(self._strayed[slots] / STRAYED_AFTER, 1) ** 2
        scores = (1 - TELLTALE_SHARE) * (matched / self.lengths).max(axis=1)
        scores += TELLTALE_SHARE * shown
        return scores * (1 - STRAYING * strayed), nearest

    def _begin(self, slots: Ints, views: Floats) -> None:
        self._views, self._trails, self._matched, self._shown, self._strayed = (
            grown(array, int(slots.max(initial=0)) + 1)
            for array in (self._views, self._trails, self._matched, self._shown, self._strayed)
        )
        self._alignment.restart(slots)
        self._views[slots] = self._trails[slots] = views
        self._matched[slots] = self._shown[slots] = self._strayed[slots] = 0

    def _alike(self, moments: Floats) -> Floats:
        costs = self._alignment.costs(moments)
        costs *= -1 / self._scales.reach
        return np.asarray(np.exp(costs, out=costs))

    def scores(self, series: Sequence[Floats]) -> Floats:
        """The final score of each whole episode. This uses the slots afresh."""
        lengths, scores = np.array([len(views) for views in series]), np.zeros(len(series))
        for time in range(lengths.max()):
            slots = np.flatnonzero(lengths > time)
            views = np.stack([series[slot][time] for slot in slots.tolist()])
            scores[slots], _ = self.advance(slots, views, np.full(len(slots), time == 0))
        return scores
