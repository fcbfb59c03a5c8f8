"""The racing game behind the Game interface."""

from collections.abc import Collection

import numpy as np

from playalike.arrays import Floats, Ints, Pixels
from playalike.games.game import Actions, Player
from playalike.games.python_game import Launch
from playalike.games.spec import ActionSpec, GameSpec
from playalike_examples.batched_game import BatchedGame, Turn
from playalike_examples.imperfections import Flaws, ImperfectPlayer
from playalike_examples.plane import poses_of
from playalike_examples.racing import rules, sensors
from playalike_examples.racing.drawing import Camera
from playalike_examples.racing.scripts import SCRIPTS, KeyboardAxes

SPEC = GameSpec(
    behaviour="Racing",
    sensors=sensors.SENSORS,
    actions=ActionSpec(continuous=len(rules.ACTION_NAMES), names=rules.ACTION_NAMES),
    timing=rules.TIMING,
    scene="Forest",
)

# At speed, nobody lets go of the keys for as long as they do on foot.
_FLAWS = Flaws(pause_length=(2, 4))
_KEYS = (({"w", "up"}, {"s", "down"}), ({"d", "right"}, {"a", "left"}))


class RacingGame(BatchedGame):
    personas = main_personas = tuple(SCRIPTS)
    controls = "W or up accelerates, S or down brakes and reverses, A/D or left/right steer"
    step_limit = 600

    def __init__(self, launch: Launch) -> None:
        super().__init__(launch, SPEC)
        self.world = rules.World(launch.agents)
        self._camera = Camera(self.world)

    def begin(self, agent: int, level: int, seed: int) -> None:
        self.world.begin(agent, level, seed)
        self._camera.begin(agent)

    def advance(self, actions: Actions) -> Turn:
        turn = self.world.advance(actions.continuous)
        self._camera.follow()
        return turn

    def sense(self, agents: Ints) -> list[Floats]:
        return sensors.sense(self.world, agents)

    def poses(self) -> Floats:
        return poses_of(self.world.positions, 0, self.world.headings)

    def script(self, persona: str, rng: np.random.Generator) -> Player:
        agents = self.launch.agents
        hands = ImperfectPlayer(SCRIPTS[persona](agents, rng), SPEC.actions, agents, _FLAWS, rng)
        return KeyboardAxes(hands, agents, rng)

    def action_for_keys(self, held: Collection[str]) -> Actions:
        actions = Actions.zeros(SPEC.actions, 1)
        actions.continuous[0] = [
            less.isdisjoint(held) - more.isdisjoint(held) for more, less in _KEYS
        ]
        return actions

    def draw(self, agent: int, size: int) -> Pixels:
        return self._camera.picture(agent, size)
