"""What a night of training may meet. Each fault comes at a count of steps or writes."""

import itertools
import multiprocessing
import pickle
import shutil
import sys
from pathlib import Path
from random import Random

import numpy as np
import psutil
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import playalike
import playalike_trainers
from playalike.errors import DiskFullError, InputError, RunError
from playalike.games.unity.game import UnityGame
from playalike.playtesting.folder import read_results
from playalike.playtesting.replaying import _Script
from playalike.runtime.model import Model
from playalike_trainers.discovery.encoder import load_encoder
from playalike_trainers.imitation.ppo import Ppo
from playalike_trainers.imitation.recipe import Recipe
from playalike_trainers.training import command, run
from playalike_trainers.training.checkpoint import Checkpoint
from playalike_trainers.training.curves import Curves
from tests.full_disk import contents, fill_disk
from tests.sdk.games.unity.stand_in import assert_gone, freezer
from tests.trainers.lane import ADDRESS

BRIEF = Recipe(batch=1024, batches_per_evaluation=2, patience=1, most_steps=2000)


@pytest.fixture
def go_on(lane_recordings, lane_run):
    """Trains in the live game, from a clone that already completes every episode."""

    def train(out, **options):
        options |= {"recipe": BRIEF, "start_from": lane_run.model.parent}
        return playalike_trainers.train(lane_recordings, out, ADDRESS, **options)

    return train


@pytest.fixture
def no_child_is_left():
    before = set(psutil.Process().children(recursive=True))
    yield
    assert set(psutil.Process().children(recursive=True)) <= before


def before_each(monkeypatch, kind, method, act):
    """Calls `act(instance, number of earlier calls)` before a method."""
    usual, calls = getattr(kind, method), itertools.count()

    def preceded(self, *arguments):
        act(self, next(calls))
        return usual(self, *arguments)

    monkeypatch.setattr(kind, method, preceded)


@pytest.mark.usefixtures("no_child_is_left")
def test_one_build_of_four_killed_and_another_frozen(go_on, tmp_path, monkeypatch, caplog):
    freeze, games = freezer(monkeypatch), []

    def kill_in_the_first_evaluation(game, steps):
        if steps == 20:
            games.append((game, game.pids))
            psutil.Process(game.pids[1]).kill()

    def freeze_while_learning(ppo, updates):
        if updates == 0:
            game, first_pids = games[0]
            assert np.equal(game.pids, first_pids).tolist() == [True, False, True, True]
            freeze(game.pids[3])

    before_each(monkeypatch, UnityGame, "step", kill_in_the_first_evaluation)
    before_each(monkeypatch, Ppo, "update", freeze_while_learning)
    out = tmp_path / "entraînement de nuit"
    result = go_on(out, builds=4, agents=8)
    assert result.steps > 0 and result.evaluation is not None
    killed, frozen = (message for message in caplog.messages if "Starting it again" in message)
    assert "(copy 2)" in killed and killed.endswith(str(out / "logs" / "player-1.log"))
    assert "(copy 4) stopped" in frozen and frozen.endswith("player-3.log")
    first = Checkpoint.read(out).state.scores[0]
    assert [(one.completion, one.duration < 1.2) for one in first.personas] == [(1, True)] * 2


@pytest.mark.usefixtures("no_child_is_left")
def test_a_game_that_keeps_dying_costs_nothing_that_was_learnt(go_on, tmp_path, monkeypatch):
    monkeypatch.setattr(command, "MAX_RESTARTS", 1)

    def kill(game, steps):
        if steps % 10 == 9:
            psutil.Process(game.pids[0]).kill()

    before_each(monkeypatch, UnityGame, "step", kill)
    with pytest.raises(RunError, match=r"(?s)lost 2 times.*--resume"):
        go_on(tmp_path, served=True)
    assert Model(tmp_path / "persona.onnx").personas == ("hop", "walk")
    assert (tmp_path / "report.html").exists()


def train_until_killed(recordings, out, moment, told):
    """Dies at its `moment`-th touch of a file after learning begins, having told what it found."""
    torch.set_num_threads(1)
    patch, touches = pytest.MonkeyPatch(), itertools.count()
    patch.setattr(run, "SECONDS_BETWEEN_CHECKPOINTS", -1)

    def die_in_time(event, details):
        is_touch = event in ("open", "os.rename") and str(details[0]).startswith(str(out))
        if is_touch and next(touches) >= moment[0] and event == moment[1]:
            psutil.Process().kill()

    def tell(ppo, updates):
        if updates == 0:
            found = Checkpoint(None, {})
            found.store({"policy": ppo.policy, **ppo.parts()})
            pids = [child.pid for child in psutil.Process().children(recursive=True)]
            told.send(({name: value.numpy() for name, value in found.tensors.items()}, pids))
            told.recv()
            sys.addaudithook(die_in_time)

    before_each(patch, Ppo, "update", tell)
    playalike_trainers.train(recordings, out, ADDRESS, resume=True, served=True)


def start(*arguments):
    """Where processes can be forked, torch is imported once for all of them."""
    method = "spawn" if sys.platform == "win32" else "forkserver"
    context = multiprocessing.get_context(method)
    context.set_forkserver_preload(["playalike_trainers.training.command", "torch._dynamo"])
    ours, theirs = context.Pipe()
    trainer = context.Process(target=train_until_killed, args=(*arguments, theirs), daemon=True)
    trainer.start()
    theirs.close()
    return trainer, ours


