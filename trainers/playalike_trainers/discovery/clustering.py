"""Reference-based clustering: cut the episodes into too many groups, then join what is one style.

The aim is the thesis's (no settings, no count given); the algorithm is our own design.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.neighbors import KNeighborsClassifier

from playalike.arrays import Bools, Floats, Ints
from playalike_trainers.discovery import differences
from playalike_trainers.discovery.references import place_episodes
from playalike_trainers.discovery.traits import Traits

MOST_GROUPS = 24
MOST_JUDGED = 1500
FEWEST_EPISODES = 3
SMALLEST_SHARE = 0.07

CLEAR_GAP = 3.5
"""Halving a bell curve gives a gap of 2.7, and halving an even spread 3.2."""
THROUGHOUT = 1.5
"""Groups with this contrast in one trait of manner differ at most moments of play."""
SLIGHT = 5.0
"""For other groups, gap times distance: the smaller a difference, the clearer it has to be."""
SHARED_STARTS = 0.65
"""Groups that share fewer of their starts than this are one style in two levels."""

Group = tuple[int, ...]
Pair = tuple[Group, Group]


@dataclass(frozen=True)
class Clusters:
    """`labels` count from 0, the largest style first. `points` are from `place_episodes`.

    `joined_by_start` says that some groups were distinct, but only as far as their starts were.
    """

    labels: Ints
    points: Floats
    joined_by_start: bool = False


def cluster(traits: Traits, whole: Bools, seed: int, count: int | None = None) -> Clusters:
    """Styles are sought among the `whole` episodes; the others go with their neighbours.

    Where a `count` is given and the evidence gives another, k-means divides the points.
    """
    points = place_episodes(traits.series, seed)
    judged = np.random.default_rng(seed).permutation(np.flatnonzero(whole))[:MOST_JUDGED]
    judge = _Judge(traits, points, seed)
    groups = judge.styles_among(judged)
    if count in (None, len(groups)):
        return Clusters(_largest_first(_label(points, groups)), points, judge.joined_by_start)
    labels = KMeans(count, n_init=10, random_state=seed).fit(points[judged]).predict(points)
    return Clusters(_largest_first(labels), points)


class _Judge:
    def __init__(self, traits: Traits, points: Floats, seed: int) -> None:
        self.joined_by_start = False
        self._traits = traits
        self._points = points
        self._seed = seed
        self._strength = cache(self._measure_strength)
        self._freedom = cache(self._measure_freedom)

    def styles_among(self, episodes: Ints) -> list[Group]:
        """Stray episodes, and groups too small to be a style, are in none of the results."""
        groups, fewest = _pieces(self._points, episodes), SMALLEST_SHARE * len(episodes)
        while len(groups) > 1:
            if pair := self._one_style(groups):
                groups = _joined(groups, pair)
                continue
            # A rare style that varies a lot is a small core with strays around it.
            counts = np.bincount(_label(self._points, groups)[episodes])
            sizes = dict(zip(groups, counts, strict=True))
            smallest = min(groups, key=sizes.__getitem__)
            if sizes[smallest] >= fewest:
                break
            # Two small neighbours may be the halves of one rare style.
            others = (group for group in groups if group != smallest)
            neighbour = min(others, key=lambda other: self._distance((smallest, other)))
            if sizes[neighbour] < fewest:
                groups = _joined(groups, (smallest, neighbour))
            else:
                groups.remove(smallest)
        return groups

    def _one_style(self, groups: list[Group]) -> Pair | None:
        pairs = list(combinations(groups, 2))
        weakest = min(pairs, key=self._strength)
        if self._strength(weakest) < 1:
            return weakest
        forced = min(sorted(pairs, key=self._distance)[: 2 * len(groups)], key=self._freedom)
        if self._freedom(forced) < 1:
            self.joined_by_start = True
            return forced
        return None

    def _measure_strength(self, pair: Pair) -> float:
        """Under 1 where the groups run into each other, or differ too little to matter."""
        gap = differences.gap(self._points, *map(np.array, pair))
        # Few episodes leave gaps by chance.
        clarity = gap / (CLEAR_GAP * (1 + 3 / np.sqrt(sum(map(len, pair)))))
        if self._contrast(pair) >= THROUGHOUT:
            return float(clarity)
        # A handful of mishaps can look like a group of their own.
        caution = 1 + 1.5 / np.sqrt(min(map(len, pair)))
        return float(min(clarity, gap * self._distance(pair) / (SLIGHT * caution)))

    def _measure_freedom(self, pair: Pair) -> float:
        """Under 1 where the start foretells the group, so that no player chose between them.

        The fewer the episodes and the more their manner differs, the surer that has to be.
        """
        beyond_luck = 0.9 - 1.35 / np.sqrt(min(map(len, pair)))
        limit = min(SHARED_STARTS, beyond_luck) * max(
            1 - (self._contrast(pair) / THROUGHOUT) ** 2, 0
        )
        if self._traits.starts is None or limit <= 0:
            return np.inf
        first, second = map(np.array, pair)
        return float(
            differences.shared_starts(self._traits.starts, first, second, self._seed) / limit
        )

    def _contrast(self, pair: Pair) -> float:
        traits = self._traits
        contrasts = differences.contrast(traits.means, traits.variances, *map(np.array, pair))
        return float(np.abs(contrasts[traits.manner]).max(initial=0))

    def _distance(self, pair: Pair) -> float:
        return differences.distance(self._points, *map(np.array, pair))


def _pieces(points: Floats, episodes: Ints) -> list[Group]:
    """More groups than there can be styles, each large enough to have a spread."""
    if len(episodes) < 2 * FEWEST_EPISODES:
        return [tuple(episodes)]
    cut = fcluster(linkage(points[episodes], "ward"), MOST_GROUPS, "maxclust")
    groups = [tuple(episodes[cut == piece]) for piece in np.unique(cut)]

    @cache
    def ward_cost(pair: Pair) -> float:
        sizes = 1 / len(pair[0]) + 1 / len(pair[1])
        return differences.distance(points, *map(np.array, pair)) ** 2 / sizes

    while sum(len(group) for group in groups if len(group) < FEWEST_EPISODES) >= FEWEST_EPISODES:
        small = (pair for pair in combinations(groups, 2) if min(map(len, pair)) < FEWEST_EPISODES)
        groups = _joined(groups, min(small, key=ward_cost))
    return [group for group in groups if len(group) >= FEWEST_EPISODES]


def _joined(groups: list[Group], pair: Pair) -> list[Group]:
    return [*(group for group in groups if group not in pair), pair[0] + pair[1]]


def _label(points: Floats, groups: list[Group]) -> Ints:
    """Episodes outside every group go with their nearest neighbours."""
    members = np.concatenate(groups)
    known = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    neighbours = KNeighborsClassifier(min(FEWEST_EPISODES, len(members)))
    labels: Ints = neighbours.fit(points[members], known).predict(points)
    labels[members] = known
    return labels


def _largest_first(labels: Ints) -> Ints:
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
