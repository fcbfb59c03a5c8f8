"""What PPO needs of a method of imitation: a style reward."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn

from playalike.arrays import Floats
from playalike_trainers.imitation.collecting import SPAN, Batch
from playalike_trainers.imitation.exploring import Explorer
from playalike_trainers.imitation.samples import Samples

Part = nn.Module | torch.optim.Optimizer


@dataclass(frozen=True)
class Assessment:
    """`rewards` (n,) follow each row's action. `hints` (n, hint_width) are for the critic alone.

    `examples` are worth cloning, and `advice` has an action to lean towards in each row. That
    counts by `advice_shares` (n,), and the game's own reward by `goal_shares` (n,). Entropy counts
    by `shortfalls` (n,), which fall from 1 to 0 as a persona comes right.
    """

    rewards: Tensor
    notes: dict[str, float] = field(default_factory=dict)
    hints: Tensor | None = None
    shortfalls: Tensor | None = None
    examples: Samples | None = None
    advice: Tensor | None = None
    advice_shares: Tensor | None = None
    goal_shares: Floats | None = None


class StyleReward(ABC):
    hint_width = 0
    span = SPAN
    """A batch should hold at least this many decisions of each agent."""
    explorer: Explorer | None = None
    pure_only = False
    """Whether it scores whole episodes, which must then be played by one persona."""
    needs: Floats | None = None
    """Where it is `pure_only`, personas get episodes in these proportions, or else equally."""

    @abstractmethod
    def assess(self, batch: Batch) -> Assessment:
        """Learn from a batch, and score it. Batches come in the order in which they were played."""

    def parts(self) -> dict[str, Part]:
        """Whatever a checkpoint must hold for training to resume."""
        return {}


def standardised(values: Tensor, rows: Tensor, groups: Tensor) -> Tensor:
    """Centred on each group's mean over `rows`, and scaled by the spread that is left."""
    count = int(groups.max()) + 1
    totals = torch.bincount(groups[rows], values[rows], count)
    centred = values - (totals / torch.bincount(groups[rows], minlength=count).clamp(min=1))[groups]
    return centred / (centred[rows].std() + 1e-6)
