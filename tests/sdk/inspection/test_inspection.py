import json
import os
import shutil
from dataclasses import replace

import onnx
import pytest

import playalike
from playalike.games.spec import ActionSpec, Sensor, Timing
from playalike.recordings.writing import write_take
from playalike.runtime.metadata import METADATA_KEY, ModelMetadata
from tests.sdk.recordings.takes import SPEC, make_episode, make_take, with_sensors

NAMED = replace(
    SPEC, actions=ActionSpec(1, (3,), ("steer", "wait", "run", "jump")), timing=Timing(0.02, 10)
)


def kinds(path):
    return [problem.kind for problem in playalike.inspect(path).problems]


def test_a_persona_is_summed_up(tmp_path):
    won, lost = make_episode(2400, spec=NAMED), make_episode(600, spec=NAMED, outcome=False)
    for episode, choice in ((won, 1), (lost, 0)):
        episode.actions.continuous[:] = 0
        episode.actions.discrete[:] = choice
        write_take(tmp_path / "runner", [episode])
    result = playalike.inspect(tmp_path)
    assert result.personas[0].model_dump() == {
        "name": "runner",
        "files": 2,
        "episodes": 2,
        "decisions": 3000,
        "minutes": pytest.approx(10),
        "completed": 1,
        "idle_share": 0.2,
        "unused_actions": ["steer", "jump"],
    }
    assert (
        " ".join(result.describe().splitlines()[1].split()) == "runner 2 2 10.0 1 20% steer, jump"
    )
    assert result.problems == []


def test_a_persona_that_never_acts_is_named(tmp_path):
    episode = make_episode()
    episode.actions.continuous[:] = episode.actions.discrete[:] = 0
    assert kinds(write_take(tmp_path, [episode])) == ["too_little_play", "idle"]


def test_cuts_mismatches_and_copies_are_named(tmp_path):
    take = make_take(tmp_path, (3000,))
    shutil.copyfile(take, tmp_path / "twin.demo")
    (tmp_path / "cut.demo").write_bytes(take.read_bytes()[:5000])
    newest = make_take(tmp_path, spec=with_sensors(Sensor("state", (4,))))
    os.utime(newest, (0, take.stat().st_mtime + 60))
    assert [(p.kind, p.file.name) for p in playalike.inspect(tmp_path).problems] == [
        ("cut", "cut.demo"),
        ("mismatch", "take-002.demo"),
        ("copy", "twin.demo"),
    ]


def test_the_command_prints_one_json_document(tmp_path, playalike_command):
    make_take(tmp_path / "[bold]")
    document = json.loads(playalike_command("inspect", tmp_path, "--episodes", "--json").stdout)
    assert [(e["persona"], e["index"], e["end"]) for e in document["episodes"]] == [
        ("[bold]", 0, 0.5),
        ("[bold]", 1, 0.4),
        ("[bold]", 2, 0.3),
    ]
    assert "does not exist" in playalike_command("inspect", tmp_path / "x", status=2).stderr


@pytest.mark.parametrize(
    ("name", "shapes", "actions", "memory"),
    [
        ("Hallway/Hallway.onnx", [(105,), (3,)], ActionSpec(0, (5,)), 128),
        ("spoorado/pushToBackWallA.onnx", [(147,), (126,), (16,)], ActionSpec(2, (2,)), 0),
        (
            "BufferSensor/discrete_rank2_vector_v2_0.onnx",
            [(20, 23), (10,), (8,)],
            ActionSpec(0, (3, 3, 3)),
            0,
        ),
    ],
)
def test_stock_models_are_described(unity_files, name, shapes, actions, memory):
    result = playalike.inspect(unity_files / name)
    assert [sensor.shape for sensor in result.spec.sensors] == shapes
    assert (result.spec.actions, result.memory_size) == (actions, memory)
    assert (result.personas, result.slider, result.problems) == ((), None, [])


def test_personas_the_slider_and_contract_problems_are_described(unity_files, tmp_path):
    model = onnx.load(unity_files / "Hallway/Hallway.onnx")
    metadata = ModelMetadata(
        personas=("bold", "quick", "shy"),
        behaviour="Hallway",
        sensors=(Sensor("rays", (105,)),),
        actions=ActionSpec(0, (5,)),
    )
    model.metadata_props.add(key=METADATA_KEY, value=metadata.model_dump_json())
    model.graph.output.remove(next(o for o in model.graph.output if o.name == "version_number"))
    onnx.save(model, tmp_path / "persona.onnx")
    text = playalike.inspect(tmp_path / "persona.onnx").describe()
    for expected in ("bold, quick, shy", "obs_1", "rays [105]", "version_number is missing"):
        assert expected in text
