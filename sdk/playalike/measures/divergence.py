"""How far apart two sets of actions lie, one axis or branch at a time."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import rel_entr

from playalike.arrays import Floats, Ints
from playalike.games.game import Actions

BINS = 4
_BIN_OF_RANK = np.array([0, 0, 1, 1, 2, 3, 3])
"""By twice the number of edges below a value, an edge that equals it counting as half.

Held keys make edges coincide. This keeps such a key apart from the values on both sides of it.
"""


@dataclass(frozen=True)
class ActionBins:
    """`edges` has three values for each axis; `sizes` has the bins of each axis, then branch."""

    edges: Floats
    sizes: tuple[int, ...]

    @classmethod
    def of(cls, recorded: Actions, branches: tuple[int, ...]) -> Self:
        """Bins on the quartiles of all personas' `recorded` actions."""
        axes = recorded.continuous.shape[1]
        quartiles = np.arange(1, BINS) / BINS
        edges = [np.quantile(values, quartiles) for values in recorded.continuous.T]
        return cls(np.reshape(edges, (axes, BINS - 1)), (BINS,) * axes + branches)

    def indices(self, actions: Actions) -> Ints:
        """(n, axes + branches)."""
        values = actions.continuous[:, :, None]
        bins = _BIN_OF_RANK[(values > self.edges).sum(axis=2) + (values >= self.edges).sum(axis=2)]
        return np.hstack([bins, actions.discrete])

    def histograms(self, actions: Actions) -> list[Floats]:
        """The share of each bin, for each axis and then each branch."""
        columns = zip(self.indices(actions).T, self.sizes, strict=True)
        return [np.bincount(column, minlength=size) / len(column) for column, size in columns]

    def divergence(self, first: Actions, second: Actions) -> float:
        """The Jensen-Shannon divergence of the axis or branch that differs most."""
        pairs = zip(self.histograms(first), self.histograms(second), strict=True)
        return max(jensen_shannon(*pair) for pair in pairs)


def kullback_leibler(recorded: Floats, played: Floats) -> float:
    """In bits. An action that was recorded and never played counts as one in a million."""
    return float(rel_entr(recorded, np.maximum(played, 1e-6)).sum() / np.log(2))


def jensen_shannon(first: Floats, second: Floats) -> float:
    """In bits: 0 for equal histograms, and 1 for two that share no bin."""
    middle = (first + second) / 2
    return float((rel_entr(first, middle) + rel_entr(second, middle)).sum() / (2 * np.log(2)))


def chi_squared(recorded: Floats, played: Floats) -> float:
    """Pearson's statistic on shares, over the bins that the recordings use."""
    used = recorded > 0
    return float(((played - recorded)[used] ** 2 / recorded[used]).sum())


def wasserstein(first: Floats, second: Floats) -> float:
    """The earth mover's distance between histograms, with neighbouring bins 1 apart."""
    return float(np.abs(np.cumsum(first - second)).sum())
