from dataclasses import replace

import pytest
import torch

from playalike import read_recordings
from playalike.games.spec import Sensor
from playalike.recordings import sampling
from playalike.recordings.demo.pictures import Pictures
from playalike.recordings.excerpts import excerpt
from playalike_trainers.imitation.samples import recorded_samples, with_memory
from playalike_trainers.networks.blueprint import Blueprint
from playalike_trainers.networks.policy import Policy
from tests.sdk.recordings.takes import make_take, with_sensors

SPEC = with_sensors(
    Sensor("Eye", (3, 8, 8), compressed=True), Sensor("Depth", (1, 40, 40)), Sensor("State", (3,))
)
BLUEPRINT = Blueprint(sensors=SPEC.sensors, actions=SPEC.actions, personas=("a",))
CPU = torch.device("cpu")


@pytest.fixture
def episodes(tmp_path):
    for lengths in ((9, 12), (11, 8, 10)):
        make_take(tmp_path, lengths, SPEC)
    return [replace(excerpt(e, 1, 7), persona="a") for e in read_recordings(tmp_path)]


@pytest.fixture
def decoded(monkeypatch):
    """The number of images in each reading from a take."""
    counts, decode = [], Pictures._decode

    def counting(pictures, records, *place):
        counts.append(len(records))
        return decode(pictures, records, *place)

    monkeypatch.setattr(Pictures, "_decode", counting)
    return counts


def test_streamed_images_are_those_that_memory_would_hold(episodes, monkeypatch):
    policy = Policy(BLUEPRINT)
    held = with_memory(recorded_samples(episodes, BLUEPRINT), episodes, policy)
    monkeypatch.setattr(sampling, "MOST_HELD_BYTES", sampling.image_bytes(episodes) // 3)
    streamed = with_memory(recorded_samples(episodes, BLUEPRINT), episodes, policy)
    assert (list(held.streams), list(streamed.streams)) == ([], [0, 1])
    for seed in range(6):
        rows = torch.randint(len(held), (12,), generator=torch.Generator().manual_seed(seed))
        found, expected = streamed.take(rows, CPU), held.take(rows, CPU)
        torch.testing.assert_close(found.observations, expected.observations, rtol=0, atol=0)
        torch.testing.assert_close(vars(found), vars(expected), rtol=1e-3, atol=1e-6)


def test_a_stream_reads_only_what_is_taken_and_holds_only_its_share(episodes, monkeypatch, decoded):
    monkeypatch.setattr(sampling, "MOST_HELD_BYTES", sampling.image_bytes(episodes) // 3)
    samples = with_memory(recorded_samples(episodes, BLUEPRINT), episodes, Policy(BLUEPRINT))
    recorded_samples(episodes[:1], BLUEPRINT, like=samples)
    assert not decoded
    for expected in (30, 20, 20):
        decoded.clear()
        samples.take(torch.arange(30), CPU)
        assert sum(decoded) == 2 * expected
