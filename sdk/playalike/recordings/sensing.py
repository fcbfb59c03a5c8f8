"""Shows recordings with the sensors that a game or a model has now, decoding nothing to do so."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playalike.arrays import Floats, Ints
from playalike.errors import InputError
from playalike.games.matching import (
    Difference,
    describe_differences,
    find_differences,
    pair_sensors,
)
from playalike.games.spec import GameSpec, Sensor
from playalike.recordings.episode import Episode
from playalike.recordings.excerpts import LazyObservations, excerpt, rows_of


def sensed_as(
    episodes: Sequence[Episode], wanted: GameSpec, wanted_by: str, remedy: str | None = None
) -> list[Episode]:
    """The episodes with exactly the `wanted` own sensors, followed by their own bridge sensors.

    No value is made up. So where a stack has grown by k frames, each episode loses its first k
    decisions, whose older frames were never recorded. The default `remedy` is for training.
    """
    views: dict[GameSpec, _View] = {}
    shown = []
    for episode in episodes:
        if episode.spec not in views:
            if message := find_misfit(episode, wanted, wanted_by, remedy):
                raise InputError(message)
            views[episode.spec] = _view(episode.spec, wanted)
        view = views[episode.spec]
        if view.spec == episode.spec:
            shown.append(episode)
        elif len(episode) > view.lead_in:
            observations = _Sensed(episode.observations, view.origins)
            whole = replace(episode, spec=view.spec, observations=observations)
            shown.append(excerpt(whole, view.lead_in, len(whole)))
    return shown


def find_misfit(
    episode: Episode, wanted: GameSpec, wanted_by: str, remedy: str | None = None
) -> str | None:
    """Why `sensed_as` would refuse this episode, if it would."""
    differences = find_differences(episode.spec, wanted, any_stacking=True)
    if not differences:
        return None
    cause = describe_differences(differences, str(episode.file or "An episode"), wanted_by)
    return f"{cause} {remedy or _remedy_for(differences)}"


def without_options(sensors: Sequence[Sensor]) -> str:
    """The options of `train` that leave these sensors out."""
    names = dict.fromkeys(sensor.name for sensor in sensors)
    words = (name if re.fullmatch(r"\w+", name) else f'"{name}"' for name in names)
    return " ".join(f"--without {word}" for word in words)


def _remedy_for(differences: Sequence[Difference]) -> str:
    sensors = [one.sensor for one in differences if one.sensor and one.sensor.name]
    if len(sensors) < len(differences):
        return "Record again in the present game, or go back to the one that was recorded."
    return (
        f"Leave {'it' if len(sensors) == 1 else 'them'} out of the model with "
        f"`playalike train {without_options(sensors)}`, or record again in the present game."
    )


@dataclass(frozen=True)
class _Origin:
    """Recorded sensor `index`, whose frames are `width` long, with `added` more in its stack."""

    index: int
    width: int = 0
    added: int = 0


@dataclass(frozen=True)
class _View:
    spec: GameSpec
    origins: Sequence[_Origin]
    lead_in: int


def _view(recorded: GameSpec, wanted: GameSpec) -> _View:
    origins = []
    pairs = zip(pair_sensors(recorded, wanted).values(), wanted.own_sensors, strict=True)
    for index, sensor in pairs:
        width, gained = sensor.frame.shape[0], sensor.shape[0] - recorded.sensors[index].shape[0]
        origins.append(_Origin(index, width, gained // max(width, 1)))
    origins += map(_Origin, recorded.bridge_indices)
    bridge = (recorded.sensors[index] for index in recorded.bridge_indices)
    spec = replace(recorded, sensors=(*wanted.own_sensors, *bridge))
    return _View(spec, origins, max([0, *(origin.added for origin in origins)]))


class _Sensed(LazyObservations):
    """A stack holds its oldest frame first. A grown one has no rows before its `added`th."""

    def __init__(self, recorded: Sequence[Floats], origins: Sequence[_Origin]) -> None:
        super().__init__(len(origins))
        self._recorded, self._origins = recorded, origins

    def load(self, sensor: int) -> Floats:
        origin = self._origins[sensor]
        return _shortened(self._recorded[origin.index], origin)

    def load_rows(self, sensor: int, rows: slice | Ints) -> Floats:
        origin = self._origins[sensor]
        latest = rows_of(self._recorded, origin.index, rows)
        if origin.added <= 0:
            return _shortened(latest, origin)
        older = [
            rows_of(self._recorded, origin.index, _earlier(rows, lag))[:, : origin.width]
            for lag in range(origin.added, 0, -1)
        ]
        return np.concatenate([*older, latest], axis=1)


def _shortened(stacks: Floats, origin: _Origin) -> Floats:
    return stacks[:, -origin.added * origin.width :]


def _earlier(rows: slice | Ints, lag: int) -> slice | Ints:
    return slice(rows.start - lag, rows.stop - lag) if isinstance(rows, slice) else rows - lag
