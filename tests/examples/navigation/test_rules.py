import cmath

import numpy as np
import pytest

from playalike_examples.navigation import rules, sensors, tiles
from playalike_examples.navigation.city import generate_city
from playalike_examples.navigation.rules import FORWARD, JUMP, NOTHING, SHOOT, World
from playalike_examples.navigation.tiles import centre_of, towards
from playalike_examples.plane import AHEAD, MAP_SHAPE, RIGHT

LEVEL = next(level for level in range(100) if generate_city(level).goal_height)
CITY = generate_city(LEVEL)
ONE = np.array([0])


def standing(at, facing, enemies=False):
    world = World(1)
    world.begin(0, LEVEL, 0)
    world.positions[0], world.headings[0] = at, cmath.phase(facing - at)
    world.enemies.alive[0] = enemies
    return world


def play(world, actions):
    """The names of all that happened, and the greatest height on the way."""
    names, highest = [], 0
    for action in actions:
        turn = world.advance(np.array([action]))
        flags = {**turn.happened, "won": turn.won, "lost": turn.lost}
        names += [name for name, flag in flags.items() if flag[0]]
        highest = max(highest, world.heights[0])
    return names, highest


def before_the_alley():
    crossing, way = CITY.routes.alleys[0]
    return standing(centre_of(crossing), centre_of(crossing + way)), centre_of(crossing)


def facing_a_drone():
    street = CITY.guarded[0]
    world = standing(centre_of(street), CITY.waypoints[street])
    world.enemies.alive[0, 0] = True
    world.enemies.positions[0, 0] = world.positions[0] + 2 * cmath.exp(1j * world.headings[0])
    return world


@pytest.mark.parametrize("level", range(20))
def test_waypoints_lead_from_every_start_to_the_goal(level):
    city = generate_city(level)
    for crossing in city.routes.starts:
        for _ in range(city.routes.distance[crossing]):
            target = city.waypoints[crossing]
            middle = (centre_of(crossing) + target) / 2
            column = city.columns[int(middle.real) * tiles.CELLS_ACROSS + int(middle.imag)]
            assert tiles.LETTERS[column] in ".f"
            crossing = int(target.real // 5) * tiles.TILES_ACROSS + int(target.imag // 5)
        assert city.waypoints[crossing] == city.entrance
    assert city.short_cuts.any()


def test_a_ledge_stops_a_walker_and_not_a_jumper():
    world, start = before_the_alley()
    play(world, [FORWARD] * 12)
    assert abs(world.positions[0] - start) < 2.5
    play(world, [JUMP] + [FORWARD] * 7)
    assert world.heights[0] == 1
    assert world.grounded[0]


def test_jumping_has_a_cool_down():
    world, _ = before_the_alley()
    names, highest = play(world, [JUMP] * 18)
    assert names == ["jumped"] * 2
    assert highest == pytest.approx(1.2)


def test_walking_into_a_fence_climbs_it():
    middle, beyond = centre_of(CITY.fenced[0]), CITY.waypoints[CITY.fenced[0]]
    world = standing(middle - (beyond - middle) * 0.4, beyond)
    names, highest = play(world, [FORWARD] * 20)
    assert names == ["climbed"]
    assert 2 <= highest < 2.4
    assert abs(world.positions[0] - beyond) < 4


def test_the_elevator_carries_a_player_to_the_goal():
    world = standing(CITY.entrance, CITY.goal)
    play(world, [NOTHING] * 4)
    assert world.status(ONE)[0, sensors.IN_ELEVATOR] == 1
    assert world.heights[0] == 1
    names, _ = play(world, [NOTHING] * 8 + [FORWARD] * 6)
    assert names[:2] == ["rode elevator", "won"]


def test_a_shot_downs_a_drone_ahead_and_not_one_behind():
    assert play(facing_a_drone(), [SHOOT])[0] == ["shot enemy"]
    world = facing_a_drone()
    world.headings += np.pi
    assert play(world, [SHOOT])[0] == []


def test_an_empty_magazine_fires_nothing_until_it_has_reloaded():
    world = facing_a_drone()
    world.rounds[0] = 0
    assert "shot enemy" not in play(world, [SHOOT] * rules.RELOAD_TIME)[0]
    play(world, [NOTHING])
    assert world.rounds[0] == rules.MAGAZINE


def test_a_drone_kills_a_player_who_stands_still():
    assert play(facing_a_drone(), [NOTHING] * 60)[0][:4] == ["was stung"] * 3 + ["lost"]


def test_the_map_and_the_entities_turn_with_the_player():
    crossing, way = CITY.routes.alleys[-1]
    world = standing(towards(crossing, way, 1), centre_of(crossing + way))
    world.marker_tiles[0] = crossing
    world.enemies.alive[0, 0] = True
    world.enemies.positions[0, 0] = towards(crossing, way, 0)

    def seen():
        entities, _, _, occupancy = sensors.sense(world, ONE)
        (short_cut,) = entities[0, entities[0, :, sensors.SHORT_CUT] == 1]
        return short_cut[[RIGHT, AHEAD]] * sensors.SIGHT, occupancy.reshape(MAP_SHAPE)

    short_cut, cells = seen()
    assert short_cut == pytest.approx([0, 3], abs=1e-5)
    assert cells[2, :, 4].tolist() == [tiles.SOLID] * 2 + [tiles.LEDGE] + [tiles.EMPTY] * 2
    assert cells[2, 2, 1] == tiles.ENEMY
    world.headings += np.pi / 2
    short_cut, cells = seen()
    assert short_cut == pytest.approx([-3, 0], abs=1e-5)
    assert (cells[0, 2, 2], cells[3, 2, 2]) == (tiles.LEDGE, tiles.ENEMY)
