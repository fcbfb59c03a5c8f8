"""Where the bot, and not the game, is at fault. Notes never fail a playtest."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from playalike.playtesting.cases import Case
from playalike.playtesting.play import Moment, Trace
from playalike.playtesting.witness import TICKS_BETWEEN_RANGE_CHECKS
from playalike.playtesting.world import World

MOST_NOTES_OF_A_KIND = 5
FEWEST_EPISODES = 3
RECORD_HERE = "Record some play here and train again."


def find_notes(world: World, explained: Collection[Trace]) -> Iterator[Case]:
    """`explained` holds the episodes whose trouble a finding accounts for."""
    traces = [trace for trace in world.traces if trace.counted and trace not in explained]
    stalls = [Moment(trace, stall.start) for trace in traces for stall in trace.stalls[:1]]
    for place in _busiest(world, stalls):
        detail = f"It stalls, though nothing shows that the game holds it. {RECORD_HERE}"
        yield Case("lost", "The bot gets lost", detail, place)
    strange = [Moment(trace, row) for trace in traces for row in _strange_rows(world, trace)]
    for place in _busiest(world, strange):
        detail = f"What the bot does here says little about the game. {RECORD_HERE}"
        yield Case("unfamiliar", "The bot sees what it never saw in training", detail, place)


def strange_sensor(world: World, moments: Sequence[Moment]) -> str | None:
    """The sensor that showed something new around most of these moments, if one did."""
    reach = 2 * TICKS_BETWEEN_RANGE_CHECKS
    seen = Counter(
        int(moment.trace.strange[max(moment.row - reach, 0) : moment.row + 1].max())
        for moment in moments
    )
    if 2 * seen.pop(0, 0) >= len(moments):
        return None
    index = seen.most_common(1)[0][0] - 1
    return world.spec.own_sensors[index].name or f"number {index}"


def _strange_rows(world: World, trace: Trace) -> list[int]:
    """The first at each place, and only a few, since one may be enough to lose the bot."""
    rows = np.flatnonzero((trace.strange > 0) & (trace.places[:, 1] >= world.lowest))
    _, firsts = np.unique(trace.places[rows] // (2 * world.near), axis=0, return_index=True)
    return [int(row) for row in np.sort(rows[firsts])[:3]]


def _busiest(world: World, moments: Sequence[Moment]) -> Iterator[list[Moment]]:
    enough = max(FEWEST_EPISODES, len(world.traces) // 100)
    left = list(moments)
    for _ in range(MOST_NOTES_OF_A_KIND):
        place = world.densest(left) if left and world.has_probe else left
        if len({moment.trace for moment in place}) < enough:
            return
        yield place
        taken = set(place)
        left = [moment for moment in left if moment not in taken]
