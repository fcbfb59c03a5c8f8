"""Puts the stealth game's rules, sensors, drawing and scripts behind the Game interface."""

from collections.abc import Collection, Mapping
from typing import ClassVar

import numpy as np

from playalike.arrays import Floats, Ints, Pixels
from playalike.games.game import Actions, Player
from playalike.games.python_game import Launch
from playalike.games.spec import ActionSpec, GameSpec, Timing
from playalike_examples.batched_game import SCREEN_SIZE, BatchedGame, Turn
from playalike_examples.imperfections import Flaws, ImperfectPlayer
from playalike_examples.stealth import drawing
from playalike_examples.stealth.levels import LEVELS, level_named
from playalike_examples.stealth.rules import Move, World
from playalike_examples.stealth.scripts import SCRIPTS
from playalike_examples.stealth.sensors import SENSORS, Senses

ACTIONS = ActionSpec(branches=(len(Move),), names=tuple(move.name.lower() for move in Move))
FLAWS = Flaws(hold=0.15, slip=0.025, pause=0.012, pause_length=(2, 5))
WALKS = (Move.NORTH, Move.EAST, Move.SOUTH, Move.WEST)
KEYS = {
    **dict(zip("wdsa", WALKS, strict=True)),
    **dict(zip(("up", "right", "down", "left"), WALKS, strict=True)),
    "space": Move.TAKEDOWN,
}


class StealthGame(BatchedGame):
    """Get past three guards to an exit: by a vent, in camouflage, or by taking them down."""

    personas = main_personas = tuple(SCRIPTS)
    level_names = LEVELS
    options: ClassVar[Mapping[str, str]] = {**BatchedGame.options, "level": ", ".join(LEVELS)}
    controls = "Arrows or WASD move. Space takes down a guard who is near and cannot see you."
    step_limit = 250

    def __init__(self, launch: Launch) -> None:
        level = launch.options.get("level", LEVELS[0])
        timing = Timing(decision_period=6)
        super().__init__(launch, GameSpec("Stealth", SENSORS, ACTIONS, timing, scene=level))
        self.world = World(level_named(level), launch.agents)
        self._senses = Senses(self.world)

    def begin(self, agent: int, level: int, seed: int) -> None:
        self.world.start(agent, np.random.default_rng(seed))

    def advance(self, actions: Actions) -> Turn:
        world = self.world
        disguised, takedowns, suspicion = world.disguised.copy(), world.takedowns, world.suspicion
        world.advance(actions.discrete[:, 0])
        happened = {
            "camouflage": world.disguised & ~disguised,
            "takedown": world.takedowns > takedowns,
            "spotted": (world.suspicion > 0) & (suspicion == 0),
        }
        return Turn(world.escaped, world.caught, happened)

    def outcome_name(self, agent: int) -> str:
        return self.world.style(agent)

    def sense(self, agents: Ints) -> list[Floats]:
        return self._senses.read(agents)

    def poses(self) -> Floats:
        poses = np.zeros((self.launch.agents, 4), np.float32)
        poses[:, ::2] = self.world.cells
        poses[:, 3] = 90 * (self.world.facing - Move.NORTH)
        return poses

    def screens(self, agents: Ints) -> Floats:
        return drawing.screens(self.world, agents, SCREEN_SIZE)

    def draw(self, agent: int, size: int) -> Pixels:
        return drawing.picture(self.world, agent, size)

    def script(self, persona: str, rng: np.random.Generator) -> Player:
        script = SCRIPTS[persona](self.world, rng)
        return ImperfectPlayer(script, ACTIONS, self.launch.agents, FLAWS, rng)

    def action_for_keys(self, held: Collection[str]) -> Actions:
        actions = Actions.zeros(ACTIONS, 1)
        actions.discrete[:] = next((KEYS[key] for key in held if key in KEYS), Move.WAIT)
        return actions
