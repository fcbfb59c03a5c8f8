import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from playalike.games.address import open_game
from playalike.games.conformance import check_game
from playalike.games.game import Actions
from playalike.games.unity.serving import serve
from tests.sdk.games.tiny import ADDRESS, assert_same_play, play
from tests.sdk.games.unity.stand_in import free_port, served_build


def test_served_play_is_the_same_as_play_in_this_process():
    here = open_game(ADDRESS, agents=4, seed=11)
    with open_game(ADDRESS, agents=4, seed=11, served=True) as there:
        assert there.spec == here.spec
        for _ in range(2):
            steps, others = play(here, 30), play(there, 30)
            assert_same_play(steps, others)
            assert [list(one.events) for one in steps] == [list(one.events) for one in others]
    assert {True, False} == {flag for step in steps for flag in step.endings.interrupted}


def test_copies_have_their_own_ids_seeds_and_actions():
    with open_game(ADDRESS, agents=2, builds=2) as game:
        first = game.reset()
        assert first.decisions.ids.tolist() == [0, 2, 1, 3]
        assert [event.agent for event in first.events] == [0, 2, 1, 3]
        assert not np.array_equal(*first.decisions.observations[0][[0, 2]])
        chosen = Actions.zeros(game.spec.actions, 4)
        chosen.continuous[:, 0] = first.decisions.ids
        second = game.step(chosen).decisions
        assert second.observations[1][:, 0].tolist() == second.ids.tolist() == [0, 1]
        assert check_game(game, 20).faults == []


def test_a_given_seed_beats_the_trainers_and_the_bridge_can_be_left_out(monkeypatch):
    monkeypatch.setenv("grpc_proxy", "http://127.0.0.1:9")
    port = free_port()
    with ThreadPoolExecutor() as pool:
        serving = pool.submit(serve, ADDRESS, port, agents=1, seed=4, bridge=False)
        with open_game(f"editor:{port}", seed=99) as game:
            steps = play(game, 3)
    expected = open_game(ADDRESS, agents=1, seed=4).reset().decisions.observations
    np.testing.assert_equal(steps[0].decisions.observations, expected[:-1])
    assert not any(step.events for step in steps)
    assert (serving.result().decisions, serving.result().episodes) == (3, 1)


def test_serving_with_no_trainer_says_so(playalike_command):
    port = free_port()
    done = playalike_command(
        "serve", "gym:CartPole-v1", "--mlagents-port", port, "--timeout", 0.2, status=3
    )
    assert f"No trainer answered on port {port}" in done.stderr


STOCK_ENVIRONMENT = """
import json, sys
import numpy as np
from mlagents_envs.base_env import ActionTuple
from mlagents_envs.environment import UnityEnvironment

env = UnityEnvironment(sys.argv[1], base_port=int(sys.argv[2]), seed=3, no_graphics=True)
env.reset()
((name, spec),) = env.behavior_specs.items()
seen = []
for _ in range(8):
    going, ended = env.get_steps(name)
    seen.append([
        going.agent_id.tolist(), [values.tolist() for values in going.obs], going.reward.tolist(),
        np.hstack(going.action_mask).tolist(), ended.agent_id.tolist(), ended.interrupted.tolist(),
    ])
    count = len(going)
    env.set_actions(name, ActionTuple(np.full((count, 2), 0.5), np.tile([2, 1], (count, 1))))
    env.step()
env.close()
print(json.dumps([name, seen]))
"""


def test_the_stock_environment_sees_what_the_game_shows(stock_mlagents, tmp_path):
    build = served_build(tmp_path / "game.x86_64", ADDRESS, "--agents", 3)
    command = [stock_mlagents / "bin/python", "-c", STOCK_ENVIRONMENT, build, str(free_port())]
    output = subprocess.check_output(command, text=True).splitlines()
    name, seen = json.loads(next(line for line in output if line.startswith('["')))
    assert name == "Relay?team=0"
    game = open_game(ADDRESS, agents=3, seed=3)
    step = game.reset()
    for ids, observations, rewards, forbidden, ended, interrupted in seen:
        assert (ids, rewards) == (step.decisions.ids.tolist(), step.decisions.rewards.tolist())
        for theirs, ours in zip(observations, step.decisions.observations, strict=True):
            np.testing.assert_allclose(theirs, ours, atol=1e-6)
        assert forbidden == (~step.decisions.allowed).tolist()
        assert ended == step.endings.ids.tolist()
        assert interrupted == step.endings.interrupted.tolist()
        step = game.step(Actions(np.full((len(ids), 2), 0.5), np.tile([2, 1], (len(ids), 1))))


STOCK_SETTINGS = """
default_settings:
  trainer_type: ppo
  max_steps: 200
  time_horizon: 16
  summary_freq: 100
  hyperparameters: {batch_size: 32, buffer_size: 64}
  network_settings: {hidden_units: 8}
"""


def test_the_stock_trainer_trains_on_a_served_game(stock_mlagents, tmp_path):
    build = served_build(tmp_path / "game.x86_64", "gym:CartPole-v1", "--agents", 4, "--no-bridge")
    (tmp_path / "settings.yaml").write_text(STOCK_SETTINGS)
    command = [stock_mlagents / "bin/mlagents-learn", "settings.yaml", "--no-graphics"]
    command += ["--env", build, "--base-port", str(free_port())]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Step: 200" in done.stdout + done.stderr
    assert (tmp_path / "results/ppo/CartPole-v1.onnx").exists()
