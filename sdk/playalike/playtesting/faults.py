"""Exceptions, broken sensors, crashes and freezes, each gathered into one case."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from playalike.playtesting.cases import Case, episodes_of
from playalike.playtesting.play import Fault, Moment, Run, Trace
from playalike.playtesting.suspects import MOST_FAULTS, convict
from playalike.playtesting.world import World

_TITLES = {"crash": "The game crashes", "freeze": "The game freezes"}
_LIBRARY_FRAME = re.compile(r"\s*(at )?(System|UnityEngine)\.")
_PARTICULAR = re.compile(
    r"\B'[^']*'|\b(?:0x)?[0-9a-f-]{8,}\b|-?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?", re.I
)


def signature_of(fault: Fault) -> str:
    """The message and the game's top two frames, without the numbers, ids and quoted names that
    change from throw to throw.
    """
    if fault.kind != "exception":
        return fault.kind
    frames = [line for line in fault.detail.splitlines() if not _LIBRARY_FRAME.match(line)]
    return "\n".join(_PARTICULAR.sub("#", line[:300]) for line in [fault.message, *frames[:2]])


def find_broken_sensors(world: World) -> Iterator[Case]:
    onsets = defaultdict(list)
    for trace in world.traces:
        if trace.broken.any():
            row = int(np.flatnonzero(trace.broken)[0])
            onsets[int(trace.broken[row])].append(Moment(trace, row))
    for number, moments in onsets.items():
        name = world.spec.own_sensors[number - 1].name or f"number {number - 1}"
        detail = "The bot played on with zeros in place of these values."
        yield Case("bad_observation", f"Sensor {name} gives NaN or infinity", detail, moments, name)


def find_faults(world: World, runs: Sequence[Run]) -> Iterator[Case]:
    lineups = _Lineups(world.traces)
    alike = defaultdict(list)
    for run in runs:
        for fault in run.faults:
            alike[signature_of(fault)].append((run, fault))
    for signature, faults in alike.items():
        # An exception thrown everywhere may have thousands of onsets, each with many suspects.
        suspects = [
            lineups.of(run, fault) if index < MOST_FAULTS or fault.agent is not None else []
            for index, (run, fault) in enumerate(faults)
        ]
        if faults[0][1].kind == "exception":
            yield _exception(world, signature, [fault for _, fault in faults], suspects)
        else:
            yield from _losses(world, [fault for _, fault in faults], suspects)


def _exception(
    world: World, signature: str, faults: Sequence[Fault], suspects: Sequence[list[Moment]]
) -> Case:
    moments = [lineup[0] for lineup in suspects if len(lineup) == 1]
    count = episodes_of(moments) + len(faults) - len(moments)
    if not moments:
        moments = [moment for place in convict(world, suspects)[:1] for moment in place.values()]
    told = next((fault.position for fault in faults if fault.position), None)
    return Case(
        "exception",
        faults[0].message or "An exception is thrown",
        faults[0].detail,
        moments,
        signature,
        count,
        suspect=next((lineup[0] for lineup in suspects if lineup), None),
        place=np.array(told) if told and not (moments and moments[0].reported) else None,
    )


def _losses(
    world: World, faults: Sequence[Fault], suspects: Sequence[list[Moment]]
) -> Iterator[Case]:
    """One case for each place that explains several, and one for all the rest."""
    kind = faults[0].kind
    rest = dict.fromkeys(range(len(faults)))
    for culprits in convict(world, suspects):
        yield Case(kind, _TITLES[kind], _with_log(faults[min(culprits)]), list(culprits.values()))
        rest = {index: None for index in rest if index not in culprits}
    if rest:
        first = next(iter(rest))
        moments = [suspects[index][0] for index in rest if len(suspects[index]) == 1]
        scattered = world.has_probe and len(rest) > 1
        title = _TITLES[kind] + (", at no one place" if scattered else "")
        playing = sorted({moment.trace.mix for index in rest for moment in suspects[index]})
        suspect = next(iter(suspects[first]), None)
        yield Case(
            kind,
            title,
            _with_log(faults[first]),
            moments,
            signature=kind,
            count=len(rest),
            suspect=suspect,
            mixes=playing,
        )


def _with_log(fault: Fault) -> str:
    return f"{fault.message}\n\n{fault.detail}".strip()


class _Lineups:
    """Who was playing when a fault came."""

    def __init__(self, traces: Sequence[Trace]) -> None:
        self._traces: dict[tuple[Run, int | None], list[Trace]] = defaultdict(list)
        for trace in traces:
            self._traces[trace.run, None].append(trace)
            self._traces[trace.run, trace.agent].append(trace)
        self._spans = {
            key: np.array([(t.ticks[0], t.ticks[-1] if t.ending else np.inf) for t in group]).T
            for key, group in self._traces.items()
        }

    def of(self, run: Run, fault: Fault) -> list[Moment]:
        if (run, fault.agent) not in self._spans:
            return []
        firsts, lasts = self._spans[run, fault.agent]
        lineup: dict[int, Moment] = {}
        for index in np.flatnonzero((firsts <= fault.tick) & (fault.tick <= lasts)):
            trace = self._traces[run, fault.agent][index]
            row = int(np.searchsorted(trace.ticks, fault.tick, "right")) - 1
            # An agent may end one episode and begin the next in a tick. An exception belongs to
            # the first, and a crash, which comes after the tick, to the second.
            if fault.kind == "exception" or trace.ending is None:
                lineup.setdefault(trace.agent, Moment(trace, row, fault.position))
        return list(lineup.values())
