"""Turns the changes since a baseline into cases, one for each place."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from playalike.arrays import Floats
from playalike.playtesting.cases import Case
from playalike.playtesting.comparing import FALSE_ALARM_RISK, FEWEST_EPISODES, Comparison
from playalike.playtesting.locating import new_failures, parting
from playalike.playtesting.play import Moment
from playalike.playtesting.results import Change, EpisodeRecord, describe_position
from playalike.playtesting.world import World


def comparisons(
    before: Sequence[EpisodeRecord],
    after: Sequence[EpisodeRecord],
    judges_completion: bool,
    near: float | None,
) -> list[Comparison]:
    """One for each mix that has enough episodes on both builds."""
    old, new = _by_mix(before), _by_mix(after)
    mixes = [mix for mix in sorted(new) if min(len(old[mix]), len(new[mix])) >= FEWEST_EPISODES]
    risk = FALSE_ALARM_RISK / max(len(mixes), 1)
    return [Comparison(mix, old[mix], new[mix], risk, judges_completion, near) for mix in mixes]


@dataclass
class _Regression:
    place: Floats | None
    remark: str
    changes: list[Change]


def find_regressions(
    world: World, compared: Sequence[Comparison], changes: Sequence[Change]
) -> Iterator[Case]:
    regressions: list[_Regression] = []
    for comparison in compared:
        worse = [change for change in changes if change.worse and change.mix == comparison.mix]
        for found in _by_place(comparison, worse):
            same = (old for old in regressions if _same_place(old.place, found.place, world.near))
            if known := next(same, None):
                known.changes += found.changes
            else:
                regressions.append(found)
    return (_case(world, regression) for regression in regressions)


def _by_place(comparison: Comparison, worse: Sequence[Change]) -> Iterator[_Regression]:
    """A delay has a place of its own. The other changes go with the likeliest place of a cause."""
    delays = [
        _Regression(np.array(change.position), "", [change])
        for change in worse
        if change.measure == "delay"
    ]
    if others := [change for change in worse if change.measure != "delay"]:
        place, remark = _locate(comparison, others, delays)
        yield _Regression(place, remark, others)
    yield from delays


def _locate(
    comparison: Comparison, worse: Sequence[Change], delays: Sequence[_Regression]
) -> tuple[Floats | None, str]:
    if comparison.near is None:
        return None, ""
    sides = comparison.before, comparison.after, comparison.near
    if worse[0].measure == "completion" and (place := new_failures(*sides)) is not None:
        return place, "; the failures end here"
    if delays:
        return delays[0].place, "; it is held up here"
    if any(change.measure in ("area", "duration") for change in worse):
        place = parting(*sides)
        if place is not None:
            return place, "; its route changes here"
    return next((np.array(change.position) for change in worse if change.position), None), ""


def _case(world: World, regression: _Regression) -> Case:
    changes, place = regression.changes, regression.place
    mixes = sorted({change.mix for change in changes})
    headlines = [change for change in changes if change.measure == changes[0].measure][:3]
    moments = _passes(world, mixes, place)
    return Case(
        "regression",
        ", ".join(map(_describe, headlines)) + regression.remark,
        "\n".join(map(_describe, changes)),
        moments,
        count=len(moments) or sum(trace.counted and trace.mix in mixes for trace in world.traces),
        place=place,
        mixes=mixes,
    )


def _describe(change: Change) -> str:
    before, after = change.before, change.after
    shares = f"in {after:.0%} of episodes (was {before:.0%})"
    match change.measure:
        case "completion":
            return f"{change.mix} fell from {before:.0%} to {after:.0%}"
        case "delay":
            return f"{change.mix} is held up here {shares}"
        case "duration":
            return f"{change.mix} takes {after:.1f} s (was {before:.1f} s)"
        case "event":
            rate = f"{after:.3g} times an episode (was {before:.3g})"
            return f"{change.mix} meets “{change.name}” {rate}"
        case "area":
            return f"{change.mix} reaches {describe_position(change.position)} {shares}"


def _same_place(here: Floats | None, there: Floats | None, near: float) -> bool:
    if here is None or there is None:
        return here is there
    return bool(np.linalg.norm(here - there) <= 2 * near)


def _passes(world: World, mixes: Sequence[str], place: Floats | None) -> list[Moment]:
    """The episodes of these mixes that came by; of those, the ones in trouble if there are any."""
    if place is None:
        return []
    passes = []
    for trace in (trace for trace in world.traces if trace.counted and trace.mix in mixes):
        distances = np.nan_to_num(np.linalg.norm(trace.places - place, axis=1), nan=np.inf)
        if distances.min() <= world.near:
            passes.append(Moment(trace, int(distances.argmin())))
    return [m for m in passes if m.trace.stalls or not m.trace.completed] or passes


def _by_mix(records: Sequence[EpisodeRecord]) -> Mapping[str, list[EpisodeRecord]]:
    by_mix = defaultdict(list)
    for record in records:
        by_mix[record.mix].append(record)
    return by_mix
