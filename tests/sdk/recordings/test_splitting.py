from pathlib import Path

import numpy as np
import pytest

from playalike.games.game import Event
from playalike.recordings.excerpts import excerpt, start_of
from playalike.recordings.splitting import hold_out, split_long
from tests.sdk.recordings.takes import assert_same_play, make_episode


def steps(episodes):
    return [(e.persona, e.index, start_of(e) + step) for e in episodes for step in range(len(e))]


def test_an_excerpt_of_an_excerpt_has_the_right_rows_and_no_borrowed_ending():
    event = Event("event", name="coin")
    episode = make_episode(20, outcome=True, events=[(2, event), (9, event)])
    part = excerpt(excerpt(episode, 5, 20), 2, 6)
    np.testing.assert_array_equal(part.observations[0], episode.observations[0][7:12])
    np.testing.assert_array_equal(part.actions.continuous, episode.actions.continuous[7:11])
    assert (start_of(part), part.completed, part.events) == (7, False, [(2, event)])
    assert excerpt(episode, 5, 20).completed


def test_only_long_takes_without_endings_are_split():
    endless = make_episode(2000, ending="cut_off", file=Path("endless.demo"))
    others = [
        make_episode(1100, ending="cut_off", file=Path("clip.demo")),
        make_episode(2000, file=Path("levels.demo")),
        make_episode(2000, ending="cut_off", file=Path("levels.demo")),
    ]
    blocks = split_long([endless, *others])
    assert blocks[3:] == others
    assert steps(blocks[:3]) == steps([endless])
    assert_same_play(blocks[1], excerpt(endless, 666, 1333))


@pytest.mark.parametrize("count", [1, 2, 3, 5, 20])
def test_each_persona_gives_up_its_share_and_no_step_is_on_both_sides(count):
    episodes = [make_episode(100, persona=name, index=i) for name in "ab" for i in range(count)]
    kept, held_out = hold_out(episodes, 0.2, seed=0)
    assert sorted(steps(kept) + steps(held_out)) == steps(episodes)
    for name in "ab":
        assert sum(len(e) for e in held_out if e.persona == name) == 20 * count
    if count < 4:
        assert sum(episode.completed for episode in kept) == 2 * count
    else:
        assert set(held_out) < set(episodes)


def test_the_seed_decides_what_is_held_out():
    episodes = [make_episode(index=index) for index in range(30)]
    first, again, other = (hold_out(episodes, 0.2, seed)[1] for seed in (1, 1, 2))
    assert first == again != other


def test_the_one_real_take_among_false_starts_is_learnt_from():
    episodes = [make_episode(length) for length in (900, 3, 3, 3, 3)]
    assert all(episodes[0] in hold_out(episodes, 0.2, seed)[0] for seed in range(20))


def test_a_tiny_episode_is_kept():
    episode = make_episode(2)
    assert hold_out([episode], 0.2, 0) == ([episode], [])


def test_impossible_actions_are_on_neither_side():
    episode = make_episode(50)
    episode.actions.discrete[[10, 30]] = [[3], [-1]]
    kept, held_out = hold_out([episode], 0.2, 0)
    assert {step for *_, step in steps(kept + held_out)} == set(range(50)) - {10, 30}
