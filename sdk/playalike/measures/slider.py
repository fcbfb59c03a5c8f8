"""Each persona's share of some play, to hold against the share that the slider asked for."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Protocol

import numpy as np
from scipy.optimize import nnls
from sklearn.ensemble import ExtraTreesClassifier

from playalike.arrays import Floats
from playalike.measures.traits import actions_of, decision_traits, window_features
from playalike.recordings.episode import Episode

BLENDED_SHARE = 0.2


class ShareMeter(Protocol):
    def shares(self, episodes: Sequence[Episode]) -> Floats:
        """One share for each persona, summing to 1."""


def quarter_mixes(personas: int, most_at_once: int = 4) -> Floats:
    """Every mix in steps of a quarter, as (mixes, personas)."""
    picks = combinations_with_replacement(range(personas), 4)
    kept = [pick for pick in picks if len(set(pick)) <= most_at_once]
    return np.array([np.bincount(pick, minlength=personas) / 4 for pick in kept], np.float32)


class TraitMeter:
    """Least squares on traits, each standardised by its spread over the recorded episodes."""

    def __init__(self, recordings: Sequence[Sequence[Episode]]) -> None:
        self._branches = recordings[0][0].spec.actions.branches
        everyone = [self._traits([episode]) for episodes in recordings for episode in episodes]
        spread = np.std(everyone, axis=0)
        self._scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-6)
        self._personas = np.array([self._traits(episodes) for episodes in recordings]) * self._scale

    def shares(self, episodes: Sequence[Episode]) -> Floats:
        # One very heavy extra equation holds the sum at 1.
        heavy = 1e3 * max(np.abs(self._personas).max(), 1)
        system = np.vstack([self._personas.T, np.full(len(self._personas), heavy)])
        shares, _ = nnls(system, np.append(self._traits(episodes) * self._scale, heavy))
        return np.asarray(shares / shares.sum())

    def _traits(self, episodes: Sequence[Episode]) -> Floats:
        traits = decision_traits(actions_of(episodes), self._branches)
        return np.asarray(traits.mean(axis=0, dtype=float))


class EpisodeMeter:
    """A classifier over whole episodes, for personas that differ in route and not in traits."""

    def __init__(self, recordings: Sequence[Sequence[Episode]]) -> None:
        self._count = len(recordings)
        labels = np.repeat(np.arange(self._count), [len(episodes) for episodes in recordings])
        self._classifier = ExtraTreesClassifier(class_weight="balanced", random_state=0)
        self._classifier.fit(_summaries([e for episodes in recordings for e in episodes]), labels)

    def shares(self, episodes: Sequence[Episode]) -> Floats:
        named = self._classifier.predict(_summaries(episodes))
        return np.bincount(named, minlength=self._count) / len(named)


def slider_error(asked: Floats, measured: Floats) -> float:
    return float(np.abs(asked - measured).max())


def blended_share(meter: ShareMeter, asked: Floats, episodes: Sequence[Episode]) -> float:
    """The fraction of single episodes in which every persona that was asked for shows."""
    shown = [meter.shares([episode])[asked > 0].min() >= BLENDED_SHARE for episode in episodes]
    return float(np.mean(shown))


def _summaries(episodes: Sequence[Episode]) -> Floats:
    rows = [window_features(episode, len(episode), len(episode))[0] for episode in episodes]
    return np.vstack(rows)
