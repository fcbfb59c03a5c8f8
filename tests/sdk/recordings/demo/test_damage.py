import numpy as np
import pytest

from playalike import InputError, read_recordings
from playalike.games.spec import Sensor
from playalike.recordings.demo.framing import find_frames
from playalike.recordings.excerpts import excerpt, start_of
from playalike.recordings.writing import TakeWriter, write_take
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.batches import varint
from tests.sdk.recordings.takes import (
    assert_same_play,
    make_episode,
    make_take,
    read_with_problems,
    with_sensors,
)


def test_a_cut_at_any_byte_keeps_every_whole_step_and_reports_the_loss(tmp_path):
    whole = make_take(tmp_path / "whole", lengths=(3, 2, 2))
    data, originals = whole.read_bytes(), read_recordings(whole)
    ends = find_frames(whole).edges[1:]
    step_ends = np.delete(ends, [0, 4, 7])  # an episode's first record completes no step
    cut = tmp_path / "cut.demo"
    for size in range(len(data)):
        cut.write_bytes(data[:size])
        if size < step_ends[0]:
            with pytest.raises(InputError, match=r"cut\.demo is (cut short|empty \(0 bytes)"):
                read_recordings(cut)
            continue
        episodes, problems = read_with_problems(cut)
        assert sum(map(len, episodes)) == np.sum(step_ends <= size)
        for episode in episodes:
            assert_same_play(episode, excerpt(originals[episode.index], 0, len(episode)))
        lost = np.sum(ends > size)
        assert [f"{lost} of its 10 records are lost" in p.message for p in problems] == [True] * (
            lost > 0
        ).item()


def test_a_take_that_was_never_closed_keeps_its_episodes(tmp_path):
    episode = make_episode(outcome=False)
    with TakeWriter(tmp_path, "human") as writer:
        writer.add(episode)
        (found,), (problem,) = read_with_problems(writer.path)
    assert_same_play(found, episode)
    assert found.outcome is False
    assert "before it was closed" in problem.message


@pytest.mark.parametrize("filler", [b"\0", b"\xff"])
@pytest.mark.parametrize("skipped", [0, 4])
def test_damage_is_named_with_its_offset(tmp_path, filler, skipped):
    take = make_take(tmp_path)
    offset = int(find_frames(take).edges[8])
    data = bytearray(take.read_bytes())
    data[offset + skipped : offset + 40] = filler * (40 - skipped)
    take.write_bytes(data)
    episodes, (problem,) = read_with_problems(take)
    assert list(map(len, episodes)) == [5, 1]
    assert str(take) in problem.message
    assert f"damaged at byte {offset:,}" in problem.message


def test_a_sensor_that_changes_within_a_file_is_named(tmp_path):
    take = make_take(tmp_path / "a")
    other = make_take(tmp_path / "b", spec=with_sensors(Sensor("state", (4,))))
    end, start = find_frames(take).edges[-1], find_frames(other).edges[0]
    take.write_bytes(take.read_bytes()[:end] + other.read_bytes()[start:])
    episodes, (problem,) = read_with_problems(take)
    assert len(episodes) == 3
    assert "from state [3] to state [4]" in problem.message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"HL2DEMO\0" * 20, "not an ML-Agents recording"),
        (bytes(200), "not an ML-Agents recording"),
        (b"\x02\x08\x02" + bytes(200), "version 2"),
    ],
)
def test_other_files_are_refused_by_cause(tmp_path, content, cause):
    (tmp_path / "x.demo").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_recordings(tmp_path / "x.demo")


def test_steps_with_nan_are_named_and_cut_out(tmp_path):
    episode = make_episode(20)
    episode.observations[0][5, 1] = np.nan
    episode.actions.continuous[12] = np.inf
    parts, problems = read_with_problems(write_take(tmp_path, [make_episode(), episode]))
    assert [(part.index, start_of(part), len(part)) for part in parts] == [
        (0, 0, 5),
        (1, 0, 4),
        (1, 6, 6),
        (1, 13, 7),
    ]
    assert_same_play(parts[-1], excerpt(episode, 13, 20))
    assert "sensor state is NaN or infinite in 2 of 25 steps" in problems[0].message
    assert "action axis 0 is NaN" in problems[1].message
    assert "step 12 of episode 1" in problems[1].message


def test_a_take_that_is_all_nan_is_refused_by_sensor(tmp_path):
    episode = make_episode()
    episode.observations[0][:, 0] = np.nan
    with pytest.raises(InputError, match="sensor state is NaN"):
        read_recordings(write_take(tmp_path, [episode]))


def test_actions_out_of_range_or_masked_are_named_and_kept(tmp_path):
    episode = make_episode(allowed=np.ones((5, 3), bool))
    episode.actions.continuous[1] = 2.5
    episode.actions.discrete[2] = 3
    episode.allowed[4, episode.actions.discrete[4]] = False
    (found,), problems = read_with_problems(write_take(tmp_path, [episode]))
    assert_same_play(found, episode)
    assert [p.kind for p in problems] == ["action_out_of_range", "bad_action", "masked_action"]
    for problem, step in zip(problems, (1, 2, 4), strict=True):
        assert f"in 1 of 5 steps, first at step {step} " in problem.message


def test_an_action_that_is_no_whole_number_of_floats_is_damage(tmp_path):
    take = make_take(tmp_path)
    frames = find_frames(take)
    (record,) = frames.read(range(8, 9))
    record.action = pb.AgentAction(continuous=b"abc").SerializeToString()
    spoilt = varint(record.ByteSize()) + record.SerializeToString()
    take.write_bytes(take.read_bytes()[: frames.edges[8]] + spoilt)
    episodes, (problem,) = read_with_problems(take)
    assert list(map(len, episodes)) == [5, 1]
    assert "whole number of floats" in problem.message
