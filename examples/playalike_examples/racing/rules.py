"""How a car drives, slides and crashes. Units are metres, seconds and radians."""

from random import Random

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike.games.spec import Timing
from playalike_examples.batched_game import Turn
from playalike_examples.plane import Points
from playalike_examples.racing.track import (
    FINISH,
    FOREST_EDGE,
    LENGTH,
    ROAD_EDGE,
    SECTION,
    START,
    TREE_RADIUS,
    Track,
    generate_track,
)

ACTION_NAMES = ("throttle", "steering")
THROTTLE, STEERING = range(2)
TIMING = Timing(0.02, 5)
TICK = TIMING.seconds_per_decision

ENGINE, REVERSE_SHARE = 9.0, 0.4
ROAD_DRAG, GRASS_DRAG = 0.46, 0.9
TOP_SPEED = ENGINE / ROAD_DRAG
ROAD_GRIP, GRASS_GRIP = 22.0, 13.0
"""The most sideways acceleration that the tyres give. Beyond it the car slides."""

FASTEST_SPIN = 1.5
FULL_STEERING_SPEED = 5.0
STEERING_RESPONSE = 0.6
SKID_SPEED = 1.5

CAR_RADIUS = 0.9
BOUNCE = 0.25
DEFLECTION = 1.5
HARMLESS_IMPACT, DAMAGE_PER_IMPACT = 2.0, 1 / 25
BARRIER = START - 8
"""The station of the barrier that closes the road behind the start."""


class World:
    """One car and one track for each agent. Every array has a row for each agent."""

    def __init__(self, agents: int) -> None:
        self.tracks: dict[int, Track] = {}
        self.centres, self._directions = np.zeros((2, agents, LENGTH), complex)
        self.trees = np.zeros((agents, LENGTH // SECTION), complex)
        self.positions, self.velocities = np.zeros((2, agents), complex)
        self.headings, self.spins, self.damage, self.throttles = np.zeros((4, agents))
        self.stations = np.zeros(agents, int)
        self.on_grass, self.skidding, self._touching = np.zeros((3, agents), bool)
        self._everyone = np.arange(agents)

    def begin(self, agent: int, level: int, seed: int) -> None:
        track = self.tracks[agent] = generate_track(level)
        self.centres[agent], self._directions[agent] = track.centres, track.directions
        self.trees[agent] = track.trees
        rng = Random(seed)
        station = self.stations[agent] = START + rng.randrange(3 * SECTION)
        direction = track.directions[station]
        self.positions[agent] = track.centres[station] + 1j * rng.uniform(-2.5, 2.5) * direction
        self.headings[agent] = np.angle(direction) + rng.uniform(-0.3, 0.3)
        self.velocities[agent] = self.spins[agent] = self.damage[agent] = self.throttles[agent] = 0
        self.on_grass[agent] = self.skidding[agent] = self._touching[agent] = False

    def advance(self, controls: Floats) -> Turn:
        was_on_grass, was_skidding, was_touching = self.on_grass, self.skidding, self._touching
        self.throttles, steering = np.clip(controls.T.astype(float), -1, 1)
        facings = self._drive(steering)
        self.stations, offsets = self.locate(self._everyone, self.positions, self.stations)
        self.on_grass = np.abs(offsets.imag) > ROAD_EDGE
        self._touching = self._collide(self._overlaps(offsets), facings)
        return Turn(
            won=self.stations >= FINISH,
            lost=self.damage >= 1,
            happened={
                "left road": self.on_grass & ~was_on_grass,
                "skidded": self.skidding & ~was_skidding,
                "hit tree": self._touching & ~was_touching,
            },
        )

    def locate(self, agents: Ints, points: Points, nearby: Ints) -> tuple[Ints, Points]:
        """Each point's station, found from one `nearby`, and its offset in the road's frame."""
        stations = nearby + np.rint(self._offsets(agents, points, nearby).real).astype(int)
        return stations, self._offsets(agents, points, stations)

    def trees_at(self, agents: Ints, stations: Ints) -> Points:
        return self.trees.take(agents * self.trees.shape[1] + stations // SECTION)

    def _offsets(self, agents: Ints, points: Points, stations: Ints) -> Points:
        at = agents * LENGTH + stations
        return (points - self.centres.take(at)) * self._directions.take(at).conj()

    def _drive(self, steering: Floats) -> Points:
        speeds = (self.velocities * np.exp(-1j * self.headings)).real
        authority = np.clip(speeds / FULL_STEERING_SPEED, -1, 1)
        self.spins += STEERING_RESPONSE * (FASTEST_SPIN * steering * authority - self.spins)
        self.headings += self.spins * TICK
        facings: Points = np.exp(1j * self.headings)

        own = self.velocities * facings.conj()
        reversing = (own.real < 0) & (self.throttles < 0)
        push = ENGINE * np.where(reversing, REVERSE_SHARE, 1) * self.throttles
        drag = np.where(self.on_grass, GRASS_DRAG, ROAD_DRAG) * own.real
        grip = np.where(self.on_grass, GRASS_GRIP, ROAD_GRIP) * TICK
        own += (push - drag) * TICK - 1j * np.clip(own.imag, -grip, grip)
        self.skidding = np.abs(own.imag) > SKID_SPEED
        self.velocities = own * facings
        self.positions += self.velocities * TICK
        return facings

    def _overlaps(self, offsets: Points) -> Points:
        """The move that would take each car out of the forest, the barrier and the lone trees."""
        room = FOREST_EDGE - CAR_RADIUS
        across = np.clip(offsets.imag, -room, room) - offsets.imag
        along = np.maximum(BARRIER + CAR_RADIUS - self.stations - offsets.real, 0)
        from_tree = self.positions - self.trees_at(self._everyone, self.stations)
        depths = np.maximum((CAR_RADIUS + TREE_RADIUS) / (np.abs(from_tree) + 1e-9) - 1, 0)
        directions = self._directions[self._everyone, self.stations]
        overlaps: Points = (along + 1j * across) * directions + from_tree * depths
        return overlaps

    def _collide(self, overlaps: Points, facings: Points) -> Bools:
        """A crash costs speed and bodywork, and swings the nose away from what it hit."""
        touching: Bools = overlaps != 0
        if touching.any():
            normals = overlaps / (np.abs(overlaps) + 1e-12)
            impacts = np.maximum(-(self.velocities * normals.conj()).real, 0)
            self.positions += overlaps
            self.velocities += (1 + BOUNCE) * impacts * normals
            self.spins += DEFLECTION * (normals * facings.conj()).imag
            self.damage += np.maximum(impacts - HARMLESS_IMPACT, 0) * DAMAGE_PER_IMPACT
        return touching
