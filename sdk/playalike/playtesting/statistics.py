"""Tests and confidence intervals. Each one-sided claim is wrong with the probability `risk`."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit, xlogy

from playalike.arrays import Floats, Ints

_SHARES = np.linspace(0, 1, 501)


def share_interval(hits: int, count: int, risk: float) -> tuple[float, float]:
    """Wilson's score interval, which holds near 0% and 100% too."""
    share, z = hits / count, -float(ndtri(risk))
    centre, scale = share + z**2 / (2 * count), 1 + z**2 / count
    half = z * math.sqrt(share * (1 - share) / count + z**2 / (4 * count**2))
    return max((centre - half) / scale, 0), min((centre + half) / scale, 1)


def chance_of_rise(before: ArrayLike, after: ArrayLike, counts: tuple[int, int]) -> Floats:
    """How likely so many of the hits are to be among the later episodes if nothing has changed.

    This is Fisher's exact test with the mid-p correction.
    """
    # It takes most of a second to import, and only a comparison with a baseline needs it.
    from scipy.stats import hypergeom

    split = hypergeom(sum(counts), np.add(before, after), counts[1])
    beyond, exactly = np.array([split.sf(np.asarray(after)), split.pmf(np.asarray(after))])
    return np.asarray(np.nan_to_num(beyond + exactly / 2, nan=0.5))


def risk_for_each(totals: Ints, counts: tuple[int, int], risk: float) -> float:
    """Shares `risk` among many tests of a rise, as Tarone does: a test with so few hits in all
    that it could never be significant takes no share.
    """
    most_after = np.minimum(totals, counts[1])
    best_chances = np.sort(chance_of_rise(totals - most_after, most_after, counts))
    tests = np.arange(1, len(totals) + 2)
    able = np.searchsorted(best_chances, risk / tests, "right")
    return risk / int(tests[able <= tests][0])


def share_change_interval(
    before: int, after: int, counts: tuple[int, int], risk: float
) -> tuple[float, float]:
    """The likelihood-ratio interval for the later share less the earlier."""
    earlier, later = (
        xlogy(hits, _SHARES) + xlogy(count - hits, 1 - _SHARES)
        for hits, count in zip((before, after), counts, strict=True)
    )
    likelihood = earlier[:, None] + later
    rows, columns = np.nonzero(2 * (likelihood.max() - likelihood) <= ndtri(risk) ** 2)
    changes = _SHARES[columns] - _SHARES[rows]
    return round(float(changes.min()), 3), round(float(changes.max()), 3)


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
