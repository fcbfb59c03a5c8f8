"""Generalised advantage estimation over agents that decide on different ticks."""

from collections.abc import Sequence

import numpy as np

from playalike.arrays import Bools, Floats, Ints


def advantages(
    rewards: Floats,
    values: Floats,
    following: Ints,
    final: Bools,
    ticks: Sequence[slice],
    discounts: Floats,
    gae_lambda: float,
) -> Floats:
    """(n, streams), for `rewards` that follow each row's action and `values` of the same shape.

    `following`, `final` and `ticks` are as in a `Batch`. Nothing comes after a final row, whereas
    an episode stopped by a step limit is worth the value of its last observation.
    """
    worth = np.where(final[:, None], 0, values)
    whole = (following >= 0)[:, None]
    estimates = (rewards + discounts * worth[following] - values) * whole
    carried = discounts * gae_lambda * whole
    for rows in reversed(ticks):
        estimates[rows] += carried[rows] * estimates[following[rows]]
    return np.asarray(estimates, np.float32)
