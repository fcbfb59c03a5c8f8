"""Reads off the screen whose play a frame looks like."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from playalike.arrays import Floats
from playalike.recordings.episode import Episode
from playalike_trainers.discovery.encoder import as_frames
from playalike_trainers.discovery.evidence import screens_of
from playalike_trainers.imitation.samples import Blocks

FRAMES_A_PERSONA = 1500
STEPS = 300
SPARSITY = 2e-3


class Telltales:
    """A sparse linear classifier of personas, on pixels.

    The frame encoder spends its code on what fills the screen, which is the level. A costume or a
    status icon is a few pixels that it passes over, and often the very thing that marks a style.
    """

    def __init__(self, personas: Sequence[str], episodes: Sequence[Episode]) -> None:
        samples = [_sample([e for e in episodes if e.persona == name]) for name in personas]
        pixels = torch.cat(samples)
        labels = torch.arange(len(samples)).repeat_interleave(torch.tensor(list(map(len, samples))))
        self._mean, self._scale = pixels.mean(dim=0), 1 / (pixels.std(dim=0) + 0.05)
        self._linear = nn.Linear(pixels.shape[1], len(personas))
        nn.init.zeros_(self._linear.weight)
        optimiser = torch.optim.Adam(self._linear.parameters(), 0.01)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, STEPS)
        blocks = Blocks(labels, len(personas))
        for _ in range(STEPS):
            rows = blocks.draw(192)
            loss = nn.functional.cross_entropy(self._logits(pixels[rows]), labels[rows])
            optimiser.zero_grad()
            (loss + SPARSITY * self._linear.weight.abs().sum()).backward()
            optimiser.step()
            schedule.step()

    @torch.no_grad()
    def odds(self, screens: Floats) -> Floats:
        """(n, personas), centred on 0."""
        odds = self._logits(_pixels(screens)).softmax(dim=1)
        return (odds - 1 / odds.shape[1]).numpy()

    def _logits(self, pixels: Tensor) -> Tensor:
        logits: Tensor = self._linear((pixels - self._mean) * self._scale)
        return logits


def _pixels(screens: Floats) -> Tensor:
    frames = as_frames(screens)
    rows = frames[:, :, ::2] + frames[:, :, 1::2]
    return (rows[..., ::2] + rows[..., 1::2]).flatten(1) / 4


def _sample(episodes: Sequence[Episode]) -> Tensor:
    stride = -(-sum(map(len, episodes)) // FRAMES_A_PERSONA)
    return torch.cat([_pixels(np.asarray(screens_of(episode)[::stride])) for episode in episodes])
