"""Generates a city from a seed: a maze of streets on a grid of four by four crossings."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random

import numpy as np

from playalike.arrays import Ints
from playalike_examples.navigation import tiles
from playalike_examples.navigation.tiles import DIRECTIONS, TILES_ACROSS, centre_of, stamp, towards
from playalike_examples.plane import Points

ENEMIES = 5
FENCES = 2
ALLEYS = 2
OPEN_SHARE = 0.72
ROOF_SHARE = 0.75
SHORTEST_ROUTE, LONGEST_ROUTE = 3, 7
FEWEST_STARTS = 8

TILE_COUNT = TILES_ACROSS**2
_CROSSINGS = [row * TILES_ACROSS + column for row in (2, 4, 6, 8) for column in (2, 4, 6, 8)]
_EXITS = {
    crossing: [way for way in DIRECTIONS if crossing + 2 * way in _CROSSINGS]
    for crossing in _CROSSINGS
}
_STREETS = sorted({crossing + way for crossing, ways in _EXITS.items() for way in ways})
_GOAL_SITES = [(at, way) for at in _CROSSINGS for way in DIRECTIONS if way not in _EXITS[at]]
CENTRES = np.array([centre_of(tile) for tile in range(TILE_COUNT)])
_BLOCK_STAMPS = [stamp(plan) for plan in tiles.BLOCKS]


@dataclass(frozen=True)
class Routes:
    """For each crossing, the streets left to walk and the direction of the first of them.

    `alleys` holds the crossing and direction of each short cut that saves two streets or more.
    """

    streets: list[int]
    distance: dict[int, int]
    onward: dict[int, int]
    alleys: list[tuple[int, int]]

    @property
    def starts(self) -> list[int]:
        return [crossing for crossing, left in self.distance.items() if left >= SHORTEST_ROUTE]


@dataclass(frozen=True, eq=False)
class City:
    """`waypoints` and `short_cuts` say where each tile's markers point; 0 stands for no marker.

    A waypoint is always in a straight line from its tile, with at most props in between.
    """

    columns: Ints
    routes: Routes
    waypoints: Points
    short_cuts: Points
    fenced: list[int]
    guarded: list[int]
    goal_tile: int
    goal: complex
    goal_height: int
    entrance: complex
    """The middle of the elevator, or of the way into the courtyard."""


@lru_cache(maxsize=1)
def generate_city(seed: int) -> City:
    rng = Random(seed)
    last_crossing, way_in = rng.choice(_GOAL_SITES)
    routes = _draw_routes(rng, last_crossing)
    chosen = rng.sample(routes.streets, FENCES + ENEMIES)
    fenced, guarded = chosen[:FENCES], chosen[FENCES:]
    on_roof = rng.random() < ROOF_SHARE
    goal_tile = last_crossing + way_in
    goal, entrance = towards(goal_tile, way_in, 2), towards(goal_tile, way_in, -1.5)

    stamps = _lay_streets(rng, routes, fenced, guarded)
    stamps[goal_tile] = stamp(tiles.TOWER if on_roof else tiles.COURTYARD, way_in)
    waypoints, short_cuts = _place_markers(routes)
    waypoints[last_crossing], waypoints[goal_tile] = entrance, goal
    return City(
        columns=tiles.columns_of(stamps),
        routes=routes,
        waypoints=waypoints,
        short_cuts=short_cuts,
        fenced=fenced,
        guarded=guarded,
        goal_tile=goal_tile,
        goal=goal,
        goal_height=tiles.ROOF_HEIGHT if on_roof else 0,
        entrance=entrance,
    )


def _draw_routes(rng: Random, last_crossing: int) -> Routes:
    """Closes streets at random until the city is connected, not too long and has a short cut."""
    while True:
        streets = {street for street in _STREETS if rng.random() < OPEN_SHARE}
        distance, onward = _walk_back_from(last_crossing, streets)
        if len(distance) < len(_CROSSINGS) or max(distance.values()) > LONGEST_ROUTE:
            continue
        alleys = [
            (crossing, way)
            for crossing, ways in _EXITS.items()
            for way in ways
            if distance[crossing] - distance[crossing + 2 * way] >= 3
        ]
        routes = Routes(sorted(streets), distance, onward, alleys[:ALLEYS])
        if alleys and len(routes.starts) >= FEWEST_STARTS:
            return routes


def _walk_back_from(last_crossing: int, streets: set[int]) -> tuple[dict[int, int], dict[int, int]]:
    distance, onward = {last_crossing: 0}, {}
    queue = [last_crossing]
    for crossing in queue:
        for way in _EXITS[crossing]:
            neighbour = crossing + 2 * way
            if crossing + way in streets and neighbour not in distance:
                distance[neighbour], onward[neighbour] = distance[crossing] + 1, -way
                queue.append(neighbour)
    return distance, onward


def _direction_of(street: int) -> int:
    return tiles.NORTH if street + tiles.NORTH in _EXITS else tiles.EAST


def _lay_streets(rng: Random, routes: Routes, fenced: list[int], guarded: list[int]) -> list[int]:
    stamps = rng.choices(_BLOCK_STAMPS, k=TILE_COUNT)
    paving = stamp(tiles.CROSSING)
    for crossing in _CROSSINGS:
        stamps[crossing] = paving
    for street in routes.streets:
        # Enemies hover over crates, but would pass through trees.
        plan = rng.choice(tiles.BARE_STREETS if street in guarded else tiles.PLANTED_STREETS)
        plan = tiles.FENCED_STREET if street in fenced else plan
        stamps[street] = stamp(plan, _direction_of(street))
    for crossing, way in routes.alleys:
        stamps[crossing + way] = stamp(tiles.ALLEY, way)
    return stamps


def _place_markers(routes: Routes) -> tuple[Points, Points]:
    targets = list(range(TILE_COUNT))
    short_cuts = np.zeros(TILE_COUNT, complex)
    for crossing, way in routes.onward.items():
        targets[crossing] = crossing + 2 * way
    for street in routes.streets:
        way = _direction_of(street)
        ahead_is_nearer = routes.distance[street + way] < routes.distance[street - way]
        targets[street] = street + way if ahead_is_nearer else street - way
    for crossing, way in routes.alleys:
        targets[crossing + way] = crossing + 2 * way
        short_cuts[crossing] = towards(crossing + way, way, -1)
    return CENTRES[targets], short_cuts
