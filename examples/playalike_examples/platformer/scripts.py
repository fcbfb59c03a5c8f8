"""The scripted players. They go by the sensors alone, so a model can learn whatever they do."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike.games.game import Actions, Decisions
from playalike_examples.platformer import rules, sensors
from playalike_examples.platformer.levels import BRICK, COIN, GROUND
from playalike_examples.platformer.sensors import MIDDLE, SIDE

_ACROSS, _UP = np.indices((SIDE, SIDE)).reshape(2, -1) - MIDDLE


class View:
    """The sensors in tiles. `enemy` is how far to the right the nearest one is, or infinite."""

    def __init__(self, decisions: Decisions) -> None:
        _, self.cells, state, *_ = decisions.observations
        self.in_tile = state[:, sensors.IN_TILE]
        self.speed = state[:, sensors.SPEED] * rules.SPRINT
        self.enemy_up = state[:, sensors.ENEMY_UP] * sensors.SIGHT
        across = state[:, sensors.ENEMY_ACROSS] * sensors.SIGHT
        self.enemy = np.where(state[:, sensors.ENEMY_SEEN] > 0, across, np.inf)

    def wall(self, way: Ints, within: float) -> Bools:
        """Whether ground bars the `way` (-1, 0 or 1) within this distance."""
        steps = _ACROSS * way[:, None]
        distances = steps - np.where(way > 0, self.in_tile, 1 - self.in_tile)[:, None]
        barring = (self.cells == GROUND) & (_UP == 0) & (steps > 0) & (distances < within)
        return np.asarray(barring.any(axis=1))

    def threat(self, way: Ints, within: float) -> Bools:
        close = (np.sign(self.enemy) == way) & (np.abs(self.enemy) < within)
        return np.asarray(close & (np.abs(self.enemy_up) < 1.5))

    def loot(self) -> tuple[Bools, Floats, Ints]:
        """Whether a coin or a brick is in the grid, and how far right and up the first one is."""
        wanted = (self.cells == COIN) | ((self.cells == BRICK) & (_UP > 0))
        first = wanted.argmax(axis=1)
        return np.asarray(wanted.any(axis=1)), _ACROSS[first] + 0.5 - self.in_tile, _UP[first]


Keys = tuple[Ints, Bools, Bools]
"""The way to go (-1, 0 or 1), whether to jump and whether to sprint."""


def runner(view: View) -> Keys:
    """Sprints for the flag, leaping whatever is in the way."""
    way = np.ones(len(view.speed), int)
    return way, view.wall(way, 2) | view.threat(way, 2.6), way > 0


def collector(view: View) -> Keys:
    """Walks, takes every coin and brick that it sees, and hurries past enemies."""
    found, across, up = view.loot()
    hurried = np.abs(view.enemy) < 2.2
    way = np.where(found & ~hurried, _towards(across - 2 * view.speed, 0.2), 1)
    below_loot = found & (up > 0) & (np.abs(across) < 0.6)
    return way, below_loot | view.wall(way, 1.2) | view.threat(way, 2.2), hurried


def stomper(view: View) -> Keys:
    """Sprints from enemy to enemy, and steers down onto each."""
    hunting = np.abs(view.enemy) < 4
    way = np.where(hunting, _towards(view.enemy - 2 * view.speed, 0.25), 1)
    pouncing = (np.abs(view.enemy) < 2.4) & (view.enemy_up > -0.5)
    return way, pouncing | view.wall(way, 1.5), ~hunting


def _towards(distance: Floats, near_enough: float) -> Ints:
    return np.asarray(np.sign(distance) * (np.abs(distance) > near_enough), int)


@dataclass(frozen=True)
class Script:
    choose: Callable[[View], Keys]

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        way, jump, sprint = self.choose(View(decisions))
        move = np.choose(way + 1, (rules.LEFT, rules.STILL, rules.RIGHT))
        keys = np.stack([move, jump, sprint], axis=1).astype(np.int32)
        return Actions(np.zeros((len(keys), 0), np.float32), keys)


SCRIPTS = {choose.__name__: Script(choose) for choose in (collector, runner, stomper)}
