import json
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
import torch

import playalike
import playalike_trainers
from playalike.errors import InputError, RunError
from playalike.measures.traits import actions_of
from playalike.runtime.model import Model
from playalike.runtime.model_player import play_mixes
from playalike_trainers.imitation.ppo import Ppo
from playalike_trainers.imitation.recipe import RECIPES, Recipe
from playalike_trainers.training.checkpoint import Checkpoint
from playalike_trainers.training.clock import Clock
from playalike_trainers.training.folder import RunFolder
from tests.trainers.lane import ADDRESS, HOP, WALK

BRIEF = Recipe(batch=2048, batches_per_evaluation=2, patience=1)


def use_of_actions(model_path):
    """Each persona's share of each action."""
    with playalike.open_game(ADDRESS, seed=5) as game:
        played = list(play_mixes(game, Model(model_path), np.eye(2), 20))
    chosen = [actions_of([e for row, e in played if row == persona]).discrete for persona in (0, 1)]
    return [np.bincount(column[:, 0], minlength=5) / len(column) for column in chosen]


def test_the_clone_plays_each_persona_and_the_slider_is_true(lane_run):
    evaluation = lane_run.evaluation
    assert [likeness.completion for likeness in evaluation.personas] == [1, 1]
    assert max(likeness.divergence for likeness in evaluation.personas) < 0.01
    assert evaluation.slider.worst_error < 0.05
    assert evaluation.slider.blended == 1
    assert evaluation.recordings_unseen
    assert list((lane_run.model.parent / "curves").glob("events.out.tfevents.*"))
    assert "Persona Slider" in lane_run.describe()


def test_personas_that_take_different_routes_keep_to_one(record_lane, tmp_path):
    address = f"{ADDRESS}?kind=fork"
    result = playalike_trainers.train(record_lane(address), tmp_path, address, "cloning")
    assert Model(result.model).metadata.blending == "hold"
    assert {mix.completion for mix in result.evaluation.slider.mixes} == {1}


@pytest.mark.parametrize("swapped", [False, True])
def test_multigail_learns_from_random_weights_whatever_each_folder_holds(
    lane_recordings, tmp_path, swapped
):
    for source, name in zip(("hop", "walk"), "ba" if swapped else "ab", strict=True):
        shutil.copytree(lane_recordings / source, tmp_path / "recordings" / name)
    recipe = RECIPES["published"].model_copy(
        update={"batch": 2048, "batches_per_evaluation": 15, "patience": 1}
    )
    result = playalike_trainers.train(
        tmp_path / "recordings", tmp_path / "run", ADDRESS, recipe=recipe
    )
    hopper, walker = use_of_actions(result.model)[:: -1 if swapped else 1]
    assert hopper[HOP] > 0.7 > 0.15 > hopper[WALK]
    assert walker[WALK] > 0.7 > 0.15 > walker[HOP]


def test_the_clone_is_kept_when_live_training_spoils_it(lane_recordings, tmp_path):
    ruinous = BRIEF.model_copy(
        update={"learning_rate": 0.05, "entropy_weight": 50, "anchor_weight": 0}
    )
    result = playalike_trainers.train(lane_recordings, tmp_path, ADDRESS, recipe=ruinous)
    first, last = Checkpoint.read(tmp_path).state.scores
    assert last.penalty > first.penalty + 0.1
    assert (result.kept_steps, result.steps > 0) == (0, True)
    assert use_of_actions(result.model)[0][HOP] > 0.8


def test_resuming_restores_every_part(lane_recordings, tmp_path, monkeypatch):
    first = playalike_trainers.train(lane_recordings, tmp_path, ADDRESS, recipe=BRIEF)
    stored = Checkpoint.read(tmp_path)
    found = Checkpoint(stored.state, {})
    update = Ppo.update

    def look_first(ppo, batch):
        if not found.tensors:
            found.store({"policy": ppo.policy, **ppo.parts()})
        return update(ppo, batch)

    monkeypatch.setattr(Ppo, "update", look_first)
    second = playalike_trainers.train(lane_recordings, tmp_path, ADDRESS, resume=True)
    assert second.steps > first.steps
    assert {name.split("/")[0] for name in found.tensors} >= {"discriminators", "policy_optimiser"}
    for name, value in found.tensors.items():
        torch.testing.assert_close(value, stored.tensors[name], msg=name)


def test_new_recordings_and_a_forgotten_game_cost_no_model(lane_recordings, tmp_path):
    recordings, run = shutil.copytree(lane_recordings, tmp_path / "recordings"), tmp_path / "run"
    playalike_trainers.train(recordings, run, ADDRESS, recipe=BRIEF)
    before = Checkpoint.read(run)
    with pytest.raises(InputError, match="Give --game"):
        playalike_trainers.train(recordings, run, resume=True)
    playalike.record(ADDRESS, "hop", recordings, scripted=True, episodes=20)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Clock, "stopped", True)
        assert playalike_trainers.train(recordings, run, ADDRESS, resume=True).interrupted
    after = Checkpoint.read(run)
    assert len(after.state.losses) > len(before.state.losses)
    torch.testing.assert_close(after.get("best"), before.get("best"))


