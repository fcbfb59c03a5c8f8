"""Places that hold the player, and places where the bot merely stalls."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from playalike.measures.space import separation
from playalike.playtesting.cases import Case
from playalike.playtesting.nudging import trial_seconds
from playalike.playtesting.play import Moment, Stall, Trace
from playalike.playtesting.world import World

NUDGED = (
    "The player stayed here far longer than its persona ever waits. Every control was then tried "
    "in the bot's stead, and none got it away before the episode ended."
)
LOGGED = (
    "The player stayed on this spot until its episode ended, far longer than its persona ever "
    "waits. A log cannot show whether a control would have freed it; a playtest with --game does."
)


def find_traps(world: World) -> Iterator[Case]:
    held: dict[Moment, Stall] = {}
    freed: dict[Moment, Stall] = {}
    for trace in world.traces:
        for stall in trace.stalls:
            if stall.stop <= trace.last_row:
                freed[Moment(trace, stall.start)] = stall
            elif not trace.completed:
                held[Moment(trace, trace.last_row)] = stall
    if not held:
        return
    escapes = world.folded(list(freed)).reshape(-1, 3)
    escape_rows = np.array([stall.stop - stall.start for stall in freed.values()], int)
    open_ground = _ground_that_was_left(world)
    for group in world.group(list(held)):
        middle = np.median(world.folded(group), axis=0)
        nearby = (separation(escapes, middle) <= world.near) | (not world.has_probe)
        longest_escape = int(escape_rows[nearby].max(initial=0))
        proof = sum(
            _rounds(world, held[moment], longest_escape)
            * _weight(world, moment.trace, held[moment], open_ground)
            for moment in group
        )
        if proof >= 1:
            detail = LOGGED if group[0].trace.run.tape is None else NUDGED
            yield Case("stuck", "The player is held and cannot move on", detail, group)


def _rounds(world: World, stall: Stall, longest_escape: int) -> float:
    """Rounds of trying every control, beyond the time in which others got away from here."""
    seconds = (stall.stop - stall.start - longest_escape) * world.seconds_per_decision
    rounds = seconds / trial_seconds(world.spec)
    return rounds if rounds >= 0.5 else 0.0


def _weight(world: World, trace: Trace, stall: Stall, open_ground: KDTree) -> float:
    """Where the player has room to move, or no probe shows it, chance may have missed a narrow way
    out. A round then counts for less, and for nothing if others have walked out of that room.
    """
    if not world.has_probe:
        return 1 / 3
    places = np.nan_to_num(trace.places[stall.start :] - world.offset(trace))
    if separation(places, places[0]).max() <= world.near / 4:
        return 1.0
    trodden = open_ground.query(places)[0] <= world.near / 4
    return 0.0 if np.mean(trodden) > 0.5 else 1 / 3


def _ground_that_was_left(world: World) -> KDTree:
    """Points from which an episode went on to its goal, or to somewhere else."""
    points = [np.zeros((0, 3))]
    for trace in world.sample:
        places = trace.places[world.holds(trace.places)] - world.offset(trace)
        if len(places):
            points.append(
                places[trace.completed | (separation(places, places[-1]) > 2 * world.near)]
            )
    return KDTree(np.concatenate(points))
