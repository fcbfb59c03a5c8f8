"""Keeps the bot's best-aligned episodes, which stand in for recordings with actions."""

import numpy as np
import torch

from playalike.arrays import Bools, Floats
from playalike_trainers.imitation.collecting import Batch
from playalike_trainers.imitation.samples import Samples

EPISODES_KEPT = 12
FADING = 0.998
"""Kept episodes lose a little merit with each batch, so that a lucky one does not stay for ever."""


class Replay:
    def __init__(self, personas: int) -> None:
        self._kept: list[list[tuple[float, Samples]]] = [[] for _ in range(personas)]
        self._unfinished: dict[int, list[Samples]] = {}

    def add(self, batch: Batch, ends: Bools, merits: Floats) -> None:
        """An episode is taken to stop at a row of `ends`, where its `merits` (n,) is read."""
        for seat in np.unique(batch.seats).tolist():
            rows = np.flatnonzero(batch.seats == seat)
            breaks = (batch.ages[rows[1:]] == 0) | ends[rows[:-1]]
            for part in np.split(rows, np.flatnonzero(breaks) + 1):
                if batch.ages[part[0]] == 0:
                    self._unfinished[seat] = []
                if seat not in self._unfinished:
                    continue
                acted = torch.from_numpy(part[~batch.last[part]])
                self._unfinished[seat].append(batch.samples.select(acted))
                if ends[part[-1]]:
                    persona = int(batch.samples.personas[part[-1]])
                    episode = Samples.joined(self._unfinished.pop(seat))
                    self._kept[persona].append((float(merits[part[-1]]), episode))
        for kept in self._kept:
            kept.sort(key=lambda entry: -entry[0])
            kept[:] = [(merit * FADING, episode) for merit, episode in kept[:EPISODES_KEPT]]

    def examples(self) -> Samples | None:
        """None until every persona has ended an episode."""
        if not all(self._kept):
            return None
        return Samples.joined([episode for kept in self._kept for _, episode in kept])
