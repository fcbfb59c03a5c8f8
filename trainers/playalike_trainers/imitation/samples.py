"""Decisions as tensors, whether recorded or just played, and minibatches of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from torch import Tensor

from playalike.games.spec import Sensor
from playalike.measures.traits import actions_of
from playalike.recordings.episode import Episode
from playalike_trainers.networks.blueprint import Blueprint
from playalike_trainers.networks.policy import Policy, Situations

SAMPLE_ROWS, SAMPLE_VALUES = 8192, 2**24
PASS_VALUES = 2**18
"""A pass over about this many observed values stays within the processor's cache."""


@dataclass(frozen=True)
class Samples:
    """n decisions. `personas` says whose each one is; `weights` is the mix that it was made under.

    Camera frames are kept as bytes until they are taken.
    """

    observations: Sequence[Tensor]
    personas: Tensor
    weights: Tensor
    allowed: Tensor
    history: Tensor
    frames: Tensor
    actions: Tensor

    def __len__(self) -> int:
        return len(self.actions)

    def take(self, rows: Tensor, device: torch.device) -> Self:
        """These rows, ready for a network on `device`."""
        picked = [observation.index_select(0, rows).to(device) for observation in self.observations]
        others = (
            self.personas,
            self.weights,
            self.allowed,
            self.history,
            self.frames,
            self.actions,
        )
        return type(self)(
            [part / 255 if part.dtype == torch.uint8 else part for part in picked],
            *(column.index_select(0, rows).to(device) for column in others),
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        observations, *others = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(
            [torch.cat(rows) for rows in zip(*observations, strict=True)], *map(torch.cat, others)
        )

    def situations(self, blueprint: Blueprint) -> Situations:
        history = self.history if blueprint.recalls_actions else None
        frames = self.frames if blueprint.recalls_frames else None
        return Situations(self.observations, self.weights, self.allowed, history, frames)

    @property
    def sample_size(self) -> int:
        """Enough rows to take statistics from, as far as they fit in memory at once."""
        return min(len(self), SAMPLE_ROWS, max(SAMPLE_VALUES // self._values_a_row, 64))

    @property
    def _values_a_row(self) -> int:
        return sum(observation.shape[1:].numel() for observation in self.observations)

    def spread(self, device: torch.device) -> Self:
        """A sample of evenly spaced rows."""
        return self.take(torch.linspace(0, len(self) - 1, self.sample_size).long(), device)

    def in_order(self, device: torch.device) -> Iterator[Self]:
        size = max(PASS_VALUES // self._values_a_row, 64)
        return (self.take(rows, device) for rows in torch.arange(len(self)).split(size))


class Blocks:
    """Draws rows as one equal block for each group, going through each group before repeating it.

    A group with no rows borrows others', and has 0 in `present` so that losses can skip them.
    """

    def __init__(self, groups: Tensor, count: int) -> None:
        members = [(groups == group).nonzero()[:, 0] for group in range(count)]
        self.present = torch.tensor([float(len(rows) > 0) for rows in members])
        self._members = [rows if len(rows) else torch.arange(len(groups)) for rows in members]
        self._waiting = [rows[:0] for rows in members]

    def draw(self, size: int) -> Tensor:
        """About `size` rows in all."""
        each = max(size // len(self._members), 1)
        blocks = []
        for group, rows in enumerate(self._members):
            while len(self._waiting[group]) < each:
                self._waiting[group] = torch.cat(
                    [self._waiting[group], rows[torch.randperm(len(rows))]]
                )
            blocks.append(self._waiting[group][:each])
            self._waiting[group] = self._waiting[group][each:]
        return torch.cat(blocks)


def stored(sensor: Sensor, rows: np.ndarray) -> Tensor:
    """Observations in the form that `Samples` keeps. PNG frames lose nothing by it."""
    if sensor.compressed:
        return torch.from_numpy(np.rint(rows * 255).astype(np.uint8))
    return torch.tensor(rows, dtype=torch.float32)


def action_rows(episodes: Sequence[Episode]) -> Tensor:
    """All the episodes' actions in the form that a policy takes."""
    actions = actions_of(episodes)
    return torch.from_numpy(np.hstack([actions.continuous, actions.discrete])).float()


def recorded_samples(episodes: Sequence[Episode], blueprint: Blueprint) -> Samples:
    """The episodes' decisions, as yet with no memory of what went before: see `with_memory`."""
    lengths = torch.tensor([len(episode) for episode in episodes])
    personas = torch.tensor([blueprint.personas.index(e.persona or "") for e in episodes])
    personas = personas.repeat_interleave(lengths)
    count = len(personas)
    observations = []
    for place, sensor in enumerate(blueprint.sensors):
        column = torch.empty(count, *sensor.shape, dtype=stored(sensor, np.zeros(0)).dtype)
        for episode, part in zip(episodes, column.split(lengths.tolist()), strict=True):
            part.copy_(stored(sensor, episode.observations[episode.spec.own_indices[place]][:-1]))
        observations.append(column)
    return Samples(
        observations,
        personas,
        weights=torch.eye(len(blueprint.personas))[personas],
        allowed=torch.from_numpy(np.vstack([_allowed(episode) for episode in episodes])),
        history=torch.zeros(count, 0),
        frames=torch.zeros(count, 0),
        actions=action_rows(episodes),
    )


@torch.no_grad()
def with_memory(samples: Samples, episodes: Sequence[Episode], policy: Policy) -> Samples:
    """Add what the policy would have remembered at each recorded decision."""
    lengths = torch.tensor([len(episode) for episode in episodes], device=policy.device)
    codes = policy.code(samples.actions.to(policy.device))
    samples = replace(samples, history=policy.action_traces.before_each(codes, lengths).cpu())
    vectors = policy.encoder.vectors
    if not vectors.width:
        return samples
    scaled = torch.cat([vectors(part.observations) for part in samples.in_order(policy.device)])
    return replace(samples, frames=policy.frame_traces.before_each(scaled, lengths).cpu())


def _allowed(episode: Episode) -> np.ndarray:
    branches = episode.spec.actions.branches
    allowed = np.ones((len(episode), sum(branches)), np.float32)
    if episode.allowed is not None:
        allowed[:] = episode.allowed
        # A Heuristic can press what the mask forbids, and that must not cost an infinite loss.
        firsts = np.cumsum(branches) - branches
        np.put_along_axis(allowed, episode.actions.discrete + firsts, 1, axis=1)
    return allowed
