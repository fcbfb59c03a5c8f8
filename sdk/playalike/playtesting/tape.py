"""Every action given to one run of a game, so that the run can be played again."""

from array import array
from collections.abc import Iterator

import numpy as np

from playalike.arrays import Ints
from playalike.games.game import Actions
from playalike.games.spec import ActionSpec

RESET = -1
MOST_BYTES = 64 * 2**20


class Tape:
    """One entry for each tick. A full tape takes no more, and later findings have no replay."""

    def __init__(self, spec: ActionSpec) -> None:
        self._spec = spec
        self._counts = array("i")
        self._continuous = bytearray()
        self._discrete = bytearray()

    def __len__(self) -> int:
        return len(self._counts)

    def add(self, actions: Actions | None) -> None:
        """None stands for a reset."""
        if len(self._continuous) + len(self._discrete) > MOST_BYTES:
            return
        self._counts.append(RESET if actions is None else len(actions))
        if actions is not None:
            self._continuous += np.asarray(actions.continuous, np.float32).tobytes()
            self._discrete += np.asarray(actions.discrete, np.int32).tobytes()

    def opening(self, ticks: int) -> tuple[Ints, Actions]:
        """The number of actions at each of the first ticks, and those actions end to end."""
        counts = np.array(self._counts[:ticks])
        rows = int(counts.clip(min=0).sum())
        axes, branches = self._spec.continuous, len(self._spec.branches)
        return counts, Actions(
            np.frombuffer(self._continuous, np.float32, rows * axes).reshape(rows, axes),
            np.frombuffer(self._discrete, np.int32, rows * branches).reshape(rows, branches),
        )


def entries(counts: Ints, actions: Actions) -> Iterator[Actions | None]:
    """What was added to a tape, from its `opening`."""
    for count, stop in zip(counts, counts.clip(min=0).cumsum(), strict=True):
        yield None if count == RESET else actions[stop - count : stop]
