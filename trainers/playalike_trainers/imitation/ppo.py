"""The one PPO. What it imitates is up to the style reward that it is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
import torch
from torch import Tensor, nn

from playalike.arrays import Floats
from playalike.recordings.episode import Episode
from playalike_trainers.imitation.advantages import advantages
from playalike_trainers.imitation.cloning import cloning_loss, descend
from playalike_trainers.imitation.collecting import Batch
from playalike_trainers.imitation.recipe import Recipe
from playalike_trainers.imitation.samples import Blocks, Samples
from playalike_trainers.networks.policy import Policy

CRITIC_RATE = 1e-3
ANCHOR_ROWS = 256


class StyleReward(Protocol):
    def rewards(self, played: Samples) -> Tensor: ...

    def learn(self, played: Samples, rows: Tensor) -> dict[str, float]: ...


@dataclass(frozen=True)
class GoalReward:
    """The game's reward in units of a recorded episode, or 1 for completing a rewardless game."""

    scale: float | None

    @classmethod
    def of(cls, recordings: Sequence[Episode], discount: float) -> Self:
        sizes = np.abs(np.concatenate([episode.rewards for episode in recordings]))
        horizon = min(len(sizes) / len(recordings), 2 / (1 - discount))
        return cls(1 / float(sizes.mean() * horizon) if sizes.any() else None)

    def __call__(self, batch: Batch) -> Floats:
        """The reward that follows each row's action."""
        if self.scale is None:
            return (batch.completions + batch.rewards.clip(-1, 1))[batch.following]
        return (batch.rewards * self.scale).clip(-2, 2)[batch.following]


def clipped_loss(log_ratios: Tensor, gains: Tensor, clip: float) -> Tensor:
    """PPO's surrogate for each row, to be minimised."""
    ratios = log_ratios.clamp(max=2).exp()
    return -torch.minimum(ratios * gains, ratios.clamp(1 - clip, 1 + clip) * gains)


class Ppo(nn.Module):
    """The critic values goal and style apart, from the policy's features but not through them."""

    def __init__(
        self,
        policy: Policy,
        style: StyleReward,
        goal: GoalReward,
        recordings: Samples,
        recipe: Recipe,
    ) -> None:
        super().__init__()
        self.policy, self.style = policy, style
        self._goal, self._recordings, self._recipe = goal, recordings, recipe
        self._recorded_blocks = Blocks(recordings.personas, len(policy.blueprint.personas))
        hidden = policy.blueprint.hidden
        width = policy.encoder.width + 2 * len(policy.blueprint.personas)
        width += policy.action_traces.width * policy.blueprint.recalls_actions
        self.critic = nn.Sequential(
            nn.Linear(width, hidden),
            nn.ReLU(),
            nn.Linear(hidden, hidden // 2),
            nn.ReLU(),
            nn.Linear(hidden // 2, 2),
        ).to(policy.device)
        self.optimiser = torch.optim.Adam(policy.parameters(), recipe.learning_rate, fused=True)
        self.critic_optimiser = torch.optim.Adam(self.critic.parameters(), CRITIC_RATE, fused=True)

    def update(self, batch: Batch) -> dict[str, float]:
        """Learn from one batch, and say how it went."""
        recipe, device = self._recipe, self.policy.device
        rows = torch.from_numpy(np.flatnonzero(batch.following >= 0))
        if len(rows) < 2:
            return {}
        notes = self.style.learn(batch.samples, rows)
        inputs, values, old_log_odds, style = self._appraise(batch.samples)
        notes["style_reward"] = style[rows].mean().item()
        # A reward that is never negative would pay a bot for putting off the end.
        style = _standardised(style, rows, batch.samples.personas)
        rewards = np.stack([self._goal(batch), style.numpy()], axis=1)
        discounts = np.array([recipe.goal_discount, recipe.style_discount])
        estimates = advantages(
            rewards, values, batch.following, batch.final, batch.ticks, discounts, recipe.gae_lambda
        )
        returns = torch.from_numpy(values + estimates).to(device)
        gains = torch.from_numpy(estimates @ np.float32([recipe.goal_weight, recipe.style_weight]))
        if recipe.standardise_advantages:
            gains = _standardised(gains, rows, batch.samples.personas)

        blocks = Blocks(batch.samples.personas[rows], self.policy.heads)
        for _ in range(max(round(recipe.epochs * len(rows) / recipe.minibatch), 1)):
            picked = rows[blocks.draw(recipe.minibatch)]
            minibatch = batch.samples.take(picked, device)
            counts = blocks.present.repeat_interleave(len(picked) // self.policy.heads)
            notes |= self._improve_policy(
                minibatch,
                *(part.to(device) for part in (old_log_odds[picked], gains[picked], counts)),
            )
            descend(
                self.critic_optimiser,
                (self.critic(inputs[picked]) - returns[picked]).square().mean(),
            )
        spread = float(np.var((values + estimates)[rows, 0]))
        notes["explained_variance"] = 1 - float(np.var(estimates[rows, 0])) / max(spread, 1e-8)
        return notes

    @torch.no_grad()
    def _appraise(self, samples: Samples) -> tuple[Tensor, Floats, Tensor, Tensor]:
        """For every row: the critic's input, its values, the action's log-odds, the style reward."""
        policy, parts = self.policy, []
        for part in samples.in_order(policy.device):
            features = policy.encoder(part.observations)
            seen = part.situations(policy.blueprint)
            log_odds = policy.judge_by_all(seen, features, part.actions)
            playing = nn.functional.one_hot(part.personas, part.weights.shape[1])
            parts.append(
                (
                    torch.cat([features, part.weights, playing, part.history], dim=1),
                    log_odds.gather(0, part.personas[None])[0].cpu(),
                    self.style.rewards(part).cpu(),
                )
            )
        inputs, log_odds, style = (torch.cat(column) for column in zip(*parts, strict=True))
        return inputs, self.critic(inputs).cpu().numpy(), log_odds, style

    def _improve_policy(
        self, played: Samples, old_log_odds: Tensor, gains: Tensor, counts: Tensor
    ) -> dict[str, float]:
        recipe, policy = self._recipe, self.policy
        log_odds, entropy = policy.judge(played.situations(policy.blueprint), played.actions)
        log_ratios = (log_odds - old_log_odds) * counts
        losses = clipped_loss(log_ratios, gains, recipe.clip) - recipe.entropy_weight * entropy
        loss = (losses * counts).mean()
        if recipe.anchor_weight:
            recorded = self._recordings.take(self._recorded_blocks.draw(ANCHOR_ROWS), policy.device)
            loss = loss + recipe.anchor_weight * cloning_loss(policy, recorded)
        descend(self.optimiser, loss)
        changes = log_ratios.detach().expm1()
        return {
            "entropy": entropy.mean().item(),
            "kl": (changes - log_ratios).mean().item(),
            "clip_fraction": (changes.abs() > recipe.clip).float().mean().item(),
        }


def _standardised(values: Tensor, rows: Tensor, groups: Tensor) -> Tensor:
    """Centred on each group's mean over `rows`, and scaled by the spread that is left."""
    count = int(groups.max()) + 1
    totals = torch.bincount(groups[rows], values[rows], count)
    centred = values - (totals / torch.bincount(groups[rows], minlength=count).clamp(min=1))[groups]
    return centred / (centred[rows].std() + 1e-6)
