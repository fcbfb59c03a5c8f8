import numpy as np
import pytest

from benchmarks.flower_hunter.game import address
from benchmarks.flower_hunter.people import read_attempts, replayed
from playalike import InputError, check_game, open_game


@pytest.mark.parametrize(("level", "wins"), [(1, 55), (2, 36), (3, 2)])
def test_peoples_keys_reproduce_every_observation_and_ending(human_play, level, wins):
    episodes = replayed(human_play, level)
    for attempt, episode in zip(read_attempts(human_play, level), episodes, strict=True):
        np.testing.assert_array_equal(episode.observations[0][:-1], attempt.observations)
        assert (episode.ending, episode.completed) == ("game", attempt.won)
    assert (len(episodes), sum(episode.completed for episode in episodes)) == (61, wins)


def test_keeps_to_the_game_interface(human_play):
    game, twin = (open_game(address(human_play, 2), agents=3) for _ in range(2))
    assert check_game(game, steps=100, twin=twin).faults == []
    assert len(np.unique(game.draw(0, 64).reshape(-1, 3), axis=0)) > 3


def test_a_folder_without_the_study_is_named(tmp_path):
    with pytest.raises(InputError, match=r"flower-hunter\.npz"):
        open_game(address(tmp_path, 2))
