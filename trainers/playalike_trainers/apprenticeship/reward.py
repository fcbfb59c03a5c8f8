"""The learnt reward as a style reward for PPO, with its weights refined in the live game.

The paper solves each iteration's reward to the end. One network has to serve here, so the weights
take a small step along the max-margin direction at each batch. Features count in their spreads,
since in the paper's units a rare event such as a stomp can be far off and hardly add to the margin.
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
LARGEST_WEIGHT = 0.5
STEP = 0.05
WEIGHTS_KEPT, PLAY_KEPT = 0.98, 0.9
"""From one batch to the next."""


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
        self._recorded = torch.from_numpy(features.scaled(table[..., 0]) / features.spreads)
        weights = torch.tensor(table[..., 1] * features.spreads, dtype=torch.float32)
        self._ledger = Ledger(FIRST_SIZE * nn.functional.normalize(weights))

    def parts(self) -> dict[str, Part]:
        return {"learnt_reward": self._ledger}

    def assess(self, batch: Batch) -> Assessment:
        ledger, played, rows = self._ledger, batch.samples, batch.transitions
        features = self._features_of(batch)
        # A blend shows nothing of how either persona plays alone.
        alone = (played.weights[rows] == 1).float()
        ledger.sums.mul_(PLAY_KEPT).add_(alone.T @ features[rows])
        ledger.decisions.mul_(PLAY_KEPT).add_(alone.sum(dim=0)[:, None])
        gaps = (self._recorded - ledger.expectations) * (ledger.decisions > 0)
        ledger.weights.mul_(WEIGHTS_KEPT).add_(STEP * gaps).clamp_(-LARGEST_WEIGHT, LARGEST_WEIGHT)
        self._note(gaps.norm(dim=1).tolist(), batch.decisions)
        own = played.personas
        rewards = ((features - ledger.expectations[own]) * ledger.weights[own]).sum(dim=1)
        return Assessment(rewards, {"margin": gaps.norm(dim=1).mean().item()})

    def _note(self, margins: list[float], decisions: int) -> None:
        features = self._features
        means = features.in_own_units(self._ledger.expectations.numpy() * features.spreads).tolist()
        for persona, margin, own in zip(self._priorities, margins, means, strict=True):
            before = persona.live_margins[-1][0] if persona.live_margins else 0
            persona.live_margins.append((before + decisions, round(margin, 4)))
            for priority, mean in zip(persona.features, own, strict=True):
                priority.live = mean

    def _features_of(self, batch: Batch) -> Tensor:
        features, played = self._features, batch.samples
        before = [played.observations[place].numpy() for place in features.sensors]
        after = [rows[batch.following] for rows in before]
        sticks, buttons = np.hsplit(played.actions.numpy(), [self._axes])
        steps = features.of_steps(before, Actions(sticks, buttons.astype(int)), after)
        return torch.from_numpy(steps / features.spreads)
