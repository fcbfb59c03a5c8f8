import numpy as np
import pytest

from playalike import InputError, read_recordings
from playalike.games.spec import Sensor
from playalike.recordings.demo.framing import find_frames
from playalike.recordings.writing import write_take
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.batches import varint
from tests.sdk.recordings.takes import make_episode, read_with_problems, with_sensors, write_notes

CAMERA = with_sensors(Sensor("CameraSensor", (3, 8, 8), compressed=True), Sensor("state", (2,)))


def write_as_unity(folder, images, scrambled):
    """Unity's files do not say which order an image's floats are in."""
    episode = make_episode(len(images) - 1, spec=with_sensors(Sensor("grid", images.shape[1:])))
    take = write_take(folder, [episode])
    frames = find_frames(take)
    data = take.read_bytes()[: frames.edges[0]]
    for record, image in zip(frames.read(range(len(frames))), images, strict=True):
        agent = pb.AgentInfo.FromString(record.agent)
        agent.observations[0].ordered_as_declared = False
        stored = image.transpose(1, 2, 0) if scrambled else image
        agent.observations[0].floats.data = stored.tobytes()
        record.agent = agent.SerializeToString()
        data += varint(record.ByteSize()) + record.SerializeToString()
    take.write_bytes(data)
    return take


def rooms(shape):
    """One-hot maps of a few rectangles."""
    random = np.random.default_rng(0)
    classes = np.zeros((12, *shape[1:]), int)
    for grid in np.repeat(np.arange(12), 3):
        top, left = random.integers(0, shape[1] - 2, 2)
        classes[grid, top : top + 4, left : left + 3] = random.integers(shape[0])
    return np.eye(shape[0], dtype=np.float32)[classes].transpose(0, 3, 1, 2)


@pytest.mark.parametrize("scrambled", [True, False])
@pytest.mark.parametrize("shape", [(4, 12, 12), (3, 9, 14), (5, 5, 5)])
def test_the_data_decides_the_order_when_no_version_does(tmp_path, shape, scrambled):
    (episode,), problems = read_with_problems(write_as_unity(tmp_path, rooms(shape), scrambled))
    np.testing.assert_array_equal(episode.observations[0], rooms(shape))
    assert not problems


@pytest.mark.parametrize(("version", "scrambled"), [("4.0.0", True), ("4.1.0", False)])
def test_data_that_cannot_tell_asks_for_the_version(tmp_path, version, scrambled):
    noise = np.random.default_rng(0).random((9, 3, 6, 6), np.float32)
    take = write_as_unity(tmp_path, noise, scrambled)
    assert [problem.kind for problem in read_with_problems(take)[1]] == ["image_order"]
    write_notes(take, ml_agents=version)
    (episode,), problems = read_with_problems(take)
    np.testing.assert_array_equal(episode.observations[0], noise)
    assert not problems


def test_pngs_are_decoded_only_when_asked_for(tmp_path):
    original = make_episode(spec=CAMERA)
    take = write_take(tmp_path, [original])
    take.write_bytes(take.read_bytes().replace(b"IDAT", b"\0\0\0\0"))
    (episode,) = read_recordings(take)
    np.testing.assert_array_equal(episode.observations[1], original.observations[1])
    with pytest.raises(InputError, match=r"take-001\.demo is damaged between .* CameraSensor"):
        episode.observations[0]


@pytest.mark.parametrize(
    ("held_for", "kinds"), [(1, []), (3, []), (50, ["frozen_camera"]), (200, ["constant_camera"])]
)
def test_still_cameras_are_named(tmp_path, held_for, kinds):
    episode = make_episode(100, spec=CAMERA)
    episode.observations[0][:] = episode.observations[0][np.arange(101) // held_for]
    problems = read_with_problems(write_take(tmp_path, [episode]))[1]
    assert [problem.kind for problem in problems] == kinds


def test_a_camera_may_stand_still_while_the_player_does(tmp_path):
    episode = make_episode(100, spec=CAMERA)
    for rows in episode.observations:
        rows[:95] = rows[0]
    assert not read_with_problems(write_take(tmp_path, [episode]))[1]
