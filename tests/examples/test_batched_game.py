"""What navigation and racing both promise."""

import numpy as np
import pytest

from playalike.errors import InputError
from playalike.games.conformance import check_game
from playalike.games.game import Actions
from playalike.games.python_game import Launch
from playalike.runtime.rollout import roll_out
from playalike_examples.navigation import NavigationGame
from playalike_examples.racing import RacingGame

pytestmark = pytest.mark.parametrize("kind", [NavigationGame, RacingGame])


def scripted_episodes(game, count):
    return list(roll_out(game, game.scripted_player(game.main_personas[-1], 0), count))


def goals(game):
    """Where each agent's goal is in the world, worked out from its sensors."""
    _, _, goal, _, probe = game.reset().decisions.observations
    scale = 55 if isinstance(game, NavigationGame) else 250
    offsets = (goal[:, 2] + 1j * goal[:, 0]) * scale * np.exp(1j * np.radians(probe[:, 3]))
    return probe[:, 2] + 1j * probe[:, 0] + offsets, probe


def test_keeps_to_the_game_interface(kind):
    trial = check_game(kind(Launch(4, 1)), steps=610, twin=kind(Launch(4, 1)))
    assert trial.faults == []
    assert trial.episodes >= 4


def test_sensors_are_in_unitys_order(kind):
    names = [sensor.name for sensor in kind(Launch(screen=True)).spec.sensors]
    assert names == sorted(names)
    assert names[-2:] == ["zz_probe", "zz_screen"]


def test_an_episode_replays_alone_from_its_seed(kind):
    episode = max(scripted_episodes(kind(Launch(7, 3)), 16), key=lambda episode: episode.index)
    alone = kind(Launch(1, 99, options={"episode": str(episode.seed)}))
    step = alone.reset()
    for time in range(len(episode)):
        seen = zip(step.decisions.observations[:4], episode.own_observations, strict=True)
        for now, then in seen:
            np.testing.assert_allclose(now[0], then[time], atol=1e-5)
        step = alone.step(episode.actions[time : time + 1])
    assert step.endings.rewards.tolist() == [episode.rewards[-1]]


def test_only_the_ending_is_rewarded_and_the_outcome_agrees(kind):
    for episode in scripted_episodes(kind(Launch(8)), 8):
        assert not episode.rewards[:-1].any()
        assert episode.rewards[-1] == (1 if episode.outcome else -1)
        assert 0 <= episode.seed < 2**31


def test_an_idle_player_is_interrupted_and_starts_again(kind):
    game = kind(Launch(options={"level": "0"}))
    game.step_limit = 5
    game.reset()
    steps = [game.step(Actions.zeros(game.spec.actions, 1)) for _ in range(5)]
    assert [len(step.endings) for step in steps] == [0, 0, 0, 0, 1]
    assert steps[-1].endings.interrupted.tolist() == [True]
    assert steps[-1].endings.rewards.tolist() == [0]
    assert [(e.kind, e.completed) for e in steps[-1].events] == [
        ("outcome", False),
        ("begin", None),
    ]


def test_a_fixed_level_has_one_goal_and_many_starts(kind):
    places, probe = goals(kind(Launch(16, options={"level": "5"})))
    assert np.abs(places - places[0]).max() < 0.01
    assert np.ptp(probe[:, [0, 2]], axis=0).max() > 10


def test_levels_are_new_for_each_agent_and_each_launch_seed(kind):
    first, second = (goals(kind(Launch(16, seed)))[0].round(1) for seed in (0, 1))
    assert len(set(first)) > 5
    assert (first != second).mean() > 0.5


def test_entity_lists_are_padded_at_the_end(kind):
    (episode,) = scripted_episodes(kind(Launch()), 1)
    present = episode.observations[0].any(axis=2)
    assert not present.all()
    assert (present[:, :-1] >= present[:, 1:]).all()


def test_the_screen_is_the_picture_and_follows_play(kind):
    game = kind(Launch(2, screen=True))
    first = game.reset().decisions.observations[-1]
    for _ in range(10):
        step = game.step(Actions.joined([game.action_for_keys({"w"})] * 2))
    screens = step.decisions.observations[-1]
    np.testing.assert_allclose(screens[1].transpose(1, 2, 0) * 255, game.draw(1, 64), atol=1e-3)
    assert np.abs(screens - first).mean() > 0.005
    assert game.draw(0, 301).shape == (301, 301, 3)


@pytest.mark.parametrize("value", ["", "city", "-1", "1.5", str(2**31)])
def test_a_level_must_be_a_seed(kind, value):
    with pytest.raises(InputError, match="whole number from 0 to 2147483647"):
        kind(Launch(options={"level": value}))


def test_an_unknown_persona_is_refused_with_the_known_ones(kind):
    with pytest.raises(InputError, match=f"'timid'.*{kind.personas[0]}"):
        kind(Launch()).scripted_player("timid", 0)
