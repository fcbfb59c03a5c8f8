"""The features in which a player's reward is taken to be linear."""

from collections.abc import Sequence

import numpy as np

from playalike.arrays import Floats
from playalike.games.game import Actions
from playalike.games.spec import Sensor
from playalike.measures.traits import decision_traits
from playalike.recordings.episode import Episode


class Features:
    """Those that the game names, or else its plain vector sensors and the action just taken.

    The paper leaves them in their own units, where a rare event such as a coin hardly counts.
    Here each is measured in deviations from its mean in the recordings.
    """

    def __init__(self, recordings: Sequence[Episode]) -> None:
        sensors, self._actions = recordings[0].spec.own_sensors, recordings[0].spec.actions
        named = [place for place, sensor in enumerate(sensors) if sensor.feature_names]
        self._named = bool(named)
        self.sensors = named or [i for i, sensor in enumerate(sensors) if sensor.is_plain_vector]
        self.names = [name for place in self.sensors for name in _names(sensors[place], place)]
        if not named:
            labels, axes = self._actions.labels, self._actions.continuous
            self.names += [*labels[:axes], *(f"size of {x}" for x in labels[:axes]), *labels[axes:]]
        values = np.vstack([self._along(episode)[1:] for episode in recordings])
        self._mean, deviation = values.mean(axis=0, dtype=float), values.std(axis=0, dtype=float)
        # What the recordings never vary says nothing about what a player prefers.
        self._deviation = np.where(np.ptp(values, axis=0) > 0, deviation, np.inf)
        self._lowest, self._highest = self.scaled(values.min(0)), self.scaled(values.max(0))

    def after(self, seen: Sequence[Floats], actions: Actions) -> Floats:
        """(n, features), given what each of `sensors` showed after each of the n actions."""
        return self.scaled(self._raw(seen, actions)).clip(self._lowest, self._highest)

    def along(self, episode: Episode) -> Floats:
        """(n + 1, features): a row for each observation."""
        return self.scaled(self._along(episode))

    def in_own_units(self, expectations: Floats) -> Floats:
        return np.asarray(self._mean + expectations * np.nan_to_num(self._deviation, posinf=0))

    def scaled(self, values: Floats) -> Floats:
        return np.asarray((values - self._mean) / self._deviation, np.float32)

    def _along(self, episode: Episode) -> Floats:
        own = episode.spec.own_indices
        before = Actions.joined([Actions.zeros(self._actions, 1), episode.actions])
        return self._raw([episode.observations[own[place]] for place in self.sensors], before)

    def _raw(self, seen: Sequence[Floats], actions: Actions) -> Floats:
        pressed = [] if self._named else [decision_traits(actions, self._actions.branches)]
        return np.hstack([*seen, *pressed])


def _names(sensor: Sensor, place: int) -> Sequence[str]:
    stem = sensor.name or f"sensor {place}"
    return sensor.feature_names or [f"{stem} [{index}]" for index in range(sensor.size)]
