"""A game as a model sees it: without some of its sensors, or with them in another order."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from playalike.games.game import Game, Sightings, Step
from playalike.games.wrapper import Wrapper

Seen = TypeVar("Seen", bound=Sightings)


def narrowed(game: Game, indices: Sequence[int]) -> Game:
    """The game with only the own sensors at `indices`, in that order, and then the bridge's."""
    return game if tuple(indices) == game.spec.own_indices else _Narrowed(game, indices)


class _Narrowed(Wrapper):
    def __init__(self, game: Game, indices: Sequence[int]) -> None:
        super().__init__(game)
        self._kept = (*indices, *game.spec.bridge_indices)
        self.spec = replace(game.spec, sensors=tuple(game.spec.sensors[i] for i in self._kept))

    def present(self, step: Step) -> Step:
        return replace(step, decisions=self._cut(step.decisions), endings=self._cut(step.endings))

    def _cut(self, seen: Seen) -> Seen:
        return replace(seen, observations=[seen.observations[index] for index in self._kept])
