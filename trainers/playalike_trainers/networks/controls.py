"""Distributions over a game's buttons (discrete branches) and sticks (continuous axes).

Both read network outputs of shape (heads, n, size). Sampling uses one draw for all heads, so
heads that agree on the odds also agree on the choice.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from playalike_trainers.networks.inputs import finite

NEVER = -1e8


def _gumbel_like(logits: Tensor) -> Tensor:
    """Added to logits, this makes the largest a sample. A masked choice can never win."""
    return -(-torch.rand_like(logits[:1]).clamp(1e-7, 1 - 1e-7).log()).log()


def _entropy(log_odds: Tensor) -> Tensor:
    return -(log_odds.exp() * log_odds).sum(dim=(2, 3))


class Buttons(nn.Module):
    """A categorical choice for each branch. Branches are padded to the size of the largest."""

    placement: Tensor
    spread: Tensor
    choices: Tensor

    def __init__(self, branches: Sequence[int]) -> None:
        super().__init__()
        self.count, self.widest = len(branches), max(branches)
        self.size = self.count * self.widest
        self.code_width = sum(branches)
        branch = torch.arange(self.count).repeat_interleave(torch.tensor(branches))
        choices = torch.cat([torch.arange(size) for size in branches])
        placement = nn.functional.one_hot(branch * self.widest + choices, self.size).float()
        self.register_buffer("placement", placement, persistent=False)
        self.register_buffer("spread", nn.functional.one_hot(branch).T.float(), persistent=False)
        self.register_buffer("choices", choices.int(), persistent=False)

    def logits(self, outputs: Tensor, allowed: Tensor) -> Tensor:
        """(heads, n, branches, widest), given `allowed` (..., n, sum of sizes), 1 for yes."""
        masked = outputs + (1 - allowed @ self.placement) * NEVER
        return masked.reshape(int(outputs.shape[0]), -1, self.count, self.widest)

    def sample(self, logits: Tensor) -> Tensor:
        return self.likeliest(logits + _gumbel_like(logits))

    def likeliest(self, logits: Tensor) -> Tensor:
        return logits.argmax(dim=3).float()

    def judge(self, logits: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor]:
        """The log-probability of `chosen` (heads, n, branches), and the entropy."""
        log_odds = logits.log_softmax(dim=3)
        return log_odds.gather(3, chosen.long().unsqueeze(3)).sum(dim=(2, 3)), _entropy(log_odds)

    def code(self, chosen: Tensor) -> Tensor:
        """One flag for each choice of each branch."""
        return ((chosen @ self.spread).int() == self.choices).float()


class Sticks(nn.Module):
    """For each axis, a mixture of exact values and bell curves.

    A key held down gives exactly -1, 0 or 1 and a thumb gives anything between, so one Gaussian
    fits neither. The exact values are the two ends and the commonest others in the recordings.
    """

    STOPS = 5
    BELLS = 6
    NARROWEST = 0.015
    LEAST_SHARE_OF_A_STOP = 0.01

    reach: Tensor
    stops: Tensor
    unused: Tensor
    centres: Tensor
    kinds: Tensor

    def __init__(self, axes: int) -> None:
        super().__init__()
        self.count = axes
        self.size = axes * (self.STOPS + 3 * self.BELLS)
        self.code_width = 2 * axes
        self.register_buffer("reach", torch.ones(axes))
        self.register_buffer("stops", torch.zeros(axes, self.STOPS))
        self.register_buffer("unused", torch.zeros(axes, self.STOPS + self.BELLS))
        self.register_buffer("centres", torch.linspace(-0.75, 0.75, self.BELLS), persistent=False)
        self.register_buffer("kinds", torch.arange(self.STOPS + self.BELLS).int(), persistent=False)

    def fit(self, recorded: Tensor) -> None:
        self.reach.copy_(recorded.abs().amax(dim=0).clamp(min=1))
        for axis, values in enumerate((recorded / self.reach).T):
            inner, counts = values[values.abs() < 1].unique(return_counts=True)
            common = counts >= max(self.LEAST_SHARE_OF_A_STOP * len(values), 3)
            stops = inner[common][counts[common].argsort(descending=True)][: self.STOPS - 2]
            self.stops[axis, : 2 + len(stops)] = torch.cat([stops.new_tensor([-1, 1]), stops])
            self.unused[axis, 2 + len(stops) : self.STOPS] = NEVER

    def mixture(self, outputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Logits over stops and bells, and each bell's mean and deviation."""
        shaped = outputs.reshape(int(outputs.shape[0]), -1, self.count, self.size // self.count)
        sizes = [self.STOPS + self.BELLS, self.BELLS, self.BELLS]
        logits, means, spreads = torch.split(shaped, sizes, dim=3)
        return (
            logits + self.unused,
            means + self.centres,
            (spreads - 1).sigmoid() * 0.6 + self.NARROWEST,
        )

    def sample(self, mixture: tuple[Tensor, Tensor, Tensor]) -> Tensor:
        logits, means, deviations = mixture
        kind = (logits + _gumbel_like(logits)).argmax(dim=3, keepdim=True)
        bells = means + deviations * torch.randn_like(means[:1])
        return self._weighed((kind.int() == self.kinds).float(), bells)

    def average(self, mixture: tuple[Tensor, Tensor, Tensor]) -> Tensor:
        logits, means, _ = mixture
        return self._weighed(logits.softmax(dim=3), means)

    def judge(
        self, mixture: tuple[Tensor, Tensor, Tensor], chosen: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The log-probability of `chosen` (heads, n, axes), and a bound on the entropy."""
        logits, means, deviations = mixture
        log_odds = logits.log_softmax(dim=3)
        value = (chosen / self.reach).unsqueeze(3)
        at_stop = ((value - self.stops).abs() < 1e-6) & (self.unused[:, : self.STOPS] == 0)
        distance = (value - means) / deviations
        density = -0.5 * distance.square() - deviations.log() - 0.5 * math.log(2 * math.pi)
        # A bell reaches an end through its clipped tail, and any other stop never.
        tail = nn.functional.logsigmoid(-1.702 * distance * value.sign())
        of_bells = torch.where(at_stop.any(dim=3, keepdim=True), NEVER, density)
        of_bells = torch.where(at_stop[..., :2].any(dim=3, keepdim=True), tail, of_bells)
        given_kind = torch.cat([torch.where(at_stop, 0.0, NEVER), of_bells], dim=3)
        spread = (log_odds[..., self.STOPS :].exp().detach() * deviations.log()).sum(dim=(2, 3))
        return (log_odds + given_kind).logsumexp(dim=3).sum(dim=2), _entropy(log_odds) + spread

    def code(self, chosen: Tensor) -> Tensor:
        """Each axis and its size."""
        value = chosen / self.reach
        return torch.cat([value, value.abs()], dim=value.dim() - 1)

    def _weighed(self, odds: Tensor, bells: Tensor) -> Tensor:
        of_stops, of_bells = torch.split(odds, [self.STOPS, self.BELLS], dim=3)
        value = (of_stops * self.stops).sum(dim=3) + (of_bells * bells.clamp(-1, 1)).sum(dim=3)
        return finite(value) * self.reach