def test_nan_never_replaces_a_good_checkpoint(lane_recordings, tmp_path, monkeypatch):
    def poison(ppo, batch):
        ppo.policy.from_sensors.weight.data[0, 0] = torch.nan
        return {}

    monkeypatch.setattr(Ppo, "update", poison)
    with pytest.raises(RunError, match=r"not finite.*--resume"):
        playalike_trainers.train(lane_recordings, tmp_path, ADDRESS, recipe=BRIEF)
    assert all(value.isfinite().all() for value in Checkpoint.read(tmp_path).tensors.values())
    assert use_of_actions(tmp_path / "persona.onnx")[0][HOP] > 0.8


def start_training(recordings, run, *options):
    """The command in its own process, once it has a model to its name."""
    command = [sys.executable, "-m", "playalike_cli", "train", recordings, "--out", run, "--json"]
    command += ["--game", ADDRESS, "--served", "--recipe", "published", "--cloning", *options]
    trainer = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while not (run / "persona.onnx").exists():
        assert trainer.poll() is None, trainer.stderr.read()
        time.sleep(0.05)
    return trainer, psutil.Process(trainer.pid).children(recursive=True)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_still_exports_and_leaves_no_process(lane_recordings, tmp_path):
    trainer, games = start_training(lane_recordings, tmp_path)
    trainer.send_signal(signal.SIGINT)
    output, errors = trainer.communicate()
    assert trainer.returncode == 0, errors
    assert json.loads(output)["interrupted"]
    assert (tmp_path / "report.html").exists()
    assert games
    assert not any(game.is_running() for game in games)


def test_an_existing_run_is_replaced_only_when_asked(lane_run, lane_recordings, tmp_path):
    run = shutil.copytree(lane_run.model.parent, tmp_path / "run")
    (run / "notes.txt").write_text("mine")
    before = (run / "persona.onnx").read_bytes()
    with pytest.raises(InputError, match="already holds a run"):
        playalike_trainers.train(lane_recordings, run)
    with pytest.raises(InputError, match="does not match"):
        playalike_trainers.train(lane_recordings, run, "example:racing", overwrite=True)
    assert (run / "persona.onnx").read_bytes() == before
    playalike_trainers.train(lane_recordings, run, seed=1, overwrite=True)
    assert (run / "persona.onnx").read_bytes() != before
    assert (run / "notes.txt").read_text() == "mine"


def test_two_trainers_cannot_share_a_run(lane_recordings, tmp_path):
    with RunFolder(tmp_path).locked(), pytest.raises(InputError, match="Another `train`"):
        playalike_trainers.train(lane_recordings, tmp_path)


def test_recordings_of_another_game_are_refused_naming_both_shapes(lane_recordings, tmp_path):
    with pytest.raises(
        InputError, match=r"take-\d+\.demo does not match .*Place \[4\].*Entities \[6, 9\]"
    ):
        playalike_trainers.train(lane_recordings, tmp_path, "example:navigation")
    assert not (tmp_path / "persona.onnx").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "multigail"}, "Give --game"),
        ({"method": "dagger"}, "must be one of"),
        ({"minutes": 0}, "above 0"),
        ({"cloning": False}, "Give --game"),
        ({"device": "tpu"}, "must be one of"),
        ({"resume": True, "overwrite": True}, "only one"),
    ],
)
def test_bad_options_are_refused_at_once(lane_recordings, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        playalike_trainers.train(lane_recordings, tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()


def test_unlabelled_recordings_are_sent_to_discover(lane_recordings, tmp_path):
    shutil.copytree(lane_recordings / "hop", tmp_path / "heap")
    with pytest.raises(InputError, match="playalike discover"):
        playalike_trainers.train(tmp_path / "heap", tmp_path / "run")


def test_evaluate_compares_with_unseen_recordings_and_keeps_names_as_text(
    lane_recordings, tmp_path
):
    name = "<b>é" if sys.platform != "win32" else "b&é"
    shutil.copytree(lane_recordings / "hop", tmp_path / "recordings" / name)
    shutil.copytree(lane_recordings / "walk", tmp_path / "recordings" / "Walk")
    model = playalike_trainers.train(tmp_path / "recordings", tmp_path / "run").model
    evaluation = playalike.evaluate(
        model, ADDRESS, tmp_path / "recordings", tmp_path / "out", episodes=20
    )
    assert evaluation.recordings_unseen
    assert all(likeness.compared_decisions < 1000 for likeness in evaluation.personas)
    assert name not in (tmp_path / "out/evaluation.html").read_text(encoding="utf-8")
    with pytest.raises(InputError, match="has no recordings of"):
        playalike.evaluate(model, ADDRESS, lane_recordings)
