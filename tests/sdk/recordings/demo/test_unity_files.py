"""Files that Unity wrote, checked against what their games must have done."""

import shutil

import numpy as np
import pytest

from playalike import InputError, read_recordings
from playalike.recordings.consistency import require_consistent
from playalike.recordings.demo.framing import find_frames
from playalike.recordings.writing import write_take
from playalike.wire import mlagents_pb2 as pb
from tests.sdk.recordings.takes import assert_same_play, read_with_problems, write_notes

# Episodes, decisions and the shape of each sensor.
READABLE = {
    "3DBall/Expert3DBall.demo": (1, 548, [(8,)]),
    "3DBall/test.demo": (22, 2144 - 22, [(8,)]),
    "Hallway/ExpertHallway.demo": (91, 4394, [(105,), (3,)]),
    "VisualFoodCollector/testdcvis.demo": (1, 37, [(3, 84, 84), (0,)]),
    "VisualFoodCollector/testhybridvis.demo": (1, 24, [(3, 84, 84), (1,)]),
    "airplane/demka_0.demo": (1, 986, [(30,)]),
    "deep-blue/Colony_0.demo": (1, 81, [(21,), (110,), (4, 21, 21)]),
    "spoorado/basicTranining.demo": (23, 867 - 23, [(147,), (126,), (16,)]),
    "spoorado/middleTrainning.demo": (21, 1214 - 21, [(147,), (126,), (16,)]),
    "spoorado/push4WallsB.demo": (13, 996 - 13, [(147,), (126,), (16,)]),
    "spoorado/pushToBackWallA.demo": (13, 858 - 13, [(147,), (126,), (16,)]),
}


@pytest.mark.parametrize("name", READABLE)
def test_each_file_gives_all_its_play_and_survives_being_written(unity_files, tmp_path, name):
    count, decisions, shapes = READABLE[name]
    episodes, problems = read_with_problems(unity_files / name)
    assert [episode.index for episode in episodes] == list(range(count))
    assert sum(map(len, episodes)) == decisions
    assert episodes[-1].ending == "cut_off"
    assert [problem.kind for problem in problems] == (["bad_action"] if "Colony" in name else [])
    for episode, copy in zip(
        episodes, read_recordings(write_take(tmp_path, episodes)), strict=True
    ):
        assert [rows.shape for rows in episode.observations] == [
            (len(episode) + 1, *shape) for shape in shapes
        ]
        assert_same_play(episode, copy)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("airplane/demka.demo", "is empty"), ("obstacle-tower/MyDemoTest.demo", "has the oldest")],
)
def test_the_others_are_refused_with_their_cause(unity_files, name, cause):
    with pytest.raises(InputError, match=f"{name.split('/')[1]} {cause}"):
        read_recordings(unity_files / name)


def test_the_whole_folder_reads_and_only_training_needs_it_to_match(unity_files):
    episodes, problems = read_with_problems(unity_files)
    assert len({episode.file for episode in episodes}) == len(READABLE)
    unreadable = {problem.file.name for problem in problems if problem.kind == "unreadable"}
    assert unreadable == {"demka.demo", "MyDemoTest.demo"}
    with pytest.raises(InputError, match="does not match"):
        require_consistent(episodes)
    spec = require_consistent([episode for episode in episodes if episode.persona == "spoorado"])
    assert (spec.behaviour, spec.actions.continuous, spec.actions.branches) == ("Bolas", 2, (2,))


def tilt_correlation(episodes, lag=0):
    """In 3DBall, action 0 tilts the platform, which is observation 0."""
    changes = [np.diff(episode.observations[0][:, 0])[lag:-1] for episode in episodes]
    actions = [episode.actions.continuous[: -1 - lag, 0] for episode in episodes]
    return np.corrcoef(np.concatenate(changes), np.concatenate(actions))[0, 1]


