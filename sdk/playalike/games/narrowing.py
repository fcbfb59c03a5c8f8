"""A game as a model sees it: without some of its sensors, or with them in another order."""

from collections.abc import Sequence
from dataclasses import replace

from playalike.arrays import Floats
from playalike.games.game import Game, Sightings
from playalike.games.wrapper import Resensed


def narrowed(game: Game, indices: Sequence[int]) -> Game:
    """The game with only the own sensors at `indices`, in that order, and then the bridge's."""
    return game if tuple(indices) == game.spec.own_indices else _Narrowed(game, indices)


class _Narrowed(Resensed):
    def __init__(self, game: Game, indices: Sequence[int]) -> None:
        super().__init__(game)
        self._kept = (*indices, *game.spec.bridge_indices)
        self.spec = replace(game.spec, sensors=tuple(game.spec.sensors[i] for i in self._kept))

    def sense(self, seen: Sightings) -> list[Floats]:
        return [seen.observations[index] for index in self._kept]
