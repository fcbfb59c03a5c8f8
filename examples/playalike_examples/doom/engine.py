"""One headless ViZDoom process that plays the `deathmatch` scenario."""

import cmath
import contextlib
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np

from playalike.arrays import Ints, Pixels
from playalike.errors import GameCrashedError, InputError
from playalike_examples.plane import Points

TICS_A_SECOND = 35
TICS_A_DECISION = 4
ARENA_MIDDLE = 512 + 512j
BUTTONS = (
    "TURN_LEFT_RIGHT_DELTA",
    "MOVE_FORWARD",
    "MOVE_BACKWARD",
    "MOVE_LEFT",
    "MOVE_RIGHT",
    "ATTACK",
)
_VARIABLES = (
    *("POSITION_X", "POSITION_Y", "POSITION_Z", "VELOCITY_X", "VELOCITY_Y", "ANGLE"),
    *("HEALTH", "ARMOR", "SELECTED_WEAPON", "SELECTED_WEAPON_AMMO", "KILLCOUNT"),
)
_PISTOL = 2
PROGRAM = "vizdoom"

# All threads share one working folder.
_starting = threading.Lock()


class Kind(IntEnum):
    """The classes of the semantic map. Where two meet in a cell, the higher one shows."""

    FLOOR = 0
    WALL = 1
    AMMUNITION = 2
    HEALTH = 3
    ARMOUR = 4
    WEAPON = 5
    MONSTER = 6


_NAMES = {
    Kind.AMMUNITION: "ClipBox ShellBox RocketBox CellPack Clip",
    Kind.HEALTH: "Medikit Stimpack HealthBonus",
    Kind.ARMOUR: "GreenArmor BlueArmor ArmorBonus",
    Kind.WEAPON: "Chainsaw Shotgun SuperShotgun Chaingun RocketLauncher PlasmaRifle",
    Kind.MONSTER: "Zombieman ShotgunGuy ChaingunGuy MarineChainsawVzd Demon HellKnight",
}
_KINDS = {name: kind.value for kind, names in _NAMES.items() for name in names.split()}


@dataclass(frozen=True)
class Moment:
    """The game at one decision, in Doom's units. Points are north + i * east.

    `heading` is in radians, clockwise from north. `kinds` and `points` list the pick-ups and the
    monsters. `screen` is (height, width, 3).
    """

    position: complex
    height: float
    velocity: complex
    heading: float
    health: float
    armour: float
    heavy_weapon: bool
    ammunition: float
    kills: float
    kinds: Ints
    points: Points
    screen: Pixels

    @property
    def facing(self) -> complex:
        return cmath.rect(1, self.heading)

    def offsets(self, kind: Kind) -> Points:
        """The things of one kind in the player's frame, nearest first."""
        offsets: Points = (self.points[self.kinds == kind] - self.position) / self.facing
        return offsets[np.abs(offsets).argsort(kind="stable")]


class Engine:
    """`now` is the latest moment. `walls` has the two ends of each solid line."""

    def __init__(self, folder: Path, sharp: bool) -> None:
        self._vizdoom = _import_vizdoom()
        self._game = _configured(self._vizdoom, sharp)
        # The engine writes its settings into the folder that it is started in.
        with _starting, self._watching(), contextlib.chdir(folder):
            self._game.init()
        lines = [line for sector in self._game.get_state().sectors for line in sector.lines]
        self.walls = np.array(
            [(complex(s.y1, s.x1), complex(s.y2, s.x2)) for s in lines if s.is_blocking]
        )
        self.now = self._look()

    def restart(self, seed: int) -> None:
        with self._watching():
            self._game.set_seed(seed)
            self._game.new_episode()
        self.now = self._look()

    def press(self, buttons: Sequence[float]) -> None:
        """Hold a value for each of BUTTONS until the next decision."""
        with self._watching():
            self._game.make_action(buttons, TICS_A_DECISION)
        # ViZDoom shows nothing of the moment of death.
        dead = self._game.is_episode_finished()
        self.now = replace(self.now, health=0) if dead else self._look()

    def close(self) -> None:
        self._game.close()

    def _look(self) -> Moment:
        state = self._game.get_state()
        x, z, height, speed_x, speed_z, angle, health, armour, weapon, ammunition, kills = (
            state.game_variables
        )
        things = np.array(
            [
                (kind, thing.position_x, thing.position_y)
                for thing in state.objects
                if (kind := _KINDS.get(thing.name))
            ]
        )
        return Moment(
            position=complex(z, x),
            height=height,
            velocity=complex(speed_z, speed_x),
            heading=np.radians((90 - angle) % 360),
            health=health,
            armour=armour,
            heavy_weapon=weapon > _PISTOL,
            ammunition=ammunition,
            kills=kills,
            kinds=things[:, 0].astype(int),
            points=things[:, 2] + 1j * things[:, 1],
            screen=state.screen_buffer,
        )

    @contextlib.contextmanager
    def _watching(self) -> Iterator[None]:
        vizdoom = self._vizdoom
        try:
            yield
        except (vizdoom.ViZDoomUnexpectedExitException, vizdoom.ViZDoomErrorException) as error:
            raise GameCrashedError(f"The Doom engine stopped: {error}") from error


def _import_vizdoom() -> Any:
    try:
        import vizdoom
    except ImportError as error:
        raise InputError(
            f'example:doom needs ViZDoom ({error}). Install it: pip install "playalike[doom]"'
        ) from error
    return vizdoom


def _configured(vizdoom: Any, sharp: bool) -> Any:
    game = vizdoom.DoomGame()
    game.set_doom_scenario_path(str(Path(vizdoom.scenarios_path, "deathmatch.wad")))
    game.set_doom_skill(1)
    game.set_window_visible(False)
    sizes = vizdoom.ScreenResolution
    game.set_screen_resolution(sizes.RES_640X480 if sharp else sizes.RES_160X120)
    game.set_screen_format(vizdoom.ScreenFormat.RGB24)
    game.set_render_hud(False)
    game.set_render_screen_flashes(False)
    game.set_objects_info_enabled(True)
    game.set_sectors_info_enabled(True)
    # By then the pistol is raised.
    game.set_episode_start_time(14)
    game.set_available_buttons([getattr(vizdoom.Button, name) for name in BUTTONS])
    game.set_available_game_variables([getattr(vizdoom.GameVariable, name) for name in _VARIABLES])
    return game
