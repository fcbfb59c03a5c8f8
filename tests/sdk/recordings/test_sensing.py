from dataclasses import replace

import numpy as np
import pytest

from playalike import InputError, read_recordings
from playalike.games.spec import PROBE, Sensor, Timing
from playalike.recordings.excerpts import excerpt, rows_of, start_of
from playalike.recordings.sensing import sensed_as
from playalike.recordings.writing import write_take
from playalike.wire.agents import AgentDecoder
from tests.sdk.recordings.takes import make_episode, with_sensors

EYE, RAYS = Sensor("Eye", (3, 4, 4), compressed=True), Sensor("My Rays", (5,))
STATE = Sensor("VectorSensor_size2", (2,))


def played(*sensors):
    return make_episode(8, spec=with_sensors(*sensors))


def shown(episode, *sensors):
    (view,) = sensed_as([episode], with_sensors(*sensors), "the game")
    return view


def test_removed_and_reordered_sensors_cost_nothing_and_decode_nothing(tmp_path, monkeypatch):
    episode = played(EYE, RAYS, STATE, Sensor(PROBE, (5,)))
    (recorded,) = read_recordings(write_take(tmp_path, [episode]))
    monkeypatch.setattr(AgentDecoder, "observation", None)
    view = shown(recorded, STATE, RAYS)
    assert [sensor.name for sensor in view.spec.sensors] == [STATE.name, RAYS.name, PROBE]
    for seen, index in zip(view.observations, (2, 1, 3), strict=True):
        np.testing.assert_array_equal(seen, episode.observations[index])


def test_added_sensors_are_refused_with_the_options_that_leave_them_out():
    with pytest.raises(InputError, match=r'Eye is missing.*--without Eye --without "My Rays"'):
        shown(played(STATE), EYE, RAYS, STATE)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (STATE, Sensor("VectorSensor_size3", (3,))),
        (EYE, Sensor("Eye", (3, 8, 8), compressed=True)),
        (Sensor("Map_1x1x2_classes3", (2,)), Sensor("Map_1x1x2_classes4", (2,))),
        (Sensor("StackingSensor_size2_A", (4,)), Sensor("StackingSensor_size4_A", (4,))),
    ],
)
def test_a_changed_sensor_is_named_with_its_file_and_both_shapes(tmp_path, old, new):
    (recorded,) = read_recordings(write_take(tmp_path, [played(old, RAYS)]))
    with pytest.raises(InputError) as refusal:
        shown(recorded, new, RAYS)
    parts = "take-001.demo", f"{list(old.shape)} in the first", f"{list(new.shape)} in the second"
    assert all(part in str(refusal.value) for part in (*parts, f"--without {new.name}"))


def test_namesakes_go_by_shape_and_order_and_are_never_guessed():
    wide = replace(RAYS, shape=(7,))
    episode = played(RAYS, wide, RAYS)
    for seen, index in zip(shown(episode, wide, RAYS, RAYS).observations, (1, 0, 2), strict=True):
        np.testing.assert_array_equal(seen, episode.observations[index])
    with pytest.raises(InputError, match=r"\[5\], \[7\], \[5\] in the first and \[7\], \[5\] in"):
        shown(episode, wide, RAYS)


def test_unnamed_sensors_go_by_place_and_shape():
    old = played(Sensor("", (5,)), Sensor("", (2,)))
    assert shown(old, RAYS, STATE).spec.sensors == (RAYS, STATE)
    for sensors in ((STATE, RAYS), (RAYS,)):
        with pytest.raises(InputError, match="does not match"):
            shown(old, *sensors)


def stacked(episode, size):
    """As ML-Agents' StackingSensor gives it: oldest first, and zeros before the start."""
    (sensor,), (frames,) = episode.spec.sensors, episode.observations
    if size == 1:
        return episode
    padded = np.concatenate([np.zeros((size - 1, *sensor.shape), np.float32), frames])
    stacks = np.concatenate([padded[age : age + len(frames)] for age in range(size)], axis=1)
    sensor = replace(
        sensor, name=f"StackingSensor_size{size}_{sensor.name}", shape=stacks.shape[1:]
    )
    return replace(episode, spec=with_sensors(sensor), observations=[stacks])


@pytest.mark.parametrize("sensor", [STATE, EYE])
@pytest.mark.parametrize(("before", "after"), [(3, 1), (3, 2), (1, 3), (2, 3)])
def test_another_stacking_gives_what_the_game_would_have_shown(tmp_path, sensor, before, after):
    (recorded,) = read_recordings(write_take(tmp_path, [stacked(played(sensor), before)]))
    expected = stacked(played(sensor), after)
    view, lost = shown(recorded, *expected.spec.sensors), max(after - before, 0)
    assert start_of(view) == lost
    truth = expected.observations[0][lost:]
    np.testing.assert_array_equal(view.observations[0], truth)
    np.testing.assert_array_equal(view.actions.discrete, expected.actions.discrete[lost:])
    np.testing.assert_array_equal(excerpt(view, 2, 4).observations[0], truth[2:5])
    np.testing.assert_array_equal(rows_of(view.observations, 0, np.array([0, 3])), truth[[0, 3]])


@pytest.mark.parametrize("timing", [Timing(0.02, 4), Timing(0.01, 5), Timing(0.01, 10)])
def test_another_time_step_or_period_is_refused_even_at_the_same_pace(timing):
    game = replace(with_sensors(STATE), timing=timing)
    episode = make_episode(spec=replace(game, timing=Timing(0.02, 5)))
    with pytest.raises(InputError, match=r"time step 0\.02 s with decision period 5 in the first"):
        sensed_as([episode], game, "the game")
