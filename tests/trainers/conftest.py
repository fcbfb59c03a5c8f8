import pytest
import torch

import playalike
import playalike_trainers
from playalike_trainers.imitation import cloning
from tests.trainers.lane import ADDRESS


@pytest.fixture(scope="session", autouse=True)
def small_cloning():
    """These games are learnt in a few updates, and tests run side by side."""
    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cloning, "FEWEST_STEPS", 150)
        yield


@pytest.fixture(scope="session")
def record_lane(tmp_path_factory):
    def record(address=ADDRESS, episodes=100):
        folder = tmp_path_factory.mktemp("recordings")
        for persona in ("hop", "walk"):
            playalike.record(address, persona, folder, scripted=True, episodes=episodes)
        return folder

    return record


@pytest.fixture(scope="session")
def lane_recordings(record_lane):
    return record_lane()


@pytest.fixture(scope="session")
def lane_run(lane_recordings, tmp_path_factory):
    run = tmp_path_factory.mktemp("run")
    return playalike_trainers.train(lane_recordings, run, ADDRESS, "cloning")
