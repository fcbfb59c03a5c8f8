"""A common view of recordings and the live game: codes of the screen, or values of the state."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from playalike.arrays import Floats
from playalike.errors import InputError
from playalike.games.game import Actions, Game, Sightings, Step
from playalike.games.spec import SCREEN, VIEW, GameSpec, Sensor
from playalike.recordings.episode import Episode
from playalike_trainers.discovery.encoder import CODE, FrameEncoder
from playalike_trainers.discovery.evidence import screen_index
from playalike_trainers.watching.telltales import Telltales

Seen = TypeVar("Seen", bound=Sightings)


class Viewpoint(ABC):
    """Over the recordings, views have mean 0 and a mean squared length of about 1."""

    width: int

    @abstractmethod
    def view(self, spec: GameSpec, observations: Sequence[Floats]) -> Floats:
        """(n, width) for n rows of a recording's or the game's observations."""


class ScreenViewpoint(Viewpoint):
    """The frame encoder's code, and the odds that the frame is each persona's."""

    def __init__(self, encoder: FrameEncoder, recordings: Sequence[Episode]) -> None:
        personas = sorted({episode.persona or "" for episode in recordings})
        self._encoder, self._telltales = encoder, Telltales(personas, recordings)
        self.width = CODE + len(personas)

    def view(self, spec: GameSpec, observations: Sequence[Floats]) -> Floats:
        index = screen_index(spec)
        if index is None:
            raise InputError(
                f"The recordings are video, and the game's {spec.behaviour} sends no picture to "
                "compare them with. Add the Screen Sensor to the agent; the model will not need it."
            )
        screens = observations[index]
        return np.hstack([self._encoder.encode(screens), self._telltales.odds(screens)])


class StateViewpoint(Viewpoint):
    """The vector values that recordings and game both have, by name, standardised."""

    def __init__(self, recordings: Sequence[Episode], game: GameSpec) -> None:
        recorded, live = _value_places(recordings[0].spec), _value_places(game)
        self._names = [name for name in recorded if name in live]
        if not self._names:
            raise InputError(
                f"No column of {recordings[0].file} is named like a value that the game senses. "
                f"Name the columns like these: {', '.join(list(live)[:8])}."
            )
        rows = np.vstack([self._values(e.spec, e.observations) for e in recordings])
        spread = rows.std(axis=0)
        varies = spread > 1e-6
        self.width = len(self._names)
        self._mean = rows.mean(axis=0)
        self._scale = varies / np.where(varies, spread, 1) / np.sqrt(max(varies.sum(), 1))

    def view(self, spec: GameSpec, observations: Sequence[Floats]) -> Floats:
        scaled = (self._values(spec, observations) - self._mean) * self._scale
        return np.asarray(np.nan_to_num(scaled, posinf=0, neginf=0), np.float32)

    def _values(self, spec: GameSpec, observations: Sequence[Floats]) -> Floats:
        places = _value_places(spec)
        return np.column_stack(
            [observations[i][:, j] for i, j in map(places.__getitem__, self._names)]
        )


def _value_places(spec: GameSpec) -> dict[str, tuple[int, int]]:
    """`Speed` for a sensor of one value, and `Speed[0]`, `Speed[1]`… for a longer one."""
    return {
        sensor.name if sensor.size == 1 else f"{sensor.name}[{column}]": (index, column)
        for index, sensor in enumerate(spec.sensors)
        if sensor.is_plain_vector and not sensor.is_bridge
        for column in range(sensor.size)
    }


class ViewedGame(Game):
    """A game whose last sensor is the view. The screen is dropped, so that nothing stores it."""

    def __init__(self, game: Game, viewpoint: Viewpoint) -> None:
        self._game, self._viewpoint = game, viewpoint
        self._kept = [i for i, sensor in enumerate(game.spec.sensors) if sensor.name != SCREEN]
        kept = (game.spec.sensors[index] for index in self._kept)
        self.spec = replace(game.spec, sensors=(*kept, Sensor(VIEW, (viewpoint.width,))))

    def reset(self) -> Step:
        return self._viewed(self._game.reset())

    def step(self, actions: Actions) -> Step:
        return self._viewed(self._game.step(actions))

    def take_stats(self) -> dict[str, float]:
        return self._game.take_stats()

    def _viewed(self, step: Step) -> Step:
        return Step(self._with_view(step.decisions), self._with_view(step.endings), step.events)

    def _with_view(self, seen: Seen) -> Seen:
        view: Floats = np.zeros((0, self._viewpoint.width), np.float32)
        if len(seen):
            view = self._viewpoint.view(self._game.spec, seen.observations)
        return replace(seen, observations=[*(seen.observations[i] for i in self._kept), view])
