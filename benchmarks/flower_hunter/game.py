"""Flower Hunter behind the Game interface. It has no chance in it, and no scripted players."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import ClassVar
from urllib.parse import quote

import numpy as np

from benchmarks.flower_hunter import rules
from playalike.arrays import Floats, Ints, Pixels
from playalike.errors import InputError
from playalike.games.game import Actions, Player
from playalike.games.python_game import Launch
from playalike.games.spec import ActionSpec, GameSpec, Sensor, Timing
from playalike_examples.batched_game import BatchedGame, Turn
from playalike_examples.painting import Painter

FILE_NAME = "flower-hunter.npz"
MOVE_NAMES = (
    "none",
    "up",
    "down",
    "left",
    "right",
    "up-left",
    "up-right",
    "down-left",
    "down-right",
)
SPEC = GameSpec(
    "FlowerHunter",
    (Sensor("State", (rules.OBSERVATIONS,)),),
    ActionSpec(branches=(len(MOVE_NAMES), 2), names=(*MOVE_NAMES, "no swing", "swing")),
    Timing(time_step=0.05, decision_period=1),
)
COINS, KILLS = 3, 4
_COLOURS = ((200, 200, 230), (255, 208, 48), (240, 150, 110), (235, 70, 160))


def address(folder: Path, level: int) -> str:
    return f"python:{__name__}:FlowerHunter?level={level}&folder={quote(str(folder.absolute()))}"


class FlowerHunter(BatchedGame):
    personas = main_personas = ()
    level_names = ("1", "2", "3")
    options: ClassVar[Mapping[str, str]] = {
        **BatchedGame.options,
        "level": ", ".join(level_names),
        "folder": f"the folder that holds {FILE_NAME}",
    }
    controls = "WASD moves, space swings the sword"
    step_limit = 12_000

    def __init__(self, launch: Launch) -> None:
        super().__init__(launch, SPEC)
        path = Path(launch.options.get("folder", "")) / FILE_NAME
        if not path.is_file():
            raise InputError(f"There is no {path}. Add ?folder=FOLDER to the game's address.")
        with np.load(path) as study:
            self._walls, self._hero, self._things = rules.read_map(str(study["maps"][self.level]))
        self.heroes = np.zeros(launch.agents, rules.HERO)
        self.things = np.zeros((launch.agents, len(self._things)), rules.THING)

    def begin(self, agent: int, level: int, seed: int) -> None:
        self.heroes[agent], self.things[agent] = self._hero, self._things

    def advance(self, actions: Actions) -> Turn:
        moves, swings = actions.discrete.T
        rules.tick(self._walls, self.heroes, self.things, moves + len(MOVE_NAMES) * swings)
        return Turn(self.heroes["won"] > 0, self.heroes["hp"] <= 0)

    def sense(self, agents: Ints) -> list[Floats]:
        start = self._hero["x"], self._hero["y"]
        return [rules.observe(self._walls, self.heroes, self.things, *start)[agents]]

    def poses(self) -> Floats:
        poses = np.zeros((len(self.heroes), 4), np.float32)
        poses[:, 0], poses[:, 2] = self.heroes["x"] / rules.TILE, -self.heroes["y"] / rules.TILE
        return poses

    def script(self, persona: str, rng: np.random.Generator) -> Player:
        raise InputError("Flower Hunter has no scripted players.")

    def action_for_keys(self, held: Collection[str]) -> Actions:
        move = ("d" in held) - ("a" in held), ("s" in held) - ("w" in held)
        actions = Actions.zeros(SPEC.actions, 1)
        actions.discrete[0] = rules.MOVES.tolist().index(list(move)), "space" in held
        return actions

    def draw(self, agent: int, size: int) -> Pixels:
        hero, middle = self.heroes[agent], rules.SCREEN / 2
        painter = Painter.blank(size, complex(-middle, middle), rules.SCREEN, (70, 120, 70))

        def box(x: int, y: int, width: int, height: int, colour: tuple[int, int, int]) -> None:
            outline = 0, 1j * width, 1j * width - height, -height
            painter.shape(outline, complex(-y, x), 1, colour)

        corners = np.argwhere(self._walls) * rules.TILE + rules.PLAYER - (hero["y"], hero["x"])
        for y, x in corners[(np.abs(corners - middle) <= middle + rules.TILE).all(axis=1)].tolist():
            box(x, y, rules.TILE, rules.TILE, (60, 60, 66))
        for *_, kind, x, y, width, height, hp in self.things[agent].tolist():
            if hp > 0:
                box(x, y, width, height, _COLOURS[kind])
        painter.disc(complex(-middle, middle), rules.PLAYER_SIZE / 2, (200, 40, 40))
        for x, y, width, height in rules.SWORDS[hero["swords"][hero["swords"] > 0]].tolist():
            box(rules.PLAYER + x, rules.PLAYER + y, width, height, (255, 255, 255))
        painter.gauge(0, hero["hp"] / 100, (228, 52, 72))
        return painter.pixels()
