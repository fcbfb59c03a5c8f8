"""The features in which a player's reward is taken to be linear."""

from collections.abc import Sequence

import numpy as np
from scipy.signal import lfilter

from playalike.arrays import Floats
from playalike.games.game import Actions
from playalike.games.spec import Sensor
from playalike.measures.traits import decision_traits
from playalike.recordings.episode import Episode

DISCOUNT = 0.9


class Features:
    """Those that the game names, or else the action, each plain vector value and its change.

    A change is how a coin or a wound shows in a game that only keeps count of them. Each feature
    is scaled to span 1 in the recordings, as the method requires, and centred so that ending an
    episode neither gains nor loses. `spreads` has the deviation of each one's discounted mean.
    """

    def __init__(self, recordings: Sequence[Episode]) -> None:
        sensors, self._actions = recordings[0].spec.own_sensors, recordings[0].spec.actions
        named = [place for place, sensor in enumerate(sensors) if sensor.feature_names]
        self._named = bool(named)
        self.sensors = named or [i for i, sensor in enumerate(sensors) if sensor.is_plain_vector]
        self.names = [name for place in self.sensors for name in _names(sensors[place], place)]
        if not named:
            labels, axes = self._actions.labels, self._actions.continuous
            self.names += [f"change in {name}" for name in self.names]
            self.names += [*labels[:axes], *(f"size of {x}" for x in labels[:axes]), *labels[axes:]]
        values = np.vstack([self._along(episode)[1:] for episode in recordings])
        self._mean = values.mean(axis=0, dtype=float)
        self._lowest, self._highest = values.min(axis=0), values.max(axis=0)
        varies = self._lowest < self._highest
        self._unit = np.where(varies, self._highest - self._lowest, 1)
        discounted = lfilter([1 - DISCOUNT], [1, -DISCOUNT], self.scaled(values), axis=0)
        self.spreads: Floats = np.where(varies, discounted.std(axis=0), 1).astype(np.float32)

    def of_steps(
        self, before: Sequence[Floats], actions: Actions, after: Sequence[Floats]
    ) -> Floats:
        """(n, features), given what each of `sensors` showed before and after n actions."""
        return self.scaled(self._raw(before, actions, after).clip(self._lowest, self._highest))

    def along(self, episode: Episode) -> Floats:
        """(n + 1, features): for each observation, those of the step that led to it."""
        return self.scaled(self._along(episode))

    def scaled(self, values: Floats) -> Floats:
        return np.asarray((values - self._mean) / self._unit, np.float32)

    def in_own_units(self, expectations: Floats) -> Floats:
        return np.asarray(self._mean + expectations * self._unit)

    def _along(self, episode: Episode) -> Floats:
        after = [episode.observations[episode.spec.own_indices[place]] for place in self.sensors]
        actions = Actions.joined([Actions.zeros(self._actions, 1), episode.actions])
        return self._raw([np.vstack([rows[:1], rows[:-1]]) for rows in after], actions, after)

    def _raw(self, before: Sequence[Floats], actions: Actions, after: Sequence[Floats]) -> Floats:
        if self._named:
            return np.hstack(after)
        changes = map(np.subtract, after, before)
        return np.hstack([*after, *changes, decision_traits(actions, self._actions.branches)])


def _names(sensor: Sensor, place: int) -> Sequence[str]:
    stem = sensor.name or f"sensor {place}"
    return sensor.feature_names or [f"{stem} [{index}]" for index in range(sensor.size)]
