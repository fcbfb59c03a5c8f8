"""A tiny game with known answers: a lane to be covered by walking, hopping or both."""

from typing import ClassVar

import numpy as np

from playalike.games.game import Actions
from playalike.games.spec import ActionSpec, GameSpec, Sensor, Timing
from playalike_examples.batched_game import BatchedGame, Turn

ADDRESS = "python:tests.trainers.lane:Lane"
WAIT, WALK, HOP, LEFT, RIGHT = range(5)
LENGTH = 48


class Lane(BatchedGame):
    """Walking and hopping both move one step on. With `fork`, left and right lead to two goals.

    With `cue`, a light shows only at the start which of left and right wins at the far end.
    """

    options: ClassVar = {**BatchedGame.options, "kind": "plain, fork or cue"}
    personas = main_personas = ("hop", "walk")
    step_limit = 4 * LENGTH

    def __init__(self, launch):
        actions = ActionSpec(0, (5,), ("wait", "walk", "hop", "left", "right"))
        super().__init__(launch, GameSpec("Lane", (Sensor("Place", (4,)),), actions, Timing()))
        self.kind = launch.options.get("kind", "plain")
        self.along, self.across, self.light = np.zeros((3, launch.agents))

    def begin(self, agent, level, seed):
        self.along[agent], self.across[agent] = seed % 5, 0
        self.light[agent] = 2 * (seed // 5 % 2) - 1

    def advance(self, actions):
        chosen = actions.discrete[:, 0]
        sideways = (chosen == RIGHT) * 1 - (chosen == LEFT)
        self.along += np.isin(chosen, (WALK, HOP))
        self.across += sideways
        if self.kind == "cue":
            turned = (self.along >= LENGTH / 4) & (sideways != 0)
            return Turn(turned & (sideways == self.light), turned & (sideways != self.light))
        won = np.abs(self.across) >= LENGTH if self.kind == "fork" else self.along >= LENGTH
        return Turn(won, np.zeros_like(won))

    def sense(self, agents):
        lit = self.light * (self.along < 6) * (self.kind == "cue")
        columns = [self.along / LENGTH, self.across / LENGTH, lit, self.along >= LENGTH / 4]
        return [np.column_stack(columns)[agents].astype(np.float32)]

    def poses(self):
        zeros = np.zeros_like(self.along)
        return np.column_stack([self.across, zeros, self.along, zeros])

    def script(self, persona, rng):
        return _Script(self, persona, rng)

    def action_for_keys(self, held):
        raise NotImplementedError

    def draw(self, agent, size):
        raise NotImplementedError


class _Script:
    def __init__(self, game, persona, rng):
        self._game, self._rng = game, rng
        moves = {"hop": LEFT, "walk": RIGHT} if game.kind == "fork" else {"hop": HOP, "walk": WALK}
        self._move = moves[persona]

    def act(self, decisions, starting):
        game = self._game
        chosen = np.where(self._rng.random(len(decisions)) < 0.1, WAIT, self._move)
        if game.kind == "cue":
            chosen = np.where(
                game.along >= LENGTH / 4, np.where(game.light > 0, RIGHT, LEFT), chosen
            )
        return Actions(np.zeros((len(chosen), 0), np.float32), chosen[:, None].astype(np.int32))
