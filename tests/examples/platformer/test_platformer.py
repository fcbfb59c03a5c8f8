import numpy as np
import pytest

from playalike.games.conformance import check_game
from playalike.games.python_game import Launch
from playalike.runtime.rollout import roll_out
from playalike_examples.platformer import PlatformerGame, levels, rules
from playalike_examples.platformer.levels import BLOB, BRICK, COIN, EMPTY, GROUND, SHELL, SNAIL
from playalike_examples.platformer.sensors import FEATURES

FLOOR = levels.LOWEST


class Meadow:
    """One player at x = 20.5 on flat and empty ground."""

    def __init__(self, *enemies):
        self.game = PlatformerGame(Launch())
        self.game.reset()
        self.world = world = self.game.world
        world.tiles[0, levels.LEFT_WALL :, FLOOR:] = world.kinds[:] = EMPTY
        world.x[:], world.enemy_y[:], world.enemy_speed[:] = 20.5, FLOOR, 0
        for place, (kind, x) in enumerate(enemies):
            world.kinds[0, place], world.enemy_x[0, place] = kind, x

    def hold(self, decisions, *keys):
        """The names of the events."""
        self.steps = [self.game.step(self.game.action_for_keys(keys)) for _ in range(decisions)]
        return [e.name for step in self.steps for e in step.events if e.kind == "event"]


def test_keeps_to_the_game_interface():
    game, twin = (PlatformerGame(Launch(4, 1, screen=True)) for _ in range(2))
    assert check_game(game, steps=20, twin=twin).faults == []
    names = [sensor.name for sensor in game.spec.sensors]
    assert names == sorted(names)
    assert len(game.spec.sensors[0].feature_names) == 20


def test_a_seed_gives_its_own_level():
    first, again, other = (levels.build_level(seed).tiles for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_sprinting_is_faster_and_walls_stop_both():
    walker, sprinter = Meadow(), Meadow()
    walker.hold(10, "d")
    sprinter.hold(10, "d", "left shift")
    assert 22 < walker.world.x[0] < sprinter.world.x[0] - 1
    sprinter.world.tiles[0, 27, FLOOR] = GROUND
    sprinter.hold(20, "d", "left shift")
    assert sprinter.world.x[0] == pytest.approx(27 - rules.HALF_WIDTH, abs=0.01)


@pytest.mark.parametrize(("height", "passes"), [(2, True), (3, False)])
def test_a_jump_clears_two_tiles(height, passes):
    meadow = Meadow()
    meadow.world.tiles[0, 22, FLOOR : FLOOR + height] = GROUND
    meadow.hold(40, "d", "space")
    assert (meadow.world.x[0] > 23) == passes


def test_coins_are_taken_once_and_bricks_break_from_below():
    meadow = Meadow()
    meadow.world.tiles[0, 20, FLOOR + 1 : FLOOR + 3] = COIN, BRICK
    assert sorted(meadow.hold(30, "space")) == ["brick", "coin", "coin"]
    assert not meadow.world.tiles[0, 20, FLOOR:].any()


def test_a_stomped_snail_leaves_a_shell_that_knocks_out_others():
    meadow = Meadow((SNAIL, 21.0), (BLOB, 27))
    meadow.world.y[0], meadow.world.grounded[0] = FLOOR + 2, False
    assert meadow.hold(5) == ["stomp"]
    assert meadow.world.kinds[0, :2].tolist() == [SHELL, BLOB]
    assert meadow.hold(25) == ["kick"]
    assert meadow.world.kinds[0, 1] == EMPTY


def test_three_touches_lose_the_episode():
    meadow = Meadow((BLOB, 21.0))
    assert meadow.hold(2 * rules.SAFE_AFTER_HURT + 1) == ["hurt"] * 3
    assert meadow.steps[-1].endings.rewards.tolist() == [-1]


def test_the_grid_and_the_features_show_what_is_near():
    meadow = Meadow((SNAIL, 22.5))
    meadow.world.tiles[0, 20, FLOOR + 2] = BRICK
    features, grid, _ = meadow.game.sense(np.array([0]))
    expected = np.zeros((5, 5))
    expected[:, :2], expected[4, 2], expected[2, 4] = GROUND, SNAIL, BRICK
    np.testing.assert_array_equal(grid.reshape(5, 5), expected)
    assert [FEATURES[i] for i in features[0].nonzero()[0]] == ["brick above", "enemy ahead"]


def test_each_script_finishes_and_leads_in_its_own_figure():
    figures = {}
    for persona in PlatformerGame.personas:
        game = PlatformerGame(Launch(24, 5))
        episodes = list(roll_out(game, game.scripted_player(persona, 0), 24))
        assert sum(episode.completed for episode in episodes) >= 22
        totals = np.mean([episode.observations[0].sum(axis=0) for episode in episodes], axis=0)
        coins, stomps = (totals[FEATURES.index(name)] for name in ("coin", "stomp"))
        figures[persona] = coins, 1 / np.mean([len(episode) for episode in episodes]), stomps
    assert np.argmax(list(figures.values()), axis=0).tolist() == [0, 1, 2]
    assert list(figures) == ["collector", "runner", "stomper"]
