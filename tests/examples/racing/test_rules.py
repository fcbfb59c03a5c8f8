import numpy as np
import pytest

from playalike_examples.plane import MAP_SHAPE
from playalike_examples.racing import rules, sensors
from playalike_examples.racing.track import FOREST_EDGE, SECTION, generate_track

TRACK = generate_track(0)
ONE = np.array([0])


def car(speed=0, across=0, turned=0, station=40):
    world = rules.World(1)
    world.begin(0, 0, 0)
    direction = TRACK.directions[station]
    world.stations[0] = station
    world.positions[0] = TRACK.centres[station] + 1j * across * direction
    world.headings[0] = np.angle(direction) + turned
    world.velocities[0] = speed * np.exp(1j * world.headings[0])
    return world


def drive(world, throttle, steering, steps):
    turns = [world.advance(np.array([[throttle, steering]], np.float32)) for _ in range(steps)]
    return {name for turn in turns for name, flags in turn.happened.items() if flags[0]}


def test_no_bend_is_tighter_than_sixteen_metres():
    for seed in range(200):
        directions = generate_track(seed).directions
        assert np.abs(np.angle(directions[1:] / directions[:-1])).max() < 1 / 16


def test_steering_right_turns_clockwise_but_not_at_a_standstill():
    moving, still = car(speed=8), car()
    before = still.headings[0]
    drive(moving, 0, 1, 3), drive(still, 0, 1, 3)
    assert moving.headings[0] > before + 0.2
    assert still.headings[0] == before


def test_full_lock_skids_at_speed_only():
    assert "skidded" in drive(car(speed=19, across=-3), 1, 1, 6)
    assert "skidded" not in drive(car(speed=8, across=-3), 0, 1, 6)


def test_grass_slows_the_car():
    road, grass = car(speed=10), car(speed=10, across=6.9)
    drive(road, 0, 0, 3)
    assert drive(grass, 0, 0, 3) == {"left road"}
    assert abs(grass.velocities[0]) < abs(road.velocities[0]) - 0.5


def test_controls_beyond_their_range_are_clipped():
    plain, wild = car(speed=5), car(speed=5)
    drive(plain, 1, -1, 3), drive(wild, 7, -7, 3)
    assert wild.positions[0] == plain.positions[0]


def test_a_lone_tree_stops_and_damages_the_car():
    tree = TRACK.trees[4]
    world = car(speed=10, station=int(np.abs(TRACK.centres - tree).argmin()))
    world.headings[0] = np.angle(tree - world.positions[0])
    world.velocities[0] = 10 * np.exp(1j * world.headings[0])
    assert "hit tree" in drive(world, 0, 0, 5)
    assert abs(world.velocities[0]) < 3
    assert 0.1 < world.damage[0] < 0.5


def test_a_second_hard_crash_wrecks_the_car():
    world = car(speed=19, across=6, turned=np.pi / 2)
    world.damage[0] = 0.6
    assert world.advance(np.array([[1.0, 0.0]])).lost[0]


@pytest.mark.parametrize("controls", [(1, 1), (1, -0.3), (-1, 0), (-1, 0.5)])
def test_no_driving_leaves_the_stage(controls):
    world = car()
    for _ in range(300):
        drive(world, *controls, 1)
        assert np.abs(TRACK.centres[rules.BARRIER :] - world.positions[0]).min() < FOREST_EDGE


def test_the_sensors_turn_with_the_car():
    entities, state, _, occupancy = sensors.sense(car(speed=10, across=4, station=5 * SECTION), ONE)
    cells = occupancy.reshape(MAP_SHAPE)
    assert cells[:, 1, 2].tolist() == [sensors.ROAD] * 3 + [sensors.GRASS] * 2
    assert cells[:, 2, 2].tolist() == [sensors.EMPTY] * 4 + [sensors.WOOD]
    assert entities[0, 0, :3] * sensors.SIGHT == pytest.approx([-4, 0, 10], abs=2)
    assert state[0] * rules.TOP_SPEED == pytest.approx([10, 10, 0, 0, 0], abs=1e-4)
    turned = sensors.sense(car(across=4, turned=np.pi / 2, station=5 * SECTION), ONE)[3]
    assert turned.reshape(MAP_SHAPE)[2, 2].tolist() == [sensors.EMPTY] * 4 + [sensors.WOOD]
