import numpy as np
import pytest
import torch

from playalike.games.python_game import Launch
from playalike_trainers.imitation.advantages import advantages
from playalike_trainers.imitation.collecting import Collector
from playalike_trainers.imitation.multigail import discriminator_loss, style_reward
from playalike_trainers.imitation.ppo import clipped_loss
from playalike_trainers.networks.blueprint import Blueprint
from playalike_trainers.networks.policy import Policy
from tests.sdk.games.tiny import Relay


@pytest.mark.parametrize(("final", "expected"), [(True, [-0.75, -1.5]), (False, [0.25, 0.5])])
def test_a_step_limit_is_not_an_ending(final, expected):
    """Two decisions worth 0 and 2, a reward of 0.5, and a last observation worth 4."""
    estimates = advantages(
        rewards=np.array([[-1.0], [0.5], [0]]),
        values=np.array([[0.0], [2], [4]]),
        following=np.array([1, 2, -1]),
        final=np.array([False, False, final]),
        ticks=[slice(0, 1), slice(1, 2), slice(2, 3)],
        discounts=np.array([0.5]),
        gae_lambda=1,
    )
    assert estimates[:2, 0].tolist() == expected


def test_rows_are_linked_by_agent_when_agents_decide_on_different_ticks():
    game = Relay(Launch(agents=3))
    blueprint = Blueprint(
        sensors=game.spec.own_sensors, actions=game.spec.actions, personas=("a", "b")
    )
    batch = Collector(game, Policy(blueprint), lambda: np.ones(2), 100).collect(200, lambda: False)
    rows = batch.transitions
    # This game shows each agent its own last action.
    echoes = batch.samples.observations[1][batch.following[rows]]
    torch.testing.assert_close(echoes, batch.samples.actions[rows])
    assert not (batch.following[batch.final] >= 0).any()
    assert 0 < batch.final.sum() < (batch.rewards == 1.5).sum()
    pressed = batch.samples.actions[rows, 2].long()
    assert batch.samples.allowed[rows, pressed].all()


def test_the_style_reward_is_the_papers():
    verdicts = torch.tensor([[1.0, -1.0], [0.0, 4.0]])
    assert style_reward(verdicts, torch.tensor([[0.5, 0.5], [1, 1]])).tolist() == [0.5, 0.75]


def test_a_perfect_discriminator_has_no_loss():
    ones = torch.ones(1, 4)
    assert discriminator_loss(ones, -ones).item() == 0
    assert discriminator_loss(-ones, ones).item() == 8


def test_the_surrogate_stops_rewarding_a_large_step_and_never_stops_punishing_one():
    losses = clipped_loss(torch.tensor([2.0, 2.0]).log(), torch.tensor([1.0, -1.0]), 0.2)
    assert losses.tolist() == pytest.approx([-1.2, 2])
