from dataclasses import replace

import numpy as np
import pytest

from playalike.games.conformance import check_game
from playalike.games.python_game import Launch
from tests.sdk.games.tiny import Relay


def test_a_sound_game_has_no_faults():
    trial = check_game(Relay(Launch(3)), 30, twin=Relay(Launch(3)))
    assert (trial.faults, trial.steps) == ([], 30)
    assert trial.episodes > 0


def first_sensor(change):
    return lambda seen: {"observations": [change(seen.observations[0]), *seen.observations[1:]]}


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (first_sensor(np.float64), "'Buffer' gives float64"),
        (first_sensor(lambda values: values[:, :2]), "where float32 [2, 3, 2] is declared"),
        (first_sensor(lambda values: values * np.float32("nan")), "'Buffer' gives NaN"),
        (lambda seen: {"ids": seen.ids * 0}, "appears twice"),
        (lambda seen: {"allowed": seen.allowed & False}, "forbids every choice"),
        (lambda seen: {"rewards": seen.rewards.tolist()}, "one float32 for each id"),
    ],
)
def test_each_fault_is_named(spoil, fault):
    class Spoilt(Relay):
        def reset(self):
            step = super().reset()
            return replace(step, decisions=replace(step.decisions, **spoil(step.decisions)))

    assert fault in check_game(Spoilt(Launch(2))).faults[0]


def test_a_game_that_overwrites_its_arrays_is_caught():
    class Thrifty(Relay):
        def reset(self):
            step = super().reset()
            step.decisions.observations[1] = self._echo
            return step

    assert "writes to arrays" in check_game(Thrifty(Launch(2))).faults[0]


def test_a_game_that_does_not_repeat_itself_is_caught():
    assert "same seed" in check_game(Relay(Launch(2)), twin=Relay(Launch(2, seed=1))).faults[0]
