"""A game whose drawing stands in for a person: each picture shown posts their next input."""

from typing import ClassVar

import numpy as np
import pygame

from playalike.games.game import Actions, Decisions, Endings, Step
from playalike.games.python_game import PythonGame
from playalike.games.spec import ActionSpec, GameSpec, Sensor, Timing

SPEC = GameSpec("Puppet", (Sensor("age", (1,)),), ActionSpec(branches=(3,)), Timing(1e-4, 1))
LENGTH = 4


def down(name):
    return [pygame.Event(pygame.KEYDOWN, key=KEY_CODES[name])]


def up(name):
    return [pygame.Event(pygame.KEYUP, key=KEY_CODES[name])]


def tap(name):
    return down(name) + up(name)


KEY_CODES = {
    **{name: ord(name) for name in "abp123"},
    "return": pygame.K_RETURN,
    "space": pygame.K_SPACE,
    "backspace": pygame.K_BACKSPACE,
    "escape": pygame.K_ESCAPE,
}


class Puppet(PythonGame):
    """Episodes last LENGTH decisions. The window is closed when `inputs` run out."""

    personas = main_personas = ()
    options: ClassVar = {}
    controls = "A and B."
    inputs: ClassVar[list] = []
    played: ClassVar[list] = []

    def __init__(self, launch):
        self.spec = SPEC
        self._age = 0

    def reset(self):
        self._age = 0
        return self._step(ended=0)

    def step(self, actions):
        self.played.append(int(actions.discrete[0, 0]))
        self._age = (self._age + 1) % LENGTH
        return self._step(ended=int(self._age == 0))

    def _step(self, ended):
        ages = np.full((1, 1), self._age, np.float32)
        return Step(
            Decisions(np.arange(1), [ages], np.zeros(1)),
            Endings(
                np.arange(ended), [ages[:ended] + LENGTH], np.ones(ended), np.zeros(ended, bool)
            ),
        )

    def scripted_player(self, persona, seed):
        raise NotImplementedError

    def action_for_keys(self, held):
        choice = next((" ab".index(key) for key in held if key in ("a", "b")), 0)
        return Actions(np.zeros((1, 0), np.float32), np.array([[choice]], np.int32))

    def draw(self, agent, size):
        events = self.inputs.pop(0) if self.inputs else [pygame.Event(pygame.QUIT)]
        if events is KeyboardInterrupt:
            raise KeyboardInterrupt
        for event in events:
            pygame.event.post(event)
        return np.zeros((size, size, 3), np.uint8)
