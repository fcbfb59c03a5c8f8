from itertools import groupby

import numpy as np

from playalike.games.game import Decisions
from playalike.games.spec import ActionSpec
from playalike_trainers.imitation.exploring import Explorer

AGENTS, OWN = 200, -7
SEATS = np.arange(AGENTS)


def explored(urges, allowed=lambda time: None):
    """(time, agents, action), where the two personas take the seats in turn."""
    explorer = Explorer(ActionSpec(1, (3,)), np.array([60.0, 60.0]), seed=0)
    explorer.urges = np.array(urges)
    actions = np.full((60, AGENTS, 2), OWN, np.float32)
    for time, rows in enumerate(actions):
        decisions = Decisions(SEATS, [], np.zeros(AGENTS), allowed(time))
        taken = explorer.override(decisions, SEATS, SEATS % 2, np.full(AGENTS, time == 0), rows)
        assert (taken == (rows[:, 0] != OWN)).all()
    return actions


def test_only_a_persona_with_an_urge_explores_and_it_holds_its_actions():
    sticks = explored([1, 0])[..., 0].T
    assert (sticks[1::2] == OWN).all()
    assert 0.4 < (sticks[::2] != OWN).any(axis=1).mean() < 0.8
    holds = [len(list(run)) for row in sticks for value, run in groupby(row) if abs(value) % 1]
    assert 15 <= max(holds) <= 20


def test_a_held_action_is_let_go_once_it_is_masked():
    actions = explored([1, 1], lambda time: np.tile([True, True, time < 30], (AGENTS, 1)))
    assert (actions[29, :, 1] == 2).any()
    assert not (actions[30:, :, 1] == 2).any()
