"""The rules of the stealth game, for many players who each have a copy of the level."""

from enum import IntEnum

import numpy as np

from playalike.arrays import Bools, Ints
from playalike_examples.stealth.levels import Level, Tile
from playalike_examples.stealth.patrols import patrols_of


class Move(IntEnum):
    WAIT = 0
    NORTH = 1
    EAST = 2
    SOUTH = 3
    WEST = 4
    TAKEDOWN = 5


STEPS = np.array([(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0), (0, 0)])
CAUGHT_AT = 4
VENT_LENGTH = 17


class World:
    """Row i of each array belongs to player i. `poses` and `awake` have a column for each guard."""

    def __init__(self, level: Level, players: int) -> None:
        self.level = level
        self.patrols = patrols_of(level)
        self.cells = np.zeros((players, 2), int)
        self.facing = np.zeros(players, int)
        self.disguised = np.zeros(players, bool)
        self.suspicion = np.zeros(players, int)
        self.vent_depth = np.zeros(players, int)
        self.poses = np.zeros((players, len(level.routes)), int)
        self.awake = np.ones(self.poses.shape, bool)
        self._entered_vent_at = np.zeros(players, int)

    def start(self, player: int, random: np.random.Generator) -> None:
        starts = self.level.starts
        self.cells[player] = starts[random.integers(len(starts))]
        self.poses[player] = [poses[random.integers(len(poses))] for poses in self.patrols.rounds]
        self.facing[player] = Move.NORTH
        self.disguised[player] = False
        self.suspicion[player] = self.vent_depth[player] = 0
        self.awake[player] = True

    def advance(self, moves: Ints) -> None:
        self.awake &= ~(self.within_reach & (moves == Move.TAKEDOWN)[:, None])
        self._walk(moves)
        self.disguised |= self.underfoot == Tile.CAMOUFLAGE
        self.poses = np.where(self.awake, self.patrols.following[self.poses], self.poses)
        seen = self._at_players(self.patrols.watched).any(axis=1) & ~self.disguised
        self.suspicion = np.where(seen, self.suspicion + 1, np.maximum(self.suspicion - 1, 0))

    @property
    def underfoot(self) -> Ints:
        return self.level.tiles[self.cells[:, 0], self.cells[:, 1]]

    @property
    def within_reach(self) -> Bools:
        """The guards that a takedown would fell now."""
        return self._at_players(self.patrols.exposed)

    @property
    def takedowns(self) -> Ints:
        return np.asarray((~self.awake).sum(axis=1))

    @property
    def escaped(self) -> Bools:
        return np.asarray(self.underfoot == Tile.EXIT)

    @property
    def caught(self) -> Bools:
        return self.suspicion >= CAUGHT_AT

    def style(self, player: int) -> str:
        """The one means that the player has used; `sneaking` for none, and `mixed` for several."""
        means = {
            "camouflage": self.disguised[player],
            "takedown": not self.awake[player].all(),
            # Looking into a vent is not using it.
            "vents": self.vent_depth[player] >= VENT_LENGTH * 2 / 3,
        }
        used = [name for name, was_used in means.items() if was_used]
        return "mixed" if len(used) > 1 else next(iter(used), "sneaking")

    def _walk(self, moves: Ints) -> None:
        steps = STEPS[moves]
        ahead = self.cells + steps
        was_in_vent = self.underfoot == Tile.VENT
        self._entered_vent_at = np.where(was_in_vent, self._entered_vent_at, self.cells[:, 1])
        blocked = self.level.tiles[ahead[:, 0], ahead[:, 1]] == Tile.WALL
        self.cells = np.where(blocked[:, None], self.cells, ahead)
        self.facing = np.where(steps.any(axis=1), moves, self.facing)
        depth = np.abs(self.cells[:, 1] - self._entered_vent_at) * (self.underfoot == Tile.VENT)
        self.vent_depth = np.maximum(self.vent_depth, depth)

    def _at_players(self, table: Bools) -> Bools:
        return np.asarray(table[self.poses, self.cells[:, :1], self.cells[:, 1:]] & self.awake)
