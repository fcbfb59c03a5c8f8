"""Confidence intervals. Each bound is wrong with the probability `risk`."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

from playalike.arrays import Floats


def share_interval(hits: ArrayLike, count: int, risk: float) -> tuple[Floats, Floats]:
    """Wilson's score interval, which holds near 0% and 100% too."""
    share, z = np.asarray(hits) / count, -ndtri(risk)
    centre = share + z**2 / (2 * count)
    half = z * np.sqrt(share * (1 - share) / count + z**2 / (4 * count**2))
    return (centre - half) / (1 + z**2 / count), (centre + half) / (1 + z**2 / count)


def share_change_interval(
    hits_before: ArrayLike, count_before: int, hits_after: ArrayLike, count_after: int, risk: float
) -> tuple[Floats, Floats]:
    """Newcombe's interval for the later share less the earlier."""
    before, after = np.asarray(hits_before) / count_before, np.asarray(hits_after) / count_after
    low_before, high_before = share_interval(hits_before, count_before, risk)
    low_after, high_after = share_interval(hits_after, count_after, risk)
    return (
        after - before - np.hypot(after - low_after, high_before - before),
        after - before + np.hypot(high_after - after, before - low_before),
    )


def mean_change_interval(before: Floats, after: Floats, risk: float) -> tuple[float, float]:
    """Welch's interval for the later mean less the earlier.

    Its variance is never taken below the pooled one: a small sample that missed the rare long
    episodes would otherwise look certain.
    """
    sizes = np.array([len(before), len(after)])
    variances = np.array([before.var(ddof=1), after.var(ddof=1)])
    pooled = np.average(variances, weights=sizes - 1)
    error = math.sqrt(max((variances / sizes).sum(), (pooled / sizes).sum()))
    half = -float(stdtrit(sizes.min() - 1, risk)) * error
    change = float(after.mean() - before.mean())
    return change - half, change + half
