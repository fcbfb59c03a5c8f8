import math

import pytest

from playalike.runtime.experience import Experience, SensorRange
from tests.sdk.playtesting.field import STYLES, write_model

SPOT = (20, 2)


def experience(**facts):
    usual = {"waits": {}, "near": 2.5, "longest_seconds": 20, "ranges": []}
    return Experience(**usual | facts)


def only(results, kind):
    assert [finding.kind for finding in results.findings] == [kind]
    assert (results.verdict, results.exit_status) == ("failed", 1)
    return results.findings[0]


@pytest.mark.parametrize(
    "field",
    [
        {},
        {"scale": 0.001},
        {"flat": 1},
        {"arenas": 4},
        {"probe": 0},
        {"staggered": 3},
        {"stun": SPOT},
        {"stun": SPOT, "limit": 260},
        {"pit": SPOT},
        {"pit": (38, 2), "limit": 110},
    ],
    ids=str,
)
def test_a_healthy_game_passes(play, field):
    results = play(field)
    assert results.findings == []
    assert (results.verdict, results.exit_status) == ("passed", 0)
    assert [(mix.mix, mix.episodes) for mix in results.mixes] == [("brisk", 30), ("idle", 30)]


@pytest.mark.parametrize(
    ("zone", "kind"),
    [
        ("trap", "stuck"),
        ("hole", "out_of_world"),
        ("deep_pit", "out_of_world"),
        ("flung", "out_of_world"),
        ("lost_position", "out_of_world"),
        ("exception", "exception"),
        ("anonymous", "exception"),
        ("nan", "bad_observation"),
        ("crash", "crash"),
        ("freeze", "freeze"),
    ],
)
def test_each_defect_is_one_finding_at_its_place(play, zone, kind):
    finding = only(play({zone: SPOT}, episodes=15), kind)
    assert math.dist(finding.position, (20, 0, 2)) < 2
    assert finding.count > 1
    assert set(finding.personas) <= {"brisk", "idle"} and finding.personas
    assert finding.seed is not None and finding.id in finding.replay


@pytest.mark.parametrize("scale", [0.01, 300])
@pytest.mark.parametrize(("zone", "kind"), [("trap", "stuck"), ("hole", "out_of_world")])
def test_the_size_of_a_unit_does_not_matter(play, scale, zone, kind):
    finding = only(play({zone: SPOT, "scale": scale}), kind)
    assert math.dist(finding.position, (20 * scale, 0, 2 * scale)) < 2 * scale


@pytest.mark.parametrize("probe", [1, 0])
def test_agents_that_stand_still_by_design_are_left_alone(play, tmp_path, probe):
    model = write_model(tmp_path / "m.onnx", judges_completion=False)
    results = play({"still": 1, "limit": 300, "probe": probe}, model=model)
    assert results.verdict == "passed"
    assert [mix.stalled for mix in results.mixes] == [0, 0]


def test_a_pen_is_a_trap_though_there_is_room_to_move_in_it(play):
    assert math.dist(only(play({"pen": SPOT}), "stuck").position, (20, 0, 2)) < 2


def test_a_pen_that_others_walk_out_of_is_no_trap(play, tmp_path):
    """The gate opens only to those who have done nothing but walk ahead."""
    model = write_model(tmp_path / "m.onnx", {"a": STYLES["stubborn"], "b": [0, 2, 0, 1, 1]})
    results = play({"gated_pen": SPOT}, model=model, episodes=60)
    assert results.mixes[1].stalled > 5
    assert results.findings == []


def test_a_2d_game_has_its_findings_in_x_and_y(play):
    assert math.dist(only(play({"trap": SPOT, "flat": 1}), "stuck").position, (20, 2, 0)) < 2


def test_a_defect_in_every_copy_of_an_arena_is_one_finding(play):
    x, _, z = only(play({"trap": SPOT, "arenas": 4}), "stuck").position
    assert math.dist((x % 100, z), SPOT) < 2


