import numpy as np
import pytest
import torch

import playalike_trainers
from playalike.games.game import Actions
from playalike.games.spec import ActionSpec, GameSpec, Sensor
from playalike.recordings.episode import Episode
from playalike.recordings.writing import write_take
from playalike.runtime.model import Model
from playalike_trainers.imitation import cloning
from playalike_trainers.training.checkpoint import Checkpoint
from tests.trainers.lane import ADDRESS


def test_frames_are_remembered_in_a_game_that_needs_them(record_lane, tmp_path, monkeypatch):
    monkeypatch.setattr(cloning, "FEWEST_STEPS", 600)
    address = f"{ADDRESS}?kind=cue"
    result = playalike_trainers.train(record_lane(address, 200), tmp_path, address, "cloning")
    assert Checkpoint.read(tmp_path).state.best_blueprint.recalls_frames
    # With no memory, the best that can be done is to guess: one half.
    assert min(likeness.completion for likeness in result.evaluation.personas) > 0.9


def test_frames_are_not_remembered_where_they_do_not_help(lane_run):
    assert not Checkpoint.read(lane_run.model.parent).state.best_blueprint.recalls_frames


def test_a_clone_that_could_copy_its_last_action_looks_instead(tmp_path):
    """The player follows a flickering light, which in the recordings never changes side."""
    random = np.random.default_rng(0)
    spec = GameSpec("Light", (Sensor("Light", (1,)),), ActionSpec(0, (2,)))
    episodes = []
    for number in range(40):
        lit = np.full(201, number % 2 == 0)
        seen = (2.0 * lit - 1 + random.normal(0, 0.8, 201))[:, None].astype(np.float32)
        actions = Actions(np.zeros((200, 0), np.float32), lit[:-1, None].astype(np.int32))
        episodes.append(Episode(spec, [seen], actions, np.zeros(200, np.float32), "game"))
    write_take(tmp_path / "recordings" / "watcher", episodes)
    model = Model(playalike_trainers.train(tmp_path / "recordings", tmp_path / "run").model)
    assert not Checkpoint.read(tmp_path / "run").state.best_blueprint.recalls_actions
    memory = np.zeros((1, model.memory_size), np.float32)
    for light in [-1] * 20 + [1] * 4:
        answer = model.run([np.float32([[light]])], np.ones((1, 1)), memory, deterministic=True)
        memory = answer.memory
    assert answer.actions.discrete.item() == 1


def test_a_gradient_that_is_not_finite_changes_nothing():
    weight = torch.ones(2, requires_grad=True)
    optimiser = torch.optim.SGD([weight], 0.1)
    cloning.descend(optimiser, (weight * torch.nan).sum())
    assert weight.tolist() == [1, 1]
    cloning.descend(optimiser, weight[0] * 0.5)
    assert weight.tolist() == pytest.approx([0.95, 1])
