import numpy as np
import pytest

from playalike_examples.stealth.levels import LEVELS, Tile, level_named
from playalike_examples.stealth.rules import CAUGHT_AT, Move, World


def world_at(cell, level="base"):
    """One player, with the southern guard at (23, 12) facing west and the others far away."""
    world = World(level_named(level), 1)
    world.start(0, np.random.default_rng(0))
    world.cells[0] = cell
    world.poses[0] = [poses[0] for poses in world.patrols.rounds]
    return world


def after(world, *moves):
    for move in moves:
        world.advance(np.array([move]))
    return world


def test_standing_in_a_cone_gets_the_player_caught():
    world = after(world_at((18, 12)), *[Move.WAIT] * (CAUGHT_AT - 1))
    assert not world.caught[0]
    assert after(world, Move.WAIT).caught[0]


def test_camouflage_is_put_on_by_touch_and_fools_the_guards():
    world = after(world_at((4, 3)), Move.WEST)
    world.cells[0] = (18, 12)
    assert after(world, *[Move.WAIT] * CAUGHT_AT).suspicion[0] == 0
    assert world.style(0) == "camouflage"


def test_walls_stop_both_players_and_sight():
    assert after(world_at((12, 8)), Move.NORTH).cells[0].tolist() == [12, 8]
    patrols = world_at((12, 8)).patrols
    assert patrols.watched[:, 12, 11].any()
    assert not patrols.watched[:, 12, 8].any()


@pytest.mark.parametrize(
    ("cell", "falls"),
    [((25, 12), True), ((23, 14), True), ((21, 12), False), ((25, 14), False)],
    ids=["behind", "beside", "in front", "too far"],
)
def test_a_takedown_needs_the_player_near_and_unseen(cell, falls):
    world = after(world_at(cell), Move.TAKEDOWN)
    assert world.awake[0].tolist() == [not falls, True, True]
    assert world.style(0) == ("takedown" if falls else "sneaking")


def test_a_fallen_guard_neither_moves_nor_sees():
    world = after(world_at((25, 12)), Move.TAKEDOWN, *[Move.WEST] * 5, Move.WAIT)
    assert world.poses[0, 0] == 0
    assert world.suspicion[0] == 0


def test_pacing_in_the_mouth_of_a_vent_is_not_using_it():
    world = after(world_at((3, 8)), *[Move.NORTH, Move.NORTH, Move.SOUTH] * 12)
    assert world.underfoot[0] == Tile.VENT
    assert world.style(0) == "sneaking"


def test_two_means_make_a_mixed_style():
    world = after(world_at((4, 3)), Move.WEST)
    world.cells[0] = (24, 12)
    assert after(world, Move.TAKEDOWN).style(0) == "mixed"


def test_each_altered_level_changes_only_what_its_name_says():
    tiles = {name: level_named(name).tiles for name in LEVELS}
    base = tiles["base"]
    assert np.array_equal(tiles["flipped"], base[::-1])
    for name, changed in {
        "camouflage-moved": {Tile.CAMOUFLAGE, Tile.FLOOR},
        "exits-moved": {Tile.EXIT, Tile.WALL},
        "left-vent": {Tile.VENT},
        "right-vent": {Tile.VENT},
    }.items():
        assert set(base[tiles[name] != base]) == changed
    assert level_named("left-vent").vent_mouths[:, 0].tolist() == [3.5]
    assert level_named("right-vent").vent_mouths[:, 0].tolist() == [27.5]
