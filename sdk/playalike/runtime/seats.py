"""Gives each agent that is in an episode a row in arrays of per-agent state."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from playalike.arrays import Ints


class Seats:
    """Rows are reused, so a game that gives every spawn a new id does not grow the arrays."""

    def __init__(self) -> None:
        self._rows: dict[int, int] = {}
        self._free: list[int] = []
        self.count = 0

    def __contains__(self, agent: int) -> bool:
        return agent in self._rows

    def of(self, ids: Ints) -> Ints:
        """The row of each agent, seating those that have none."""
        rows = self._rows
        return np.array([rows[i] if i in rows else self._seat(i) for i in ids.tolist()], np.intp)

    def release(self, agent: int) -> None:
        if agent in self._rows:
            self._free.append(self._rows.pop(agent))

    def _seat(self, agent: int) -> int:
        if not self._free:
            self._free.append(self.count)
            self.count += 1
        self._rows[agent] = self._free.pop()
        return self._rows[agent]


def grown(array: NDArray[Any], *sizes: int) -> NDArray[Any]:
    """`array` itself, or a zero-padded copy whose leading axes hold at least `sizes`."""
    leading = list(zip(array.shape, sizes, strict=False))
    if all(have >= need for have, need in leading):
        return array
    shape = [have if have >= need else max(need, 2 * have) for have, need in leading]
    larger = np.zeros((*shape, *array.shape[len(sizes) :]), array.dtype)
    larger[tuple(slice(have) for have, _ in leading)] = array
    return larger
