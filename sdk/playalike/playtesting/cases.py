"""A case gathers the moments at which one and the same thing went wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playalike.arrays import Floats
from playalike.playtesting.play import Moment
from playalike.playtesting.results import FindingKind, NoteKind
from playalike.playtesting.world import World


@dataclass(frozen=True, eq=False)
class Case:
    """`signature` identifies it from night to night; where that is empty, its place does.

    `count` is the number of episodes, unless given. `suspect` is an episode that lets the run be
    replayed when no moment is known, and `place` overrides the place of the moments.
    """

    kind: FindingKind | NoteKind
    title: str
    detail: str
    moments: Sequence[Moment]
    signature: str = ""
    count: int | None = None
    suspect: Moment | None = None
    place: Floats | None = None
    mixes: Sequence[str] = ()

    def locate(self, world: World) -> tuple[Floats | None, Moment | None]:
        """Where it is, and the example there that a replay reaches soonest."""
        if not self.moments:
            return self.place, self.suspect
        core = world.densest(self.moments) if world.has_probe else self.moments
        example = min(core, key=_replay_cost)
        if self.place is not None:
            return self.place, example
        points = world.folded(core)
        # The middle of the extremes, since players enter a defect at its edges.
        low, high = np.quantile(points, [0.1, 0.9], axis=0)
        middle = (low + high) / 2
        if 1 not in world.axes:
            middle[1] = low[1]  # The ground, not the height of a jump.
        return middle + world.offset(example.trace), example


def episodes_of(moments: Sequence[Moment]) -> int:
    """Of those that count in the figures, so that the two agree; unless only the others met it."""
    traces = {moment.trace for moment in moments}
    return sum(trace.counted for trace in traces) or len(traces)


def _replay_cost(moment: Moment) -> tuple[int, int]:
    """An episode that opens its run is also the least likely to have diverged before it begins."""
    ticks, agents = moment.trace.ticks, moment.trace.run.agents
    return int(ticks[0]) * agents, int(ticks[moment.row]) * agents
