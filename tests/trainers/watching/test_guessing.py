import numpy as np
import pytest
import torch
from scipy.ndimage import gaussian_filter

from playalike.games.game import Actions
from playalike.games.spec import VIEW, ActionSpec, GameSpec, Sensor
from playalike.recordings.episode import Episode
from playalike_trainers.watching.guessing import NOTCHES, Guesser, by_habit
from playalike_trainers.watching.motion import SIDE, motion

ACTIONS = ActionSpec(1, (2,), ("turn", "dark", "flash"))
SPEC = GameSpec("Turret", (Sensor(VIEW, (3, SIDE, SIDE)),), ACTIONS)
FULL_TURN = 6


def turret(random, turns, flashes):
    """Looks round a room that has not been seen before. A flash lights the next frame's corner."""
    room = gaussian_filter(random.normal(0.4, 1, (3, SIDE, 200)), (0, 1.5, 1.5), mode="wrap")
    headings = np.cumsum([0, *np.rint(turns * FULL_TURN).astype(int)])
    frames = np.stack([np.roll(room, -at, axis=2)[..., :SIDE] for at in headings], dtype=np.float32)
    frames[1:][flashes == 1, :, -8:, -8:] = 1
    actions = Actions(turns[:, None].astype(np.float32), flashes[:, None].astype(np.int32))
    return Episode(SPEC, [frames.clip(0, 1)], actions, np.zeros(len(turns)), "cut_off")


@pytest.fixture(scope="module")
def guesser():
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    trials = (
        turret(random, random.uniform(-1, 1, 15).repeat(4), random.integers(2, size=15).repeat(4))
        for _ in range(40)
    )
    return Guesser(ACTIONS, trials, motion, 0)


def test_presses_are_guessed_in_a_room_that_random_play_never_saw(guesser):
    turns, flashes = np.repeat([0.8, -0.5, 0.0], 30), np.repeat([0, 1, 0, 1, 0, 0], 15)
    glimpses = turret(np.random.default_rng(1), turns, flashes).observations[0]
    drawn = guesser.draw(guesser.guess([glimpses]), torch.ones(90, 2)).numpy()
    assert np.median(np.abs(drawn[:, 0] - turns)) < 0.15
    assert np.mean(drawn[:, 1] == flashes) > 0.85


def test_a_masked_button_is_never_drawn_however_sure_the_guess(guesser):
    guesses = torch.tensor([[0.0] * (NOTCHES - 1) + [1, 0, 1]]).repeat(400, 1)
    allowed = torch.tensor([[1.0, 1], [1, 0]]).repeat(200, 1)
    turns, flashes = guesser.draw(guesses, allowed).T
    assert flashes.tolist() == [1, 0] * 200
    assert 0.9 < turns.min() < turns.max() == 1


def test_faint_signs_are_read_by_the_players_habits():
    random = np.random.default_rng(0)
    pressed = random.random(5000) < 0.1
    signs = torch.from_numpy(random.normal(np.where(pressed, 0.75, -0.75)))
    odds = torch.stack([-0.75 * signs, 0.75 * signs], dim=1).softmax(dim=1)
    assert odds[:, 1].mean() > 0.3
    assert by_habit(odds)[:, 1].mean() == pytest.approx(0.1, abs=0.03)


def test_no_habit_is_made_up_for_a_button_that_shows_nothing():
    assert by_habit(torch.full((100, 2), 0.5)).unique().tolist() == [0.5]