@pytest.mark.parametrize("name", ["test.demo", "Expert3DBall.demo"])
@pytest.mark.parametrize("share", [1, 0.6])
def test_each_action_causes_the_next_observation_in_3dball(unity_files, tmp_path, name, share):
    data = (unity_files / "3DBall" / name).read_bytes()
    (tmp_path / name).write_bytes(data[: int(len(data) * share)])
    episodes = read_recordings(tmp_path / name)
    assert tilt_correlation(episodes) > 0.99
    assert abs(tilt_correlation(episodes, lag=1)) < 0.6


def test_step_limits_are_not_completions(unity_files):
    episodes = read_recordings(unity_files / "3DBall/test.demo")
    assert [episode.ending for episode in episodes[:-1]] == ["step_limit"] * 21
    assert not any(episode.completed for episode in episodes)


def test_hallway_episodes_do_not_run_into_the_next(unity_files):
    """Sensor 1 stacks three readings of the episode's clock, which restarts at 0."""
    episodes = read_recordings(unity_files / "Hallway/ExpertHallway.demo")
    for episode in episodes:
        clock = episode.observations[1][:, -1]
        assert clock[0] < 0.002
        assert (np.diff(clock) >= 0).all()
    assert sum(episode.completed for episode in episodes) == 88


def test_each_action_causes_the_next_observation_in_hallway(unity_files):
    """Action 3 or 4 turns the agent, which changes its rays far more than walking does."""
    episodes = read_recordings(unity_files / "Hallway/ExpertHallway.demo")
    rays = [episode.observations[0][:-1, -35:] for episode in episodes]
    changes = np.concatenate([np.abs(np.diff(rows, axis=0)).sum(axis=1) for rows in rays])
    turns = np.concatenate([episode.actions.discrete[:-1, 0] >= 3 for episode in episodes])
    early, exact, late = (np.corrcoef(changes, np.roll(turns, lag))[0, 1] for lag in (-1, 0, 1))
    assert exact > max(early, late) + 0.05


def test_each_action_causes_the_next_observation_in_spoorado(unity_files):
    """The agent stands still until the player first pushes forward."""
    checked = 0
    for episode in read_recordings(unity_files / "spoorado"):
        push = np.argmax(episode.actions.continuous[:, 1] != 0)
        moves = np.abs(np.diff(episode.observations[2][:, [0, 2]], axis=0)).sum(axis=1)
        if episode.index == 0:
            assert np.argmax(moves > 1e-3) == push > 0
            checked += 1
    assert checked == 4


def neighbour_difference(episode):
    return np.abs(np.diff(episode.observations[2][40], axis=-1)).mean()


@pytest.mark.parametrize(("version", "smooth"), [(None, True), ("3.0.0", True), ("4.1.0", False)])
def test_colony_grid_is_unscrambled_unless_the_version_denies_the_bug(
    unity_files, tmp_path, version, smooth
):
    take = tmp_path / "colony.demo"
    shutil.copyfile(unity_files / "deep-blue/Colony_0.demo", take)
    write_notes(take, ml_agents=version)
    (episode,) = read_recordings(take)
    assert neighbour_difference(episode) == pytest.approx(0.008 if smooth else 0.32, rel=0.1)
    assert episode.allowed[0].tolist() == [True] + [False] * 6 + [True] * 4


def test_our_header_and_closing_bytes_equal_unitys(unity_files, tmp_path):
    original = unity_files / "spoorado/push4WallsB.demo"
    copy = write_take(tmp_path / "push4WallsB", read_recordings(original))
    ours, unitys = find_frames(copy), find_frames(original)
    assert ours.header.mean_reward == pytest.approx(unitys.header.mean_reward, rel=1e-5)
    assert copy.read_bytes().endswith(ours.header.SerializeToString())
    ours.header.mean_reward = unitys.header.mean_reward
    assert ours.header == unitys.header
    assert ours.behaviour.actions == unitys.behaviour.actions
    for record, twin in zip(ours.read(range(996)), unitys.read(range(996)), strict=True):
        assert pb.AgentAction.FromString(record.action) == pb.AgentAction.FromString(twin.action)
        assert pb.AgentInfo.FromString(record.agent) == pb.AgentInfo.FromString(twin.agent)
