"""Which sensors need the game to draw, and whether it really does."""

import logging

import numpy as np

from playalike.arrays import Floats
from playalike.games.game import Decisions
from playalike.games.spec import GameSpec, Sensor

STILL_STEPS = 200
_SMALLEST_CAMERA = 16

logger = logging.getLogger(__name__)


def is_camera(sensor: Sensor) -> bool:
    """The protocol does not say, so this is a guess. Grids and small maps need no drawing."""
    name = sensor.name.lower()
    if len(sensor.shape) != 3:
        return False
    if "camera" in name or "render" in name:
        return True
    return "grid" not in name and "onehot" not in name and min(sensor.shape[1:]) >= _SMALLEST_CAMERA


class CameraWatch:
    """Warns about a camera whose picture never changes, as happens where nothing can be drawn."""

    def __init__(self, spec: GameSpec, source: str) -> None:
        self._spec, self._source = spec, source
        self._still: dict[int, Floats | None] = {
            index: None for index, sensor in enumerate(spec.sensors) if is_camera(sensor)
        }
        self._steps = 0

    def look(self, decisions: Decisions) -> None:
        if not self._still or not len(decisions):
            return
        for index, first in list(self._still.items()):
            frames = decisions.observations[index]
            if first is None:
                self._still[index] = frames[0]
            elif np.any(frames != first):
                del self._still[index]
        self._steps += 1
        if self._steps == STILL_STEPS:
            self._warn()

    def _warn(self) -> None:
        for index in self._still:
            logger.warning(
                "Sensor %r of %s has shown one picture for %d decisions. A camera needs a display "
                "and a build with graphics: not a dedicated server, and no -nographics.",
                self._spec.sensors[index].name,
                self._source,
                STILL_STEPS,
            )
        self._still.clear()
