import numpy as np
import pytest

from playalike.errors import InputError
from playalike.games.conformance import random_actions
from playalike.games.python_game import Launch
from playalike.runtime.contract import contract_problems
from playalike.runtime.mix import name_mix, parse_mix
from playalike.runtime.model import Model
from playalike.runtime.rollout import Rollout, roll_out
from tests.sdk.games.tiny import ACTIONS, Relay


class RandomPlayer:
    def __init__(self):
        self._random = np.random.default_rng(0)

    def act(self, decisions, starting):
        assert (starting == (decisions.rewards == 0)).all()
        return random_actions(ACTIONS, decisions, self._random)


def test_episodes_are_put_together_by_agent():
    episodes = list(roll_out(Relay(Launch(agents=3)), RandomPlayer(), 12))
    assert sorted(episode.index for episode in episodes) == list(range(12))
    for episode in episodes:
        echoed = np.hstack([episode.actions.continuous, episode.actions.discrete])
        np.testing.assert_array_equal(episode.observations[1][1:], echoed)
        assert episode.rewards.tolist() == [0.5, 1, 1.5]
        assert episode.allowed[:, 1].tolist() == [True, False, True]
        assert episode.completed == (episode.ending == "game")
        assert [(row, event.kind) for row, event in episode.events] == [
            (3, "event"),
            (3, "outcome"),
        ]
        assert episode.seed is not None


def test_slow_episodes_are_waited_for():
    """Agent 0 ends three episodes in the time that agent 2 takes over one."""
    rollout = Rollout(Relay(Launch(agents=3)), RandomPlayer(), 3)
    assert sorted(agent for agent, _ in rollout) == [0, 1, 2]


def test_overlong_episodes_are_cut_off_and_the_game_restarted():
    rollout = Rollout(Relay(Launch(agents=1)), RandomPlayer(), 4, longest=2, keep={"Echo"})
    described = [(len(e), e.ending, len(e.observations)) for _, e in rollout]
    assert described == [(2, "cut_off", 1)] * 4


def test_an_agent_that_falls_silent_is_not_waited_for(monkeypatch):
    """Agent 9 decides at every tenth tick, and is given up after two roll calls without it."""
    monkeypatch.setattr("playalike.runtime.rollout.STEPS_BETWEEN_ROLL_CALLS", 6)
    game = Relay(Launch(agents=10))
    endings = {agent: e.ending for agent, e in Rollout(game, RandomPlayer(), 10, longest=99)}
    assert (endings[0], endings[9]) == ("game", "cut_off")


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("b=3, a = 1", [0.25, 0.75, 0]),
        ("b", [0, 1, 0]),
        ("a=0", [1 / 3] * 3),
        ("a,b=c=1,b=1", [0, 0.5, 0.5]),
    ],
)
def test_mixes_are_read(text, weights):
    personas = ("a", "b", "a,b=c")
    assert parse_mix(text, personas).tolist() == pytest.approx(weights)
    again = parse_mix(name_mix(np.array(weights), personas), personas)
    assert again.tolist() == pytest.approx(weights)


@pytest.mark.parametrize("text", ["c=1", "a=-1", "a=nan", "a=half", "a=1,a=2", "a=0,5", ""])
def test_bad_mixes_are_refused(text):
    with pytest.raises(InputError, match="The mix"):
        parse_mix(text, ("a", "b"))


def test_real_exports_run_and_follow_the_contract(unity_files):
    for path in unity_files.glob("*/*.onnx"):
        model = Model(path)
        observations = [np.zeros((2, *sensor.shape)) for sensor in model.spec.sensors]
        memory = np.zeros((2, model.memory_size), np.float32)
        answer = model.run(observations, np.zeros((2, 0)), memory)
        assert answer.actions.discrete.shape == (2, len(model.spec.actions.branches))
        assert contract_problems(path) == []
    assert Model(unity_files / "Hallway/Hallway.onnx").memory_size == 128


def test_a_file_that_is_no_model_is_named(tmp_path):
    (tmp_path / "notes.onnx").write_text("notes")
    with pytest.raises(InputError, match=r"notes\.onnx is not a usable ONNX model"):
        Model(tmp_path / "notes.onnx")
