import numpy as np
import pytest

from playalike.errors import InputError
from playalike.games.conformance import check_game
from playalike.games.python_game import Launch
from playalike.runtime.rollout import roll_out
from playalike_examples.stealth import StealthGame
from playalike_examples.stealth.artwork import PALETTE, Ink
from playalike_examples.stealth.drawing import VIEW
from playalike_examples.stealth.levels import LEVELS, Tile
from playalike_examples.stealth.rules import Move
from playalike_examples.stealth.sensors import MAP_WIDTH, STATE


def style_of(episode):
    return next(event.name for _, event in episode.events if event.kind == "outcome")


@pytest.mark.parametrize("persona", StealthGame.personas)
@pytest.mark.parametrize("level", LEVELS)
def test_each_script_completes_each_level_in_its_own_style(level, persona):
    game = StealthGame(Launch(agents=200, options={"level": level}))
    episodes = roll_out(game, game.scripted_player(persona, 0), 400, keep=())
    assert np.mean([e.completed and style_of(e) == persona for e in episodes]) >= 0.97


def test_the_game_conforms_and_repeats_from_its_seed():
    game, twin = (StealthGame(Launch(agents=3, seed=5, screen=True)) for _ in range(2))
    assert check_game(game, 260, twin).faults == []


def test_an_episode_replays_from_its_seed_and_actions():
    game = StealthGame(Launch(agents=4))
    *_, episode = roll_out(game, game.scripted_player("takedown", 0), 8)
    replay = StealthGame(Launch(seed=9, options={"episode": str(episode.seed)}))
    replay.reset()
    for row in range(len(episode)):
        step = replay.step(episode.actions[row : row + 1])
    for replayed, recorded in zip(
        step.endings.observations, episode.own_observations, strict=False
    ):
        assert np.array_equal(replayed[0], recorded[-1])


@pytest.mark.parametrize(
    ("persona", "variable"),
    [("vents", "vent depth"), ("camouflage", "disguised"), ("takedown", "takedowns")],
)
def test_the_last_state_shows_the_means_used(persona, variable):
    game = StealthGame(Launch())
    (episode,) = roll_out(game, game.scripted_player(persona, 0), 1)
    last = dict(zip(STATE, episode.observations[game.spec.index_of("state")][-1], strict=True))
    means = {name: last[name] for name in ("vent depth", "disguised", "takedowns")}
    assert means == dict.fromkeys(means, 0) | {variable: 1}


def test_the_sensors_and_both_pictures_agree_on_where_a_guard_is():
    game = StealthGame(Launch())
    game.reset()
    game.world.cells[0] = (20, 14)
    game.world.poses[0] = [poses[0] for poses in game.world.patrols.rounds]
    right, ahead = 3, -2
    entities, classes, _ = game.sense(np.arange(1))
    assert entities[0, 0] == pytest.approx([right / 16, ahead / 16, -1, 0, 1, 0, 0, 0], abs=1e-6)
    classes = classes.reshape(MAP_WIDTH, MAP_WIDTH)
    assert classes[4 + right, 4 + ahead] == Tile.GUARD
    assert classes[4, 4 + ahead] == Tile.WATCHED
    screen = (255 * game.screens(np.arange(1))[0]).round().transpose(1, 2, 0)
    for picture in (screen, game.draw(0, 250)):
        cell, middle = len(picture) / VIEW, len(picture) / 2
        row = int(middle - ahead * cell)
        assert (picture[row, int(middle + right * cell)] == PALETTE[Ink.GUARD_CAP]).all()
        assert (picture[row, int(middle - cell)] == PALETTE[Ink.CONE]).all()


def test_the_latest_key_wins():
    game = StealthGame(Launch())
    assert game.action_for_keys(("x", "right", "w")).discrete[0, 0] == Move.EAST
    assert game.action_for_keys(()).discrete[0, 0] == Move.WAIT


def test_an_unknown_level_is_refused_with_the_list():
    with pytest.raises(InputError, match="left-vent"):
        StealthGame(Launch(options={"level": "3"}))
