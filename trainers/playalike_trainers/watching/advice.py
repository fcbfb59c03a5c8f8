"""Tells the bot what the recorded player seems to have pressed, where the view was like its own."""

import numpy as np
import torch
from torch import Tensor

from playalike_trainers.imitation.collecting import Batch
from playalike_trainers.watching.footage import Footage
from playalike_trainers.watching.guessing import Guesser

NEIGHBOURS = 8
ROWS_AT_ONCE = 1024
FREE_STICKS = 0.5
"""Sticks are guessed worst, so in this share of the rows the bot's own push stands."""


class Adviser:
    """Alignment says where to be, and little of how to get about: fidgeting there earns much."""

    def __init__(self, footage: Footage, guesser: Guesser) -> None:
        self._guesser = guesser
        self._views: list[Tensor] = []
        self._guesses: list[Tensor] = []
        for persona in range(len(footage.personas)):
            views, glimpses = zip(*footage.examples(persona), strict=True)
            self._views.append(torch.from_numpy(np.vstack([some[:-1] for some in views])))
            self._guesses.append(guesser.guess(glimpses))

    def advise(self, batch: Batch) -> Tensor:
        """An action for each row, from one of its persona's nearest recorded moments."""
        views = torch.from_numpy(batch.views)
        guesses = torch.empty(len(views), self._guesses[0].shape[1])
        for persona, recorded in enumerate(self._views):
            count = min(NEIGHBOURS, len(recorded))
            for rows in (batch.samples.personas == persona).nonzero()[:, 0].split(ROWS_AT_ONCE):
                nearest = torch.cdist(views[rows], recorded).topk(count, largest=False).indices
                guesses[rows] = self._guesses[persona][nearest].mean(dim=1)
        advice, axes = self._guesser.draw(guesses, batch.samples.allowed), self._guesser.axes
        free = (torch.rand(len(views)) < FREE_STICKS) & torch.from_numpy(~batch.explored)
        advice[free, :axes] = batch.samples.actions[free, :axes]
        return advice
