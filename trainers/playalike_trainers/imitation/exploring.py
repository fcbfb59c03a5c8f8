"""Now and then takes the controls from the policy, and holds one random action for a while."""

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike.games.conformance import random_actions
from playalike.games.game import Decisions
from playalike.games.spec import ActionSpec
from playalike.runtime.seats import grown

MOST_EXPLORING = 0.6
"""The share of a persona's episodes that explore, while it has matched nothing."""

HOLDS_AN_EPISODE = 4
LONGEST_HOLD = 1 / 3
"""As a share of a recorded episode."""

AT_REST = 0.3


def handlike_actions(spec: ActionSpec, decisions: Decisions, random: np.random.Generator) -> Floats:
    """Random rows of sticks, then buttons. A stick held hard over only goes round in circles."""
    drawn = random_actions(spec, decisions, random)
    pushes, strengths = random.random((2, *drawn.continuous.shape))
    sticks = (1.5 * drawn.continuous * strengths * (pushes > AT_REST)).clip(-1, 1)
    return np.hstack([sticks, drawn.discrete], dtype=np.float32)


def allows(spec: ActionSpec, decisions: Decisions, actions: Floats) -> Bools:
    """Whether each row's buttons may all be pressed."""
    if decisions.allowed is None:
        return np.ones(len(actions), bool)
    columns = actions[:, spec.continuous :].astype(int) + np.array(spec.firsts, int)
    return np.asarray(np.take_along_axis(decisions.allowed, columns, axis=1).all(axis=1))


class Explorer:
    """A policy's own chance only jitters about its habits, whereas a held key gets somewhere new.

    `urges` says from 0 to 1 how much each persona should explore, and `lengths` how many decisions
    its recorded episodes have.
    """

    def __init__(self, spec: ActionSpec, lengths: Floats, seed: int) -> None:
        self.urges: Floats = np.ones(len(lengths))
        self._spec, self._lengths = spec, lengths
        self._random = np.random.default_rng(seed)
        self._exploring = np.zeros(0, bool)
        self._left = np.zeros(0, int)
        self._held = np.zeros((0, spec.continuous + len(spec.branches)), np.float32)

    def override(
        self, decisions: Decisions, seats: Ints, personas: Ints, starting: Bools, actions: Floats
    ) -> Bools:
        """Overwrite some rows of `actions`, and say which."""
        self._exploring, self._left, self._held = (
            grown(array, int(seats.max()) + 1)
            for array in (self._exploring, self._left, self._held)
        )
        joins, begins, spans = self._random.random((3, len(seats)))
        self._exploring[seats[starting]] = (joins < MOST_EXPLORING * self.urges[personas])[starting]
        may_hold = allows(self._spec, decisions, self._held[seats])
        left = np.where(starting | ~may_hold, 0, self._left[seats])
        lengths = self._lengths[personas]
        fresh = self._exploring[seats] & (left == 0) & (begins < HOLDS_AN_EPISODE / lengths)
        if fresh.any():
            self._held[seats[fresh]] = handlike_actions(self._spec, decisions[fresh], self._random)
            left[fresh] = np.ceil(np.maximum(LONGEST_HOLD * lengths, 1) ** spans)[fresh]
        holding = left > 0
        actions[holding] = self._held[seats[holding]]
        self._left[seats] = left - holding
        return np.asarray(holding)
