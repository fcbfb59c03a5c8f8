"""Seeded random takes: each reads back as it was written, and no damage gives a stray error."""

import numpy as np
import pytest

from playalike import InputError, read_recordings
from playalike.games.spec import ActionSpec, GameSpec, Sensor
from playalike.recordings.excerpts import rows_of
from playalike.recordings.writing import write_take
from tests.sdk.recordings.takes import assert_same_play, make_episode, read_with_problems


def random_take(folder, random):
    sensors = []
    for number in range(random.integers(1, 4)):
        shape = tuple(random.integers(1, 5, size=random.integers(1, 4)).tolist())
        sensors.append(Sensor(f"s{number}", shape, len(shape) == 3 and random.random() < 0.5))
    branches = tuple(random.integers(2, 5, size=random.integers(3)).tolist())
    spec = GameSpec(
        "B", tuple(sensors), ActionSpec(int(random.integers(not branches, 3)), branches)
    )
    endings = random.choice(["game", "step_limit", "cut_off"], size=random.integers(1, 4)).tolist()
    episodes = [make_episode(random.integers(1, 6), i, spec, end) for i, end in enumerate(endings)]
    return write_take(folder, episodes), episodes


def damaged(data, random):
    """Some bytes overwritten, cut out, put in, or copied from elsewhere in the file."""
    for _ in range(random.integers(1, 4)):
        at, other = random.integers(random.choice([min(200, len(data)), len(data)]), size=2)
        pieces = b"", random.bytes(1), b"\xff" * 4 + b"\x07", data[other : other + 40]
        data = data[:at] + pieces[random.integers(4)] + data[at + random.choice([0, 1, 1, 5]) :]
    return data


def outcome_of_reading(take):
    try:
        for episode in read_with_problems(take)[0]:
            for sensor, rows in zip(episode.spec.sensors, episode.observations, strict=True):
                assert rows.shape == (len(episode) + 1, *sensor.shape)
                assert sensor.is_bridge or np.isfinite(rows).all()
            assert episode.actions.discrete.shape[1] == len(episode.spec.actions.branches)
    except InputError as error:
        assert take.stem in str(error)
        return "refused"
    return "read"


@pytest.mark.parametrize("seed", range(30))
def test_any_take_reads_back_as_it_was_written(tmp_path, seed):
    take, written = random_take(tmp_path, np.random.default_rng(seed))
    for found, episode in zip(read_recordings(take), written, strict=True):
        assert found.spec == episode.spec
        assert_same_play(found, episode)
        ends = np.array([0, len(episode)])
        for index, rows in enumerate(episode.observations):
            np.testing.assert_array_equal(rows_of(found.observations, index, ends), rows[ends])


def test_any_damage_gives_sound_episodes_or_an_error_that_names_the_file(tmp_path):
    random, outcomes = np.random.default_rng(0), set()
    for _ in range(15):
        take, _ = random_take(tmp_path, random)
        data = take.read_bytes()
        for _ in range(40):
            take.write_bytes(damaged(data, random))
            outcomes.add(outcome_of_reading(take))
    assert outcomes == {"read", "refused"}
