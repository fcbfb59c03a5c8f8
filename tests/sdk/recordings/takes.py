"""Small episodes and takes with known contents."""

import json
from dataclasses import replace

import numpy as np

from playalike.games.game import Actions
from playalike.games.spec import ActionSpec, GameSpec, Sensor
from playalike.recordings.episode import Episode
from playalike.recordings.reading import gather_episodes
from playalike.recordings.source import Source
from playalike.recordings.writing import write_take

SPEC = GameSpec("Walker", (Sensor("state", (3,)),), ActionSpec(1, (3,)))


def with_sensors(*sensors):
    return replace(SPEC, sensors=sensors)


def make_episode(length=5, seed=0, spec=SPEC, ending="game", **fields):
    """Random play, in which images hold only values that a PNG can."""
    random = np.random.default_rng(seed)
    observations = [
        random.integers(0, 256, (length + 1, *sensor.shape)).astype(np.float32) / 255
        for sensor in spec.sensors
    ]
    branches = np.array(spec.actions.branches, int)
    actions = Actions(
        random.uniform(-1, 1, (length, spec.actions.continuous)).astype(np.float32),
        random.integers(0, branches, (length, len(branches))).astype(np.int32),
    )
    rewards = random.uniform(0.1, 1, length).astype(np.float32)
    return Episode(spec, observations, actions, rewards, ending, **fields)


def make_take(folder, lengths=(5, 4, 3), spec=SPEC):
    return write_take(folder, [make_episode(n, seed, spec) for seed, n in enumerate(lengths)])


def write_notes(take, **notes):
    take.with_suffix(".json").write_text(json.dumps({"format": 1, **notes}), encoding="utf-8")


def read_with_problems(path):
    source = Source(path)
    return gather_episodes(source), source.problems


def assert_same_play(episode, other):
    for observation, twin in zip(episode.observations, other.observations, strict=True):
        np.testing.assert_array_equal(observation, twin, strict=True)
    np.testing.assert_array_equal(episode.actions.continuous, other.actions.continuous, strict=True)
    np.testing.assert_array_equal(episode.actions.discrete, other.actions.discrete, strict=True)
    np.testing.assert_array_equal(episode.rewards, other.rewards, strict=True)
    assert episode.ending == other.ending
