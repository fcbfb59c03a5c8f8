"""Steers each persona towards winning as often as its recordings do, and no more often."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import torch

from playalike.arrays import Floats
from playalike.evaluation.results import Likeness
from playalike.evaluation.verdicts import COMPLETION_MARGIN
from playalike.measures.completion import ended
from playalike.recordings.episode import Episode
from playalike_trainers.imitation.collecting import Batch
from playalike_trainers.imitation.style import standardised

PROPORTIONAL, INTEGRAL = 1.2, 0.3
FEWEST_LOSSES = 3
RIDGE = 0.01
LARGEST_STEP = 10.0


def urges(history: Sequence[Sequence[Likeness]]) -> Floats:
    """For each persona, from its evaluations so far: 1 to win far more often, -1 far less."""
    lasting = shortfalls = np.zeros(len(history[0]))
    for personas in history:
        gaps = np.array([_shortfall(likeness) for likeness in personas])
        shortfalls = gaps - gaps.clip(-COMPLETION_MARGIN, COMPLETION_MARGIN)
        lasting = (lasting + INTEGRAL * shortfalls).clip(-1, 1)
    return (lasting + PROPORTIONAL * shortfalls).clip(-1, 1)


def _shortfall(likeness: Likeness) -> float:
    if likeness.completion is None or likeness.recorded_completion is None:
        return 0
    return likeness.recorded_completion - likeness.completion


def prospect_weights(episodes: Sequence[Episode], values: Sequence[Floats]) -> Floats:
    """The linear function of each episode's `values` that best foretells a win, and how soon.

    Its changes are penalised too. That leaves what builds up, such as health and ground covered.
    """
    typical = max(float(np.median([len(episode) for episode in episodes])), 4)
    outcomes = np.concatenate(
        [(2 * e.completed - 1) * (1 - 2 / typical) ** np.arange(len(e), -1, -1) for e in episodes]
    )
    rows, steps = np.vstack(values), np.vstack([np.diff(own, axis=0) for own in values])
    scale = 1 / np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), np.inf)
    rows, steps = (rows - rows.mean(axis=0)) * scale, steps * scale
    moments = (rows.T @ rows + typical / 5 * steps.T @ steps) / len(rows)
    weights = np.linalg.solve(moments + RIDGE * np.eye(len(scale)), outcomes @ rows / len(rows))
    return np.asarray(weights * scale)


class SteeredGoal:
    """The `goal` reward as it is, for a persona with no urge.

    One that wins too often gets less of it. One that wins too seldom is also paid, by up to
    `strength`, for each step that betters its prospects: a reward at the end of a thousand
    decisions says too little about any one of them.
    """

    def __init__(
        self, goal: Callable[[Batch], Floats], recordings: Sequence[Episode], strength: float
    ) -> None:
        self._goal, self._strength = goal, strength
        self._recordings = ended(recordings)
        sensors = recordings[0].spec.own_sensors
        self._vectors = [place for place, sensor in enumerate(sensors) if sensor.is_plain_vector]
        self._urges: Floats = np.zeros(0)
        # From wins alone, the only prospect to be learnt is that of ending sooner.
        losses = sum(not episode.completed for episode in self._recordings)
        self._can_foretell = bool(self._vectors) and losses >= FEWEST_LOSSES

    def steer(self, history: Sequence[Sequence[Likeness]]) -> None:
        if self._strength:
            self._urges = urges(history)

    def __call__(self, batch: Batch) -> Floats:
        if not self._urges.any():
            return self._goal(batch)
        own = self._urges[batch.samples.personas.numpy()]
        rewards = self._goal(batch) * (1 + own.clip(max=0))
        if self._can_foretell and self._urges.max() > 0:
            rewards += self._strength * own.clip(min=0) * self._progress(batch)
        return np.asarray(rewards, np.float32)

    def _progress(self, batch: Batch) -> Floats:
        played = batch.samples
        values = torch.cat([played.observations[place] for place in self._vectors], dim=1)
        prospects = values.double() @ torch.from_numpy(self._weights)
        steps = prospects[batch.following] - prospects
        scaled = standardised(steps, batch.transitions, played.personas)
        return scaled.clamp(-LARGEST_STEP, LARGEST_STEP).numpy()

    @cached_property
    def _weights(self) -> Floats:
        values = [
            np.hstack([e.observations[e.spec.own_indices[place]] for place in self._vectors])
            for e in self._recordings
        ]
        return prospect_weights(self._recordings, values)
