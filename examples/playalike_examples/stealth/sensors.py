"""What a stealth agent senses without the screen. North is always ahead."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from playalike.arrays import Floats, Ints
from playalike.games.spec import Sensor, Voxels
from playalike_examples.stealth.levels import SIZE, Tile
from playalike_examples.stealth.patrols import direction
from playalike_examples.stealth.rules import CAUGHT_AT, VENT_LENGTH, World

MAP_WIDTH = 9
CELLS_TO_A_UNIT = 16

# The first row of each kind of entity, after the guards. Four columns say which kind a row is.
_CAMOUFLAGE, _VENTS, _EXITS = 3, 4, 6
_ENTITIES = (8, 8)

STATE = ("x", "z", "in vent", "vent depth", "disguised", "takedowns", "suspicion", "within reach")
SENSORS = (
    Sensor("entities", _ENTITIES),
    Voxels((MAP_WIDTH, 1, MAP_WIDTH), len(Tile)).sensor("map"),
    Sensor("state", (len(STATE),)),
)


class Senses:
    def __init__(self, world: World) -> None:
        self._world = world
        level, patrols = world.level, world.patrols
        self._guards = np.column_stack([patrols.positions, direction(patrols.headings)])
        self._entities = np.zeros(_ENTITIES, np.float32)
        self._entities[:_CAMOUFLAGE, 4] = 1
        fixed = (
            (_CAMOUFLAGE, level.camouflage),
            (_VENTS, level.vent_mouths),
            (_EXITS, level.exits),
        )
        for column, (first, positions) in enumerate(fixed, start=5):
            rows = self._entities[first : first + len(positions)]
            rows[:, :2], rows[:, column] = positions, 1

        guards = patrols.watched * np.uint8(Tile.WATCHED)
        guards[np.arange(len(guards)), *patrols.positions.round().astype(int).T] = Tile.GUARD
        taken = np.where(level.tiles == Tile.CAMOUFLAGE, 0, level.tiles)
        self._guard_maps = _surroundings(guards, Tile.FLOOR)
        self._level_maps = _surroundings(np.stack([level.tiles, taken]), Tile.WALL)

    def read(self, players: Ints) -> list[Floats]:
        """An array for each of SENSORS."""
        return [self._entity_list(players), self._map(players), self._state(players)]

    def _entity_list(self, players: Ints) -> Floats:
        world = self._world
        entities = np.repeat(self._entities[None], len(players), axis=0)
        entities[:, :_CAMOUFLAGE, :4] = self._guards[world.poses[players]]
        entities[..., :2] = (entities[..., :2] - world.cells[players, None]) / CELLS_TO_A_UNIT
        present = np.tile(self._entities.any(axis=1), (len(players), 1))
        present[:, :_CAMOUFLAGE] = world.awake[players]
        present[:, _CAMOUFLAGE] = ~world.disguised[players]
        entities[~present] = 0
        return entities

    def _map(self, players: Ints) -> Floats:
        world = self._world
        x, z = world.cells[players].T
        guards = self._guard_maps[world.poses[players], x[:, None], z[:, None]]
        guards[~world.awake[players]] = Tile.FLOOR
        level = self._level_maps[world.disguised[players].astype(int), x, z]
        classes = np.maximum(level, guards.max(axis=1))
        return np.asarray(classes.reshape(len(players), MAP_WIDTH**2), np.float32)

    def _state(self, players: Ints) -> Floats:
        world = self._world
        columns = [
            world.cells / (SIZE - 1) * 2 - 1,
            world.underfoot == Tile.VENT,
            world.vent_depth / VENT_LENGTH,
            world.disguised,
            world.takedowns / len(world.level.routes),
            world.suspicion / CAUGHT_AT,
            world.within_reach.any(axis=1),
        ]
        return np.column_stack(columns)[players].astype(np.float32)


def _surroundings(layers: Ints, outside: Tile) -> Ints:
    """A view in which [layer, x, z] is the square of the semantic map around that cell."""
    margin = (MAP_WIDTH // 2,) * 2
    padded = np.pad(layers, ((0, 0), margin, margin), constant_values=outside)
    return sliding_window_view(padded, (MAP_WIDTH, MAP_WIDTH), axis=(1, 2))
