"""The editor's logic: reading models, checking an agent, and running the command line."""

import json
import socket
import sys
import time
from dataclasses import replace

import onnx
import pytest

from playalike import progress
from playalike.games.spec import ActionSpec, Sensor, Timing
from playalike.runtime.metadata import METADATA_KEY, ModelMetadata

SENSORS = (
    Sensor("Entities", (8, 6)),
    Sensor("Goal", (5,)),
    Sensor("StackingSensor_size3_VectorSensor_size2", (6,)),
)
FITTING = ModelMetadata(
    personas=("careful", 'kühn "fixed_mix":{'),
    behaviour="Walker",
    sensors=SENSORS,
    actions=ActionSpec(0, (3, 2)),
    timing=Timing(0.02, 5),
)


@pytest.fixture
def model_with(tmp_path):
    def save(**changes):
        model = onnx.helper.make_model(onnx.helper.make_graph([], "empty", [], []))
        described = FITTING.model_copy(update=changes).model_dump_json(warnings=False)
        onnx.helper.set_model_props(model, {"other": "text", METADATA_KEY: described})
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.onnx"
        onnx.save(model, path)
        return path

    return save


@pytest.fixture
def job(harness, package):
    """Starts a command from one process and follows it from others, as across a script reload."""

    class Job:
        folder = harness.home / "a job's $folder"

        def start(self, *arguments):
            launcher = package / "Editor" / "Training"
            harness("Editing.Start", self.folder, sys.executable, launcher, arguments)

        def wait_for(self, name, text=""):
            path = self.folder / name
            while not (path.exists() and text in path.read_text(encoding="utf-8")):
                time.sleep(0.1)
            return harness("Editing.Look", self.folder)

    return Job()


def test_sliders_are_named_by_the_models_metadata(harness, model_with):
    many = tuple(f"style{n}" for n in range(17))
    changes = [
        {},
        {"timing": None},
        {"fixed_mix": {"careful": 1}},
        {"personas": many},
        {"format": 2},
    ]
    plain, untimed, fixed, crowded, newer = harness(
        "Editing.ReadModels", [model_with(**change) for change in changes]
    )

    assert plain == untimed == {"sliders": list(FITTING.personas), "fault": None}
    assert fixed == {"sliders": [], "fault": None}
    assert "not 17" in crowded["fault"]
    assert "newer Playalike" in newer["fault"]


def test_stock_models_have_no_sliders(harness, unity_files):
    paths = sorted(unity_files.rglob("*.onnx"))

    assert paths
    assert harness("Editing.ReadModels", paths) == [None] * len(paths)


def test_an_agent_is_checked_against_its_model(harness, model_with):
    models = [
        model_with(),
        model_with(timing=None),
        model_with(sensors=(replace(SENSORS[0], shape=(4, 6)), *SENSORS[1:])),
        model_with(actions=ActionSpec(0, (2, 3))),
        model_with(timing=Timing(0.02, 4)),
        model_with(timing=Timing(0.01, 10)),
    ]
    seen = harness.run("Editing.Check", ["Entities"], models)["seen"]

    fitting, untimed, (sensors,), (actions,), (timing,), (same_pace,) = seen["fits"]
    assert fitting == untimed == seen["names"] == []
    assert "senses Entities (4x6)" in sensors
    assert "has Entities (8x6)" in sensors
    assert "[2, 3]" in actions
    assert "Decision Period to 4" in timing
    assert "Decision Period to 10" in same_pace


def test_names_that_would_take_the_sliders_input_are_found(harness):
    seen = harness.run("Editing.Check", ["Zebra", "alpha", "alpha", "Враги", "zzz"], [])["seen"]

    assert seen["foreseen"] == [name for name in seen["real"] if not name.startswith("zz_")]
    assert seen["real"][seen["real"].index("zz_probe") + 1 :] == ["zzz", "Враги"]
    assert [fault.split()[2:5] for fault in seen["names"]] == [
        *(["are", "called", "alpha,"], ["zzz", "sorts", "after"], ["Враги", "sorts", "after"])
    ]


def test_a_command_outlives_its_starter_and_gets_its_arguments_as_text(harness, job):
    harness("Recording.Play", ["tap: F6", "win"])
    folder = (harness.home / "recordings").rename(harness.home / "l'été; $HOME %PATH% & 慎重")
    job.start("inspect", folder, "--json")
    state = job.wait_for("status.txt")

    assert (state["IsRunning"], state["HasSucceeded"]) == (False, True)
    assert "careful" in json.dumps(json.loads(state["Result"]))


def test_a_failure_shows_the_commands_own_words(job):
    job.start("inspect", "nowhere é")
    state = job.wait_for("status.txt")

    assert not state["HasSucceeded"]
    assert state["Notices"].startswith("Error: nowhere é")


def test_the_wait_for_play_is_noticed_and_can_be_cancelled(harness, job):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    job.start("doctor", f"editor:{port}")
    try:
        state = job.wait_for("log.txt", "Play")
    finally:
        harness("Editing.Cancel", job.folder)

    assert (state["IsRunning"], state["HasAskedForPlay"]) == (True, True)
    assert not job.wait_for("status.txt")["IsRunning"]


def test_progress_is_read_from_what_python_prints(job, monkeypatch, capsys):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    with progress.progress("Training", 100) as bar:
        bar.update(7)
        bar.update(42, "likeness: 99%")
    job.folder.mkdir()
    (job.folder / "log.txt").write_text(f"A notice.\n{capsys.readouterr().err}", encoding="utf-8")
    state = job.wait_for("log.txt")

    assert state["Share"] == pytest.approx(0.42)
    assert state["Progress"].endswith("left. likeness: 99%")
    assert state["Notices"].startswith("A notice.\nPython ended without")
