"""Condenses traces into the records that are stored, and into each mix's figures."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from playalike.playtesting.comparing import MOST_EVENTS
from playalike.playtesting.play import Moment, Trace
from playalike.playtesting.results import EpisodeRecord, MixResult
from playalike.playtesting.statistics import share_interval
from playalike.playtesting.world import World

SECONDS_BETWEEN_POINTS = 0.2
MOST_POINTS = 200


def record_of(world: World, trace: Trace, mishaps: Mapping[Trace, Moment]) -> EpisodeRecord:
    """`mishaps` has the moment at which an episode fell or was held."""
    stride = max(
        round(SECONDS_BETWEEN_POINTS / world.seconds_per_decision),
        1 + trace.last_row // MOST_POINTS,
    )
    trouble = mishaps.get(trace)
    if trouble is None and trace.stalls:
        trouble = Moment(trace, trace.stalls[0].start)
    if trouble is None and not trace.completed:
        trouble = Moment(trace, trace.last_row)
    return EpisodeRecord(
        mix=trace.mix,
        seconds=round(trace.last_row * world.seconds_per_decision, 3),
        completed=trace.completed,
        events=trace.events,
        path=_thinned(world, trace, stride) if world.has_probe else [],
        stride=stride,
        trouble=world.position(trouble.place) if trouble else None,
    )


def _thinned(world: World, trace: Trace, stride: int) -> list[tuple[float, float, float]]:
    points = trace.places[np.r_[0 : trace.last_row : stride, -1]].astype(float)
    decimals = 2 - int(np.floor(np.log10(world.near)))
    return [(x, y, z) for x, y, z in points[world.holds(points)].round(decimals).tolist()]


def figures_of(world: World, mix: str, judges_completion: bool) -> MixResult:
    traces: Sequence[Trace] = [t for t in world.traces if t.counted and t.mix == mix]
    count, completed = len(traces), sum(trace.completed for trace in traces)
    judged = judges_completion and count > 0
    lengths = [trace.last_row * world.seconds_per_decision for trace in traces]
    events: Counter[str] = Counter()
    for trace in traces:
        events.update(trace.events)
    return MixResult(
        mix=mix,
        episodes=count,
        completion=completed / count if judged else None,
        completion_interval=share_interval(completed, count, 0.025) if judged else None,
        median_seconds=round(float(np.median(lengths)), 3) if count else None,
        stalled=sum(bool(trace.stalls) for trace in traces),
        events={name: total / count for name, total in sorted(events.most_common(MOST_EVENTS))},
    )
