"""Puts one ViZDoom engine for each agent behind the Game interface."""

import os
import weakref
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import ClassVar

import numpy as np
from PIL import Image

from playalike.arrays import Floats, Ints, Pixels
from playalike.errors import InputError
from playalike.games.game import Actions, Player
from playalike.games.guard import Guard
from playalike.games.python_game import Launch
from playalike.games.spec import GameSpec, Timing
from playalike.progress import progress
from playalike_examples.batched_game import BatchedGame, Turn
from playalike_examples.doom import controls
from playalike_examples.doom.controls import ACTIONS
from playalike_examples.doom.engine import PROGRAM, TICS_A_DECISION, TICS_A_SECOND, Engine
from playalike_examples.doom.scripts import STYLES, Script
from playalike_examples.doom.sensors import SENSORS, Senses
from playalike_examples.imperfections import Flaws, ImperfectPlayer
from playalike_examples.plane import poses_of

MOST_AGENTS = 64
UNITS_TO_A_METRE = 32
FLAWS = Flaws(hold=0.12, slip=0.01, pause=0.01, pause_length=(2, 5))


class DoomGame(BatchedGame):
    """Stay alive for 14 seconds in an arena where monsters keep appearing."""

    personas = main_personas = tuple(STYLES)
    options: ClassVar[Mapping[str, str]] = {"episode": BatchedGame.options["episode"]}
    controls = "W and S (or up and down) walk, left and right turn, A and D sidestep, space fires."
    step_limit = 120

    def __init__(self, launch: Launch) -> None:
        timing = Timing(1 / TICS_A_SECOND, TICS_A_DECISION)
        super().__init__(launch, GameSpec("Doom", SENSORS, ACTIONS, timing, scene="deathmatch"))
        if launch.agents > MOST_AGENTS:
            raise InputError(
                f"Doom runs a process for each agent, and {launch.agents} are too many. "
                f"Use at most {MOST_AGENTS} agents."
            )
        self._engines: list[Engine] = []
        guard = Guard(PROGRAM)
        self._shut_down = weakref.finalize(self, _shut_down, self._engines, guard)
        with progress("Starting Doom", launch.agents) as bar:
            for started in range(launch.agents):
                # A lone agent is likely to have a person watching.
                self._engines.append(Engine(guard.folder, sharp=launch.agents == 1))
                bar.update(started + 1)
        self._threads = ThreadPoolExecutor(os.cpu_count())
        self._senses = Senses(self._engines[0].walls)
        self._survived = np.zeros(launch.agents, int)

    def begin(self, agent: int, level: int, seed: int) -> None:
        self._engines[agent].restart(seed)
        self._survived[agent] = 0

    def advance(self, actions: Actions) -> Turn:
        kills = [engine.now.kills for engine in self._engines]
        list(self._threads.map(Engine.press, self._engines, controls.buttons(actions).tolist()))
        self._survived += 1
        dead = np.array([engine.now.health <= 0 for engine in self._engines])
        killed = np.greater([engine.now.kills for engine in self._engines], kills)
        return Turn((self._survived >= self.step_limit) & ~dead, dead, {"kill": killed})

    def sense(self, agents: Ints) -> list[Floats]:
        times = self._survived / self.step_limit
        rows = [self._senses.read(self._engines[agent].now, times[agent]) for agent in agents]
        return [np.stack(sensor) for sensor in zip(*rows, strict=True)]

    def poses(self) -> Floats:
        moments = [engine.now for engine in self._engines]
        return poses_of(
            np.array([now.position for now in moments]) / UNITS_TO_A_METRE,
            np.array([now.height for now in moments]) / UNITS_TO_A_METRE,
            np.array([now.heading for now in moments]),
        )

    def draw(self, agent: int, size: int) -> Pixels:
        """The middle square of the engine's frame."""
        frame = Image.fromarray(self._engines[agent].now.screen)
        left = (frame.width - frame.height) // 2
        square = (left, 0, left + frame.height, frame.height)
        return np.array(frame.resize((size, size), Image.Resampling.BOX, square))

    def script(self, persona: str, rng: np.random.Generator) -> Player:
        script = Script(STYLES[persona], self._engines, rng)
        return ImperfectPlayer(script, ACTIONS, self.launch.agents, FLAWS, rng)

    def action_for_keys(self, held: Collection[str]) -> Actions:
        return controls.action_for_keys(held)

    def close(self) -> None:
        self._threads.shutdown()
        self._shut_down()


def _shut_down(engines: Sequence[Engine], guard: Guard) -> None:
    for engine in engines:
        engine.close()
    guard.close()
