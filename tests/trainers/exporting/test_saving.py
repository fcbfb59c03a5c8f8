import json

import numpy as np
import onnx
import pytest
import torch

import playalike_trainers
from playalike.errors import InputError, RunError
from playalike.games.spec import ActionSpec, Sensor, Voxels
from playalike.runtime import contract
from playalike.runtime.metadata import ModelMetadata
from playalike.runtime.model import Model
from playalike_trainers.exporting import saving
from playalike_trainers.networks.blueprint import Blending, Blueprint
from playalike_trainers.networks.policy import Policy

EVERY_SENSOR = (
    Sensor("Buffer", (4, 3)),
    Sensor("Camera", (3, 50, 70), compressed=True),
    Sensor("Grid", (5, 7, 7)),
    Voxels((5, 5, 5), 4).sensor("Map"),
    Sensor("Rays", (9,)),
    Sensor("StackingSensor_size2_Map_3x1x3_classes3", (18,)),
)
HYBRID = ActionSpec(2, (3, 2))


def save(path, sensors=EVERY_SENSOR, actions=HYBRID, personas=("a", "b"), **options):
    torch.manual_seed(0)
    policy = Policy(Blueprint(sensors=sensors, actions=actions, personas=personas, **options))
    metadata = ModelMetadata(personas=personas, behaviour="B", sensors=sensors, actions=actions)
    saving.save_model(path, policy, metadata, [torch.rand(8, *s.shape) * 3 for s in sensors])
    return Model(path)


def answer(model, count, weights=1.0, **options):
    observations = [np.ones((count, *sensor.shape), np.float32) for sensor in model.spec.sensors]
    mixes = np.zeros((count, len(model.personas))) + weights
    memory = np.zeros((count, model.memory_size), np.float32)
    return model.run(observations, mixes, memory, **options).actions


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"network": "paper"},
        {"network": "paper", "sensors": EVERY_SENSOR[:1], "recalls_frames": False},
        {
            "sensors": EVERY_SENSOR[1:2],
            "recalls_frames": False,
            "blending": Blending(kind="between"),
        },
        {"actions": ActionSpec(3), "blending": Blending(kind="hold")},
        {"actions": ActionSpec(0, (1, 6)), "personas": ("only",)},
        {"persona_heads": False, "recalls_actions": False, "recalls_frames": False},
    ],
)
def test_every_kind_of_game_exports_and_runs_at_any_batch_size(tmp_path, options):
    model = save(tmp_path / "m.onnx", **options)
    for count in (1, 5):
        actions = answer(model, count, weights=0.0)
        assert actions.continuous.shape == (count, model.spec.actions.continuous)
        assert (np.abs(actions.continuous) <= 1).all()
        assert (actions.discrete < model.spec.actions.branches).all()
    assert list(tmp_path.iterdir()) == [model.path]


def test_the_graph_masks_and_samples(tmp_path):
    model = save(tmp_path / "m.onnx", EVERY_SENSOR[4:5])
    allowed = np.tile([True, False, True, False, True], (2000, 1))
    actions = answer(model, 2000, allowed=allowed)
    assert set(actions.discrete[:, 0]) == {0, 2}
    assert set(actions.discrete[:, 1]) == {1}
    steady = answer(model, 2000, allowed=allowed, deterministic=True)
    assert len(np.unique(steady.discrete, axis=0)) == 1
    assert np.ptp(steady.continuous, axis=0).max() < 1e-6


def test_one_nan_observation_leaves_no_trace(tmp_path):
    model = save(tmp_path / "m.onnx", EVERY_SENSOR[4:5])
    memory = np.zeros((1, model.memory_size), np.float32)
    answer = model.run([np.full((1, 9), np.nan)], np.ones((1, 2)), memory)
    assert np.isfinite(answer.memory).all()
    assert np.isfinite(answer.actions.continuous).all()


