"""Places every episode by its DTW distances to a few reference episodes."""

import numpy as np
from sklearn.cluster import kmeans_plusplus

from playalike.arrays import Floats
from playalike.measures import dtw

REFERENCES = 48
DIMENSIONS = 12


def place_episodes(series: Floats, seed: int) -> Floats:
    """Points (episodes, at most DIMENSIONS) about as far apart as the episodes are by DTW.

    The references are spread over the episodes, so that a rare style has some. The points are
    their landmark scaling (de Silva and Tenenbaum), with the widest dimension first.
    """
    count = min(REFERENCES, len(series))
    _, chosen = kmeans_plusplus(series.mean(axis=1, dtype=float), count, random_state=seed)
    episodes = list(series)
    squared = dtw.to_references(episodes, [episodes[i] for i in chosen]) ** 2 / series.shape[1]
    centred = squared - squared[chosen].mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    spreads, axes = np.linalg.eigh(-centred[chosen] / 2)
    spreads, axes = spreads[::-1][:DIMENSIONS], axes[:, ::-1][:, :DIMENSIONS]
    points = -centred @ axes / (2 * np.sqrt(np.where(spreads > 1e-6, spreads, np.inf)))
    points -= points.mean(axis=0)
    return np.asarray(points @ np.linalg.svd(points, full_matrices=False).Vh.T)
