"""The scripted players. They know only what the sensors tell them, and their own rhythm."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike.games.game import Actions, Decisions
from playalike_examples.imperfections import Reaction
from playalike_examples.navigation import rules, sensors, tiles
from playalike_examples.navigation.rules import (
    BACKWARD,
    FORWARD,
    JUMP,
    NOTHING,
    SHOOT,
    STEP_LEFT,
    STEP_RIGHT,
    TURN_LEFT,
    TURN_RIGHT,
)
from playalike_examples.plane import AHEAD, COSINE, MAP_REACH, MAP_SHAPE, UP, bearings

REACTION_DELAY = 2
FIRING_RANGE = 5.0


@dataclass(frozen=True)
class View:
    """What a script reads off the sensors. `obstacles` has the three cells ahead, left first."""

    ids: Ints
    starting: Bools
    bearing: Floats
    obstacles: Bools
    state: Floats
    riding: Bools
    enemy_in_sights: Bools


class Walker(ABC):
    """Follows the waypoints, dodges props, climbs, rides and shoots. Subclasses add the gait."""

    takes_ledges: ClassVar[bool] = False
    tolerance: ClassVar[float] = 22
    """How many degrees off course the player may face before it stops to turn."""

    def __init__(self, agents: int, rng: np.random.Generator) -> None:
        self._rng = rng
        self._reaction = Reaction(agents, REACTION_DELAY)
        self._dodges = np.zeros(agents, int)

    @abstractmethod
    def gait(self, view: View) -> Ints:
        """The action when nothing is in the way."""

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        view = self._read(decisions, starting)
        fires = self._reaction.notices(view.enemy_in_sights, view.ids, starting)
        dodges = self._dodge(view)
        # Later lines take priority.
        actions = np.where(dodges > 0, dodges, self.gait(view))
        actions[view.riding] = NOTHING
        actions[view.bearing > self.tolerance] = TURN_RIGHT
        actions[view.bearing < -self.tolerance] = TURN_LEFT
        actions[view.state[:, sensors.CLIMBING] > 0] = FORWARD
        actions[fires & (view.state[:, sensors.ROUNDS] > 0)] = SHOOT
        return Actions(np.zeros((len(actions), 0), np.float32), actions[:, None].astype(np.int32))

    def _read(self, decisions: Decisions, starting: Bools) -> View:
        entities, state, goal, occupancy = decisions.observations[:4]
        appeal = entities[..., sensors.WAYPOINT]
        in_front = occupancy.reshape(-1, *MAP_SHAPE)[:, 1:4, MAP_REACH, MAP_REACH + 1]
        obstacles = in_front == tiles.SOLID
        if self.takes_ledges:
            appeal = appeal + 2 * entities[..., sensors.SHORT_CUT]
        else:
            obstacles |= in_front == tiles.LEDGE
        in_sights = (
            (entities[..., sensors.ENEMY] > 0)
            & (entities[..., COSINE] > np.cos(rules.SHOT_SPREAD))
            & (entities[..., AHEAD] < FIRING_RANGE / sensors.SIGHT)
        )
        return View(
            ids=decisions.ids,
            starting=starting,
            bearing=bearings(entities[np.arange(len(entities)), appeal.argmax(axis=1)]),
            obstacles=obstacles,
            state=state,
            riding=(state[:, sensors.IN_ELEVATOR] > 0) & (goal[:, UP] > 0),
            enemy_in_sights=in_sights.any(axis=1),
        )

    def _dodge(self, view: View) -> Ints:
        """A sidestep round whatever is ahead, or 0. It keeps to one side unless that is worse."""
        left, ahead, right = view.obstacles.T
        before = np.where(view.starting, 0, self._dodges[view.ids])
        undecided = np.where(before > 0, before == STEP_RIGHT, view.bearing > 0)
        rightwards = np.where(left == right, undecided, left)
        dodges: Ints = np.where(rightwards, STEP_RIGHT, STEP_LEFT) * ahead
        self._dodges[view.ids] = dodges
        return dodges


class Jumper(Walker):
    """Hops all the way, pressing jump early and for long, and takes the short cuts."""

    takes_ledges = True

    def gait(self, view: View) -> Ints:
        cool_down = view.state[:, sensors.COOL_DOWN] * rules.JUMP_COOL_DOWN
        return np.where((cool_down < 1.5) | (cool_down > rules.JUMP_COOL_DOWN - 0.5), JUMP, FORWARD)


class Zigzagger(Walker):
    """Turns until it faces past the waypoint, runs a few steps, and turns back the other way."""

    tolerance = 65
    SWING = 15
    LEG = (3, 5)

    def __init__(self, agents: int, rng: np.random.Generator) -> None:
        super().__init__(agents, rng)
        self._sides = np.ones(agents, int)
        self._steps_left = np.zeros(agents, int)

    def gait(self, view: View) -> Ints:
        steps_left = self._steps_left[view.ids]
        new_leg = view.starting | (steps_left <= 0)
        sides = np.where(new_leg, np.where(view.bearing > 0, 1, -1), self._sides[view.ids])
        turning = sides * view.bearing > -self.SWING
        legs = self._rng.integers(*self.LEG, len(sides), endpoint=True)
        self._steps_left[view.ids] = np.where(new_leg, legs, steps_left) - ~turning
        self._sides[view.ids] = sides
        return np.where(turning, np.where(sides > 0, TURN_RIGHT, TURN_LEFT), FORWARD)


class Rhythmic(Walker):
    """Repeats `beats`: each is an action, and the least and most decisions that it lasts."""

    beats: ClassVar[Sequence[tuple[int, int, int]]]

    def __init__(self, agents: int, rng: np.random.Generator) -> None:
        super().__init__(agents, rng)
        self._actions, self._shortest, self._longest = np.array(self.beats).T
        self._beat = rng.integers(len(self.beats), size=agents)
        self._time_left = np.zeros(agents, int)

    def gait(self, view: View) -> Ints:
        time_left = self._time_left[view.ids]
        over = time_left <= 0
        beat = (self._beat[view.ids] + over) % len(self.beats)
        lengths = self._rng.integers(self._shortest[beat], self._longest[beat], endpoint=True)
        self._beat[view.ids] = beat
        self._time_left[view.ids] = np.where(over, lengths, time_left) - 1
        actions: Ints = self._actions[beat]
        return actions


class Strafer(Rhythmic):
    tolerance = 28
    beats = ((STEP_RIGHT, 3, 4), (FORWARD, 3, 5), (STEP_LEFT, 3, 4), (FORWARD, 3, 5))


class Shooter(Rhythmic):
    beats = ((SHOOT, 2, 4), (FORWARD, 4, 7))


class Waiter(Rhythmic):
    beats = ((NOTHING, 4, 7), (FORWARD, 5, 9))


class Retreater(Rhythmic):
    beats = ((BACKWARD, 2, 4), (FORWARD, 6, 10))


SCRIPTS: dict[str, type[Walker]] = {
    "jump": Jumper,
    "strafe": Strafer,
    "zigzag": Zigzagger,
    "retreat": Retreater,
    "shoot": Shooter,
    "wait": Waiter,
}
