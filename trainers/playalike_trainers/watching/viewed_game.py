"""The live game, seen from the viewpoint that it shares with the recordings."""

from dataclasses import replace

import numpy as np

from playalike.arrays import Floats
from playalike.games.game import Game, Sightings
from playalike.games.spec import SCREEN, VIEW, Sensor
from playalike.games.wrapper import Resensed
from playalike_trainers.watching.viewpoints import Viewpoint


class ViewedGame(Resensed):
    """A game whose last sensor is the view, or else a glimpse.

    The screen is dropped, so that nothing stores it.
    """

    def __init__(self, game: Game, viewpoint: Viewpoint, glimpsed: bool = False) -> None:
        super().__init__(game)
        self._look = viewpoint.glimpse if glimpsed else viewpoint.view
        self._shape = viewpoint.glimpse_shape if glimpsed else (viewpoint.width,)
        self._kept = [i for i, sensor in enumerate(game.spec.sensors) if sensor.name != SCREEN]
        kept = (game.spec.sensors[index] for index in self._kept)
        self.spec = replace(game.spec, sensors=(*kept, Sensor(VIEW, self._shape)))

    def sense(self, seen: Sightings) -> list[Floats]:
        view: Floats = np.zeros((0, *self._shape), np.float32)
        if len(seen):
            view = self._look(self.inner.spec, seen.observations)
        return [*(seen.observations[index] for index in self._kept), view]
