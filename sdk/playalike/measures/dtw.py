"""Dynamic time warping: all pairs, against references, and one step at a time.

A series is (steps, dimensions). A distance is tslearn's: the root of the least sum of squared
distances along a warping path. One matrix product gives those squared distances, and one compiled
recurrence advances several references side by side, in the processor's vector lanes.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
from numpy.typing import DTypeLike
from threadpoolctl import threadpool_limits

from playalike.arrays import Floats, Ints
from playalike.runtime.seats import grown

LANES = 8
_COSTS_AT_ONCE = 2**20
_SINGLE_PRECISION_FLOOR = 1e-3
"""A squared distance below this share of its series' squared size has lost too many digits."""


def all_pairs(series: Sequence[Floats]) -> Floats:
    """The symmetric (n, n) distances."""
    distances = _distances(series, series, symmetric=True)
    return np.maximum(distances, distances.T)


def to_references(series: Sequence[Floats], references: Sequence[Floats]) -> Floats:
    """The (n, references) distances."""
    return _distances(series, references, symmetric=False)


class Alignment:
    """Aligns the unfolding series of several agents with every reference.

    Each agent has a slot. `costs` and `advance` are apart so that a reward can bound or rescale
    the costs between them.

    With `free_warping`, only a step that moves both series on is charged, and an alignment may
    start anywhere. Each moment of a reference then counts once at most, which suits negative costs.
    """

    def __init__(self, references: Sequence[Floats], *, free_warping: bool = False) -> None:
        _require_series(references)
        self._references = _References(references, _centre(references), np.float32)
        self.lengths = self._references.lengths
        self._free_warping = free_warping
        self._first = self._references.first_rows(1)
        if free_warping:
            self._first[:] = 0
        self._rows = self._first[:0]

    def restart(self, slots: Ints) -> None:
        """Begin a series in each slot. A slot is used only after this."""
        self._rows = grown(self._rows, int(slots.max(initial=0)) + 1)
        self._rows[slots] = self._first

    def costs(self, points: Floats) -> Floats:
        """(k, longest, references): each of k points' squared distance to every reference step.

        Past a reference's end the cost is infinite.
        """
        costs = np.maximum(self._references.costs(points), 0)
        costs[:, np.arange(costs.shape[1])[:, None] >= self.lengths] = np.inf
        return costs

    def advance(self, slots: Ints, costs: Floats) -> Floats:
        """Add one step to each of k distinct slots.

        Entry [i, j, r] of the result is the squared distance between everything that slot i has
        seen and the first j + 1 steps of reference r.
        """
        rows = self._rows[slots]
        if costs.shape != rows[:, 1:].shape:
            raise ValueError(f"costs of shape {costs.shape}, not {rows[:, 1:].shape}")
        _advance(rows, np.ascontiguousarray(costs)[:, None], self._free_warping)
        self._rows[slots] = rows
        return rows[:, 1:]


class _References:
    """Series padded to one length and interleaved, so that each has a lane."""

    def __init__(self, series: Sequence[Floats], centre: Floats, dtype: DTypeLike) -> None:
        self.lengths = np.array([len(one) for one in series])
        self._centre = centre
        # |a - b|² is the product of [a, |a|², 1] and [-2b, 1, |b|²].
        steps = np.zeros((self.lengths.max(), len(series), len(centre) + 2), dtype)
        for lane, one in enumerate(series):
            extended = _extend(one - centre, dtype)
            steps[: len(one), lane, :-2] = -2 * extended[:, :-2]
            steps[: len(one), lane, -2:] = extended[:, :-3:-1]
        self._steps = steps

    def costs(self, points: Floats) -> Floats:
        longest, lanes, width = self._steps.shape
        extended = _extend(points - self._centre, self._steps.dtype)
        return (extended @ self._steps.reshape(-1, width).T).reshape(-1, longest, lanes)

    def first_rows(self, count: int) -> Floats:
        rows = np.full((count, len(self._steps) + 1, len(self.lengths)), np.inf)
        rows[:, 0] = 0
        return rows

    def squared_distances(self, series: Floats) -> Floats:
        rows = self.first_rows(1)
        chunk = max(1, _COSTS_AT_ONCE // rows.size)
        for start in range(0, len(series), chunk):
            _advance(rows, self.costs(series[start : start + chunk])[None], False)
        ends: Floats = rows[0, self.lengths, np.arange(len(self.lengths))]
        return ends.clip(min=0)


def _distances(series: Sequence[Floats], references: Sequence[Floats], symmetric: bool) -> Floats:
    _require_series([*series, *references])
    centre = _centre(references)
    sizes = [np.square(one - centre).sum() for one in series]
    # Sorting by length keeps the padding small.
    order = np.argsort([len(one) for one in references], kind="stable")
    squared = np.zeros((len(series), len(references)))

    def fill(start: int) -> None:
        columns = order[start : start + LANES]
        block = _References([references[column] for column in columns], centre, np.float32)
        for row in order[start + 1 :] if symmetric else range(len(series)):
            squared[row, columns] = block.squared_distances(series[row])
            for column in columns[squared[row, columns] < _SINGLE_PRECISION_FLOOR * sizes[row]]:
                squared[row, column] = _in_double_precision(series[row], references[column])

    with threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as threads:
        list(threads.map(fill, range(0, len(order), LANES)))
    return np.sqrt(squared)


def _in_double_precision(series: Floats, other: Floats) -> float:
    if series is other:
        return 0.0
    return float(_References([other], _centre([other]), np.float64).squared_distances(series)[0])


def _require_series(series: Sequence[Floats]) -> None:
    for one in series:
        if one.ndim != 2 or len(one) == 0 or one.shape[1] != series[0].shape[1]:
            raise ValueError(f"a series of shape {one.shape} beside one of {series[0].shape}")
        if not np.isfinite(one).all():
            raise ValueError("a series holds a value that is not finite")


def _centre(series: Sequence[Floats]) -> Floats:
    """Measuring from the middle of the data spares the product's digits."""
    return np.asarray(np.mean([one.mean(axis=0) for one in series], axis=0))


def _extend(points: Floats, dtype: DTypeLike) -> Floats:
    extended = np.ones((len(points), points.shape[1] + 2), dtype)
    extended[:, :-2] = points
    extended[:, -2] = np.einsum("ij,ij->i", extended[:, :-2], extended[:, :-2])
    return extended


@numba.njit(cache=True, nogil=True)
def _advance(rows: Floats, costs: Floats, free_warping: bool) -> None:
    """Move `rows` (agents, 1 + longest, lanes) on by `costs` (agents, steps, longest, lanes)."""
    agents, steps, longest, lanes = costs.shape
    cells = longest * lanes
    from_above = np.empty(cells)
    for agent in range(agents):
        row = rows[agent].reshape(-1)
        before, here = row[:cells], row[lanes:]
        for step in range(steps):
            cost = costs[agent, step].reshape(-1)
            if free_warping:
                for cell in range(cells):
                    from_above[cell] = min(before[cell] + cost[cell], here[cell])
                for cell in range(cells):
                    here[cell] = min(from_above[cell], before[cell])
            else:
                for cell in range(cells):
                    from_above[cell] = min(before[cell], here[cell])
                row[:lanes] = np.inf
                for cell in range(cells):
                    here[cell] = cost[cell] + min(from_above[cell], before[cell])
