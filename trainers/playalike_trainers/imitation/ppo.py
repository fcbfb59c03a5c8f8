"""The one PPO. What it imitates is up to the style reward that it is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from playalike.arrays import Floats
from playalike.recordings.episode import Episode
from playalike_trainers.imitation.advantages import advantages
from playalike_trainers.imitation.cloning import cloning_loss, descend, scarcity
from playalike_trainers.imitation.collecting import Batch
from playalike_trainers.imitation.recipe import Recipe
from playalike_trainers.imitation.samples import Blocks, Samples
from playalike_trainers.imitation.style import Part, StyleReward, standardised
from playalike_trainers.networks.policy import Policy

CRITIC_RATE = 1e-3
ANCHOR_ROWS = 256
LEAST_ENTROPY_SHARE = 0.1
SCARCE_ANCHOR, SCARCE_GOAL = 0.7, 0.7
"""With scarce recordings, their pull is cut by up to this share, and the goal's with it."""


@dataclass(frozen=True)
class GoalReward:
    """The game's reward in units of a recorded episode, or 1 for completing a rewardless game."""

    scale: float | None

    @classmethod
    def of(cls, recordings: Sequence[Episode], discount: float, least: float = 0) -> Self:
        """An episode is taken to earn no less than `least`."""
        sizes = np.abs(np.concatenate([episode.rewards for episode in recordings]))
        horizon = min(len(sizes) / len(recordings), 2 / (1 - discount))
        return cls(1 / max(float(sizes.mean() * horizon), least) if sizes.any() else None)

    def __call__(self, batch: Batch) -> Floats:
        """The reward that follows each row's action."""
        if self.scale is None:
            return np.asarray(batch.completions + batch.rewards.clip(-1, 1))[batch.following]
        return (batch.rewards * self.scale).clip(-2, 2)[batch.following]


def clipped_loss(log_ratios: Tensor, gains: Tensor, clip: float) -> Tensor:
    """PPO's surrogate for each row, to be minimised."""
    ratios = log_ratios.clamp(max=2).exp()
    return -torch.minimum(ratios * gains, ratios.clamp(1 - clip, 1 + clip) * gains)


