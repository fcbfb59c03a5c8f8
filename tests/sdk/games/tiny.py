"""A small game with every kind of sensor and action, whose agents come, go and take turns."""

import os
import sys
import time
from typing import ClassVar

import numpy as np

from playalike.games.conformance import random_actions
from playalike.games.game import Decisions, Endings, Event, Step
from playalike.games.python_game import PythonGame
from playalike.games.spec import PROBE, ActionSpec, GameSpec, Sensor, Timing

ADDRESS = "python:tests.sdk.games.tiny:Relay"
SENSORS = (
    Sensor("Buffer", (3, 2)),
    Sensor("Echo", (4,), is_goal=True),
    Sensor("Grid", (5, 4, 6), compressed=True),
    Sensor("Map", (2, 3, 4)),
    Sensor(PROBE, (5,)),
)
ACTIONS = ActionSpec(2, (3, 2), ("x", "y", "stay", "left", "right", "walk", "run"))


class Relay(PythonGame):
    """Agent k decides every k + 1 ticks, and Echo holds its last action.

    An episode has three decisions. Odd agents are ended by the step limit, and agent 0 comes back
    under a new id each time.
    """

    options: ClassVar = {"fail": "raise, exit or freeze on the third tick"}
    spec = GameSpec("Relay", SENSORS, ACTIONS, Timing(0.01, 4), "Track ü")

    def __init__(self, launch):
        self._rng = np.random.default_rng(launch.seed)
        self._fail = launch.options.get("fail")
        self._ids = np.arange(launch.agents)
        self._seats = np.arange(launch.agents)

    def reset(self):
        self._tick, self._due = 0, self._seats
        self._ages = np.zeros(len(self._ids), int)
        self._echo = np.zeros((len(self._ids), 4), np.float32)
        return self._step(self._due[:0], [self._begin(seat) for seat in self._due])

    def step(self, actions):
        self._echo[self._due] = np.hstack([actions.continuous, actions.discrete])
        self._ages[self._due] += 1
        self._tick += 1
        if self._tick == 3:
            self._go_wrong()
        self._due = self._seats[self._tick % (self._seats + 1) == 0]
        return self._step(self._due[self._ages[self._due] == 3], [])

    def _go_wrong(self):
        print("tick three", file=sys.stderr)
        if self._fail == "raise":
            raise ZeroDivisionError("planted")
        if self._fail == "exit":
            os._exit(7)
        if self._fail == "freeze":
            time.sleep(600)

    def _begin(self, seat):
        return Event("begin", int(self._ids[seat]), seed=int(self._rng.integers(1000)))

    def _step(self, ended, events):
        endings = Endings(*self._see(ended), ended % 2 == 1)
        for seat in ended:
            agent = int(self._ids[seat])
            events.append(Event("event", agent, "münze", position=(1.0, 2.0, 3.5)))
            events.append(Event("outcome", agent, completed=bool(seat % 2 == 0)))
            self._ids[seat] += len(self._ids) * (seat == 0)
            self._ages[seat] = 0
            events.append(self._begin(seat))
        allowed = np.ones((len(self._due), 5), bool)
        allowed[:, 1] = self._ages[self._due] != 1
        return Step(Decisions(*self._see(self._due), allowed), endings, events)

    def _see(self, seats):
        buffer, _, grid, floor, probe = (
            self._rng.integers(256, size=(len(seats), *sensor.shape)).astype(np.float32) / 255
            for sensor in SENSORS
        )
        probe[:, 4] = self._ids[seats]
        rewards = self._ages[seats].astype(np.float32) / 2
        return self._ids[seats], [buffer, self._echo[seats], grid, floor, probe], rewards

    def scripted_player(self, persona, seed):
        raise NotImplementedError

    def action_for_keys(self, held):
        raise NotImplementedError

    def draw(self, agent, size):
        raise NotImplementedError


def play(game, steps):
    """The steps of seeded random play."""
    rng = np.random.default_rng(5)
    played = [game.reset()]
    for _ in range(steps):
        played.append(game.step(random_actions(game.spec.actions, played[-1].decisions, rng)))
    return played


def assert_same_play(steps, others):
    for step, other in zip(steps, others, strict=True):
        np.testing.assert_equal(vars(step.decisions), vars(other.decisions))
        np.testing.assert_equal(vars(step.endings), vars(other.endings))
