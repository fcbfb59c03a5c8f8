from functools import cache

import numpy as np
import pytest

from playalike.games.python_game import Launch
from playalike.runtime.rollout import roll_out
from playalike_examples.navigation import NavigationGame
from playalike_examples.navigation.rules import ACTION_NAMES

TRAITS = {
    "jump": ["jump"],
    "strafe": ["sidestep left", "sidestep right"],
    "zigzag": ["turn left", "turn right"],
    "retreat": ["backward"],
    "shoot": ["shoot"],
    "wait": ["nothing"],
}


@cache
def episodes_of(persona):
    game = NavigationGame(Launch(128))
    return list(roll_out(game, game.scripted_player(persona, 0), 128, keep=["zz_probe"]))


def share(persona, names):
    actions = np.concatenate([episode.actions.discrete for episode in episodes_of(persona)])
    return np.isin(actions, [ACTION_NAMES.index(name) for name in names]).mean()


@pytest.mark.parametrize("persona", NavigationGame.personas)
def test_each_script_finishes_and_has_a_trait_of_its_own(persona):
    episodes = episodes_of(persona)
    assert np.mean([episode.completed for episode in episodes]) >= 0.98
    assert 100 <= np.median([len(episode) for episode in episodes]) <= 250
    others = [share(other, TRAITS[persona]) for other in TRAITS if other != persona]
    assert share(persona, TRAITS[persona]) > max(0.15, 2.5 * max(others))


def test_keys_that_are_tapped_win_over_keys_that_are_held():
    game = NavigationGame(Launch())
    held = [set(), {"up"}, {"w", "space"}, {"w", "a"}, {"e", "x"}]
    names = [ACTION_NAMES[game.action_for_keys(keys).discrete[0, 0]] for keys in held]
    assert names == ["nothing", "forward", "jump", "turn left", "sidestep right"]
