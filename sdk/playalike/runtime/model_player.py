"""Lets a model play many agents at once, each with its own mix and memory."""

import time
from collections.abc import Collection, Iterator

import numpy as np

from playalike.arrays import Bools, Floats
from playalike.games.game import Actions, Decisions, Game
from playalike.games.spec import GameSpec
from playalike.recordings.episode import Episode
from playalike.runtime.model import Model
from playalike.runtime.rollout import Rollout
from playalike.runtime.seats import Seats, grown


class ModelPlayer:
    """An agent whose mix was never set plays the equal mix."""

    def __init__(self, model: Model, game: GameSpec, source: str = "the game") -> None:
        self._model = model
        self._sensors = model.find_sensors(game, source)
        self._seats = Seats()
        self._weights = np.zeros((0, len(model.personas)), np.float32)
        self._memory = np.zeros((0, model.memory_size), np.float32)

    def set_mix(self, agent: int, weights: Floats) -> None:
        """Holds from the agent's next decision, in the middle of an episode too."""
        row = self._seats.of(np.array([agent]))
        self._weights = grown(self._weights, self._seats.count)
        self._weights[row] = weights

    def forget(self, agent: int) -> None:
        """Drop an agent's mix and memory, since it may never come back."""
        self.set_mix(agent, np.zeros(len(self._model.personas)))
        self._seats.release(agent)

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        rows = self._seats.of(decisions.ids)
        self._weights = grown(self._weights, self._seats.count)
        self._memory = grown(self._memory, self._seats.count)
        self._memory[rows[starting]] = 0
        observations = [decisions.observations[index] for index in self._sensors]
        answer = self._model.run(
            observations, self._weights[rows], self._memory[rows], decisions.allowed
        )
        self._memory[rows] = answer.memory
        # A NaN that the game showed the model must not go back into the game's physics.
        answer.actions.continuous[np.isnan(answer.actions.continuous)] = 0
        return answer.actions


def play_mixes(
    game: Game,
    model: Model,
    mixes: Floats,
    each: int,
    *,
    keep: Collection[str] | None = None,
    longest: int | None = None,
    seconds: float | None = None,
) -> Iterator[tuple[int, Episode]]:
    """`each` episodes for every row of `mixes`, as (row, episode), the rows taking turns.

    After `seconds`, no more are begun once every mix has had one.
    """
    player = ModelPlayer(model, game.spec)
    started = time.monotonic()

    def begin(agent: int, number: int) -> None:
        player.set_mix(agent, mixes[number % len(mixes)])
        if seconds is not None and time.monotonic() - started > seconds:
            rollout.count = max(number + 1, len(mixes))

    rollout = Rollout(game, player, each * len(mixes), keep=keep, longest=longest, on_begin=begin)
    for agent, episode in rollout:
        player.forget(agent)
        yield episode.index % len(mixes), episode