def test_two_traps_are_two_findings(play):
    findings = play({"trap": (10, -3, 30, 3)}).findings
    assert sorted(round(finding.position[0], -1) for finding in findings) == [10, 30]


def test_agents_that_take_turns_are_followed(play):
    finding = only(play({"anonymous": SPOT, "staggered": 3}), "exception")
    assert math.dist(finding.position, (20, 0, 2)) < 2


def test_a_trap_is_found_without_a_probe(play):
    results = play({"trap": SPOT, "probe": 0, "limit": 600})
    assert only(results, "stuck").position is None
    assert "no Playtest Probe" in results.warnings[0]


def test_a_bot_that_pushes_against_a_wall_is_lost_and_the_game_passes(play, tmp_path):
    stubborn = write_model(tmp_path / "m.onnx", {"stubborn": STYLES["stubborn"]})
    results = play({"wall": SPOT}, model=stubborn)
    assert results.verdict == "passed"
    assert results.mixes[0].stalled > 2
    assert [note.kind for note in results.notes] == ["lost"]
    assert math.dist(results.notes[0].position, (20, 0, 2)) < 3


def test_waiting_that_the_recordings_show_is_left_alone(play, tmp_path):
    waits = experience(waits={"brisk": 1, "idle": 25})
    results = play({"stun": SPOT}, model=write_model(tmp_path / "m.onnx", experience=waits))
    assert [mix.stalled > 0 for mix in results.mixes] == [True, False]


def test_a_player_that_cannot_move_at_all_is_stuck_if_the_recordings_move(play, tmp_path):
    model = write_model(tmp_path / "m.onnx", experience=experience())
    assert {finding.kind for finding in play({"still": 1}, model=model).findings} == {"stuck"}


def test_a_deep_fall_that_the_recordings_show_is_part_of_the_game(play, tmp_path):
    model = write_model(tmp_path / "m.onnx", experience=experience(deepest_fall=60))
    results = play({"deep_pit": SPOT}, model=model)
    assert results.findings == []
    assert [note.kind for note in results.notes] == ["fatal_fall"]


def test_what_training_never_showed_is_marked_with_advice(play, tmp_path):
    known = experience(ranges=[SensorRange(low=[0, -1, 0], high=[1, 1, 0])])
    model = write_model(tmp_path / "m.onnx", experience=known)
    assert play(model=model).notes == []
    results = play({"snow": (30, -3, 20, 2), "trap": SPOT}, model=model)
    assert only(results, "stuck").unfamiliar == "Progress"
    (note,) = results.notes
    assert (note.kind, note.unfamiliar) == ("unfamiliar", "Progress")
    assert math.dist(note.position, (30, 0, -3)) < 2
    assert "Record" in note.detail


def test_other_episodes_go_on_after_an_exception_or_a_nan(play):
    results = play({"nan": SPOT, "exception": (10, 0)})
    assert [finding.kind for finding in results.findings] == ["exception", "bad_observation"]
    assert "Inventory.cs:12" in results.findings[0].detail
    assert [mix.completion for mix in results.mixes] == [1, 1]


def test_a_crashed_game_is_restarted_until_the_episodes_are_played(play):
    results = play({"crash": (20, 7)}, episodes=20)
    finding = only(results, "crash")
    assert "Segmentation fault" in finding.detail
    assert "ahead" in " ".join(finding.last_actions)
    assert [mix.episodes for mix in results.mixes] == [20, 20]


def test_a_game_that_always_crashes_is_given_up(play):
    results = play({"crash_at": 5})
    assert {finding.kind for finding in results.findings} == {"crash"}
    assert sum(finding.count for finding in results.findings) == 20
    assert "not started again" in results.warnings[0]


def test_in_a_build_with_many_agents_a_crash_is_placed_and_episodes_still_finish(play):
    results = play({"crash": SPOT, "agents": 40}, episodes=10)
    assert math.dist(only(results, "crash").position, (20, 0, 2)) < 2
    assert [mix.episodes for mix in results.mixes] == [10, 10]
