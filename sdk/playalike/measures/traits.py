"""Numbers that sum up a stretch of play, for the slider measures and for classifiers."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from playalike.arrays import Floats
from playalike.games.game import Actions
from playalike.recordings.episode import Episode

MOST_OBSERVED = 48
MOST_CHOICES_TO_PAIR = 12
LAGS = (1, 2, 4, 8)


def actions_of(episodes: Sequence[Episode]) -> Actions:
    return Actions.joined([episode.actions for episode in episodes])


def decision_traits(actions: Actions, branches: Sequence[int]) -> Floats:
    """(n, traits): each axis, its size, and a flag for each discrete action."""
    return np.hstack([actions.continuous, np.abs(actions.continuous), *_flags(actions, branches)])


def window_features(episode: Episode, length: int, stride: int) -> Floats:
    """(windows, features): what was pressed, in what rhythm, and what the vector sensors saw."""
    actions, branches = episode.actions, episode.spec.actions.branches
    traits, observed = decision_traits(actions, branches), _observed(episode)
    axes, flags = actions.continuous, _flags(actions, branches)

    def windows(rows: Floats) -> Floats:
        return sliding_window_view(rows, length, axis=0)[::stride]

    values = windows(np.hstack([axes, observed]))
    features = [windows(traits).mean(axis=2), windows(observed).mean(axis=2), values.std(axis=2)]
    features += [windows(axes).min(axis=2), windows(axes).max(axis=2)]
    features += [windows(axes == key).mean(axis=2) for key in (-1, 0, 1)]
    features += [windows(np.abs(traits - _earlier(traits, lag))).mean(axis=2) for lag in LAGS]
    pairs = [
        (_earlier(flag, 1)[:, :, None] * flag[:, None, :]).reshape(len(flag), -1)
        for flag in flags
        if flag.shape[1] <= MOST_CHOICES_TO_PAIR
    ]
    features.append(windows(np.hstack([axes == _earlier(axes, 1), *pairs])).mean(axis=2))
    return np.hstack(features)


def _earlier(rows: Floats, lag: int) -> Floats:
    return rows[np.maximum(np.arange(len(rows)) - lag, 0)]


def _flags(actions: Actions, branches: Sequence[int]) -> list[Floats]:
    columns = zip(actions.discrete.T, branches, strict=True)
    return [(column[:, None] == np.arange(size)).astype(np.float32) for column, size in columns]


def _observed(episode: Episode) -> Floats:
    """At most MOST_OBSERVED values from each plain vector sensor, evenly spread."""
    columns = [np.zeros((len(episode), 0), np.float32)]
    for index in episode.spec.own_indices:
        sensor = episode.spec.sensors[index]
        if sensor.is_plain_vector:
            picked = np.linspace(0, sensor.size - 1, min(sensor.size, MOST_OBSERVED)).astype(int)
            columns.append(episode.observations[index][:-1, picked])
    return np.nan_to_num(np.hstack(columns))
