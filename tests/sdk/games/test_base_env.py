import numpy as np
import pytest
from mlagents_envs import base_env as stock

from playalike.games.address import open_game
from playalike.games.base_env import BaseEnvGame, GameEnv
from tests.sdk.games.tiny import ADDRESS, assert_same_play, play

KEY = "Relay?team=0"


def test_a_game_plays_the_same_through_both_adapters():
    direct = open_game(ADDRESS, agents=3)
    direct.reset()
    wrapped = BaseEnvGame(GameEnv(open_game(ADDRESS, agents=3)))
    assert [one.shape for one in wrapped.spec.sensors] == [s.shape for s in direct.spec.sensors]
    assert_same_play(play(direct, 20), play(wrapped, 20))


def test_the_environment_follows_stock_conventions():
    env = GameEnv(open_game(ADDRESS, agents=2))
    env.reset()
    env.set_action_for_agent(KEY, 0, stock.ActionTuple(np.ones((1, 2)), np.array([[2, 1]])))
    env.step()
    going, _ = env.get_steps(KEY)
    assert going[0].obs[1].tolist() == [1, 1, 2, 1]
    assert [mask.tolist() for mask in going[0].action_mask] == [[False, True, False], [False] * 2]
    with pytest.raises(ValueError, match="the last step asks for"):
        env.set_actions(KEY, env.behavior_specs[KEY].action_spec.empty_action(5))


def test_an_older_environment_has_its_images_turned_channels_first():
    class ChannelsLast(GameEnv):
        @property
        def behavior_specs(self):
            sensor = stock.ObservationSpec((3, 4, 2), (2, 2, 1), stock.ObservationType(0), "Map")
            return {KEY: super().behavior_specs[KEY]._replace(observation_specs=[sensor])}

        def get_steps(self, behavior_name):
            both = super().get_steps(behavior_name)
            for steps in both:
                steps.obs = [steps.obs[3].transpose(0, 2, 3, 1)]
            return both

    direct = open_game(ADDRESS, agents=2)
    direct.reset()
    (image,) = (
        BaseEnvGame(ChannelsLast(open_game(ADDRESS, agents=2))).reset().decisions.observations
    )
    np.testing.assert_array_equal(image, direct.reset().decisions.observations[3])
