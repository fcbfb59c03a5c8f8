"""Reads actions, sensors and motion as named channels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from playalike.arrays import Floats
from playalike.errors import InputError
from playalike.games.spec import PROBE, GameSpec, Sensor
from playalike.recordings.consistency import require_consistent
from playalike.recordings.episode import Episode
from playalike.recordings.imported import TELEMETRY, WORD_MARK
from playalike.recordings.sensing import sensed_as
from playalike_trainers.discovery.evidence import Channel, continued

_MOTION = tuple(Channel(name, PROBE, "motion") for name in ("speed", "vertical speed", "turning"))


class StateReader:
    """Reads the same channels from every episode. Images are left to the frame encoder."""

    def __init__(self, episodes: Sequence[Episode]) -> None:
        specs = list(dict.fromkeys(episode.spec for episode in episodes))
        self._by_name = all(spec.behaviour == TELEMETRY for spec in specs)
        self._spec = _shared_columns(specs) if self._by_name else require_consistent(episodes)
        self._has_probe = all(spec.index_of(PROBE) is not None for spec in specs)
        self.channels = [*self._action_channels(), *self._sensor_channels()]
        if self._has_probe:
            self.channels += _MOTION

    def read(self, episode: Episode) -> tuple[Floats, Floats]:
        if not self._by_name:
            (episode,) = sensed_as([episode], self._spec, "the other recordings")
        chosen = zip(self._spec.actions.branches, episode.actions.discrete.T, strict=True)
        one_hot = [branch[:, None] == np.arange(size) for size, branch in chosen]
        parts = [continued(np.hstack([episode.actions.continuous, *one_hot]))]
        opening: list[Floats] = [np.zeros(0, np.float32)]
        for sensor, values in self._sensed(episode):
            parts.append(_summarised(sensor, values))
            if parts[-1] is not values:
                opening.append(values[0].ravel())
        probe = episode.spec.index_of(PROBE)
        if self._has_probe and probe is not None:
            poses = episode.observations[probe][:, :4]
            parts.append(continued(_motion(poses)))
            opening.append(poses[0])
        return np.hstack(parts), np.concatenate(opening)

    def _sensed(self, episode: Episode) -> Iterator[tuple[Sensor, Floats]]:
        spec = episode.spec
        places = spec.own_indices
        named = {sensor.name: index for index, sensor in enumerate(spec.sensors)}
        for place, sensor in enumerate(self._spec.own_sensors):
            index = named.get(sensor.name) if self._by_name else places[place]
            if index is None:
                yield sensor, np.zeros((len(episode) + 1, 1), np.float32)
            elif len(sensor.shape) < 3:
                yield sensor, episode.observations[index]

    def _action_channels(self) -> Iterator[Channel]:
        actions = self._spec.actions
        for place, label in enumerate(actions.labels):
            yield Channel(label, "actions", "axis" if place < actions.continuous else "choice")

    def _sensor_channels(self) -> Iterator[Channel]:
        for place, sensor in enumerate(self._spec.own_sensors):
            name = sensor.name or f"sensor {place}"
            if sensor.voxels is not None:
                stem = name.rsplit("_", 2)[0]
                parts = [f"class {kind} in {stem}" for kind in range(sensor.voxels.classes)]
            elif sensor.feature_names:
                parts = list(sensor.feature_names)
            elif len(sensor.shape) < 3:
                width = sensor.shape[-1]
                parts = [f"{name}[{column}]" for column in range(width)] if width > 1 else [name]
            else:
                parts = []
            yield from (Channel(part, TELEMETRY if self._by_name else name) for part in parts)


def _shared_columns(specs: Sequence[GameSpec]) -> GameSpec:
    """The columns that every table has. A word that one table lacks simply never occurred."""
    columns = [{sensor.name.partition(WORD_MARK)[0] for sensor in spec.sensors} for spec in specs]
    shared = set.intersection(*columns)
    if not shared:
        raise InputError("The tables have no column in common. Give tables from one game.")
    names = sorted({sensor.name for spec in specs for sensor in spec.sensors})
    kept = (Sensor(name, (1,)) for name in names if name.partition(WORD_MARK)[0] in shared)
    return replace(specs[0], sensors=tuple(kept))


def _summarised(sensor: Sensor, values: Floats) -> Floats:
    """Neither a map's cells nor a list's rows keep their meaning from one moment to the next."""
    if sensor.voxels is not None:
        shares = [(values == kind).mean(axis=1) for kind in range(sensor.voxels.classes)]
        return np.column_stack(shares).astype(np.float32)
    return values.mean(axis=1) if values.ndim == 3 else values


def _motion(poses: Floats) -> Floats:
    steps = np.nan_to_num(np.diff(poses, axis=0), posinf=0, neginf=0)
    turns = (steps[:, 3] + 180) % 360 - 180
    return np.abs(np.column_stack([np.linalg.norm(steps[:, :3], axis=1), steps[:, 1], turns]))
