"""Finds the agent behind a fault when the game cannot say: a crash takes them all down at once.

Each fault leaves a set of suspects. The culprits are those that stand in the same place from
fault to fault, at a place where agents are otherwise seldom seen.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from playalike.arrays import Floats
from playalike.playtesting.play import Moment
from playalike.playtesting.world import World

MOST_FAULTS = 40
ODDS_AGAINST_CHANCE = 20


def convict(world: World, lineups: Sequence[Sequence[Moment]]) -> list[dict[int, Moment]]:
    """For each place that explains two faults or more, the culprit of each by its index."""
    open_faults = {index: lineup for index, lineup in enumerate(lineups[:MOST_FAULTS]) if lineup}
    if not world.has_probe or len(open_faults) < 2:
        return []
    everywhere = np.concatenate([trace.places - world.offset(trace) for trace in world.sample])
    traffic = KDTree(everywhere[np.isfinite(everywhere).all(axis=1)])
    points = {index: _headed_for(world, lineup) for index, lineup in open_faults.items()}
    places = []
    while len(points) > 1 and (spot := _likeliest_spot(world, points, traffic)) is not None:
        culprits = {}
        for index in list(points):
            distances = np.linalg.norm(points[index] - spot, axis=1)
            if distances.min() <= 2 * world.near:
                culprits[index] = open_faults[index][int(distances.argmin())]
                del points[index]
        places.append(culprits)
    return places


def _headed_for(world: World, lineup: Sequence[Moment]) -> Floats:
    """One step on from where each was last seen, since the fatal step itself is never reported."""
    now = world.folded(lineup)
    before = world.folded([Moment(moment.trace, max(moment.row - 1, 0)) for moment in lineup])
    return np.nan_to_num(2 * now - before)


def _likeliest_spot(world: World, lineups: dict[int, Floats], traffic: KDTree) -> Floats | None:
    spots = np.concatenate(list(lineups.values()))
    sizes = np.array([len(lineup) for lineup in lineups.values()])[:, None]
    distances = np.array([KDTree(lineup).query(spots)[0] for lineup in lineups.values()])
    best, best_score = None, -math.inf
    for reach in world.near * np.array([0.25, 0.5, 1.0]):
        present = distances <= reach
        share = (traffic.query_ball_point(spots, reach, return_length=True) + 1) / (traffic.n + 2)
        # How unlikely it is that, by chance alone, each of these faults had somebody there.
        surprise = -(present * np.log1p(-((1 - share) ** sizes))).sum(axis=0)
        ways = [math.log(math.comb(len(lineups), count)) for count in present.sum(axis=0)]
        score = surprise - ways - math.log(len(spots) * ODDS_AGAINST_CHANCE)
        alone = (present & (sizes == 1)).sum(axis=0)
        score[(present.sum(axis=0) < 2) | ((score < 0) & (alone < 2))] = -math.inf
        if score.max() > best_score:
            best, best_score = spots[score.argmax()], score.max()
    return best
