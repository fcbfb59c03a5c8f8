import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from playalike.errors import InputError
from playalike.games.address import open_game
from playalike.games.conformance import check_game
from playalike.games.game import Actions
from playalike.games.gymnasium_spaces import ActionWriter, ObservationReader
from playalike.games.spec import ActionSpec, Sensor
from tests.sdk.games.tiny import play


@pytest.mark.parametrize("name", ["CartPole-v1", "Pendulum-v1", "Blackjack-v1"])
def test_stock_environments_keep_to_the_interface(name):
    game, twin = (open_game(f"gym:{name}", agents=2, seed=1) for _ in range(2))
    assert check_game(game, 40, twin).faults == []


class Counter(gymnasium.Env):
    observation_space = spaces.Box(0, 9, (1,))
    action_space = spaces.Discrete(2)
    metadata = {"render_modes": ["rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, goal, render_mode=None):
        self.goal, self.render_mode = goal, render_mode

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.count = 0
        return np.zeros(1, np.float32), {"action_mask": np.array([0, 1], np.int8)}

    def step(self, action):
        self.count += 1
        won = self.count == self.goal
        return np.full(1, self.count, np.float32), 1.0, won, False, {"is_success": won}

    def render(self):
        return np.full((100, 80, 3), 51 * self.count, np.uint8)


gymnasium.register("Counter-v0", Counter, max_episode_steps=3)


@pytest.mark.parametrize(("goal", "length", "won"), [(2, 2, True), (3, 3, True), (9, 3, False)])
def test_an_ending_has_the_last_observation_and_tells_a_step_limit(goal, length, won):
    game = open_game(f"gym:Counter-v0?goal={goal}", agents=1, screen=True)
    last = play(game, length)[-1]
    assert last.endings.observations[0].tolist() == [[length]]
    np.testing.assert_allclose(last.endings.observations[1], length / 5, atol=1e-6)
    assert last.endings.interrupted.tolist() == [not won]
    assert (last.endings.rewards[0], last.decisions.rewards[0]) == (1, 0)
    assert last.decisions.observations[0].tolist() == [[0]]
    assert last.decisions.allowed.tolist() == [[False, True]]
    assert [(one.kind, one.completed) for one in last.events] == [("outcome", won), ("begin", None)]
    assert game.spec.seconds_per_decision == 0.25


def test_nested_observations_become_sensors():
    picture = spaces.Box(0, 255, (8, 9, 3), np.uint8)
    parts = spaces.Tuple([spaces.Discrete(3, start=5), spaces.MultiBinary(2)])
    space = spaces.Dict(eye=picture, grid=spaces.Box(-1, 1, (2, 2)), parts=parts)
    reader, seen = ObservationReader(space), space.sample() | {"parts": (6, np.array([1, 0]))}
    assert reader.sensors == (
        Sensor("eye", (3, 8, 9), compressed=True),
        Sensor("grid", (4,)),
        Sensor("parts.0", (3,)),
        Sensor("parts.1", (2,)),
    )
    eye, grid, choice, bits = reader.read([seen])
    np.testing.assert_allclose(eye[0] * 255, seen["eye"].transpose(2, 0, 1), atol=1e-4)
    assert grid[0].tolist() == seen["grid"].ravel().tolist()
    assert (choice.tolist(), bits.tolist()) == ([[0, 1, 0]], [[1, 0]])


def test_nested_actions_are_scaled_and_offset():
    space = spaces.Dict(
        aim=spaces.Box(np.float32([0, -np.inf]), np.float32([10, np.inf])),
        keys=spaces.Tuple([spaces.MultiBinary(2), spaces.MultiDiscrete([3, 4])]),
        turn=spaces.Discrete(3, start=-1),
    )
    writer = ActionWriter(space)
    assert writer.spec == ActionSpec(2, (2, 2, 3, 4, 3))
    (action,) = writer.write(Actions(np.float32([[0.5, 0.5]]), np.int32([[1, 0, 2, 3, 0]])))
    assert action in space
    np.testing.assert_equal(action, {"aim": [7.5, 0.5], "keys": ([1, 0], [2, 3]), "turn": -1})


def test_a_space_of_no_fixed_size_is_refused():
    with pytest.raises(InputError, match="Text has no fixed size"):
        ObservationReader(spaces.Text(9))
