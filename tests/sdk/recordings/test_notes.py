from dataclasses import replace

import pytest

from playalike import InputError, read_recordings
from playalike.games.spec import ActionSpec, Timing
from playalike.recordings.demo.framing import find_frames
from playalike.wire.actions import describe_behaviour
from tests.sdk.recordings.takes import SPEC, make_take, read_with_problems, write_notes


def test_discarding_does_not_renumber_the_other_episodes(tmp_path):
    take = make_take(tmp_path)
    write_notes(
        take, discarded=[1, 99], outcomes={"2": False}, seeds={"2": 7}, later_key=1, player="Ann"
    )
    assert [(e.index, len(e), e.completed, e.seed) for e in read_recordings(take)] == [
        (0, 5, True, None),
        (2, 3, False, 7),
    ]


def test_timing_scene_and_names_reach_the_spec(tmp_path):
    take = make_take(tmp_path)
    names = ["steer", "wait", "run", "saut é"]
    write_notes(take, time_step=0.01, decision_period=4, scene="City", action_names=names)
    spec = read_recordings(take)[0].spec
    assert (spec.timing, spec.scene, list(spec.actions.names)) == (Timing(0.01, 4), "City", names)


def test_the_wrong_number_of_names_is_reported_and_ignored(tmp_path):
    take = make_take(tmp_path)
    write_notes(take, action_names=["steer"])
    episodes, (problem,) = read_with_problems(take)
    assert episodes[0].spec.actions.names == ()
    assert "Give 4" in problem.message


@pytest.mark.parametrize(
    ("notes", "cause"),
    [
        ({"format": 2}, "Upgrade Playalike"),
        ({"time_step": 0}, "time_step"),
        ({"discarded": "all"}, "discarded"),
        ({"discarded": [0, 1, 2]}, "discards every episode"),
        ({"branches": [3, 3]}, "do not fit"),
    ],
)
def test_notes_that_cannot_be_followed_are_named(tmp_path, notes, cause):
    take = make_take(tmp_path)
    write_notes(take, **notes)
    with pytest.raises(InputError, match=rf"take-001\.json.*{cause}"):
        read_recordings(take)


def test_actions_that_the_header_leaves_out_come_from_the_records(tmp_path):
    take = make_take(tmp_path, (30,), replace(SPEC, actions=ActionSpec(2, (3, 2))))
    behaviour = describe_behaviour("Walker", ActionSpec()).SerializeToString()
    data = take.read_bytes()
    take.write_bytes(
        data[:33] + bytes([len(behaviour)]) + behaviour + data[find_frames(take).edges[0] :]
    )
    (episode,), (problem,) = read_with_problems(take)
    assert (episode.spec.actions, problem.kind) == (ActionSpec(2, (3, 2)), "unknown_branches")
    write_notes(take, branches=[5, 2])
    (episode,), problems = read_with_problems(take)
    assert (episode.spec.actions, problems) == (ActionSpec(2, (5, 2)), [])


def test_a_suffix_in_capitals_is_found_and_half_a_timing_is_named(tmp_path):
    take = make_take(tmp_path)
    write_notes(take, discarded=[1], time_step=0.01)
    take.with_suffix(".json").rename(take.with_suffix(".JSON"))
    episodes, (problem,) = read_with_problems(take)
    assert ([episode.index for episode in episodes], problem.kind) == ([0, 2], "timing")
