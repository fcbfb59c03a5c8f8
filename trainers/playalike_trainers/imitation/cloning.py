"""Behavioural cloning of all personas at once. It needs no game."""

import copy
import math
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from playalike_trainers.imitation.samples import Blocks, Samples
from playalike_trainers.networks.policy import Policy, Situations

BATCH = 384
PASSES = 14
FEWEST_STEPS, MOST_STEPS = 600, 12_000
CHECKS = 20
LEARNING_RATE = 1e-2
WEIGHT_DECAY = 0.2
FORGET_ACTIONS, FORGET_FRAMES = 0.08, 0.4
"""The share of rows learnt without each memory, so that the network can do without it."""

ENOUGH_DECISIONS = 3000
SCARCE_DROPOUT, SCARCE_FORGETTING = 0.3, 0.3
SCARCE_SHARING = 0.15
"""The share of rows put to another persona's head, so that each learns what only one was shown."""

TOLERATED_RISE = 0.1
"""Later weights play better, and a few validation episodes cannot tell a smaller rise from luck."""

LEAST_GAIN_FROM_FRAMES = 0.01
LEAST_SIGHT_WITH_HISTORY = 0.1


@dataclass(frozen=True)
class Check:
    """Losses are negative log-probabilities of a recorded action."""

    done: float
    step: int
    loss: float
    validation_loss: float
    is_best: bool
    is_hurried: bool


def clone(
    policy: Policy, training: Samples, validation: Samples, pace: Callable[[], float]
) -> Generator[Check]:
    """Yields as it goes. However it ends, the policy is left with its best-validated weights.

    `pace` gives the share of the allowed time that is spent; the schedule shortens to fit it.
    """
    # The shape of a stick's movement takes longer to learn than a choice among buttons.
    passes = PASSES * (2 if policy.sticks else 1)
    steps = min(max(passes * len(training) // BATCH, FEWEST_STEPS), MOST_STEPS)
    optimiser = torch.optim.AdamW(policy.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    blocks = Blocks(training.personas, len(policy.blueprint.personas))
    checked, scarce = _balanced(validation, policy), scarcity(training)
    best, best_weights = math.inf, copy.deepcopy(policy.state_dict())
    step, done, checks = 0, 0.0, 0
    try:
        while done < 1:
            step += 1
            done = max(step / steps, pace())
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(
                step / 30, 1, 1.5 * max(1 - done, 0)
            )
            batch = training.take(_shared(blocks.draw(BATCH), scarce), policy.device)
            loss = cloning_loss(policy, batch, scarce, forgetful=True)
            descend(optimiser, loss)
            if done * CHECKS >= checks + 1:
                checks = int(done * CHECKS)
                validation_loss = _loss(policy, checked.situations(policy.blueprint), checked)
                best = min(best, validation_loss)
                if is_best := validation_loss <= best + TOLERATED_RISE * abs(best):
                    best_weights = copy.deepcopy(policy.state_dict())
                yield Check(min(done, 1), step, loss.item(), validation_loss, is_best, step < steps)
    finally:
        policy.load_state_dict(best_weights)


def scarcity(recordings: Samples) -> float:
    """0 with enough decisions for each persona to generalise from, rising to 1 with none."""
    return max(1 - len(recordings) / recordings.weights.shape[1] / ENOUGH_DECISIONS, 0)


def cloning_loss(
    policy: Policy, batch: Samples, scarce: float = 0, forgetful: bool = False
) -> Tensor:
    """The `scarce`r the recordings, the more of each is hidden, so that none is learnt by heart."""
    seen = batch.situations(policy.blueprint)
    if forgetful:
        history, frames = _forget(seen.history, FORGET_ACTIONS), _forget(seen.frames, FORGET_FRAMES)
        seen = replace(seen, history=history, frames=frames)
    if scarce:
        seen = replace(seen, history=_forget(seen.history, scarce * SCARCE_FORGETTING))
    return -policy.judge(seen, batch.actions, scarce * SCARCE_DROPOUT)[0].mean()


def descend(optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    """One clipped step. A gradient that is not finite is dropped, and the weights stay sound."""
    optimiser.zero_grad()
    loss.backward()
    parameters = optimiser.param_groups[0]["params"]
    if torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True).isfinite():
        optimiser.step()


def choose_memory(policy: Policy, validation: Samples) -> None:
    """Keep past frames only if they help, and past actions only if the clone still looks.

    A clone that merely repeats its previous action predicts recordings well and plays badly.
    It shows itself by losing almost nothing when it is given another moment's observations.
    """
    batch = _balanced(validation, policy)
    seen = batch.situations(policy.blueprint)
    without_frames = replace(seen, frames=None)
    if _loss(policy, without_frames, batch) - _loss(policy, seen, batch) < LEAST_GAIN_FROM_FRAMES:
        seen = without_frames
    order = torch.randperm(len(batch), device=policy.device)

    def sight(situations: Situations) -> float:
        frames = None if situations.frames is None else situations.frames[order]
        shuffled = [observation[order] for observation in situations.observations]
        blind = replace(situations, observations=shuffled, frames=frames)
        return _loss(policy, blind, batch) - _loss(policy, situations, batch)

    alone = sight(replace(seen, history=None))
    copies = alone > 0.05 and sight(seen) < LEAST_SIGHT_WITH_HISTORY * alone
    policy.blueprint = policy.blueprint.model_copy(
        update={
            "recalls_frames": seen.frames is not None,
            "recalls_actions": seen.history is not None and not copies,
        }
    )


def _shared(rows: Tensor, scarce: float) -> Tensor:
    if not scarce:
        return rows
    return rows.where(
        torch.rand(len(rows)) > scarce * SCARCE_SHARING, rows[torch.randperm(len(rows))]
    )


def _balanced(samples: Samples, policy: Policy) -> Samples:
    blocks = Blocks(samples.personas, len(policy.blueprint.personas))
    return samples.take(blocks.draw(samples.sample_size), policy.device)


@torch.no_grad()
def _loss(policy: Policy, seen: Situations, batch: Samples) -> float:
    return -policy.judge(seen, batch.actions)[0].mean().item()


def _forget(memory: Tensor | None, share: float) -> Tensor | None:
    return None if memory is None else memory * (torch.rand_like(memory[:, :1]) >= share)
