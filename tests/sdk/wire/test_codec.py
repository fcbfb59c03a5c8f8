import io
from pathlib import Path

import numpy as np
import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from grpc_tools import protoc
from PIL import Image

from playalike.games.game import Actions
from playalike.games.spec import ActionSpec, Sensor
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.actions import (
    decode_actions,
    describe_behaviour,
    encode_actions,
    read_action_spec,
)
from playalike.wire.agents import AgentDecoder, AgentEncoder, AgentRecords
from playalike.wire.batches import WireError, batch
from tests.sdk.games.unity.stand_in import agent, floats

PIXELS = np.random.default_rng(0).integers(256, size=(6, 4, 5), dtype=np.uint8)


def pngs(pixels):
    files = io.BytesIO()
    for first in range(0, len(pixels), 3):
        Image.fromarray(pixels[first : first + 3].transpose(1, 2, 0)).save(files, "PNG")
    return files.getvalue()


def camera(shape, data, **fields):
    return pb.Observation(shape=shape, compression=pb.Observation.PNG, pngs=data, **fields)


def read(observation, version=None):
    info = agent(0, observation)
    return AgentDecoder(info, version).decode(batch([info])).observations[0][0]


def test_the_generated_code_matches_the_proto_file(tmp_path):
    folder, compiled = Path(__file__).parents[3] / "proto", tmp_path / "compiled"
    assert not protoc.main(["protoc", f"-I{folder}", f"-o{compiled}", pb.DESCRIPTOR.name])
    (fresh,) = FileDescriptorSet.FromString(compiled.read_bytes()).file
    messages = list(fresh.message_type)
    for message in messages:
        messages += message.nested_type
        for field in message.field:
            field.ClearField("json_name")
    assert fresh == FileDescriptorProto.FromString(pb.DESCRIPTOR.serialized_pb)


@pytest.mark.parametrize(
    ("shape", "sent", "fields", "expected"),
    [
        ((3, 4, 5), 3, {}, PIXELS[:3]),
        ((4, 5, 3), 3, {}, PIXELS[:3]),
        ((4, 5, 1), 3, {}, PIXELS[:3].mean(axis=0, keepdims=True)),
        ((5, 4, 5), 6, {"dimension_properties": [1, 2, 2]}, PIXELS[:5]),
        ((2, 4, 5), 6, {"channel_mapping": [0, 0, 0, 1, 1, 1]}, PIXELS.reshape(2, 3, 4, 5).mean(1)),
        ((4, 4, 5), 6, {"channel_mapping": [0, 1, -1, 2, 3, -1]}, PIXELS[[0, 1, 3, 4]]),
    ],
)
def test_pngs_in_both_layouts_and_with_mappings(shape, sent, fields, expected):
    image = read(camera(shape, pngs(PIXELS[:sent]), **fields))
    assert image.dtype == np.float32
    np.testing.assert_allclose(image, expected / 255, atol=1e-6)


@pytest.mark.parametrize(
    ("version", "shape", "properties", "lies_as"),
    [
        ("1.0.8", (4, 5, 6), [], (1, 2, 0)),
        ("2.0.1", (4, 5, 6), [2, 2, 1], (1, 2, 0)),
        (None, (4, 5, 6), [2, 2, 1], (1, 2, 0)),
        ("3.0.0-exp.1", (6, 4, 5), [1, 2, 2], (1, 2, 0)),
        ("4.0.0", (6, 4, 5), [1, 2, 2], (1, 2, 0)),
        (None, (6, 4, 5), [1, 2, 2], (1, 2, 0)),
        ("4.1.0", (6, 4, 5), [1, 2, 2], (0, 1, 2)),
    ],
)
def test_float_images_come_out_channels_first(version, shape, properties, lies_as):
    sent = floats(PIXELS.transpose(lies_as), shape=shape, dimension_properties=properties)
    np.testing.assert_array_equal(read(sent, version), PIXELS)


@pytest.mark.parametrize(
    ("observation", "message"),
    [
        (camera((3, 4, 5), b"not a picture at all, just words"), "not a PNG"),
        (camera((3, 4, 5), pngs(PIXELS[:3])[:60]), "damaged"),
        (camera((3, 8, 8), pngs(PIXELS[:3])), r"\[4, 5\] where its sensor declares \[8, 8\]"),
        (camera((6, 4, 5), pngs(PIXELS[:3])), "do not fill its 6 channels"),
        (floats([1, 2], shape=[3]), "do not fill"),
        (floats([1], shape=[1, 1, 1, 1]), "no model can take"),
        (floats([1], shape=[2**30, 2**30]), "the limit is"),
    ],
)
def test_a_broken_observation_is_named(observation, message):
    with pytest.raises(WireError, match=message):
        read(observation)


def test_fields_that_unity_leaves_out_keep_their_rows():
    infos = [agent(0), agent(5, done=True, reward=2), agent(6, forbidden=b"\0\1")]
    records = AgentDecoder(infos[0]).decode(batch(infos))
    assert records.ids.tolist() == [0, 5, 6]
    assert records.rewards.tolist() == [0, 2, 0]
    assert records.done.tolist() == [False, True, False]
    assert records.allowed.tolist() == [[True, True], [True, True], [True, False]]


@pytest.mark.parametrize("order", [1, -1])
def test_agents_survive_the_round_trip(order):
    sensors = [
        Sensor("empty", (0,)),
        Sensor("long", (5000,), is_goal=True),
        Sensor("map", (2, 3, 4)),
        Sensor("grey", (1, 4, 5), compressed=True),
        Sensor("grid", (4, 4, 4), compressed=True),
        Sensor("entities", (3, 2)),
    ][::order]
    rng = np.random.default_rng(1)
    flags = np.array([True, False, True])
    records = AgentRecords(
        np.array([0, 2**31 - 1, -4]),
        np.array([0, -1.5, np.inf], np.float32),
        flags,
        ~flags,
        [rng.integers(256, size=(3, *one.shape)).astype(np.float32) / 255 for one in sensors],
        rng.random((3, 200)) < 0.5,
    )
    infos = AgentEncoder(sensors).encode(records)
    decoder = AgentDecoder(infos[0], "4.0.0")
    again = decoder.decode(batch(infos))
    assert list(decoder.sensors) == sensors
    np.testing.assert_equal(vars(again) | {"observations": again.observations[:]}, vars(records))


@pytest.mark.parametrize("spec", [ActionSpec(2), ActionSpec(0, (300, 2)), ActionSpec(1, (3,))])
def test_actions_survive_the_round_trip(spec):
    actions = Actions.zeros(spec, 3)
    actions.continuous[1:], actions.discrete[1:] = -0.5, np.array(spec.branches) - 1
    encoded = encode_actions(actions)
    assert list(pb.AgentAction.FromString(encoded[1]).discrete) == actions.discrete[1].tolist()
    np.testing.assert_equal(vars(decode_actions(batch(encoded), spec, 3)), vars(actions))
    assert read_action_spec(describe_behaviour("Name", spec)) == spec
    with pytest.raises(WireError, match="4 actions hold"):
        decode_actions(batch(encoded), spec, 4)


def test_the_legacy_fields_are_read():
    assert read_action_spec(pb.Behaviour(legacy_sizes=[2], legacy_kind=1)) == ActionSpec(2)
    spec = read_action_spec(pb.Behaviour(legacy_sizes=[3, 2]))
    action = pb.AgentAction(legacy=np.array([2, 1], "<f4").tobytes()).SerializeToString()
    assert decode_actions(batch([action]), spec, 1).discrete.tolist() == [[2, 1]]
