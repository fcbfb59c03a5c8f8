import pytest

import playalike
from playalike.errors import InputError
from playalike.games.python_game import Launch
from playalike.interactive.keyboard import play_by_keyboard
from playalike_examples.stealth import StealthGame
from tests.sdk.interactive.puppet import LENGTH, Puppet, down, tap, up

ALL_A = [tap("a")] * LENGTH
ALL_B = [tap("b")] * LENGTH


def kept(episodes=None):
    return [
        (episode.actions.discrete[:, 0].tolist(), episode.ending)
        for episode in play_by_keyboard(Puppet(Launch()), episodes)
    ]


def test_a_tap_counts_once_and_a_held_key_until_it_is_released(person):
    person(tap("a"), [], down("b"), [], tap("return"), tap("a"), [], up("b"))
    assert kept() == [([1, 0, 2, 2], "game"), ([1, 2, 0], "cut_off")]


def test_play_stops_at_the_number_of_episodes_asked_for(person):
    person(*ALL_A, tap("return"), *ALL_B, tap("return"), *ALL_A)
    assert kept(2) == [([1] * LENGTH, "game"), ([2] * LENGTH, "game")]
    assert len(Puppet.inputs) == LENGTH


@pytest.mark.parametrize("decisions", [2, LENGTH], ids=["under way", "just ended"])
def test_a_discarded_episode_is_neither_kept_nor_counted(person, decisions):
    person(*ALL_A[:decisions], tap("backspace"), *ALL_B, tap("return"))
    assert kept(1) == [([2] * LENGTH, "game")]


def test_closing_keeps_an_episode_that_was_not_yet_confirmed(person):
    person(*ALL_A, tap("b") + tap("escape"))
    assert kept() == [([1] * LENGTH, "game")]


def test_nothing_is_recorded_before_the_first_key_or_in_a_pause(person):
    played = person(tap("escape"))
    assert kept() == played == []
    person(tap("a"), tap("p") + tap("b"), tap("p") + tap("p"))
    assert kept() == [([1, 2, 0], "cut_off")]


def test_ctrl_c_hands_over_what_was_played(person):
    person(tap("a"), tap("b"), KeyboardInterrupt)
    episodes = play_by_keyboard(Puppet(Launch()), None)
    assert next(episodes).actions.discrete[:, 0].tolist() == [1, 2]
    with pytest.raises(KeyboardInterrupt):
        next(episodes)


def test_a_game_with_several_agents_is_refused(person):
    with pytest.raises(InputError, match="one agent"):
        next(play_by_keyboard(StealthGame(Launch(agents=2)), 1))


def test_record_saves_the_keys_that_were_pressed(person, tmp_path):
    person(tap("a"), [], tap("b"), [], tap("return"))
    playalike.record("python:tests.sdk.interactive.puppet:Puppet", "me", tmp_path, episodes=1)
    (episode,) = playalike.read_recordings(tmp_path)
    assert episode.actions.discrete[:, 0].tolist() == [1, 0, 2, 0]
