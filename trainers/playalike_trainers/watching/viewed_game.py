"""The live game, seen from the viewpoint that it shares with the recordings."""

from dataclasses import replace

import numpy as np

from playalike.arrays import Floats
from playalike.games.game import Game, Sightings
from playalike.games.spec import SCREEN, VIEW, Sensor
from playalike.games.wrapper import Resensed
from playalike_trainers.watching.viewpoints import Viewpoint


class ViewedGame(Resensed):
    """A game whose last sensor is the view. The screen is dropped, so that nothing stores it."""

    def __init__(self, game: Game, viewpoint: Viewpoint) -> None:
        super().__init__(game)
        self._viewpoint = viewpoint
        self._kept = [i for i, sensor in enumerate(game.spec.sensors) if sensor.name != SCREEN]
        kept = (game.spec.sensors[index] for index in self._kept)
        self.spec = replace(game.spec, sensors=(*kept, Sensor(VIEW, (viewpoint.width,))))

    def sense(self, seen: Sightings) -> list[Floats]:
        view: Floats = np.zeros((0, self._viewpoint.width), np.float32)
        if len(seen):
            view = self._viewpoint.view(self.inner.spec, seen.observations)
        return [*(seen.observations[index] for index in self._kept), view]
