"""A common view of recordings and the live game: codes of the screen, or values of the state."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from playalike.arrays import Floats
from playalike.errors import InputError
from playalike.games.spec import GameSpec
from playalike.recordings.episode import Episode, personas_of
from playalike_trainers.discovery.encoder import CODE, FrameEncoder, as_frames
from playalike_trainers.discovery.evidence import screen_index
from playalike_trainers.watching.capture import Capture
from playalike_trainers.watching.motion import SIDE, motion
from playalike_trainers.watching.telltales import Telltales, colour_amounts, sample

CAPTURE_FRAMES = 400


class Viewpoint(ABC):
    """A view is a code of the moment, followed by how clearly each persona's `Telltales` show.

    Over the recordings, codes have mean 0 and a mean squared length of about 1. A glimpse is
    rawer: it keeps enough of a moment to show what a press changes.
    """

    glimpse_shape: tuple[int, ...]

    def __init__(
        self, recordings: Sequence[Episode], aimless: Sequence[Episode], code_width: int
    ) -> None:
        self.personas = personas_of(recordings)
        self._telltales = Telltales(self.personas, recordings, aimless, self._values)
        self.width = code_width + len(self.personas)

    def view(self, spec: GameSpec, observations: Sequence[Floats]) -> Floats:
        """(n, width) for n rows of a recording's or the game's observations."""
        shown = self._telltales.shown(self._values(spec, observations), self._sum_up)
        return np.hstack([self._code(spec, observations), shown])

    def mirrored(self, episode: Episode) -> Episode | None:
        """The episode with left and right swapped, where that can be known."""
        return None

    @abstractmethod
    def glimpse(self, spec: GameSpec, observations: Sequence[Floats]) -> Floats: ...

    @abstractmethod
    def changes(self, glimpses: Tensor) -> Tensor:
        """(n - 1, features) for n glimpses in a row."""

    @abstractmethod
    def _code(self, spec: GameSpec, observations: Sequence[Floats]) -> Floats: ...

    @abstractmethod
    def _values(self, spec: GameSpec, observations: Sequence[Floats]) -> Floats:
        """What the telltales read."""

    @abstractmethod
    def _sum_up(self, telltales: Floats, axis: int) -> Floats: ...


class ScreenViewpoint(Viewpoint):
    """The frame encoder's code. The telltales count colours, since the code misses small things."""

    glimpse_shape = (3, SIDE, SIDE)

    def __init__(
        self, recordings: Sequence[Episode], aimless: Sequence[Episode], encoder: FrameEncoder
    ) -> None:
        samples = (sample(some, _frames, CAPTURE_FRAMES) for some in (recordings, aimless))
        self._capture = capture = Capture.of(*map(np.vstack, samples))
        self._for_videos = encoder.overlooking(capture.covered, 0 * capture.tint)
        self._for_game = encoder.overlooking(capture.covered, capture.tint)
        super().__init__(recordings, aimless, CODE)

    def mirrored(self, episode: Episode) -> Episode:
        observations = list(episode.observations)
        frames = self._capture.uncovered(_frames(episode.spec, observations))
        observations[_screen_of(episode.spec)] = frames[..., ::-1].copy()
        return replace(episode, observations=observations)

    def glimpse(self, spec: GameSpec, observations: Sequence[Floats]) -> Floats:
        frames = torch.from_numpy(self._capture.uncovered(_frames(spec, observations)))
        return torch.nn.functional.adaptive_avg_pool2d(frames, SIDE).numpy()

    def changes(self, glimpses: Tensor) -> Tensor:
        return motion(glimpses)

    def _code(self, spec: GameSpec, observations: Sequence[Floats]) -> Floats:
        encoder = self._for_videos if spec.actions.is_empty else self._for_game
        return encoder.encode(observations[_screen_of(spec)])

    def _values(self, spec: GameSpec, observations: Sequence[Floats]) -> Floats:
        return colour_amounts(_frames(spec, observations))

    def _sum_up(self, telltales: Floats, axis: int) -> Floats:
        """The colours of one thing are many telltales, and any of them shows it."""
        return np.asarray(telltales.max(axis))


def _frames(spec: GameSpec, observations: Sequence[Floats]) -> Floats:
    return as_frames(observations[_screen_of(spec)]).numpy()


def _screen_of(spec: GameSpec) -> int:
    index = screen_index(spec)
    if index is None:
        raise InputError(
            f"The recordings are video, and the game's {spec.behaviour} sends no picture to "
            "compare them with. Add the Screen Sensor to the agent; the model will not need it."
        )
    return index


class StateViewpoint(Viewpoint):
    """The vector values that recordings and game both have, by name, standardised."""

    def __init__(self, recordings: Sequence[Episode], aimless: Sequence[Episode]) -> None:
        recorded, live = _value_places(recordings[0].spec), _value_places(aimless[0].spec)
        self._names = [name for name in recorded if name in live]
        if not self._names:
            raise InputError(
                f"No column of {recordings[0].file} is named like a value that the game senses. "
                f"Name the columns like these: {', '.join(list(live)[:8])}."
            )
        rows = np.vstack([self._columns(e.spec, e.observations) for e in recordings])
        spread = rows.std(axis=0)
        varies = spread > 1e-6
        self._mean, self._scale = rows.mean(axis=0), varies / np.where(varies, spread, 1)
        self._length = float(np.sqrt(max(varies.sum(), 1)))
        self.glimpse_shape = (len(self._names),)
        super().__init__(recordings, aimless, len(self._names))

    def glimpse(self, spec: GameSpec, observations: Sequence[Floats]) -> Floats:
        scaled = (self._columns(spec, observations) - self._mean) * self._scale
        return np.asarray(np.nan_to_num(scaled, posinf=0, neginf=0), np.float32)

    def changes(self, glimpses: Tensor) -> Tensor:
        return glimpses.diff(dim=0)

    def _code(self, spec: GameSpec, observations: Sequence[Floats]) -> Floats:
        return self.glimpse(spec, observations) / self._length

    def _values(self, spec: GameSpec, observations: Sequence[Floats]) -> Floats:
        values = self.glimpse(spec, observations)
        return np.hstack([values, -values])

    def _sum_up(self, telltales: Floats, axis: int) -> Floats:
        """Each value is a thing of its own, and the easiest must not stand for the others."""
        return np.asarray(telltales.mean(axis))

    def _columns(self, spec: GameSpec, observations: Sequence[Floats]) -> Floats:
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
