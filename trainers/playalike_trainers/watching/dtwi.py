"""Dynamic Time Warping Imitation (Ferguson, 2023), and its trivial rival, the nearest frame.

The thesis gives the parts: a similarity reward with a known maximum, exploration that falls as
the return nears it, and a replay buffer. The formulas are our own.
"""

import numpy as np
import torch

from playalike.arrays import Bools, Floats
from playalike.games.spec import ActionSpec
from playalike_trainers.imitation.collecting import Batch
from playalike_trainers.imitation.exploring import Explorer
from playalike_trainers.imitation.style import Assessment, StyleReward
from playalike_trainers.watching.advice import Adviser
from playalike_trainers.watching.alignment import SLACK, pace
from playalike_trainers.watching.footage import Footage
from playalike_trainers.watching.replay import Replay

COMPLETION_MERIT = 0.3
NEWS = 0.05
"""The weight of one episode in a persona's running means."""

LEAST_NEED = 0.1


class NearestFrame(StyleReward):
    """Pays at each decision for being like any recorded moment of the persona."""

    pure_only = True

    def __init__(self, footage: Footage) -> None:
        self._matchers = [footage.matcher(persona) for persona in range(len(footage.personas))]

    def assess(self, batch: Batch) -> Assessment:
        _, nearest = self._follow(batch)
        return Assessment(torch.from_numpy(nearest[batch.following]), {"nearest": nearest.mean()})

    def _follow(self, batch: Batch) -> tuple[Floats, Floats]:
        personas = batch.samples.personas.numpy()
        scores, nearest = np.zeros((2, len(personas)), np.float32)
        for tick in batch.ticks:
            for persona in np.unique(personas[tick]).tolist():
                rows = tick.start + np.flatnonzero(personas[tick] == persona)
                scores[rows], nearest[rows] = self._matchers[persona].advance(
                    batch.seats[rows], batch.views[rows], batch.ages[rows] == 0
                )
        return scores, nearest


class Dtwi(NearestFrame):
    """Pays the rise in the alignment score: about 1 for a decision that keeps to a recording.

    The critic is told the score so far. The policy never is, since Unity has no recordings.
    """

    hint_width = 2

    def __init__(
        self, footage: Footage, actions: ActionSpec, seed: int, adviser: Adviser | None = None
    ) -> None:
        super().__init__(footage)
        self._adviser = adviser
        self._ceilings, self._contrasts = footage.ceilings, footage.contrasts
        self._lengths = np.array([matcher.lengths.mean() for matcher in self._matchers])
        self._horizons, self._has_endings = np.ceil(SLACK * self._lengths), False
        # Episodes of one length stay in step, and a batch of their ends would unteach their starts.
        self.span = max(int(self._lengths.mean()), self.span)
        self._replay = Replay(len(self._ceilings))
        self._returns, self._wins = np.zeros((2, len(self._ceilings)))
        self.explorer: Explorer = Explorer(actions, self._lengths, seed)

    def assess(self, batch: Batch) -> Assessment:
        personas = batch.samples.personas.numpy()
        scores, nearest = self._follow(batch)
        scores = scores / self._ceilings[personas]
        paces = pace(batch.ages, self._lengths[personas])
        merits = scores * np.sqrt(paces)
        # Until some episode has ended, the game may be endless.
        self._has_endings |= bool(batch.last.any())
        ends = batch.last if self._has_endings else batch.ages == self._horizons[personas]
        self._replay.add(batch, ends, merits + COMPLETION_MERIT * batch.completions)
        self._take_stock(batch, ends, merits.clip(max=1))
        rises = (scores[batch.following] - scores) * self._lengths[personas]
        # Winning in the wrong style is worth little, and a bot that never wins would hide to avoid
        # the cost of losing.
        losing = (batch.final & (batch.rewards < 0))[batch.following]
        in_style = np.square(scores[batch.following].clip(max=1))
        # A score that another persona's recordings reach too is no reason to drop the advice.
        doubts = np.square(1 - self._contrasts * self._returns)
        return Assessment(
            torch.from_numpy(np.minimum(rises, rises * paces)).float(),
            notes={"alignment": float(self._returns.mean())},
            hints=torch.from_numpy(np.column_stack([scores, nearest])).float(),
            shortfalls=torch.from_numpy(self.explorer.urges[personas]).float(),
            examples=self._replay.examples(),
            advice=self._adviser.advise(batch) if self._adviser else None,
            advice_shares=torch.from_numpy(doubts[personas]).float(),
            goal_shares=np.where(losing, self._wins[personas], in_style).astype(np.float32),
        )

    def _take_stock(self, batch: Batch, ends: Bools, merits: Floats) -> None:
        for row in np.flatnonzero(ends).tolist():
            persona = int(batch.samples.personas[row])
            self._returns[persona] += NEWS * (merits[row] - self._returns[persona])
            self._wins[persona] += NEWS * (batch.completions[row] - self._wins[persona])
        self.explorer.urges = 1 - self._returns
        self.needs = 1 - self._returns * (1 + self._wins) / 2 + LEAST_NEED
