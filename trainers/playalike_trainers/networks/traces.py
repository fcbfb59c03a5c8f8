"""Memory with no learnt weights: the latest values of a signal, and fading averages of it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class Traces(nn.Module):
    """Being fixed, these can be worked out once for a whole recording.

    Training then needs no backpropagation through time, and Unity needs only Mul and Add.
    """

    keep: Tensor

    def __init__(self, signal_width: int, latest: int, fades: Sequence[float]) -> None:
        super().__init__()
        self.shifted = (latest - 1) * signal_width
        self.fades = len(fades)
        keep = torch.tensor([0.0] * latest + list(fades)).repeat_interleave(signal_width)
        self.register_buffer("keep", keep, persistent=False)
        self.width = len(keep)

    def forward(self, state: Tensor, signal: Tensor) -> Tensor:
        older = [state[..., : self.shifted]] if self.shifted else []
        incoming = torch.cat([signal, *older, *[signal] * self.fades], dim=signal.dim() - 1)
        return incoming + (state - incoming) * self.keep

    def before_each(self, signals: Tensor, lengths: Tensor) -> Tensor:
        """The state before each row of `signals`, which holds episodes of `lengths` end to end."""
        states = signals.new_zeros(len(signals), self.width)
        starts = lengths.cumsum(0) - lengths
        for time in range(1, int(lengths.max())):
            rows = starts[lengths > time] + time
            states[rows] = self(states[rows - 1], signals[rows - 1])
        return states
