import numpy as np
import pytest

from playalike.games.python_game import Launch
from playalike.runtime.rollout import roll_out
from playalike_examples.racing import RacingGame


@pytest.mark.parametrize(
    ("persona", "throttle", "steering"),
    [("careful", (0.4, 0.6), (0.05, 0.25)), ("reckless", (0.95, 1), (0.8, 1))],
)
def test_each_driver_finishes_in_its_own_style(persona, throttle, steering):
    game = RacingGame(Launch(256))
    episodes = list(roll_out(game, game.scripted_player(persona, 0), 256, keep=["zz_probe"]))
    actions = np.concatenate([episode.actions.continuous for episode in episodes])
    assert np.mean([episode.completed for episode in episodes]) >= 0.98
    assert throttle[0] < actions[:, 0].mean() < throttle[1]
    assert steering[0] < np.abs(actions[:, 1]).mean() < steering[1]
    assert 0.6 < np.isin(actions, [-1, 0, 1]).mean() < 0.95


def test_keys_give_both_axes_and_opposite_keys_cancel():
    game = RacingGame(Launch())
    held = [set(), {"w", "left"}, {"down", "d"}, {"w", "s", "right"}]
    actions = [game.action_for_keys(keys).continuous[0].tolist() for keys in held]
    assert actions == [[0, 0], [1, -1], [-1, 1], [0, 1]]