def test_unity_imports_every_operator_that_we_emit(unity_operators):
    lines = unity_operators.read_text().splitlines()
    assert {line for line in lines if not line.startswith("#")} >= contract.EMITTED_OPERATORS


def test_a_file_that_breaks_the_contract_never_replaces_a_good_one(tmp_path, monkeypatch):
    good = save(tmp_path / "m.onnx", EVERY_SENSOR[4:5]).path.read_bytes()
    monkeypatch.setattr(saving, "OPSET", 17)
    with pytest.raises(RunError, match="opset 17"):
        save(tmp_path / "m.onnx", EVERY_SENSOR[4:5])
    assert (tmp_path / "m.onnx").read_bytes() == good


def test_a_file_that_disagrees_with_torch_is_refused(tmp_path, monkeypatch):
    serialise = saving._serialise

    def then_drift(graph, metadata):
        content = serialise(graph, metadata)
        graph.actor.policy.output.bias += torch.rand_like(graph.actor.policy.output.bias) * 0.01
        return content

    monkeypatch.setattr(saving, "_serialise", then_drift)
    with pytest.raises(RunError, match="continuous actions differ"):
        save(tmp_path / "m.onnx", EVERY_SENSOR[4:5])


def interface(path):
    graph = onnx.load(path).graph

    def describe(entries):
        tensors = {entry.name: entry.type.tensor_type for entry in entries}
        return {
            name: (tensor.elem_type, [size.dim_value for size in tensor.shape.dim])
            for name, tensor in tensors.items()
        }

    return describe(graph.input), describe(graph.output)


def test_a_model_of_real_recordings_has_the_interface_of_the_real_export(unity_files, tmp_path):
    for take in (unity_files / "spoorado").glob("*.demo"):
        (tmp_path / "recordings" / take.stem).mkdir(parents=True)
        (tmp_path / "recordings" / take.stem / take.name).write_bytes(take.read_bytes())
    result = playalike_trainers.train(tmp_path / "recordings", tmp_path / "run")
    inputs, outputs = interface(result.model)
    real_inputs, real_outputs = interface(unity_files / "spoorado/pushToBackWallA.onnx")
    assert inputs.pop("obs_3") == (onnx.TensorProto.FLOAT, [0, 4])
    assert inputs.pop("recurrent_in") == outputs.pop("recurrent_out")
    assert inputs == real_inputs
    assert outputs.keys() == real_outputs.keys()
    for name, (kind, shape) in real_outputs.items():
        assert (outputs[name][0], len(outputs[name][1])) == (kind, len(shape))
    stored = json.loads(onnx.load(result.model).metadata_props[0].value)
    assert stored["personas"] == [
        "basicTranining",
        "middleTrainning",
        "push4WallsB",
        "pushToBackWallA",
    ]


def test_a_fixed_mix_has_no_slider_and_plays_that_mix(lane_run, tmp_path, playalike_command):
    path = tmp_path / "hopper.onnx"
    playalike_command("export", lane_run.model.parent, "--out", path, "--mix", "hop=3,walk=1")
    model = Model(path)
    assert "obs_1" not in interface(path)[0]
    counts = np.bincount(answer(model, 4000).discrete[:, 0], minlength=3)
    assert counts[2] / counts[1:3].sum() == pytest.approx(0.75, abs=0.06)


def test_export_names_what_is_wrong(lane_run, tmp_path):
    with pytest.raises(InputError, match="personas are: hop, walk"):
        playalike_trainers.export(lane_run.model.parent, tmp_path / "m.onnx", "run=1")
    with pytest.raises(InputError, match=r"holds no checkpoint\.safetensors"):
        playalike_trainers.export(tmp_path, tmp_path / "m.onnx")
    (tmp_path / "checkpoint.safetensors").write_bytes(b"not a checkpoint")
    with pytest.raises(InputError, match="is damaged"):
        playalike_trainers.export(tmp_path, tmp_path / "m.onnx")
