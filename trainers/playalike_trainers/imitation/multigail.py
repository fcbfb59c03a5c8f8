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


class Discriminators:
    """One for each persona, over evidence that an `embedding`, trained with them, may prepare."""

    def __init__(
        self,
        personas: int,
        width: int,
        hidden: int,
        recipe: Recipe,
        device: torch.device,
        embedding: nn.Module | None = None,
    ) -> None:
        self._personas, self._penalty = personas, recipe.gradient_penalty
        self._layers = nn.Sequential(
            GroupedLinear(personas, width, hidden),
            nn.LeakyReLU(0.1),
            GroupedLinear(personas, hidden, hidden),
            nn.LeakyReLU(0.1),
            GroupedLinear(personas, hidden, 1),
        )
        self._networks = nn.ModuleList([self._layers, embedding or nn.Identity()]).to(device)
        self._optimiser = torch.optim.Adam(
            self._networks.parameters(), recipe.discriminator_rate, fused=True
        )

    def parts(self) -> dict[str, Part]:
        return {"discriminators": self._networks, "discriminator_optimiser": self._optimiser}

    @torch.no_grad()
    def verdicts(self, evidence: Tensor) -> Tensor:
        """(n, personas): near 1 for what looks recorded, and near -1 for what does not."""
        verdicts: Tensor = self._layers(evidence)[..., 0].T
        return verdicts

    def learn(self, recorded: Tensor, played: Tensor, present: Tensor) -> dict[str, float]:
        """Both are `Blocks` of rows. `played` may be one block that all discriminators meet."""
        real = recorded.unflatten(0, (self._personas, -1)).requires_grad_()
        on_recorded = self._layers(real)[..., 0]
        on_played = self._layers(played.unflatten(0, (len(present), -1)))[..., 0]
        (slopes,) = torch.autograd.grad(on_recorded.sum(), real, create_graph=True)
        penalty = self._penalty / 2 * slopes.square().sum(dim=2).mean(dim=1)
        losses = discriminator_loss(on_recorded, on_played) + penalty
        descend(self._optimiser, (losses * present.to(losses.device)).mean())
        accuracy = ((on_recorded > 0).float().mean() + (on_played < 0).float().mean()) / 2
        return {
            "discriminator_loss": losses.mean().item(),
            "discriminator_accuracy": accuracy.item(),
        }


class MultiGail(StyleReward):
    """As published, every discriminator meets the same play and sees one decision.

    With persona heads, each meets only its own head's play and also sees that head's recent
    actions, since style lies as much in rhythm as in any one press.
    """

    def __init__(self, policy: Policy, recordings: Samples, recipe: Recipe) -> None:
        blueprint = policy.blueprint
        self._policy, self._recordings, self._recipe = policy, recordings, recipe
        self._personas = len(blueprint.personas)
        self._recorded_blocks = Blocks(recordings.personas, self._personas)
        self._encoder = build_encoder(blueprint).to(policy.device)
        self._encoder.fit(recordings.spread(policy.device).observations)
        width = self._encoder.width + policy.code_width
        width += policy.action_traces.width * blueprint.recalls_actions
        hidden = blueprint.hidden if blueprint.network == "paper" else blueprint.hidden // 2
        self._judges = Discriminators(
            self._personas, width, hidden, recipe, policy.device, self._encoder
        )

    def parts(self) -> dict[str, Part]:
        return self._judges.parts()

    def assess(self, batch: Batch) -> Assessment:
        played, rows, device = batch.samples, batch.transitions, self._policy.device
        blocks = Blocks(played.personas[rows], self._policy.heads)
        for _ in range(self._recipe.discriminator_steps):
            real = self._recordings.take(self._recorded_blocks.draw(ROWS_A_SIDE), device)
            fake = played.take(rows[blocks.draw(ROWS_A_SIDE)], device)
            notes = self._judges.learn(self._embed(real), self._embed(fake), blocks.present)
        with torch.no_grad():
            parts = [self._judges.verdicts(self._embed(part)) for part in played.in_order(device)]
        weights = played.weights
        if self._recipe.persona_heads:
            weights = nn.functional.one_hot(played.personas, self._personas)
        rewards = style_reward(torch.cat(parts).cpu(), weights)
        notes["style_reward"] = rewards[rows].mean().item()
        # A reward that is never negative would pay a bot for putting off the end.
        return Assessment(standardised(rewards, rows, played.personas), notes)

    def _embed(self, samples: Samples) -> Tensor:
        parts = [self._encoder(samples.observations), self._policy.code(samples.actions)]
        history = [samples.history] if self._policy.blueprint.recalls_actions else []
        return torch.cat([*parts, *history], dim=1)
