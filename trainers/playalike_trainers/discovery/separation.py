"""How well styles stand apart, and which episodes are typical or unusual. Pure functions."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples
from sklearn.neighbors import NearestNeighbors

from playalike.arrays import Floats, Ints

NEIGHBOURS = 5
_MOST_COMPARED = 2000


def silhouettes(points: Floats, labels: Ints) -> Floats | None:
    """For each episode: near 1 deep inside its style, 0 on a border. One style has none."""
    if not 1 < len(np.unique(labels)) < len(labels):
        return None
    return np.asarray(silhouette_samples(points, labels))


def group_average_linkage(points: Floats, labels: Ints) -> Floats:
    """(styles, styles): the mean distance between two episodes, one from each."""
    groups = [_thinned(points[labels == label]) for label in np.unique(labels)]
    totals = np.array([[cdist(one, other).sum() for other in groups] for one in groups])
    sizes = np.array([len(group) for group in groups])
    return np.asarray(totals / np.maximum(np.outer(sizes, sizes) - np.diag(sizes), 1))


def most_typical_first(points: Floats, members: Ints) -> Ints:
    """The members by their mean distance to the others, so the first is the medoid."""
    remoteness = cdist(points[members], _thinned(points[members])).mean(axis=1)
    return members[np.argsort(remoteness, kind="stable")]


def distance_novelty(points: Floats) -> Floats:
    """The mean distance to the nearest few episodes."""
    if len(points) < 2:
        return np.zeros(len(points))
    distances, _ = NearestNeighbors().fit(points).kneighbors(None, min(NEIGHBOURS, len(points) - 1))
    return np.asarray(distances.mean(axis=1))


def cluster_novelty(points: Floats, seed: int) -> Floats:
    """The share of episodes outside an episode's own cluster, among √n small clusters."""
    count = min(round(len(points) ** 0.5), len(np.unique(points.round(6), axis=0)))
    labels = KMeans(count, n_init=1, random_state=seed).fit_predict(points)
    return np.asarray(1 - np.bincount(labels)[labels] / len(points))


def _thinned(points: Floats) -> Floats:
    return points[:: -(-len(points) // _MOST_COMPARED)]
