import numpy as np
import pytest

from playalike.games.game import Actions, Decisions
from playalike.games.spec import ActionSpec
from playalike_examples.imperfections import Flaws, ImperfectPlayer, Reaction

AGENTS = 2000
SPEC = ActionSpec(1, (4,))


class Steady:
    def act(self, decisions, starting):
        return Actions(np.full((AGENTS, 1), 0.5, np.float32), np.full((AGENTS, 1), 2, np.int32))


def play(flaws, steps):
    player = ImperfectPlayer(Steady(), SPEC, AGENTS, flaws, np.random.default_rng(0))
    decisions = Decisions(np.arange(AGENTS), [], np.zeros(AGENTS))
    return [player.act(decisions, np.full(AGENTS, step == 0)) for step in range(steps)]


def test_held_keys_make_a_press_come_late():
    pressed = [(step.discrete == 2).mean() for step in play(Flaws(0.5, 0, 0), 3)]
    assert pressed == pytest.approx([0.5, 0.75, 0.875], abs=0.04)


def test_slips_hit_real_keys():
    (step,) = play(Flaws(0, 0.5, 0), 1)
    assert set(step.continuous.flat) == {-1, 0, 0.5, 1}
    assert set(step.discrete.flat) == {0, 1, 2, 3}


def test_a_pause_lets_go_of_everything_for_its_length():
    steps = play(Flaws(0, 0, 0.05, (3, 3)), 4)
    idle = np.array([(step.discrete[:, 0] == 0) & (step.continuous[:, 0] == 0) for step in steps])
    assert idle[0].mean() == pytest.approx(0.05, abs=0.02)
    assert idle[:3, idle[0]].all()
    assert idle[3, idle[0]].mean() < 0.2


def test_a_cue_is_noticed_late_and_forgotten_at_once():
    reaction, ids = Reaction(1, delay=2), np.array([0])
    cues = [1, 1, 0, 1, 1, 1, 1, 1]
    starts = [1, 0, 0, 0, 0, 0, 0, 1]
    noticed = [
        reaction.notices(np.array([cue], bool), ids, np.array([start], bool))[0]
        for cue, start in zip(cues, starts, strict=True)
    ]
    assert noticed == [0, 0, 0, 0, 0, 1, 1, 0]
