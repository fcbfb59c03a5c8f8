"""The navigation game behind the Game interface."""

from collections.abc import Collection, Mapping
from typing import ClassVar

import numpy as np

from playalike.arrays import Floats, Ints, Pixels
from playalike.errors import InputError
from playalike.games.game import Actions, Player
from playalike.games.python_game import Launch
from playalike.games.spec import ActionSpec, GameSpec, Timing
from playalike_examples.batched_game import BatchedGame, Turn
from playalike_examples.imperfections import Flaws, ImperfectPlayer
from playalike_examples.navigation import rules, sensors
from playalike_examples.navigation.defects import DEFECTS, DefectiveWorld
from playalike_examples.navigation.drawing import Camera
from playalike_examples.navigation.scripts import SCRIPTS
from playalike_examples.plane import poses_of

SPEC = GameSpec(
    behaviour="Navigation",
    sensors=sensors.SENSORS,
    actions=ActionSpec(branches=(len(rules.ACTION_NAMES),), names=rules.ACTION_NAMES),
    timing=Timing(0.02, 5),
    scene="City",
)

# There is one action at a time, so the keys that people tap come before those that they hold.
_KEYS = {
    rules.JUMP: {"space"},
    rules.SHOOT: {"f"},
    rules.TURN_LEFT: {"a", "left"},
    rules.TURN_RIGHT: {"d", "right"},
    rules.STEP_LEFT: {"q"},
    rules.STEP_RIGHT: {"e"},
    rules.FORWARD: {"w", "up"},
    rules.BACKWARD: {"s", "down"},
}


class NavigationGame(BatchedGame):
    personas = tuple(SCRIPTS)
    main_personas = ("jump", "strafe", "zigzag")
    controls = "W/S or up/down walk, A/D or left/right turn, Q/E sidestep, Space jumps, F shoots"
    options: ClassVar[Mapping[str, str]] = {
        **BatchedGame.options,
        "defect": f"plant any of {', '.join(DEFECTS)} in the level, separated by commas",
    }
    step_limit = 600

    def __init__(self, launch: Launch) -> None:
        super().__init__(launch, SPEC)
        self.world = self._build_world()
        self._camera = Camera(self.world)

    def _build_world(self) -> rules.World:
        defects = self.launch.options.get("defect")
        if defects is None:
            return rules.World(self.launch.agents)
        if self.level is None:
            raise InputError(f"A defect is planted in one level. Use ?level=1&defect={defects}.")
        return DefectiveWorld(self.launch.agents, self.level, defects.split(","))

    def defect_positions(self) -> dict[str, tuple[float, float, float]]:
        """The true x, y and z of each planted defect."""
        sites = self.world.sites if isinstance(self.world, DefectiveWorld) else {}
        return {name: (site.imag, 0.0, site.real) for name, site in sites.items()}

    def begin(self, agent: int, level: int, seed: int) -> None:
        self.world.begin(agent, level, seed)
        self._camera.begin(agent)

    def advance(self, actions: Actions) -> Turn:
        turn = self.world.advance(actions.discrete[:, 0])
        self._camera.follow()
        return turn

    def sense(self, agents: Ints) -> list[Floats]:
        return sensors.sense(self.world, agents)

    def poses(self) -> Floats:
        return poses_of(self.world.positions, self.world.heights, self.world.headings)

    def script(self, persona: str, rng: np.random.Generator) -> Player:
        script = SCRIPTS[persona](self.launch.agents, rng)
        return ImperfectPlayer(script, SPEC.actions, self.launch.agents, Flaws(), rng)

    def action_for_keys(self, held: Collection[str]) -> Actions:
        pressed = (action for action, keys in _KEYS.items() if not keys.isdisjoint(held))
        actions = Actions.zeros(SPEC.actions, 1)
        actions.discrete[0, 0] = next(pressed, rules.NOTHING)
        return actions

    def draw(self, agent: int, size: int) -> Pixels:
        return self._camera.picture(agent, size)
