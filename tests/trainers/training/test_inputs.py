"""A game that changes its sensors after it was recorded, from training to playtest."""

import json
import os
import shutil
from dataclasses import replace
from typing import ClassVar

import numpy as np
import onnx
import pytest

import playalike
from playalike import InputError
from playalike.games.spec import Sensor
from playalike.runtime.model import Model
from playalike_examples.batched_game import BatchedGame
from playalike_trainers import discover, export, train
from playalike_trainers.training.checkpoint import Checkpoint
from tests.trainers.lane import Lane
from tests.trainers.training.test_command import BRIEF

SIZES = {"Place": 4, "Wind": 2, "Noise": 4}


class Weather(Lane):
    """Only Place matters. Noise has its shape, and would ruin a model that took it for Place."""

    options: ClassVar = {**Lane.options, "sensors": "their names, in order"}

    def __init__(self, launch):
        super().__init__(launch)
        self._names = launch.options["sensors"].split(",")
        own = tuple(Sensor(name, (SIZES[name],)) for name in self._names)
        BatchedGame.__init__(self, launch, replace(self.spec, sensors=own))

    def sense(self, agents):
        (place,) = super().sense(agents)
        values = {"Place": place, "Wind": place[:, :2] * 0, "Noise": np.full_like(place, 99)}
        return [values[name] for name in self._names]


def game(sensors):
    return f"python:{__name__}:Weather?sensors={sensors}"


def input_widths(model):
    inputs = onnx.load(model).graph.input
    return [one.type.tensor_type.shape.dim[1].dim_value for one in inputs if "obs" in one.name]


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    """Takes from two versions of the game. The newer has swapped its sensors and gained Noise."""
    folder = tmp_path_factory.mktemp("recordings")
    for day, sensors in enumerate(("Place,Wind", "Wind,Noise,Place")):
        for persona in ("hop", "walk"):
            take = playalike.record(game(sensors), persona, folder, scripted=True, episodes=15).file
            os.utime(take, (day, day))
    return folder


@pytest.fixture(scope="module")
def run(recordings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    return train(recordings, folder, game("Noise,Place"), without=["Noise"], recipe=BRIEF)


def test_an_added_sensor_is_refused_with_the_remedy(recordings, tmp_path):
    for address in (game("Noise,Place"), None):
        with pytest.raises(
            InputError, match=r"take-001\.demo .* Noise is missing.*--without Noise"
        ):
            train(recordings, tmp_path, address)
    with pytest.raises(InputError, match=r"Nosie names no sensor.*Noise"):
        train(recordings, tmp_path, without="Nosie")
    with pytest.raises(InputError, match="no sensors left"):
        train(recordings, tmp_path, without=list(SIZES))


def test_the_file_has_the_games_numbering_and_never_reads_what_was_left_out(run, tmp_path):
    assert run.steps > 0
    assert [likeness.completion for likeness in run.evaluation.personas] == [1, 1]
    assert "ignores Noise" in run.describe()
    assert input_widths(run.model) == [4, 4, 2]
    fixed = export(run.model.parent, tmp_path / "fixed.onnx", "hop").model
    assert input_widths(fixed) == [4, 4]
    for path in (run.model, fixed):
        read = {name for node in onnx.load(path).graph.node for name in node.input}
        assert read & {"obs_0", "obs_1"} == {"obs_1"}
    inspection = playalike.inspect(run.model)
    assert (inspection.slider, inspection.ignored, inspection.problems) == ("obs_2", ["Noise"], [])


def test_with_no_game_the_newest_take_stands_for_it(recordings, tmp_path, playalike_command):
    options = "--without", "Noise", "--without", "Wind", "--minutes", 0.02, "--json"
    done = playalike_command("train", recordings, "--out", tmp_path, *options)
    assert json.loads(done.stdout)["ignored"] == ["Wind", "Noise"]
    assert "take-002.demo" in done.stderr
    assert input_widths(tmp_path / "persona.onnx") == [2, 4, 4, 2]
    assert Model(tmp_path / "persona.onnx").spec.sensors == (Sensor("Place", (4,)),)


@pytest.mark.parametrize("sensors", ["Noise,Place", "Place,Wind"])
def test_the_model_is_judged_by_name_with_a_warning_where_unity_would_go_wrong(
    run, recordings, sensors, tmp_path, caplog
):
    evaluation = playalike.evaluate(run.model, game(sensors), recordings, episodes=8)
    assert [likeness.completion for likeness in evaluation.personas] == [1, 1]
    assert ("renumber" in caplog.text) == (sensors != "Noise,Place")
    results = playalike.playtest(
        run.model, game=game(sensors), out=tmp_path, episodes=10, served=False, builds=1
    )
    assert (results.findings, results.notes) == ([], [])


@pytest.mark.parametrize("resume", [True, False])
def test_going_on_renumbers_the_inputs_for_the_game_as_it_is_now(run, recordings, tmp_path, resume):
    earlier = shutil.copytree(run.model.parent, tmp_path / "earlier")
    out = earlier if resume else tmp_path / "later"
    options = {"method": "cloning", "resume": resume, "start_from": None if resume else earlier}
    with pytest.raises(InputError, match=r"has gained Wind.*--without Wind"):
        train(recordings, out, game("Wind,Place,Noise"), **options)
    with pytest.raises(InputError, match="has learnt from Place"):
        train(recordings, out, without="Place", **options)
    with pytest.raises(InputError, match=r"does not match.*train afresh"):
        train(recordings, out, game("Wind,Noise"), **options)
    result = train(recordings, out, game("Place,Wind,Noise"), without="Wind", **options)
    assert Checkpoint.read(out).state.metadata.used == (0,)
    assert input_widths(result.model) == [4, 2, 4, 2]
    assert [likeness.completion for likeness in result.evaluation.personas] == [1, 1]


def test_discovery_reads_takes_from_both_versions_alike(recordings, tmp_path):
    found = discover(recordings, tmp_path)
    pairs = {(episode.file.parent.name, episode.style) for episode in found.episodes}
    assert len(pairs) == len(found.styles) == 2
