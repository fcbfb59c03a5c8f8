from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon
from scipy.stats import chisquare, entropy, wasserstein_distance

from playalike.evaluation.verdicts import verdict
from playalike.evaluation.yardstick import Yardstick
from playalike.games.game import Actions
from playalike.games.python_game import Launch
from playalike.measures import divergence, slider
from playalike.measures.tell_apart import tell_apart_accuracy
from playalike.measures.traits import actions_of
from playalike.runtime.rollout import roll_out
from playalike_examples.navigation import NavigationGame, rules, scripts


def scripted(persona, seed, count=40, player=None):
    game = NavigationGame(Launch(agents=count, seed=seed))
    episodes = roll_out(game, player or game.scripted_player(persona, seed), count)
    return [replace(episode, persona=persona) for episode in episodes]


@pytest.fixture(scope="module")
def recorded():
    return {persona: scripted(persona, 1) for persona in NavigationGame.main_personas}


def test_divergences_agree_with_scipy():
    first, second = np.array([0.5, 0.3, 0.2]), np.array([0.1, 0.3, 0.6])
    assert divergence.jensen_shannon(first, second) == pytest.approx(
        jensenshannon(first, second, 2) ** 2
    )
    assert divergence.kullback_leibler(first, second) == pytest.approx(
        entropy(first, second, base=2)
    )
    assert divergence.chi_squared(first, second) == pytest.approx(
        chisquare(second, first).statistic
    )
    assert divergence.wasserstein(first, second) == pytest.approx(
        wasserstein_distance(range(3), range(3), first, second)
    )


@pytest.mark.parametrize("keys", [[-1, 0, 0, 0, 1], [-1, 1, 1, 1, 1], [0, 0, 0, 0, 1]])
def test_bins_keep_held_keys_apart(keys):
    actions = Actions(np.float32(keys * 20)[:, None], np.zeros((100, 0), int))
    bins = divergence.ActionBins.of(actions, ())
    assert len(set(bins.indices(actions)[:, 0])) == len(set(keys))


def test_the_worst_control_counts():
    same, other = np.zeros((10, 1), int), np.ones((10, 1), int)
    first, second = (Actions(np.zeros((10, 0)), np.hstack([same, last])) for last in (same, other))
    assert divergence.ActionBins.of(first, (2, 2)).divergence(first, second) == pytest.approx(1)


def test_a_bot_that_only_walks_to_the_goal_fails_on_divergence(recorded):
    class Plain(scripts.Walker):
        def gait(self, view):
            return np.full(len(view.ids), rules.FORWARD)

    walked = scripted("", 2, player=Plain(40, np.random.default_rng(0)))
    everyone = [episode for episodes in recorded.values() for episode in episodes]
    yardstick = Yardstick(list(recorded), everyone, everyone)
    for index, persona in enumerate(recorded):
        walker = yardstick.likeness(index, walked, 100)
        assert walker.completion > 0.9
        assert walker.divergence > 0.03
        assert verdict(walker, None).grade != "good"
        assert (
            yardstick.bins.divergence(
                actions_of(recorded[persona]), actions_of(scripted(persona, 3))
            )
            < 0.01
        )


def test_the_classifier_passes_the_same_player_and_fails_shuffled_actions(recorded):
    again = scripted("strafe", 4)
    random = np.random.default_rng(0)
    shuffled = [replace(e, actions=e.actions[random.permutation(len(e))]) for e in again]
    assert tell_apart_accuracy(recorded["strafe"], again) < 0.6
    assert tell_apart_accuracy(recorded["strafe"], shuffled) > 0.9
    assert tell_apart_accuracy(recorded["strafe"], again[:2]) is None


def test_shares_are_read_back_from_pooled_play(recorded):
    jump, strafe, _ = recorded.values()
    meter = slider.TraitMeter(list(recorded.values()))
    share = len(actions_of(jump)) / len(actions_of(jump + strafe))
    assert meter.shares(jump + strafe) == pytest.approx([share, 1 - share, 0], abs=1e-3)
    # The pool is half-and-half, yet no single episode is blended.
    assert slider.blended_share(meter, np.array([0.5, 0.5, 0]), jump + strafe) < 0.1
    named = slider.EpisodeMeter(list(recorded.values())).shares(
        scripted("zigzag", 5, 10) + jump[:10]
    )
    assert named.tolist() == [0.5, 0, 0.5]


def test_quarter_mixes():
    assert len(slider.quarter_mixes(3)) == 15
    assert len(slider.quarter_mixes(6, 2)) == 6 + 3 * 15
    assert (slider.quarter_mixes(4).sum(axis=1) == 1).all()


def test_two_folders_of_one_style_are_named(recorded):
    twin = [replace(episode, persona="twin") for episode in scripted("jump", 6)]
    everyone = recorded["jump"] + recorded["strafe"] + twin
    yardstick = Yardstick(["jump", "strafe", "twin"], everyone, everyone)
    assert [yardstick.alike(persona) for persona in range(3)] == ["twin", None, "jump"]
    assert "Merge" in verdict(yardstick.likeness(0, twin, 100), "twin").next_step
