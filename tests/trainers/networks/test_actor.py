import pytest
import torch

from playalike.games.spec import ActionSpec, Sensor
from playalike_trainers.networks.actor import Actor
from playalike_trainers.networks.blueprint import Blending, Blueprint
from playalike_trainers.networks.policy import Policy


def who_plays(weights, blending, decisions=64, agents=200):
    """(decisions, agents, personas) flags; `weights` may change with the decision."""
    torch.manual_seed(0)
    blueprint = Blueprint(
        sensors=(Sensor("v", (2,)),), actions=ActionSpec(0, (3,)), personas=["a", "b", "c"]
    )
    actor = Actor(Policy(blueprint), blending)
    memory, turns = torch.zeros(agents, actor.memory_size), []
    for time in range(decisions):
        mix = torch.tensor(weights(time)).expand(agents, 3)
        choice = actor([torch.zeros(agents, 2)], mix, torch.ones(agents, 3), memory)
        memory = choice.memory.detach()
        turns.append(choice.playing)
    return torch.stack(turns)


def test_turns_give_every_agent_its_shares_in_whole_runs():
    turns = who_plays(lambda _: [3.0, 0.0, 1.0], Blending(kind="turns", decisions_per_round=32))
    assert (turns.mean(dim=0) - torch.tensor([0.75, 0, 0.25])).abs().max() < 0.02
    assert turns.argmax(dim=2).diff(dim=0).count_nonzero(dim=0).max() <= 4
    assert turns[0, :, 0].mean() == pytest.approx(0.75, abs=0.1)


def test_holding_draws_one_persona_for_the_episode():
    turns = who_plays(lambda _: [1.0, 1.0, 0.0], Blending(kind="hold"))
    assert (turns == turns[0]).all()
    assert turns[0].mean(dim=0).tolist() == pytest.approx([0.5, 0.5, 0], abs=0.1)


def test_all_zeros_is_the_equal_mix():
    turns = who_plays(lambda _: [0.0, 0.0, 0.0], Blending(decisions_per_round=30), decisions=60)
    assert turns.mean(dim=(0, 1)).tolist() == pytest.approx([1 / 3] * 3, abs=0.01)


@pytest.mark.parametrize("kind", ["turns", "hold"])
def test_a_new_mix_tells_at_once(kind):
    turns = who_plays(lambda time: [1.0, 0, 0] if time < 5 else [0, 0, 1.0], Blending(kind=kind), 6)
    assert turns[4, :, 0].all()
    assert turns[5, :, 2].all()


def test_a_correction_moves_share_between_two_personas_only():
    blending = Blending(corrections=((0, 0.5, 0), (-0.5, 0, 0), (0, 0, 0)))
    assert who_plays(lambda _: [1.0, 1, 0], blending).mean(dim=(0, 1)).tolist() == [0.375, 0.625, 0]
    assert who_plays(lambda _: [1.0, 0, 0], blending)[..., 0].all()


def test_remembered_actions_are_those_that_cloning_is_shown():
    blueprint = Blueprint(
        sensors=(Sensor("v", (2,)),), actions=ActionSpec(1, (3,)), personas=("a",)
    )
    policy = Policy(blueprint)
    actor = Actor(policy)
    memory, actions, remembered = torch.zeros(1, actor.memory_size), [], []
    for _ in range(9):
        remembered.append(actor.recall(memory).history[0, 0])
        choice = actor([torch.randn(1, 2)], torch.ones(1, 1), torch.ones(1, 3), memory)
        memory = choice.memory
        actions.append(choice.actions[0])
    twice = policy.code(torch.stack(actions * 2))
    worked_out = policy.action_traces.before_each(twice, torch.tensor([9, 9]))
    torch.testing.assert_close(worked_out, torch.stack(remembered * 2))
