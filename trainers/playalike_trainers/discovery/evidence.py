"""What discovery looks at: named channels of state and actions, or the screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

from playalike.arrays import Floats
from playalike.errors import InputError
from playalike.games.spec import SCREEN, GameSpec
from playalike.recordings.episode import Episode
from playalike_trainers.discovery.settings import Evidence


@dataclass(frozen=True)
class Channel:
    """One number at each moment. A `choice` is 1 while a discrete action is taken."""

    name: str
    group: str
    kind: Literal["choice", "axis", "state", "motion", "code"] = "state"


class Reader(Protocol):
    @property
    def channels(self) -> Sequence[Channel]: ...

    def read(self, episode: Episode) -> tuple[Floats, Floats]:
        """The channels as (decisions + 1, channels), and whatever else describes the start."""


def choose_evidence(episodes: Sequence[Episode], wanted: Evidence | None) -> Evidence:
    """State where every episode has some, since it is quicker and says more; else the screen."""
    blind = next((one for one in episodes if screen_index(one.spec) is None), None)
    stateless = next((one for one in episodes if not _has_state(one.spec)), None)
    if stateless is None and wanted != "screen":
        return "state"
    if blind is None and wanted != "state":
        return "screen"
    faults = []
    if blind is not None and wanted != "state":
        faults.append(f"{blind.file} has no screen or camera")
    if stateless is not None and wanted != "screen":
        faults.append(f"{stateless.file} has no state or actions")
    remedy = "Leave out --from." if wanted else "Run discover on each kind of recording by itself."
    raise InputError(f"{', and '.join(faults)}. {remedy}")


def screen_index(spec: GameSpec) -> int | None:
    """The bridge's screen, or else the game's first camera."""
    cameras = (
        index
        for index, sensor in enumerate(spec.sensors)
        if sensor.is_image and sensor.shape[0] in (1, 3)
    )
    screen = spec.index_of(SCREEN)
    return next(cameras, None) if screen is None else screen


def screens_of(episode: Episode) -> Floats:
    index = screen_index(episode.spec)
    if index is None:
        raise InputError(f"{episode.file} has no screen or camera. Record it with the screen.")
    return episode.observations[index]


def _has_state(spec: GameSpec) -> bool:
    return bool(spec.actions.labels) or any(len(sensor.shape) < 3 for sensor in spec.own_sensors)


def continued(rows: Floats) -> Floats:
    """What happens between two moments has one row too few, so the last is repeated."""
    return np.concatenate([rows, rows[-1:]])
