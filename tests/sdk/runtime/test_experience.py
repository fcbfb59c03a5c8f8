import numpy as np
import pytest

from playalike.games.game import Actions
from playalike.games.spec import PROBE, ActionSpec, GameSpec, Sensor, Voxels
from playalike.recordings.episode import Episode
from playalike.runtime.experience import Experience

SENSORS = (
    Sensor("Vector", (2,)),
    Voxels((2, 2, 2), 4).sensor("Map"),
    Sensor("Entities", (3, 2)),
    Sensor("Camera", (3, 8, 8)),
)


def episode(persona, steps, *, probe=True, ending="game", heights=0):
    """Moves along x by `steps`, pressing a key whenever it moves."""
    rng, count = np.random.default_rng(0), len(steps) + 1
    seen = [rng.random((count, *sensor.shape), np.float32) for sensor in SENSORS]
    seen[1] = (seen[1] * 2).round()
    poses = np.zeros((count, 5), np.float32)
    poses[1:, 0], poses[:, 1] = np.cumsum(steps), heights
    spec = GameSpec("", SENSORS + (Sensor(PROBE, (5,)),) * probe, ActionSpec(branches=(3,)))
    keys = np.where(steps, 1 + np.arange(len(steps)) % 2, 0)[:, None]
    actions = Actions(np.zeros((len(steps), 0)), keys)
    return Episode(
        spec, seen + [poses] * probe, actions, np.zeros(len(steps)), ending, None, persona
    )


@pytest.mark.parametrize("probe", [True, False])
def test_each_persona_has_its_own_wait(probe):
    careful = episode("careful", [1] * 50 + [0] * 120 + [1] * 50, probe=probe)
    known = Experience.of([careful, episode("bold", [1] * 100, probe=probe)])
    assert known.waits["careful"] == pytest.approx(12, abs=1)
    assert known.waits["bold"] < 1
    assert known.near == (5 if probe else None)
    assert known.longest_seconds == pytest.approx(22)


def test_one_break_from_the_keyboard_is_not_a_habit():
    takes = [episode("a", [1] * 50 + [0] * 900), *[episode("a", [1] * 50)] * 30]
    assert Experience.of(takes).waits["a"] < 1


def test_falls_and_endlessness_are_known():
    known = Experience.of([episode("a", [1] * 4, ending="cut_off", heights=[0, 2, -1, -5, 0])])
    assert (known.deepest_fall, known.longest_seconds) == (7, None)


@pytest.mark.parametrize(("index", "value"), [(0, 2.5), (1, 3), (2, -4), (3, 9)])
def test_only_what_the_recordings_never_showed_is_outside_their_range(index, value):
    recorded = episode("a", [1] * 200)
    known = Experience.model_validate_json(Experience.of([recorded]).model_dump_json())
    rows = recorded.observations[index][:20].copy()
    rows[5].flat[1] = value
    assert known.ranges[index].excludes(SENSORS[index], rows).nonzero()[0].tolist() == [5]
