"""Turns the changes since a baseline into cases, one for each place."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from playalike.arrays import Floats
from playalike.playtesting.cases import Case
from playalike.playtesting.comparing import FALSE_ALARM_RISK, FEWEST_EPISODES, Comparison
from playalike.playtesting.locating import new_trouble, parting
from playalike.playtesting.play import Moment
from playalike.playtesting.results import Change, EpisodeRecord
from playalike.playtesting.world import World


def comparisons(
    before: Sequence[EpisodeRecord],
    after: Sequence[EpisodeRecord],
    judges_completion: bool,
    near: float | None,
) -> list[Comparison]:
    """One for each mix that has enough episodes on both builds."""
    old, new = _by_mix(before), _by_mix(after)
    mixes = [mix for mix in new if min(len(old[mix]), len(new[mix])) >= FEWEST_EPISODES]
    risk = FALSE_ALARM_RISK / max(len(mixes), 1)
    return [Comparison(mix, old[mix], new[mix], risk, judges_completion, near) for mix in mixes]


def find_regressions(
    world: World, compared: Sequence[Comparison], changes: Sequence[Change]
) -> Iterator[Case]:
    groups: list[tuple[Floats | None, str, list[Change]]] = []
    for comparison in compared:
        worse = [change for change in changes if change.worse and change.mix == comparison.mix]
        if not worse:
            continue
        place, remark = _locate(comparison, worse)
        for other, _, known in groups:
            if _same_place(place, other, world.near):
                known += worse
                break
        else:
            groups.append((place, remark, worse))
    for place, remark, worse in groups:
        mixes = sorted({change.mix for change in worse})
        moments = list(_passes(world, mixes, place))
        detail = "\n".join(map(describe_change, worse))
        title = describe_change(worse[0]) + remark
        count = None if moments else sum(t.counted and t.mix in mixes for t in world.traces)
        yield Case("regression", title, detail, moments, count=count, place=place, mixes=mixes)


def describe_change(change: Change) -> str:
    before, after = change.before, change.after
    match change.measure:
        case "completion":
            return f"{change.mix} fell from {before:.0%} to {after:.0%}"
        case "stalling":
            return f"{change.mix} stalls in {after:.0%} of episodes instead of {before:.0%}"
        case "duration":
            return f"{change.mix} takes {after:.1f} s instead of {before:.1f} s"
        case "event":
            rates = f"{after:.2g} times an episode instead of {before:.2g}"
            return f"{change.mix} meets “{change.name}” {rates}"
        case "area":
            return (
                f"{change.mix} reaches a place in {after:.0%} of episodes instead of {before:.0%}"
            )


def _locate(comparison: Comparison, worse: Sequence[Change]) -> tuple[Floats | None, str]:
    if comparison.near is None:
        return None, ""
    sides = comparison.before, comparison.after, comparison.near
    if (place := new_trouble(*sides)) is not None:
        failing = worse[0].measure == "completion"
        return place, "; the failures end here" if failing else "; it is held up here"
    if (place := parting(*sides)) is not None:
        return place, "; its route changes here"
    return next((np.array(change.position) for change in worse if change.position), None), ""


def _same_place(here: Floats | None, there: Floats | None, near: float) -> bool:
    if here is None or there is None:
        return here is there
    return bool(np.linalg.norm(here - there) <= 2 * near)


def _passes(world: World, mixes: Sequence[str], place: Floats | None) -> Iterator[Moment]:
    """The episodes of these mixes that came by, the failed ones if there are any."""
    passes = []
    for trace in (trace for trace in world.traces if trace.counted and trace.mix in mixes):
        if place is not None:
            distances = np.nan_to_num(np.linalg.norm(trace.places - place, axis=1), nan=np.inf)
            if distances.min() <= world.near:
                passes.append(Moment(trace, int(distances.argmin())))
    yield from [moment for moment in passes if not moment.trace.completed] or passes


def _by_mix(records: Sequence[EpisodeRecord]) -> Mapping[str, list[EpisodeRecord]]:
    by_mix = defaultdict(list)
    for record in records:
        by_mix[record.mix].append(record)
    return by_mix
