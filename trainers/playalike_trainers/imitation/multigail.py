"""MultiGAIL's style reward: a least-squares discriminator for each persona.

Following the authors' earlier system and not the paper, a discriminator ends without a sigmoid,
which could never reach its target of -1, and the gradient penalty is taken on embedded inputs.
"""

import torch
from torch import Tensor, nn

from playalike_trainers.imitation.cloning import descend
from playalike_trainers.imitation.collecting import Batch
from playalike_trainers.imitation.recipe import Recipe
from playalike_trainers.imitation.samples import Blocks, Samples
from playalike_trainers.imitation.style import Assessment, Part, StyleReward, standardised
from playalike_trainers.networks.grouped import GroupedLinear
from playalike_trainers.networks.policy import Policy, build_encoder

ROWS_A_SIDE = 384


def style_reward(verdicts: Tensor, weights: Tensor) -> Tensor:
    """The paper's equation 3, for `verdicts` and `weights` of (n, personas)."""
    return (weights * (1 - (verdicts - 1).square() / 4).clamp(min=0)).sum(dim=1)


def discriminator_loss(on_recorded: Tensor, on_played: Tensor) -> Tensor:
    """The paper's equation 4 without its penalty, for each discriminator's row of verdicts."""
    return (on_recorded - 1).square().mean(dim=1) + (on_played + 1).square().mean(dim=1)


class MultiGail(StyleReward):
    """As published, every discriminator meets the same play and sees one decision.

    With persona heads, each meets only its own head's play and also sees that head's recent
    actions, since style lies as much in rhythm as in any one press.
    """

    def __init__(self, policy: Policy, recordings: Samples, recipe: Recipe) -> None:
        blueprint = policy.blueprint
        self._code = policy.code
        self._recordings = recordings
        self._recipe = recipe
        self._personas = len(blueprint.personas)
        self._recorded_blocks = Blocks(recordings.personas, self._personas)
        self._sees_history = blueprint.recalls_actions
        self.encoder = build_encoder(blueprint).to(policy.device)
        self.encoder.fit(recordings.spread(policy.device).observations)
        width = self.encoder.width + policy.code_width
        width += policy.action_traces.width * self._sees_history
        hidden = blueprint.hidden if blueprint.network == "paper" else blueprint.hidden // 2
        self.judges = nn.Sequential(
            GroupedLinear(self._personas, width, hidden),
            nn.LeakyReLU(0.1),
            GroupedLinear(self._personas, hidden, hidden),
            nn.LeakyReLU(0.1),
            GroupedLinear(self._personas, hidden, 1),
        ).to(policy.device)
        self._networks = nn.ModuleDict({"encoder": self.encoder, "judges": self.judges})
        self.optimiser = torch.optim.Adam(
            self._networks.parameters(), recipe.discriminator_rate, fused=True
        )
        self._device = policy.device

    def parts(self) -> dict[str, Part]:
        return {"discriminators": self._networks, "discriminator_optimiser": self.optimiser}

    def assess(self, batch: Batch) -> Assessment:
        played, rows = batch.samples, batch.transitions
        notes = self._learn(played, rows)
        rewards = torch.cat([self._rewards(part).cpu() for part in played.in_order(self._device)])
        notes["style_reward"] = rewards[rows].mean().item()
        # A reward that is never negative would pay a bot for putting off the end.
        return Assessment(standardised(rewards, rows, played.personas), notes)

    @torch.no_grad()
    def _rewards(self, played: Samples) -> Tensor:
        """(n,) for rows that are ready for a network."""
        verdicts = self.judges(self._embed(played))[..., 0].T
        if self._recipe.persona_heads:
            return style_reward(verdicts, nn.functional.one_hot(played.personas, self._personas))
        return style_reward(verdicts, played.weights)

    def _learn(self, played: Samples, rows: Tensor) -> dict[str, float]:
        """Update the discriminators on these `rows` of the policy's play."""
        groups = self._personas if self._recipe.persona_heads else 1
        blocks = Blocks(played.personas[rows], groups)
        for _ in range(self._recipe.discriminator_steps):
            recorded = self._recordings.take(self._recorded_blocks.draw(ROWS_A_SIDE), self._device)
            real = self._embed(recorded).unflatten(0, (self._personas, -1)).requires_grad_()
            fake = self._embed(played.take(rows[blocks.draw(ROWS_A_SIDE)], self._device))
            on_recorded = self.judges(real)[..., 0]
            on_played = self.judges(fake.unflatten(0, (groups, -1)))[..., 0]
            (slopes,) = torch.autograd.grad(on_recorded.sum(), real, create_graph=True)
            penalty = self._recipe.gradient_penalty / 2 * slopes.square().sum(dim=2).mean(dim=1)
            losses = discriminator_loss(on_recorded, on_played) + penalty
            descend(self.optimiser, (losses * blocks.present.to(self._device)).mean())
        accuracy = ((on_recorded > 0).float().mean() + (on_played < 0).float().mean()) / 2
        return {
            "discriminator_loss": losses.mean().item(),
            "discriminator_accuracy": accuracy.item(),
        }

    def _embed(self, samples: Samples) -> Tensor:
        history = [samples.history] if self._sees_history else []
        return torch.cat(
            [self.encoder(samples.observations), self._code(samples.actions), *history], 1
        )
