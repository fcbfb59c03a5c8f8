"""The learnt reward as a style reward for PPO, with its weights refined in the live game.

The paper solves each iteration's reward to the end, and mixes the policies afterwards. One network
has to serve here, so the weights take a small step along the max-margin direction at each batch.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from playalike.games.game import Actions
from playalike_trainers.apprenticeship.features import Features
from playalike_trainers.apprenticeship.priorities import Priorities
from playalike_trainers.imitation.collecting import Batch
from playalike_trainers.imitation.style import Assessment, Part, StyleReward

FIRST_SIZE = 0.3
LARGEST_SIZE = 1.0
STEP = 0.05
LEAK = 0.01
MEMORY = 0.95


class Ledger(nn.Module):
    """For each persona: the reward's weights, and fading sums of its features and its decisions."""

    weights: Tensor
    sums: Tensor
    decisions: Tensor

    def __init__(self, weights: Tensor) -> None:
        super().__init__()
        self.register_buffer("weights", weights)
        self.register_buffer("sums", torch.zeros_like(weights))
        self.register_buffer("decisions", torch.zeros(len(weights), 1))

    @property
    def expectations(self) -> Tensor:
        return self.sums / self.decisions.clamp(min=1)


class LearntReward(StyleReward):
    """Starts from each persona's tabular `priorities`, and notes in them how live play compares."""

    def __init__(self, features: Features, priorities: Sequence[Priorities], axes: int) -> None:
        self._features, self._priorities, self._axes = features, priorities, axes
        table = np.array([[(f.recorded, f.weight) for f in one.features] for one in priorities])
        self._recorded = torch.from_numpy(features.scaled(table[..., 0]))
        self.ledger = Ledger(FIRST_SIZE * torch.tensor(table[..., 1], dtype=torch.float32))

    def parts(self) -> dict[str, Part]:
        return {"learnt_reward": self.ledger}

    def assess(self, batch: Batch) -> Assessment:
        ledger, played, rows = self.ledger, batch.samples, batch.transitions
        features = self._features_after(batch)
        shares = played.weights
        pure = (shares[rows] == 1).float()
        ledger.sums.mul_(MEMORY).add_(pure.T @ features[rows])
        ledger.decisions.mul_(MEMORY).add_(pure.sum(dim=0)[:, None])
        gaps = (self._recorded - ledger.expectations) * (ledger.decisions > 0)
        ledger.weights.mul_(1 - LEAK).add_(STEP * gaps).renorm_(2, 0, LARGEST_SIZE)
        self._note(gaps.norm(dim=1).tolist(), batch.decisions)
        own = played.personas
        rewards = ((features - ledger.expectations[own]) * ledger.weights[own]).sum(dim=1)
        return Assessment(rewards, {"margin": gaps.norm(dim=1).mean().item()})

    def _note(self, margins: list[float], decisions: int) -> None:
        means = self._features.in_own_units(self.ledger.expectations.numpy()).tolist()
        for persona, margin, own in zip(self._priorities, margins, means, strict=True):
            before = persona.live_margins[-1][0] if persona.live_margins else 0
            persona.live_margins.append((before + decisions, round(margin, 4)))
            for priority, mean in zip(persona.features, own, strict=True):
                priority.live = mean

    def _features_after(self, batch: Batch) -> Tensor:
        played = batch.samples
        seen = [played.observations[i].numpy()[batch.following] for i in self._features.sensors]
        sticks, buttons = np.hsplit(played.actions.numpy(), [self._axes])
        return torch.from_numpy(self._features.after(seen, Actions(sticks, buttons.astype(int))))
