from dataclasses import replace

import pytest

from playalike import InputError, read_recordings
from playalike.games.spec import PROBE, SLIDER, ActionSpec, Sensor, Timing
from playalike.recordings.consistency import require_consistent
from tests.sdk.recordings.takes import SPEC, make_take, with_sensors


def consistent(folder, *specs):
    for spec in specs:
        make_take(folder, spec=spec)
    return require_consistent(read_recordings(folder))


def test_the_odd_file_is_named_with_the_sensor_and_both_shapes(tmp_path):
    pattern = r"take-001\.demo does not match .*take-003\.demo.* state is \[4\] .* \[3\]"
    with pytest.raises(InputError, match=pattern):
        consistent(tmp_path, with_sensors(Sensor("state", (4,))), SPEC, SPEC)


def test_other_actions_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"branches \[4\].*branches \[3\]"):
        consistent(tmp_path, SPEC, replace(SPEC, actions=ActionSpec(1, (4,))))


def test_a_take_without_timing_does_not_hide_two_that_differ(tmp_path):
    timed = [replace(SPEC, timing=Timing(0.02, period)) for period in (5, 10)]
    with pytest.raises(InputError, match=r"decision period 10 .* decision period 5"):
        consistent(tmp_path, SPEC, *timed)


def test_bridge_sensors_may_differ_and_what_any_take_knows_is_kept(tmp_path):
    bridged = with_sensors(*SPEC.sensors, Sensor(SLIDER, (2,)), Sensor(PROBE, (5,)))
    named = replace(SPEC, actions=ActionSpec(1, (3,), tuple("abcd")), timing=Timing(0.01, 2))
    spec = consistent(tmp_path, with_sensors(Sensor("", (3,))), bridged, named)
    assert (spec.own_sensors, spec.actions, spec.timing) == (
        SPEC.sensors,
        named.actions,
        named.timing,
    )


def test_takes_share_the_sensors_that_all_of_them_have(tmp_path):
    stack = Sensor("StackingSensor_size2_state", (6,))
    specs = (
        with_sensors(Sensor("gone", (2,)), *SPEC.sensors),
        with_sensors(stack, Sensor("new", (1,))),
    )
    assert consistent(tmp_path, *specs).sensors == SPEC.sensors
