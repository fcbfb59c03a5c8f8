"""A game that is only a load: a camera of noise, with steps and pictures of a usual size."""

from collections.abc import Collection, Mapping
from typing import ClassVar

import numpy as np

from playalike.arrays import Bools, Floats, Ints, Pixels
from playalike.games.conformance import random_actions
from playalike.games.game import Actions, Decisions, Player
from playalike.games.python_game import Launch
from playalike.games.spec import ActionSpec, GameSpec, Sensor
from playalike_examples.batched_game import BatchedGame, Turn

ADDRESS = "python:benchmarks.camera_game:CameraGame"
ACTIONS = ActionSpec(2, (3,))


class CameraGame(BatchedGame):
    """Its PNGs take about 7 kB each."""

    options: ClassVar[Mapping[str, str]] = {**BatchedGame.options, "camera": "png or floats"}
    personas = main_personas = ("first", "second")
    step_limit = 200

    def __init__(self, launch: Launch) -> None:
        camera = Sensor("Camera", (3, 84, 84), compressed=launch.options["camera"] == "png")
        super().__init__(launch, GameSpec("Camera", (camera, Sensor("State", (30,))), ACTIONS))
        self._random = np.random.default_rng(launch.seed)

    def begin(self, agent: int, level: int, seed: int) -> None:
        """There is no state."""

    def advance(self, actions: Actions) -> Turn:
        return Turn(*np.zeros((2, len(actions)), bool))

    def sense(self, agents: Ints) -> list[Floats]:
        count = len(np.arange(self.launch.agents)[agents])
        patches = self._random.integers(256, size=(count, 3, 42, 42)).astype(np.float32) / 255
        state = self._random.random((count, 30), np.float32)
        return [patches.repeat(2, axis=2).repeat(2, axis=3), state]

    def poses(self) -> Floats:
        return np.zeros((self.launch.agents, 4), np.float32)

    def script(self, persona: str, rng: np.random.Generator) -> Player:
        return _Fidget(rng)

    def action_for_keys(self, held: Collection[str]) -> Actions:
        return Actions.zeros(ACTIONS, 1)

    def draw(self, agent: int, size: int) -> Pixels:
        return np.zeros((size, size, 3), np.uint8)


class _Fidget:
    def __init__(self, random: np.random.Generator) -> None:
        self._random = random

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        return random_actions(ACTIONS, decisions, self._random)
