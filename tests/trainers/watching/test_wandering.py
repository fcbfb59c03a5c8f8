from dataclasses import replace

import numpy as np

import playalike
from playalike.games.wrapper import Wrapper
from playalike_trainers.watching.wandering import LONGEST_TRIAL, TRIAL_DECISIONS, try_controls
from tests.trainers.lane import ADDRESS, HOP, Lane


class HopsEveryOtherStep(Wrapper):
    may_hop = False

    def present(self, step):
        self.may_hop = not self.may_hop
        allowed = np.ones((len(step.decisions), 5), bool)
        allowed[:, HOP] = self.may_hop
        return replace(step, decisions=replace(step.decisions, allowed=allowed))


def test_controls_are_held_for_a_while_but_never_against_a_mask():
    trials = list(try_controls(HopsEveryOtherStep(playalike.open_game(ADDRESS)), 0, 600))
    pressed = np.concatenate([trial.actions.discrete[:, 0] for trial in trials])
    assert TRIAL_DECISIONS <= len(pressed) < 2 * TRIAL_DECISIONS
    assert 0.7 < np.mean(pressed[1:] == pressed[:-1]) < 0.9
    hops = [
        e.allowed[e.actions.discrete[:, 0] == HOP, HOP] for e in trials if e.allowed is not None
    ]
    assert np.concatenate(hops).tolist() == [True] * (pressed == HOP).sum() != []


def test_an_endless_game_is_left_when_the_time_is_up(monkeypatch):
    monkeypatch.setattr(Lane, "step_limit", 10**6)
    monkeypatch.setattr("tests.trainers.lane.LENGTH", 10**6)
    trials = try_controls(playalike.open_game(ADDRESS, agents=2), 0, 0)
    assert list(map(len, trials)) == [LONGEST_TRIAL] * 2