def test_a_trainer_killed_at_random_moments_resumes_with_everything(
    go_on, lane_recordings, tmp_path
):
    out, random = tmp_path / "run", Random(9)
    first = go_on(out)
    stored = Checkpoint.read(out)
    stored.state.recipe = BRIEF.model_copy(update={"most_steps": None, "patience": 99})
    stored.write(out)
    for event in ("open", "os.rename", "os.rename"):
        stored = Checkpoint.read(out)
        trainer, pipe = start(lane_recordings, out, (random.randrange(1, 6), event))
        found, pids = pipe.recv()
        family = [psutil.Process(pid) for pid in pids]
        assert not list(out.glob(".*.part"))
        pipe.send("go on")
        trainer.join()
        assert trainer.exitcode not in (0, 1)
        assert_gone(family)
        parts = {name.split("/")[0] for name in found}
        assert parts >= {"policy", "critic", "discriminators", "discriminator_optimiser"}
        assert found.keys() == {n for n in stored.tensors if not n.startswith(("best/", "sample/"))}
        np.testing.assert_equal(found, {name: stored.tensors[name].numpy() for name in found})
        after = Checkpoint.read(out).state
        assert after.steps >= stored.state.steps and after.seconds >= stored.state.seconds
        assert after.scores[: len(stored.state.scores)] == stored.state.scores
        assert Model(out / "persona.onnx").personas == ("hop", "walk")
    assert list(out.glob(".*.part"))
    assert after.steps > first.steps


@pytest.mark.usefixtures("no_child_is_left")
def test_two_runs_at_once_share_recordings_and_a_machine(lane_recordings, lane_run, tmp_path):
    def train(name):
        options = {"start_from": lane_run.model.parent, "served": True}
        return playalike_trainers.train(
            lane_recordings, tmp_path / name, ADDRESS, "cloning", **options
        )

    results = []
    with pytest.MonkeyPatch.context() as patch:
        # The second is run from start to end while the first is in the middle of an episode.
        before_each(patch, UnityGame, "step", lambda _, n: n == 9 and results.append(train("b")))
        results.append(train("a"))
    completions = [[one.completion for one in result.evaluation.personas] for result in results]
    assert completions == [[1, 1], [1, 1]]


@pytest.mark.parametrize(
    "file", ["draft.onnx", "events.out.*", ".checkpoint.*", ".persona.*", ".report.*"]
)
def test_a_full_disk_is_one_error_and_spares_the_run(
    lane_recordings, lane_run, tmp_path, monkeypatch, file
):
    out = shutil.copytree(lane_run.model.parent, tmp_path / "run")
    stored = Checkpoint.read(out)
    stored.state.cloned = file != "events.out.*"
    stored.write(out)
    before = contents(out)
    with monkeypatch.context() as patch:
        fill_disk(patch, file)
        with pytest.raises(DiskFullError, match="its disk is full") as caught:
            playalike_trainers.train(lane_recordings, out, resume=True)
    assert caught.value.exit_status == 3
    assert not list(out.glob(".*.part"))
    assert Checkpoint.read(out).state.losses == stored.state.losses
    assert Model(out / "persona.onnx").personas == ("hop", "walk")
    assert (out / "report.html").read_bytes() == before[out / "report.html"]


@pytest.mark.parametrize(
    ("file", "room"), [("*.demo", 20_000), ("*.json*", 9), (".playalike-*", 9)]
)
def test_a_full_disk_spares_the_episodes_recorded_so_far(tmp_path, monkeypatch, file, room):
    playalike.record(ADDRESS, "hop", tmp_path, scripted=True, episodes=3)
    before = contents(tmp_path)
    with monkeypatch.context() as patch:
        fill_disk(patch, file, room)
        with pytest.raises(DiskFullError, match="hop cannot be written"):
            playalike.record(ADDRESS, "hop", tmp_path, scripted=True, episodes=50)
    assert contents(tmp_path).items() >= before.items()
    completed = sum(episode.completed for episode in playalike.read_recordings(tmp_path))
    assert completed > 3 if file == "*.demo" else completed == 3


def test_tensorboard_reads_the_curves_while_they_are_written(tmp_path):
    curves = Curves(tmp_path)
    curves.add({"live/kl": np.float32(0.5), "live/entropy": 2}, 7)
    (point,) = EventAccumulator(str(tmp_path)).Reload().Scalars("live/kl")
    curves.close()
    assert (point.step, point.value) == (7, 0.5)


class Trap:
    """Unpickling this makes a file."""

    def __init__(self, path):
        self._path = path

    def __reduce__(self):
        return Path.touch, (self._path,)


PICKLERS = [
    (pickle.dump, pickle.load),
    (torch.save, lambda file: torch.load(file, weights_only=False)),
    (lambda it, file: np.savez(file, format=it), lambda f: np.load(f, allow_pickle=True)["format"]),
]
READERS = {
    "checkpoint.safetensors": lambda path: Checkpoint.read(path.parent),
    "encoder.safetensors": load_encoder,
    "persona.onnx": Model,
    "results.json": lambda path: read_results(path.parent),
    "replay.npz": _Script.read,
    **dict.fromkeys(
        ["manifest.json", *(f"take.{kind}" for kind in ("demo", "csv", "parquet", "npz", "pkl"))],
        lambda path: playalike.read_recordings(path.parent),
    ),
}


@pytest.mark.parametrize("name", READERS)
def test_no_stored_file_is_ever_unpickled(tmp_path, name):
    path, sprung = tmp_path / name, tmp_path / "sprung"
    for save, careless_reader in PICKLERS:
        with path.open("wb") as file:
            save(Trap(sprung), file)
        with pytest.raises(InputError):
            READERS[name](path)
        assert not sprung.exists()
        with path.open("rb") as file:
            careless_reader(file)
        sprung.unlink()
