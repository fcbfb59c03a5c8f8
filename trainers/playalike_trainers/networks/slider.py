"""Turns the slider's weights into which persona plays at each decision."""

import torch
from torch import Tensor, nn

from playalike_trainers.networks.blueprint import Blending


def normalised(weights: Tensor) -> Tensor:
    """Weights that sum to 1. All zeros give the equal mix."""
    positive = weights.relu()
    positive = positive + (1 - positive.sum(dim=1, keepdim=True).sign())
    return positive / positive.sum(dim=1, keepdim=True)


class Dial(nn.Module):
    """A hand goes round a dial on which each persona has an arc as wide as its weight.

    The persona under the hand plays. Shares are thus exact over every round, runs of actions stay
    whole, and a new mix tells at once. The hand starts at random; one that stands still keeps a
    persona for the whole episode. The state (n, 2) is 1 once started, and the hand.
    """

    WIDTH = 2

    before: Tensor
    differences: Tensor

    def __init__(self, personas: int) -> None:
        super().__init__()
        self.register_buffer("before", torch.ones(personas, personas).triu(1), persistent=False)
        differences = torch.eye(personas) - torch.ones(personas - 1).diag(-1)
        self.register_buffer("differences", differences, persistent=False)

    def hand(self, state: Tensor, start: Tensor | float) -> Tensor:
        started, hand = torch.split(state, 1, dim=1)
        return hand + (1 - started) * start

    def playing(self, weights: Tensor, hand: Tensor) -> Tensor:
        """One flag for each persona. The hand is kept off the dial's ends, where empty arcs lie."""
        reached = (weights @ self.before < hand.clamp(1e-5, 1 - 1e-5)).float()
        return reached @ self.differences

    def advanced(self, hand: Tensor, blending: Blending) -> Tensor:
        if blending.kind != "hold":
            hand = hand + 1 / blending.decisions_per_round
            hand = hand - hand.floor()
        return torch.cat([hand * 0 + 1, hand], dim=1)
