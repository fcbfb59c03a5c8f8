"""The scripted drivers. They press keys, and know only what the sensors tell them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from playalike.arrays import Bools, Floats
from playalike.games.game import Actions, Decisions, Player
from playalike_examples.plane import AHEAD, RIGHT
from playalike_examples.racing import rules, sensors
from playalike_examples.racing.track import SECTION

ANTICIPATION = 0.25
"""Hands and car answer late, so drivers steer by where it will point in this many seconds."""


@dataclass(frozen=True)
class View:
    """`error` is the turn to the right that would put the car on course, and `bend` the road's."""

    error: Floats
    bend: Floats
    speed: Floats


class Driver(ABC):
    """Aims at the road `look_ahead` metres on, and answers with keys: -1, 0 or 1 on each axis."""

    look_ahead: float

    def __init__(self, agents: int, rng: np.random.Generator) -> None:
        self._rng = rng
        self._keys = np.zeros((agents, 2), np.float32)

    @abstractmethod
    def keys(self, view: View, held: Floats) -> tuple[Floats, Floats]:
        """Throttle and steering, given those of the decision before."""

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        ids = decisions.ids
        self._keys[ids[starting]] = 0
        self._keys[ids] = np.stack(self.keys(self._read(decisions), self._keys[ids]), 1)
        return Actions(self._keys[ids], np.zeros((len(ids), 0), np.int32))

    def _read(self, decisions: Decisions) -> View:
        entities, state = decisions.observations[:2]
        checkpoints = entities[:, : sensors.CHECKPOINTS]
        points = (checkpoints[..., AHEAD] + 1j * checkpoints[..., RIGHT]) * sensors.SIGHT
        legs = np.diff(points, axis=1)
        beyond_first = (self.look_ahead - np.abs(points[:, :1])) / SECTION
        aims = points[:, 0] + (legs * np.clip(beyond_first - np.arange(legs.shape[1]), 0, 1)).sum(1)
        spins = state[:, sensors.SPIN] * rules.FASTEST_SPIN
        return View(
            error=np.angle(aims) - ANTICIPATION * spins,
            bend=np.angle(legs[:, -1] * legs[:, 0].conj()),
            speed=state[:, sensors.FORWARD_SPEED] * rules.TOP_SPEED,
        )


class CarefulDriver(Driver):
    """Feathers the throttle round a modest speed, brakes for bends, and only taps the steering."""

    look_ahead = 11
    CRUISE, SLOWING_PER_RADIAN = 10.8, 3.0
    SPEED_SLACK, BRAKING_MARGIN = 0.1, 0.55
    TAP_ERROR, HOLD_ERROR = 0.1, 0.25

    def keys(self, view: View, held: Floats) -> tuple[Floats, Floats]:
        excess = view.speed - (self.CRUISE - self.SLOWING_PER_RADIAN * np.abs(view.bend))
        limit = np.where(held[:, rules.THROTTLE] > 0, self.SPEED_SLACK, -self.SPEED_SLACK)
        throttle = np.where(excess > self.BRAKING_MARGIN, -1.0, excess < limit)
        slack = np.where(held[:, rules.STEERING] == 0, self.TAP_ERROR, self.HOLD_ERROR)
        return throttle, np.sign(view.error) * (np.abs(view.error) > slack)


class RecklessDriver(Driver):
    """Never lifts off, and holds full lock until the car points well past its course."""

    look_ahead = 17
    SWING = (0.35, 0.6)

    def keys(self, view: View, held: Floats) -> tuple[Floats, Floats]:
        lock = held[:, rules.STEERING]
        overshot = (lock == 0) | (lock * view.error < -self._rng.uniform(*self.SWING, len(lock)))
        return np.ones(len(lock)), np.where(overshot, np.sign(view.error), lock)


class KeyboardAxes:
    """Turns a player's keys into axes as Unity's input manager does.

    An axis travels to its key's value, and snaps to zero when the opposite key is pressed. So
    actions peak at -1, 0 and 1, with the values on the way in between.
    """

    TRAVEL = (0.3, 0.8)
    """How far an axis gets in a decision, which varies with when in it the key went down."""

    def __init__(self, player: Player, agents: int, rng: np.random.Generator) -> None:
        self._player = player
        self._rng = rng
        self._axes = np.zeros((agents, len(rules.ACTION_NAMES)), np.float32)

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        keys = self._player.act(decisions, starting)
        axes = self._axes[decisions.ids]
        axes[starting[:, None] | (axes * keys.continuous < 0)] = 0
        travel = self._rng.uniform(*self.TRAVEL, axes.shape).astype(np.float32)
        axes = self._axes[decisions.ids] = np.clip(keys.continuous, axes - travel, axes + travel)
        return Actions(axes, keys.discrete)


SCRIPTS: dict[str, type[Driver]] = {"careful": CarefulDriver, "reckless": RecklessDriver}
