"""One decision of a policy under a mix, with its memory. Live training and the export share it."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from playalike_trainers.networks.blueprint import Blending
from playalike_trainers.networks.inputs import finite, joined
from playalike_trainers.networks.policy import Policy, Situations
from playalike_trainers.networks.slider import Dial, normalised


@dataclass(frozen=True)
class Choice:
    """`playing` (n, heads) flags the head whose turn it is, and is None for a single head."""

    actions: Tensor
    typical_actions: Tensor | None
    memory: Tensor | None
    playing: Tensor | None


@dataclass(frozen=True)
class Recall:
    """The parts of a memory row; None where the policy has no use for one."""

    dial: Tensor | None
    history: Tensor | None
    frames: Tensor | None


class Actor(nn.Module):
    """Every head proposes an action at every decision, and remembers its own proposals.

    A persona that takes over is therefore in the middle of its own rhythm, and never has to
    carry on from another persona's actions, which its recordings do not show.
    """

    def __init__(self, policy: Policy, blending: Blending | None = None) -> None:
        super().__init__()
        blueprint = policy.blueprint
        self.policy = policy
        self.blending = blending or blueprint.blending
        self.dial = Dial(policy.heads).to(policy.device)
        self._between = self.blending.kind == "between" and policy.heads > 1
        corrections = self.blending.corrections
        self._corrections = torch.tensor(corrections, device=policy.device) if corrections else None
        self.widths = (
            Dial.WIDTH * (policy.heads > 1),
            policy.heads * policy.action_traces.width * blueprint.recalls_actions,
            policy.frame_traces.width * blueprint.recalls_frames,
        )
        self.memory_size = sum(self.widths)

    def recall(self, memory: Tensor) -> Recall:
        """Split memory rows. `history` comes out as (heads, n, width)."""
        sizes = [width for width in self.widths if width]
        parts = iter(torch.split(memory, sizes, dim=1) if len(sizes) > 1 else [memory])
        dial, history, frames = (next(parts) if width else None for width in self.widths)
        if history is not None:
            policy = self.policy
            history = history.reshape(-1, policy.heads, policy.action_traces.width).transpose(0, 1)
        return Recall(dial, history, frames)

    def forward(
        self,
        observations: Sequence[Tensor],
        weights: Tensor,
        allowed: Tensor,
        memory: Tensor,
        with_typical: bool = False,
    ) -> Choice:
        policy, recall = self.policy, self.recall(memory)
        weights = normalised(weights)
        seen = Situations(observations, weights, allowed, recall.history, recall.frames)
        outputs = policy(seen, policy.encoder(observations), apart=False, between=self._between)
        proposals = policy.propose(outputs, allowed)

        if self._corrections is not None:
            weights = weights + weights * (weights @ self._corrections)
        kept, playing, typical = [], None, None
        if recall.dial is not None:
            hand = self.dial.hand(recall.dial, torch.rand_like(recall.dial[:, :1]))
            playing = self.dial.playing(weights, hand)
            kept.append(self.dial.advanced(hand, self.blending))
        if recall.history is not None:
            history = policy.action_traces(recall.history, policy.code(proposals))
            kept.append(history.transpose(0, 1).flatten(1))
        if recall.frames is not None:
            kept.append(
                policy.frame_traces(recall.frames, finite(policy.encoder.vectors(observations)))
            )
        if with_typical:
            leading = None
            if recall.dial is not None:
                leading = self.dial.playing(weights, self.dial.hand(recall.dial, 0.5))
            typical = self._join(policy.propose(outputs, allowed, typical=True), leading, weights)
        actions = self._join(proposals, playing, weights)
        return Choice(actions, typical, joined(kept) if kept else None, playing)

    def _join(self, proposals: Tensor, playing: Tensor | None, weights: Tensor) -> Tensor:
        if playing is None:
            return proposals.squeeze(0)
        policy = self.policy
        if not self._between:
            return _weighed(proposals, playing)
        sticks, buttons = policy.split(proposals)
        by_turns = [] if policy.buttons is None else [_weighed(buttons, playing)]
        return joined([_weighed(sticks, weights), *by_turns])


def _weighed(proposals: Tensor, shares: Tensor) -> Tensor:
    return (proposals * shares.transpose(0, 1).unsqueeze(2)).sum(dim=0)
