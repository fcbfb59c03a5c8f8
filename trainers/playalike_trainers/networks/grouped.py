"""A linear layer for each persona, run as one product."""

import torch
from torch import Tensor, nn


class GroupedLinear(nn.Module):
    """(groups, n, inputs), or (n, inputs) shared by all groups, to (groups, n, outputs)."""

    def __init__(self, groups: int, inputs: int, outputs: int, gain: float = 1.0) -> None:
        super().__init__()
        bound = gain * inputs**-0.5
        self.weight = nn.Parameter(torch.empty(groups, inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(groups, 1, outputs))

    def forward(self, rows: Tensor) -> Tensor:
        return (rows.unsqueeze(0) if rows.dim() == 2 else rows) @ self.weight + self.bias
