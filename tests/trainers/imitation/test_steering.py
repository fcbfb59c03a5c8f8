from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch

import playalike
from playalike.recordings.excerpts import excerpt
from playalike_trainers.imitation.steering import SteeredGoal, prospect_weights, urges


def evaluation(*completions, recorded=0.6):
    return [SimpleNamespace(completion=c, recorded_completion=recorded) for c in completions]


def test_only_a_clear_difference_in_completion_gives_an_urge():
    too_few, close, too_many, unknown = urges([evaluation(0.1, 0.57, 0.9, None)])
    assert too_few > 0.5 > 0 > too_many
    assert close == unknown == 0


def test_an_urge_that_was_needed_lasts_once_completion_is_right():
    assert 0 < urges([evaluation(0.1), evaluation(0.6)])[0] < urges([evaluation(0.1)])[0]


class Outcome:
    def __init__(self, completed):
        self.completed = completed

    def __len__(self):
        return 100


def test_prospects_rest_on_what_builds_up_and_foretells_a_win():
    random, time = np.random.default_rng(0), np.linspace(0, 1, 101)
    episodes = [Outcome(number % 2 == 0) for number in range(40)]
    values = [
        np.column_stack([1 - time * (not e.completed), random.normal(size=101), np.full(101, 7)])
        for e in episodes
    ]
    health, noise, constant = prospect_weights(episodes, values)
    assert health > 1
    assert (noise, constant) == pytest.approx((0, 0), abs=0.01)


def test_a_persona_that_is_behind_is_paid_for_progress_and_one_ahead_less(lane_recordings):
    along = torch.tensor([0.1, 0.1] * 3 + [0.2, 0.1] * 3)
    batch = SimpleNamespace(
        samples=SimpleNamespace(
            observations=[torch.nn.functional.pad(along[:, None], (0, 3))],
            personas=torch.tensor([0, 0, 1, 1, 2, 2] * 2),
        ),
        following=np.r_[6:12, [-1] * 6],
        transitions=torch.arange(6),
    )
    wins = list(playalike.read_recordings(lane_recordings))
    unsteerable = SteeredGoal(lambda _: np.ones(12), wins, 0.1)
    unsteerable.steer([evaluation(0.1, 0.6, 0.6)])
    assert (unsteerable(batch) == 1).all()
    losses = [replace(excerpt(win, 0, 10), ending="game", outcome=False) for win in wins[:5]]
    goal = SteeredGoal(lambda _: np.ones(12), wins + losses, 0.1)
    goal.steer([evaluation(0.1, 0.6, 1)])
    moved, stood, *level, ahead, _ = goal(batch)[:6]
    assert moved > 1 > stood
    assert level == [1, 1]
    assert ahead < 0.5
