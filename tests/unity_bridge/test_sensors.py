"""The sensors, through Unity's real ObservationWriter and DemonstrationWriter, into our reader."""

import numpy as np
import pytest

from playalike import read_recordings
from playalike.games.spec import Voxels
from playalike.interactive.keyboard import _Keys
from playalike_examples.plane import places

POSITION = np.array([10.0, 2.0, -7.0])


def in_world(local, heading):
    """From right, up and ahead of an agent at POSITION. Unity's headings turn clockwise."""
    right, up, ahead = local
    turned = complex(ahead, right) * np.exp(1j * np.radians(heading))
    return (POSITION + np.array([turned.imag, up, turned.real])).tolist()


def world(things, heading=0, cells=(3, 3, 3), flat=False):
    position = POSITION.tolist()
    return {
        "position": position,
        "heading": heading,
        "flat": flat,
        "cells": cells,
        "things": things,
    }


def sense(harness, described):
    harness("Sensing.Record", described)
    (episode,) = read_recordings(harness.home / "recordings")
    names = [sensor.name for sensor in episode.spec.sensors]
    return episode.spec, dict(zip(names, (rows[-1] for rows in episode.observations), strict=True))


@pytest.mark.parametrize("heading", [0, 127])
def test_cells_come_in_the_order_that_python_reads(harness, vectors, heading):
    cells = vectors["cells"]
    things = [
        {"position": in_world(place["right_up_ahead"], heading), "kind": "Wall"}
        for place in cells["places"]
    ]
    spec, seen = sense(harness, world(things, heading, cells["shape"]))

    sensor = spec.sensors[spec.index_of(cells["name"])]
    assert sensor == Voxels((3, 5, 7), 4).sensor("Occupancy")
    indices = [place["index"] for place in cells["places"]]
    assert np.flatnonzero(seen[sensor.name]).tolist() == indices
    cube = seen[sensor.name].reshape(sensor.voxels.shape)
    assert (np.argwhere(cube) - (1, 2, 3)).tolist() == [
        place["right_up_ahead"] for place in cells["places"]
    ]


def test_a_cell_shows_its_strongest_class(harness):
    def at(ahead, kind, **more):
        return {"position": in_world((1, 0, ahead), 0), "kind": kind, **more}

    things = [
        *[at(-2, "Wall")] * 40,  # More than the buffer of hits starts with.
        at(-2, "Enemy"),
        at(-1, "Wall", trigger=True),
        at(0, "Enemy", trigger=True),
        at(1, "Water", layer=4, trigger=True),
        at(1, "Wall"),
        at(2, "Water", layer=4),
        at(2, "Enemy"),
    ]
    _, seen = sense(harness, world(things, cells=(3, 1, 5)))

    assert seen["Occupancy_3x1x5_classes4"].reshape(3, 5).tolist() == [
        [0, 0, 0, 0, 0],
        [0, 0, 0, 0, 0],
        [2, 0, 2, 3, 2],
    ]


def test_goal_and_entities_are_those_of_the_example_games(harness):
    local = {"Goal": (-3, 1, 12), "Coin": (0.5, 0, -2), "Enemy": (4, -1, 3)}
    things = [{"position": in_world(offset, 200), "kind": kind} for kind, offset in local.items()]
    things += [
        {"position": in_world((0, 0, 30), 200), "kind": "Goal"},
        {"position": in_world((0, 0, 8.5), 200), "kind": "Enemy"},
    ]
    spec, seen = sense(harness, world(things, 200))

    def place(kind, scale):
        right, up, ahead = local[kind]
        return places(np.array(complex(ahead, right)), up, scale)

    assert [sensor.name for sensor in spec.sensors] == [
        *("Entities", "Goal", "Occupancy_3x3x3_classes4", "zz_persona", "zz_probe")
    ]
    np.testing.assert_allclose(seen["Goal"], place("Goal", 10), atol=1e-6)
    rows = [[*place("Coin", 8), 0, 1], [*place("Enemy", 8), 1, 0], [0] * 7]
    np.testing.assert_allclose(seen["Entities"], rows, atol=1e-6)
    assert seen["zz_persona"].tolist() == [0, 0.75]
    assert seen["zz_probe"].tolist() == [*POSITION, 200, 0]


def test_only_the_nearest_entities_are_listed(harness):
    things = [{"position": in_world((0, 0, z), 0), "kind": "Coin"} for z in (4, 6, 2, 7, 1, 3)]
    _, seen = sense(harness, world(things))

    assert (seen["Entities"][:, 2] * 8).tolist() == [1, 2, 3]
    assert not seen["Goal"].any()


def test_a_2d_game_turns_anticlockwise_and_ignores_depth(harness):
    left_and_deep = (POSITION + np.array([-2, 0, 9])).tolist()
    _, seen = sense(
        harness, world([{"position": left_and_deep, "kind": "Goal"}], 90, (3, 5, 9), True)
    )

    assert np.argwhere(seen["Occupancy_3x5x1_classes4"].reshape(3, 5)).tolist() == [[1, 4]]
    np.testing.assert_allclose(seen["Goal"], [0, 0.2, 0, 0, 1], atol=1e-6)


def test_the_latch_agrees_with_the_keyboard_of_python_games(harness, vectors):
    keys, is_down, by_python = _Keys(), False, []
    for case in vectors["keys"]:
        for frame in case["frames"]:
            if frame != is_down:
                (keys.press if frame else keys.release)("w")
            is_down = frame
        by_python.append(len(keys.take()))
    assert by_python == [case["read"] for case in vectors["keys"]]

    cases = vectors["keys"] + vectors["axes"]
    read = harness("Sensing.Latch", [case["frames"] for case in cases])
    assert read == [case["read"] for case in cases]


def test_each_npc_has_its_own_weights_and_keeps_them_by_name(harness):
    seen = harness("Sensing.Slide")

    assert seen["bare"] == [0]
    assert seen["apart"] == [[0, 0.25], [1, 0]]
    assert seen["retrained"] == [0, 0, 0.25]
    assert seen["preset"] == seen["after"] == [0.5, 0, 0]
    assert seen["last"] == [0] * 15 + [1]
    persona, preset, weight, count = seen["refusals"]
    assert persona == 'Player has no persona "timid". It has: bold, careful, reckless.'
    assert preset == 'Player has no preset "boss". It has: guard.'
    assert "from 0 up" in weight
    assert "16 personas, not 17" in count


@pytest.mark.parametrize("flat", [False, True])
def test_warm_decisions_allocate_nothing_while_recording_and_logging(harness, flat):
    things = [{"position": [0, 0, 1], "kind": kind} for kind in ("Goal", "Enemy", "Coin")]
    seen = harness("Sensing.Allocate", world(things, flat=flat))

    assert seen["cold"] > 0
    assert seen["warm"] == 0
    (log,) = (harness.home / "playtests").iterdir()
    assert log.read_text(encoding="utf-8").count('"kind":"position"') > 400
    assert sum(map(len, read_recordings(harness.home / "recordings"))) >= 399
