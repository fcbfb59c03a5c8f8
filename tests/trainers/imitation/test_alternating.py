import threading
from types import SimpleNamespace

import pytest

from playalike_trainers.imitation.alternating import lessons


class Pair:
    """A collector and a PPO in one. The policy is the list of batches that it has learnt."""

    def __init__(self, step_seconds):
        self.step_seconds = step_seconds
        self.policy = self.playing = []
        self.played_with = []

    def play_with(self, policy):
        self.playing = policy

    def update(self, batch):
        self.policy.append(batch)
        return {"learnt": batch}

    def batches(self):
        for batch in range(4):
            self.played_with.append(len(self.playing))
            yield batch


@pytest.mark.parametrize(("step_seconds", "overlap"), [(0.001, True), (0.02, False)])
def test_a_quick_game_or_a_bold_recipe_plays_with_the_newest_weights(step_seconds, overlap):
    pair = Pair(step_seconds)
    assert [batch for batch, _ in lessons(pair, pair, pair.batches(), overlap)] == [0, 1, 2, 3]
    assert pair.played_with == [0, 1, 2, 3]


def test_a_slow_game_plays_one_update_behind_and_nothing_learns_between_lessons():
    pair = Pair(0.02)
    for batch, notes in lessons(pair, pair, pair.batches(), overlap=True):
        assert pair.policy[-1] == notes["learnt"] == batch
    assert pair.played_with == [0, 0, 1, 2]
    assert pair.playing is pair.policy == [0, 1, 2, 3]


def test_a_slow_game_plays_while_ppo_learns():
    pair, meeting = Pair(0.02), threading.Barrier(2, timeout=60)

    def batches():
        yield "first"
        meeting.wait()

    ppo = SimpleNamespace(policy=[], update=lambda batch: meeting.wait())
    assert len(list(lessons(pair, ppo, batches(), overlap=True))) == 1
