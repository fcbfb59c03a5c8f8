import json
import subprocess

import numpy as np

from playalike import read_recordings
from playalike.games.spec import ActionSpec, GameSpec, Sensor, Timing
from playalike.recordings.writing import write_take
from tests.sdk.recordings.takes import assert_same_play, make_episode, make_take

EVERYTHING = GameSpec(
    "Scout",
    (
        Sensor("entities", (4, 3)),
        Sensor("eye", (3, 6, 8), compressed=True),
        Sensor("goal", (2,), is_goal=True),
        Sensor("map", (2, 5, 4)),
    ),
    ActionSpec(2, (3, 2), tuple("xyabcde")),
    Timing(0.01, 3),
    "City",
)

STOCK_LOADER = """
import json, sys
import numpy as np
from mlagents.trainers.buffer import BufferKey
from mlagents.trainers.demo_loader import demo_to_buffer
from mlagents.trainers.trajectory import ObsUtil
spec, buffer = demo_to_buffer(sys.argv[1], 1)
keys = [BufferKey.CONTINUOUS_ACTION, BufferKey.DISCRETE_ACTION, BufferKey.DONE]
keys += [ObsUtil.get_name_at(index) for index in range(len(spec.observation_specs))]
print(json.dumps([[np.array(row).tolist() for row in buffer[key]] for key in keys]))
"""


def test_everything_written_is_read_back(tmp_path):
    allowed = np.random.default_rng(0).random((5, 5)) < 0.7
    episodes = [
        make_episode(5, 0, EVERYTHING, "game", allowed=allowed, outcome=False),
        make_episode(4, 1, EVERYTHING, "cut_off"),
        make_episode(1, 2, EVERYTHING, "step_limit", outcome=True),
        make_episode(3, 3, EVERYTHING, "cut_off"),
    ]
    found = read_recordings(write_take(tmp_path / "a very long persona, très long", episodes))
    for episode, original in zip(found, episodes, strict=True):
        assert_same_play(episode, original)
        assert (episode.spec, episode.outcome) == (EVERYTHING, original.outcome)
        np.testing.assert_array_equal(episode.allowed, original.allowed)


def test_no_take_or_json_is_overwritten(tmp_path):
    first = make_take(tmp_path)
    content = first.read_bytes()
    (tmp_path / "take-002.json").write_text("kept")
    assert make_take(tmp_path, (9,)).name == "take-003.demo"
    assert (first.read_bytes(), (tmp_path / "take-002.json").read_text()) == (content, "kept")


def test_the_stock_loader_reads_our_take(tmp_path, stock_mlagents):
    episode = make_episode(6, spec=EVERYTHING)
    command = [
        stock_mlagents / "bin" / "python",
        "-c",
        STOCK_LOADER,
        write_take(tmp_path, [episode]),
    ]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    continuous, discrete, done, *observations = json.loads(output.splitlines()[-1])
    assert done == [False] * 5 + [True]
    for rows, ours in zip(observations, episode.observations, strict=True):
        np.testing.assert_allclose(rows, ours[:-1], atol=1e-6)
    # As with Unity's own files, it pairs each observation with the action before it.
    np.testing.assert_array_equal(continuous[1:], episode.actions.continuous[:-1])
    np.testing.assert_array_equal(discrete[1:], episode.actions.discrete[:-1])