class Ppo:
    """The critic values goal and style apart, from the policy's features but not through them."""

    def __init__(
        self,
        policy: Policy,
        style: StyleReward,
        goal: Callable[[Batch], Floats],
        recordings: Samples,
        recipe: Recipe,
    ) -> None:
        self.policy, self._style = policy, style
        self._goal, self._recordings, self._recipe = goal, recordings, recipe
        self._recorded_blocks = Blocks(recordings.personas, len(policy.blueprint.personas))
        self._goal_weight = recipe.goal_weight
        if recipe.anchor_weight:
            self._goal_weight *= 1 - SCARCE_GOAL * scarcity(recordings)
        hidden = policy.blueprint.hidden
        width = policy.encoder.width + 2 * len(policy.blueprint.personas) + style.hint_width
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

    def parts(self) -> dict[str, Part]:
        return {
            "critic": self.critic,
            "policy_optimiser": self.optimiser,
            "critic_optimiser": self.critic_optimiser,
            **self._style.parts(),
        }

    def slow_to(self, share: float) -> None:
        """Learn at this share of the recipe's rate."""
        self.optimiser.param_groups[0]["lr"] = share * self._recipe.learning_rate

    def update(self, batch: Batch) -> dict[str, float]:
        """Learn from one batch, and say how it went."""
        recipe, device = self._recipe, self.policy.device
        rows = batch.transitions
        if len(rows) < 2:
            return {}
        style = self._style.assess(batch)
        notes = dict(style.notes)
        inputs, values, old_log_odds = self._appraise(batch.samples, style.hints)
        goal = self._goal(batch)
        if style.goal_shares is not None:
            goal = goal * style.goal_shares
        rewards = np.stack([goal, style.rewards.numpy()], axis=1)
        discounts = np.array([recipe.goal_discount, recipe.style_discount])
        estimates = advantages(
            rewards, values, batch.following, batch.final, batch.ticks, discounts, recipe.gae_lambda
        )
        returns = torch.from_numpy(values + estimates).to(device)
        gains = torch.from_numpy(
            estimates @ np.array([self._goal_weight, recipe.style_weight], np.float32)
        )
        if recipe.standardise_advantages:
            gains = standardised(gains, rows, batch.samples.personas)
        # An explorer's action is worth taking up if it did well, and needs no unlearning if not.
        gains = torch.where(torch.from_numpy(batch.explored), gains.clamp(min=0), gains)

        shares = (
            torch.ones_like(gains) if given is None else given
            for given in (style.shortfalls, style.advice_shares)
        )
        terms = torch.stack([old_log_odds, gains, *shares])

        blocks = Blocks(batch.samples.personas[rows], self.policy.heads)
        for _ in range(max(round(recipe.epochs * len(rows) / recipe.minibatch), 1)):
            picked = rows[blocks.draw(recipe.minibatch)]
            counts = blocks.present.repeat_interleave(len(picked) // self.policy.heads).to(device)
            minibatch = batch.samples.take(picked, device)
            advice = None if style.advice is None else style.advice[picked].to(device)
            loss, measures = self._policy_loss(
                minibatch, counts, advice, *terms[:, picked].to(device)
            )
            descend(self.optimiser, loss + self._cloning_losses(style.examples))
            errors = self.critic(inputs[picked]) - returns[picked]
            descend(self.critic_optimiser, errors.square().mean())
        notes |= measures
        spread = float(np.var((values + estimates)[rows, 0]))
        notes["explained_variance"] = 1 - float(np.var(estimates[rows, 0])) / max(spread, 1e-8)
        return notes

    @torch.no_grad()
    def _appraise(self, samples: Samples, hints: Tensor | None) -> tuple[Tensor, Floats, Tensor]:
        """For every row: the critic's input, its values, and the log-odds of the action."""
        policy, known, log_odds = self.policy, [], []
        for part in samples.in_order(policy.device):
            features = policy.encoder(part.observations)
            by_all = policy.judge_by_all(part.situations(policy.blueprint), features, part.actions)
            log_odds.append(by_all.gather(0, part.personas[None])[0].cpu())
            playing = nn.functional.one_hot(part.personas, part.weights.shape[1])
            known.append(torch.cat([features, part.weights, playing, part.history], dim=1))
        inputs = torch.cat(known)
        if hints is not None:
            inputs = torch.cat([inputs, hints.to(policy.device)], dim=1)
        return inputs, self.critic(inputs).cpu().numpy(), torch.cat(log_odds)

    def _policy_loss(
        self,
        played: Samples,
        counts: Tensor,
        advice: Tensor | None,
        old_log_odds: Tensor,
        gains: Tensor,
        shortfalls: Tensor,
        advice_shares: Tensor,
    ) -> tuple[Tensor, dict[str, float]]:
        recipe, policy = self._recipe, self.policy
        judge = policy.judge_of(played.situations(policy.blueprint))
        log_odds, entropy = judge(played.actions)
        log_ratios = (log_odds - old_log_odds) * counts
        bonus = recipe.entropy_weight * shortfalls.clamp(min=LEAST_ENTROPY_SHARE) * entropy
        losses = clipped_loss(log_ratios, gains, recipe.clip) - bonus
        if advice is not None:
            losses = losses - recipe.advice_weight * advice_shares * judge(advice)[0]
        changes = log_ratios.detach().expm1()
        return (losses * counts).mean(), {
            "entropy": entropy.mean().item(),
            "kl": (changes - log_ratios).mean().item(),
            "clip_fraction": (changes.abs() > recipe.clip).float().mean().item(),
        }

    def _cloning_losses(self, examples: Samples | None) -> Tensor | float:
        recipe, policy = self._recipe, self.policy
        total: Tensor | float = 0.0
        if recipe.anchor_weight:
            scarce = scarcity(self._recordings)
            recorded = self._recordings.take(self._recorded_blocks.draw(ANCHOR_ROWS), policy.device)
            total = total + (1 - SCARCE_ANCHOR * scarce) * recipe.anchor_weight * cloning_loss(
                policy, recorded, scarce
            )
        if recipe.replay_weight and examples is not None:
            rows = Blocks(examples.personas, policy.heads).draw(ANCHOR_ROWS)
            total = total + recipe.replay_weight * cloning_loss(
                policy, examples.take(rows, policy.device)
            )
        return total
