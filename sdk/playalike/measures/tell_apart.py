"""Whether a classifier can tell two sets of play apart."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import balanced_accuracy_score
from threadpoolctl import threadpool_limits

from playalike.arrays import Floats, Ints
from playalike.measures.traits import window_features
from playalike.recordings.episode import Episode

WINDOW = 32
FOLDS = 3
FEWEST_WINDOWS = 30


def tell_apart_accuracy(
    first: Sequence[Episode], second: Sequence[Episode], most_windows: int = 2000
) -> float | None:
    """Balanced accuracy on 32-decision windows, cross-validated by episode. 0.5 is ideal.

    None where either side has too little play to train a classifier on.
    """
    sides = [_windows(episodes, most_windows) for episodes in (first, second)]
    if any(len(set(folds)) < FOLDS or len(folds) < FEWEST_WINDOWS for _, folds in sides):
        return None
    features, folds = (np.concatenate(parts) for parts in zip(*sides, strict=True))
    features = features[:, np.ptp(features, axis=0) > 0]
    if not features.size:
        return 0.5
    labels = np.repeat([0, 1], [len(folds) for _, folds in sides])
    guesses = np.empty_like(labels)
    classifier = HistGradientBoostingClassifier(
        max_iter=40,
        learning_rate=0.2,
        max_leaf_nodes=12,
        min_samples_leaf=10,
        max_bins=32,
        early_stopping=False,
    )
    # On tables this small, threads only fight the game for its cores.
    with threadpool_limits(1, "openmp"):
        for fold in range(FOLDS):
            classifier.fit(features[folds != fold], labels[folds != fold])
            odds = classifier.predict_proba(features[folds == fold])[:, 1]
            # Judging against the base rate does what class weights would, in half the time.
            guesses[folds == fold] = odds > labels[folds != fold].mean()
    return float(balanced_accuracy_score(labels, guesses))


def _windows(episodes: Sequence[Episode], most: int) -> tuple[Floats, Ints]:
    """Features of windows that overlap by half, and the fold of the episode that each is from."""
    rows: list[Floats] = []
    count = 0
    for episode in (episode for episode in episodes if len(episode) >= WINDOW):
        rows.append(window_features(episode, WINDOW, WINDOW // 2)[: most // FOLDS])
        count += len(rows[-1])
        if count >= most:
            break
    if not rows:
        return np.zeros((0, 0)), np.zeros(0, int)
    return np.vstack(rows), np.repeat(np.arange(len(rows)) % FOLDS, [len(part) for part in rows])
