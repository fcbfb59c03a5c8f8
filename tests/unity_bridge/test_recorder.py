"""A designer's key presses, the real Agent and DemonstrationWriter, and then our reader."""

import pytest

from playalike import InputError, read_recordings
from playalike.games.spec import ActionSpec, Timing
from playalike.recordings.notes import read_notes

NEXT, RECORD, TAKE_OVER, DISCARD_EPISODE, DISCARD_TAKE = (f"tap: F{n}" for n in range(5, 10))
PAUSE = "wait: 20"


@pytest.fixture
def play(harness):
    return lambda *steps: harness("Recording.Play", steps)


@pytest.fixture
def recordings(harness):
    return harness.home / "recordings"


def takes(recordings):
    return sorted(recordings.rglob("*.demo"))


def test_a_take_holds_its_episodes_and_what_a_demo_cannot(play, recordings):
    play("wait: 7", NEXT, RECORD, "win", "inspect", PAUSE, "lose", PAUSE, RECORD, "win")

    won, lost, rest = read_recordings(recordings)
    assert won.persona == "reckless"
    assert [(one.ending, one.outcome, one.seed) for one in (won, lost, rest)] == [
        *(("game", True, 101), ("game", False, 102), ("cut_off", None, 103))
    ]
    assert won.actions.discrete.tolist() == [[1, 0]] * 4
    assert won.positions[:, 2].tolist() == [0, 1.25, 2.5, 3.75, 5]
    assert won.rewards.tolist() == [0, 0, 0, 1]
    assert (won.spec.behaviour, won.spec.scene) == ("Walker", "Level")
    assert won.spec.timing == Timing(0.02, 5)
    assert won.spec.actions.labels == ("no Walk", "Walk +", "Walk -", "no Jump", "Jump")
    notes = read_notes(won.file)
    assert notes.player == "human"
    assert notes.ml_agents.startswith(("3.", "4."))


def test_a_hundred_taps_between_decisions_are_a_hundred_actions(play, recordings):
    taps = [[f"wait: {n % 5}", "tap: Space", f"wait: {9 - n % 5}"] for n in range(100)]
    play(RECORD, "wait: 4", *(step for tap in taps for step in tap), PAUSE)

    (episode,) = read_recordings(recordings)
    assert episode.actions.discrete[:, 1].sum() == 100


def test_a_crash_keeps_every_finished_episode(play, harness, recordings):
    play(RECORD, "win", "win", "win", "crash")

    episodes = read_recordings(recordings)
    assert [one.outcome for one in episodes] == [True] * 3
    seconds = sum(one.seconds for one in episodes)
    assert harness("Recording.Measure", takes(recordings)) == pytest.approx([seconds])


def test_a_take_cut_at_any_byte_is_measured_as_far_as_it_goes(play, harness, recordings, tmp_path):
    play(RECORD, "win")
    whole = takes(recordings)[0].read_bytes()
    cuts = [tmp_path / f"{size}.demo" for size in range(0, len(whole) + 1, 3)]
    for cut in cuts:
        cut.write_bytes(whole[: int(cut.stem)])

    seconds = harness("Recording.Measure", [cut.name for cut in cuts])
    assert seconds == sorted(seconds)
    assert sorted({round(one * 10) for one in seconds}) == [0, 1, 2, 3, 4]


def test_discarding_means_the_episode_just_ended_and_later_the_one_being_played(play, recordings):
    seen = play(
        *(RECORD, PAUSE, "lose", PAUSE, DISCARD_EPISODE, "win"),
        *("wait: 200", DISCARD_EPISODE, "wait: 300", "win", RECORD),
    )

    assert read_notes(takes(recordings)[0]).discarded == [0, 2]
    episodes = read_recordings(recordings)
    assert [one.index for one in episodes] == [1, 3]
    assert f"> careful  0:{round(sum(one.seconds for one in episodes)):02}" in seen["overlay"]


@pytest.mark.parametrize("stop", [[], [RECORD]])
def test_a_discarded_take_is_not_read_but_stays_on_disk(play, recordings, stop):
    seen = play(RECORD, "win", "wait: 100", *stop, DISCARD_TAKE)

    assert "> careful  0:00" in seen["overlay"]
    with pytest.raises(InputError):
        read_recordings(recordings)
    takes(recordings)[0].with_suffix(".json").unlink()
    assert len(read_recordings(recordings)) == 2


