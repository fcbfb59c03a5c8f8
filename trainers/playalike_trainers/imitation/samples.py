"""Decisions as tensors, whether recorded or just played, and minibatches of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import torch
from torch import Tensor

from playalike.measures.traits import actions_of
from playalike.recordings import sampling
from playalike.recordings.episode import Episode
from playalike.recordings.sampling import SensorRows, image_bytes
from playalike_trainers.imitation.streaming import Stream, room_for, stored
from playalike_trainers.networks.blueprint import Blueprint
from playalike_trainers.networks.policy import Policy, Situations

SAMPLE_ROWS, SAMPLE_VALUES = 8192, 2**24
PASS_VALUES = 2**18
"""A pass over about this many observed values stays within the processor's cache."""

LEAST_SHARE_TO_HOLD = 0.25
"""Holding less of the images saves little time, and so many decisions need the room."""


@dataclass(frozen=True)
class Samples:
    """n decisions. `personas` says whose each one is; `weights` is the mix that it was made under.

    Camera frames are kept as bytes until they are taken. An observation that is in `streams` has
    a shape and no values.
    """

    observations: Sequence[Tensor]
    personas: Tensor
    weights: Tensor
    allowed: Tensor
    history: Tensor
    frames: Tensor
    actions: Tensor
    streams: Mapping[int, Stream] = field(default_factory=dict, kw_only=True)

    def __len__(self) -> int:
        return len(self.actions)

    def take(self, rows: Tensor, device: torch.device) -> Self:
        """These rows, ready for a network on `device`."""
        kept = self.select(rows)
        return type(self)(
            [_widened(part.to(device)) for part in kept.observations],
            *(_widened(column.to(device)) for column in kept._columns),
        )

    def select(self, rows: Tensor) -> Self:
        """These rows, in the compact form in which they are kept."""
        picked = [
            self.streams[place].take(rows) if place in self.streams else part.index_select(0, rows)
            for place, part in enumerate(self.observations)
        ]
        return type(self)(picked, *(column.index_select(0, rows) for column in self._columns))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        observations = zip(*(part.observations for part in parts), strict=True)
        columns = zip(*(part._columns for part in parts), strict=True)
        return cls(list(map(torch.cat, observations)), *map(torch.cat, columns))

    @property
    def _columns(self) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor]:
        return self.personas, self.weights, self.allowed, self.history, self.frames, self.actions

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


def _widened(kept: Tensor) -> Tensor:
    if kept.dtype == torch.uint8:
        return kept / 255
    return kept.float() if kept.dtype == torch.float16 else kept


def action_rows(episodes: Sequence[Episode]) -> Tensor:
    """All the episodes' actions in the form that a policy takes."""
    actions = actions_of(episodes)
    return torch.from_numpy(np.hstack([actions.continuous, actions.discrete])).float()


def recorded_samples(
    episodes: Sequence[Episode], blueprint: Blueprint, like: Samples | None = None
) -> Samples:
    """The episodes' decisions, as yet with no memory of what went before: see `with_memory`.

    Images are streamed if they are too many to hold, or if those of `like` are.
    """
    lengths = torch.tensor([len(episode) for episode in episodes])
    personas = torch.tensor([blueprint.personas.index(e.persona or "") for e in episodes])
    personas = personas.repeat_interleave(lengths)
    count = len(personas)
    share = min(sampling.MOST_HELD_BYTES / max(image_bytes(episodes), 1), 1)
    is_large = share < 1 or (like is not None and bool(like.streams))
    capacity = round(share * count) if share >= LEAST_SHARE_TO_HOLD else 0
    observations, streams = [], {}
    for place, sensor in enumerate(blueprint.sensors):
        rows = SensorRows(episodes, place)
        if is_large and sensor.is_image:
            streams[place] = Stream(rows, capacity)
            observations.append(room_for(sensor, count, "meta"))
        else:
            observations.append(_read_whole(rows))
    return Samples(
        observations,
        personas,
        weights=torch.eye(len(blueprint.personas))[personas],
        allowed=torch.from_numpy(np.vstack([_allowed(episode) for episode in episodes])),
        history=torch.zeros(count, 0),
        frames=torch.zeros(count, 0),
        actions=action_rows(episodes),
        streams=streams,
    )


def _read_whole(rows: SensorRows) -> Tensor:
    column, first = room_for(rows.sensor, len(rows)), 0
    for part in rows.in_order():
        column[first : first + len(part)] = stored(rows.sensor, part)
        first += len(part)
    return column


@torch.no_grad()
def with_memory(samples: Samples, episodes: Sequence[Episode], policy: Policy) -> Samples:
    """Add what the policy would have remembered at each recorded decision.

    Beside streamed images this is the largest thing held, so it is then kept in half precision.
    """
    kind = torch.float16 if samples.streams else torch.float32
    lengths = torch.tensor([len(episode) for episode in episodes], device=policy.device)
    codes = policy.code(samples.actions.to(policy.device))
    samples = replace(
        samples, history=policy.action_traces.before_each(codes, lengths).to("cpu", kind)
    )
    vectors = policy.encoder.vectors
    if not vectors.width:
        return samples
    nothing = torch.zeros(len(samples), 0)
    plain = [o if i in vectors.indices else nothing for i, o in enumerate(samples.observations)]
    parts = replace(samples, observations=plain, streams={}).in_order(policy.device)
    scaled = torch.cat([vectors(part.observations) for part in parts])
    return replace(samples, frames=policy.frame_traces.before_each(scaled, lengths).to("cpu", kind))


def _allowed(episode: Episode) -> np.ndarray:
    branches = episode.spec.actions.branches
    allowed = np.ones((len(episode), sum(branches)), np.float32)
    if episode.allowed is not None:
        allowed[:] = episode.allowed
        # A Heuristic can press what the mask forbids, and that must not cost an infinite loss.
        firsts = np.array(episode.spec.actions.firsts, int)
        np.put_along_axis(allowed, episode.actions.discrete + firsts, 1, axis=1)
    return allowed
