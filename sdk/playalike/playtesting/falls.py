"""Players that leave the world, told apart from falls that are part of the game."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from playalike.measures.space import descent_starts
from playalike.playtesting.cases import Case
from playalike.playtesting.play import Moment, Trace
from playalike.playtesting.world import World

FELL = (
    "The player fell below the lowest ground, and the game let it fall on. The position is where "
    "it left the ground."
)
FLUNG = "The player shot off at an impossible speed, or its position stopped being a number."
CAUGHT = (
    "The game ended these falls soon, as it does with a pit that is meant to be there. If no pit "
    "is meant to be here, this is a hole."
)


@dataclass(frozen=True)
class _Fall:
    """`depth` and `seconds` count from the lowest ground."""

    start: Moment
    depth: float
    drop: float
    seconds: float
    caught: bool


def find_falls(world: World) -> Iterator[Case]:
    if not world.has_probe:
        return
    pace = _pace_of_a_fall(world)
    falls = [fall for trace in world.traces if (fall := _fall_of(world, trace, pace))]
    meant = [fall for fall in falls if fall.caught and not _too_deep(world, fall)]
    # A fall that the step limit interrupts counts only once the game is overdue to end it.
    overdue = max(1.0, 1.5 * max((fall.seconds for fall in meant), default=0))
    lost = [
        fall.start
        for fall in falls
        if _too_deep(world, fall)
        or (not fall.caught and fall.seconds > overdue and _beyond_recordings(world, fall))
    ]
    for group in world.group(lost):
        yield Case("out_of_world", "The player falls out of the world", FELL, group)
    for group in world.group([fall.start for fall in meant]):
        yield Case("fatal_fall", "Players fall to their death", CAUGHT, group)
    fallen = {fall.start.trace for fall in falls}
    flights = (_flight_of(world, trace) for trace in world.traces if trace not in fallen)
    for group in world.group([moment for moment in flights if moment]):
        yield Case("out_of_world", "The player is flung out of the world", FLUNG, group)


def _too_deep(world: World, fall: _Fall) -> bool:
    return world.travels and fall.depth > 10 * world.near and _beyond_recordings(world, fall)


def _beyond_recordings(world: World, fall: _Fall) -> bool:
    return fall.drop > 1.5 * world.deepest_recorded_fall


def _pace_of_a_fall(world: World) -> float:
    """A 2D game may be seen from above; then only what is faster than walking is a fall."""
    if 1 not in world.axes:
        return 0.0
    paths = [trace.places[:, world.axes[0]] for trace in world.sample]
    steps = np.abs(np.concatenate([np.diff(path[np.isfinite(path)]) for path in paths]))
    return 1.5 * float(np.quantile(steps[steps > 0], 0.95)) if steps.any() else 0.0


def _fall_of(world: World, trace: Trace, pace: float) -> _Fall | None:
    heights = np.where(np.isfinite(trace.places[:, 1]), trace.places[:, 1], np.finfo("f4").max)
    bottom = int(heights.argmin())
    if heights[bottom] >= world.lowest - world.near / 10:
        return None
    top = int(descent_starts(heights)[bottom])
    if bottom == top or float(heights[bottom - 1]) - float(heights[bottom]) <= pace:
        return None
    # A jump may have come first: the fall begins where it passes the ground last stood on.
    level = np.flatnonzero(np.diff(heights[: top + 1]) == 0)
    ground = min(heights[level[-1]], heights[top]) if len(level) else heights[top]
    descent = heights[top : bottom + 1]
    return _Fall(
        start=Moment(trace, top + int(np.sum(descent >= ground)) - 1),
        depth=world.lowest - float(heights[bottom]),
        drop=float(heights[top]) - float(heights[bottom]),
        seconds=float(np.sum(descent < world.lowest)) * world.seconds_per_decision,
        caught=trace.ending == "game" or heights[-1] > heights[bottom],
    )


def _flight_of(world: World, trace: Trace) -> Moment | None:
    known = np.isfinite(trace.places).all(axis=1)
    if not known.all():
        # Where the sensors broke as well, that is the finding.
        return None if trace.broken.any() else Moment(trace, int(known.argmin()))
    leaps = np.abs(np.diff(trace.places.astype(float), axis=0)).max(axis=1) > 10 * world.near
    # One leap is a teleport.
    if world.travels and len(leaps) > 3 and leaps[-3:].all() and not leaps.all():
        return Moment(trace, int(np.flatnonzero(~leaps)[-1]) + 1)
    return None
