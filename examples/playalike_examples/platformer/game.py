"""The platformer behind the Game interface."""

from collections.abc import Collection

import numpy as np

from playalike.arrays import Floats, Ints, Pixels
from playalike.games.game import Actions, Player
from playalike.games.python_game import Launch
from playalike.games.spec import ActionSpec, GameSpec
from playalike_examples.batched_game import BatchedGame, Turn
from playalike_examples.imperfections import Flaws, ImperfectPlayer
from playalike_examples.platformer import drawing, rules, sensors
from playalike_examples.platformer.scripts import SCRIPTS

ACTIONS = ActionSpec(
    branches=(3, 2, 2), names=("stand", "left", "right", "no jump", "jump", "walk", "sprint")
)
SPEC = GameSpec("Platformer", sensors.SENSORS, ACTIONS, rules.TIMING, scene="Meadow")


class PlatformerGame(BatchedGame):
    """Reach the flag with a heart left. Coins, bricks and enemies are up to the player."""

    personas = main_personas = tuple(SCRIPTS)
    controls = "A/D or left/right move, space, W or up jumps, shift sprints"
    step_limit = 1000

    def __init__(self, launch: Launch) -> None:
        super().__init__(launch, SPEC)
        self.world = rules.World(launch.agents)

    def begin(self, agent: int, level: int, seed: int) -> None:
        self.world.begin(agent, level, seed)

    def advance(self, actions: Actions) -> Turn:
        world = self.world
        world.advance(*actions.discrete.T)
        return Turn(world.finished, world.hearts <= 0, world.happened)

    def sense(self, agents: Ints) -> list[Floats]:
        return sensors.sense(self.world, agents)

    def poses(self) -> Floats:
        world = self.world
        headings = np.where(world.speed < 0, 270, 90)
        return np.stack([world.x, world.y, 0 * world.x, headings], axis=1, dtype=np.float32)

    def script(self, persona: str, rng: np.random.Generator) -> Player:
        return ImperfectPlayer(SCRIPTS[persona], ACTIONS, self.launch.agents, Flaws(), rng)

    def action_for_keys(self, held: Collection[str]) -> Actions:
        def down(*keys: str) -> bool:
            return any(key in held for key in keys)

        actions = Actions.zeros(ACTIONS, 1)
        left, right = down("a", "left"), down("d", "right")
        move = rules.STILL if left == right else rules.LEFT if left else rules.RIGHT
        actions.discrete[0] = move, down("space", "w", "up"), down("left shift", "right shift")
        return actions

    def draw(self, agent: int, size: int) -> Pixels:
        return drawing.picture(self.world, agent, size)
