"""What a playtest needs to know of the recordings, small enough to travel inside the model."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from pydantic import BaseModel

from playalike.arrays import Bools, Floats
from playalike.games.spec import Sensor
from playalike.measures.space import descent_starts, nearness, stays
from playalike.recordings.episode import Episode
from playalike.recordings.sampling import MOST_HELD_BYTES, SensorRows, image_bytes

MOST_FEATURES = 512
SAMPLED_IMAGES = 2048


class SensorRange(BaseModel):
    """The least and the greatest value that each feature of one sensor took."""

    low: list[float]
    high: list[float]

    def excludes(self, sensor: Sensor, rows: Floats) -> Bools:
        """Which of n observations lie well outside the range."""
        centre, reach = self._bounds
        return np.asarray((np.abs(_features(sensor, rows) - centre) > reach).any(axis=1))

    @cached_property
    def _bounds(self) -> tuple[Floats, Floats]:
        # A few minutes of play never show the whole of a range, so each is taken twice as wide.
        low, high = np.array([self.low, self.high], np.float32)
        centre = (low + high) / 2
        return centre, high - low + 0.05 * np.maximum(np.abs(centre), 1)


class Experience(BaseModel):
    """`waits` has the seconds for which each persona stays in one place.

    `near` is the world's scale (see `measures.space.nearness`), None without a probe, and
    `deepest_fall` the longest unbroken drop. `longest_seconds` is the longest episode that ended,
    None in an endless game. `ranges` follows the sensors that the model reads.
    """

    waits: dict[str, float]
    near: float | None
    deepest_fall: float = 0.0
    longest_seconds: float | None
    ranges: list[SensorRange]

    @classmethod
    def of(cls, episodes: Sequence[Episode]) -> Self:
        spec = episodes[0].spec
        paths = [path for episode in episodes if (path := episode.positions) is not None]
        near = nearness(paths, spec.seconds_per_decision) if paths else None
        waits = defaultdict(list)
        for episode in episodes:
            waits[episode.persona or ""].append(_longest_wait(episode, near))
        ended = [episode.seconds for episode in episodes if episode.ending != "cut_off"]
        return cls(
            # Not the very longest: a player who once left the keyboard would hide every trap.
            waits={
                persona: round(float(np.quantile(seconds, 0.95, method="higher")), 2)
                for persona, seconds in waits.items()
            },
            near=near,
            deepest_fall=max(map(_deepest_fall, paths), default=0.0),
            longest_seconds=max(ended, default=None),
            ranges=[_range_of(episodes, index) for index in range(len(spec.own_sensors))],
        )


def _longest_wait(episode: Episode, near: float | None) -> float:
    """Without positions, any stretch of one unchanging action may have been a wait."""
    path = episode.positions
    if path is not None and near is not None:
        changes = stays(path, near)
    else:
        actions = np.hstack([episode.actions.continuous, episode.actions.discrete])
        changes = np.r_[0, 1 + np.flatnonzero(np.diff(actions, axis=0).any(axis=1)), len(episode)]
    return float(np.diff(changes).max()) * episode.spec.seconds_per_decision


def _deepest_fall(path: Floats) -> float:
    heights = path[np.isfinite(path[:, 1]), 1]
    return float(np.max(heights[descent_starts(heights)] - heights, initial=0))


def _range_of(episodes: Sequence[Episode], place: int) -> SensorRange:
    rows = SensorRows(episodes, place, with_last=True)
    parts = rows.in_order()
    if rows.sensor.is_image and image_bytes(episodes) > MOST_HELD_BYTES:
        parts = rows.at(np.linspace(0, len(rows) - 1, SAMPLED_IMAGES).astype(int))
    extremes = []
    for part in parts:
        features = _features(rows.sensor, np.asarray(part))
        extremes += [features.min(axis=0), features.max(axis=0)]
    table = np.array(extremes, float).round(3)
    return SensorRange(low=table.min(axis=0).tolist(), high=table.max(axis=0).tolist())


def _features(sensor: Sensor, rows: Floats) -> Floats:
    """(n, features) that do not depend on where in a map, a list or a picture a thing appears."""
    if sensor.voxels is not None:
        present = np.zeros((len(rows), sensor.voxels.classes), np.float32)
        classes = rows.astype(np.intp).clip(0, sensor.voxels.classes - 1)
        present[np.arange(len(rows))[:, None], classes] = 1
        return present
    if len(sensor.shape) == 2:
        return np.hstack([rows.min(axis=1), rows.max(axis=1)])
    if sensor.is_image:
        return np.hstack([rows.mean(axis=(2, 3)), rows.max(axis=(2, 3))])
    return rows[:, :: 1 + sensor.size // MOST_FEATURES]
