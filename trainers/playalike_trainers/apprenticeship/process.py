"""A Markov decision process counted from recordings, and dynamic programming in it."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import MiniBatchKMeans

from playalike.arrays import Bools, Floats, Ints
from playalike.measures.divergence import ActionBins
from playalike.measures.traits import actions_of
from playalike.recordings.episode import Episode
from playalike_trainers.apprenticeship.features import DISCOUNT, Features

SWEEPS = 90
"""After this many decisions, less than a ten-thousandth of the future is left."""

MOST_CLUSTERS = 400
VISITS_TO_A_CLUSTER = 20


class Process:
    """Built from each recorded decision's state, action, next state and following `features`.

    A *move* is an action in a state, and only moves that were recorded exist. A policy is an
    array of one move for each state that has any. Nothing follows a decision that is `final`.
    """

    def __init__(
        self, states: Ints, actions: Ints, following: Ints, final: Bools, features: Floats
    ) -> None:
        self.states, self.features = states, features
        self.size = int(max(states.max(), following.max())) + 1
        pairs = states * (actions.max() + 1) + actions
        _, self.examples, moves, visits = np.unique(
            pairs, return_index=True, return_inverse=True, return_counts=True
        )
        self.state_of = states[self.examples]
        self._deciding, self._firsts, self._choices = np.unique(
            self.state_of, return_index=True, return_counts=True
        )
        # The paper's equation 3: a transition's chance is its share of the move's visits.
        shares = 1 / visits[moves]
        self._chances = csr_array((shares * ~final, (moves, following)), (len(visits), self.size))
        self._features = csr_array((shares, (moves, np.arange(len(moves))))) @ features

    def random_policy(self, random: np.random.Generator) -> Ints:
        return np.asarray(self._firsts + random.integers(self._choices))

    def best_policy(self, weights: Floats) -> Ints:
        """Value iteration, for the reward that these weights give to the features."""
        rewards, values = self._features @ weights, np.zeros(self.size)
        for _ in range(SWEEPS):
            worth = rewards + DISCOUNT * (self._chances @ values)
            values[self._deciding] = np.maximum.reduceat(worth, self._firsts)
        return np.lexsort((-worth, self.state_of))[self._firsts]

    def occupancy(self, policy: Ints, starts: Ints) -> Floats:
        """Each move's discounted share of the decisions, in play from the states `starts`."""
        onward = self._chances[policy].T
        here = np.bincount(starts, minlength=self.size) / len(starts)
        shares = np.zeros(len(self.state_of))
        for time in range(SWEEPS):
            shares[policy] += (1 - DISCOUNT) * DISCOUNT**time * here[self._deciding]
            here = np.asarray(onward @ here[self._deciding])
        return shares

    def expectations(self, occupancy: Floats) -> Floats:
        return np.asarray(occupancy @ self._features)


def count_process(episodes: Sequence[Episode], features: Features, seed: int) -> Process:
    """All personas' play counts, since they share one game. An axis is cut into four actions."""
    along = [features.along(episode) for episode in episodes]
    lengths = np.array([len(episode) for episode in episodes])
    states = _states(episodes, np.vstack(along), seed)
    ends = np.cumsum(lengths + 1)
    recorded = actions_of(episodes)
    bins = ActionBins.of(recorded, episodes[0].spec.actions.branches)
    final = np.zeros(len(recorded), bool)
    final[np.cumsum(lengths) - 1] = [episode.ending == "game" for episode in episodes]
    return Process(
        np.delete(states, ends - 1),
        _numbered(bins.indices(recorded)),
        np.delete(states, ends - lengths - 1),
        final,
        np.vstack([rows[1:] for rows in along]),
    )


def _states(episodes: Sequence[Episode], features: Floats, seed: int) -> Ints:
    """As in the paper, each distinct grid with its features; clusters, if those seldom recur."""
    spec = episodes[0].spec
    grids = [
        np.vstack([episode.observations[episode.spec.own_indices[place]] for episode in episodes])
        for place, sensor in enumerate(spec.own_sensors)
        if sensor.voxels is not None
    ]
    states = _numbered(np.hstack([features, *grids]))
    if states.max() < len(states) / 2:
        return states
    count = min(len(states) // VISITS_TO_A_CLUSTER + 1, MOST_CLUSTERS)
    clusters = MiniBatchKMeans(count, n_init=1, random_state=seed)
    return np.asarray(clusters.fit_predict(features), int)


def _numbered(rows: Floats | Ints) -> Ints:
    """Equal rows get the same number. Comparing them as bytes is many times quicker."""
    whole_rows = np.ascontiguousarray(rows).view(f"V{rows[0].nbytes}")[:, 0]
    return np.unique(whole_rows, return_inverse=True)[1]