def test_an_empty_take_leaves_nothing_and_discards_no_other(play, recordings):
    play(RECORD, "win", RECORD, RECORD, DISCARD_TAKE)

    assert [path.suffix for path in sorted(recordings.rglob("*.*"))] == [".demo", ".json"]
    assert len(read_recordings(recordings)) == 1


@pytest.mark.parametrize("event", [["respawn"], ["toggle the agent"], [PAUSE, "toggle the agent"]])
def test_recording_goes_on_when_the_agent_comes_back(play, recordings, event):
    play(NEXT, RECORD, "win", *event, PAUSE, "win")

    won = [one for one in read_recordings(recordings) if one.completed]
    assert [one.persona for one in won] == ["reckless"] * 2
    assert won[0].file != won[1].file


def test_the_episode_that_ended_in_a_respawn_can_be_discarded(play, recordings):
    play(RECORD, "win", "wait: 100", "lose", "respawn", PAUSE, DISCARD_EPISODE, "win")

    assert [one.outcome for one in read_recordings(recordings)] == [True, True]


def test_the_next_play_starts_afresh_without_a_domain_reload(play, recordings):
    seen = play(NEXT, RECORD, "wait: 100", "stop and play", "win")

    assert len(takes(recordings)) == 1
    assert "> careful  0:00\n   reckless  0:02\n" in seen["overlay"]


def test_taking_over_from_a_bot_records_a_correction_in_mid_episode(harness, recordings):
    steps = ["tap: W", "wait: 9", "model: on", TAKE_OVER, "type", "win"]
    seen = harness("Recording.Play", [*steps, "model: off", TAKE_OVER, "type"])

    assert seen["types"] == ["HeuristicOnly", "Default"]
    (episode,) = read_recordings(recordings)
    assert read_notes(episode.file).player == "correction"
    assert episode.positions[0, 2] > 0


def test_quitting_in_a_correction_starts_no_second_academy(play):
    assert play(PAUSE, "model: on", TAKE_OVER, "win")["hasAcademy"] is False


def test_an_outcome_just_after_the_end_belongs_to_that_episode(play, recordings):
    play(RECORD, PAUSE, "end, then report", PAUSE)

    assert [one.outcome for one in read_recordings(recordings)] == [True, None]


@pytest.mark.parametrize(("frames", "warnings"), [(490, 0), (900, 1)])
def test_ten_seconds_of_unchanging_actions_bring_one_warning(harness, frames, warnings):
    steps = [RECORD, "wait: 300", "tap: Space", "wait: 10", f"wait: {frames}"]
    printed = harness.run("Recording.Play", steps)

    assert len(printed["warnings"]) == warnings
    assert ("not changed for 10 seconds" in printed["seen"]["overlay"]) == bool(warnings)


def test_actuator_components_are_in_the_action_spec(harness, recordings):
    harness("Recording.WithAnActuator")

    (episode,) = read_recordings(recordings)
    assert episode.spec.actions == ActionSpec(1, (5, 3, 2))
    assert episode.actions.continuous[0].tolist() == [0.5]
    assert episode.actions.discrete[0].tolist() == [0, 1, 0]


def test_a_persona_is_any_name_that_a_folder_can_have(harness, recordings):
    good = ["careful", "très prudent", "慎重", "a.b", "console", "50% & more"]
    bad = ["", " ", "../up", "a/b", "a\\b", ".hidden", "dot.", "NUL", "com1.x", "what?", "a\n"]
    assert harness("Recording.AreNames", good + bad) == [True] * len(good) + [False] * len(bad)

    steps = ["choose: ../up", RECORD, "win", "choose: 慎重", RECORD, "win"]
    (warning,) = harness.run("Recording.Play", steps)["warnings"]
    assert '"../up" cannot be a folder\'s name' in warning
    assert [one.persona for one in read_recordings(recordings)] == ["慎重"]
    assert not (harness.home / "up").exists()


def test_a_folder_that_cannot_be_written_is_named(harness, recordings):
    recordings.write_text("in the way")
    printed = harness.run("Recording.Play", [RECORD, "win"])

    assert printed["errors"] == []
    (warning,) = printed["warnings"]
    assert f"Nothing can be recorded in {recordings / 'careful'}" in warning


def test_minutes_of_real_recordings_are_those_that_python_reads(harness, unity_files):
    paths = [next(unity_files.rglob(name)) for name in ("test.demo", "Colony_0.demo")]
    expected = [sum(one.seconds for one in read_recordings(path)) for path in paths]

    assert harness("Recording.Measure", paths) == pytest.approx(expected)
