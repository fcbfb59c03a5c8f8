"""Judges candidates in the game, as exported files, to decide which is kept and how it blends."""

import copy
import math
import tempfile
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from playalike.arrays import Floats
from playalike.evaluation.results import Likeness
from playalike.evaluation.trial import play_for_measures
from playalike.evaluation.verdicts import COMPLETION_MARGIN, DURATION_MARGIN
from playalike.evaluation.yardstick import Yardstick
from playalike.games.game import Game
from playalike.measures.completion import completion
from playalike.recordings.episode import Episode
from playalike.runtime.model import Model
from playalike_trainers.networks.blueprint import Blending
from playalike_trainers.networks.policy import Policy
from playalike_trainers.training.checkpoint import Checkpoint

EPISODES = 64
WINDOWS = 500
MOST_PAIRS = 6


def penalty(personas: Sequence[Likeness]) -> float:
    """In units of failed episodes: 0.01 is as bad as one more failure in a hundred."""
    return float(np.mean([_penalty(likeness) for likeness in personas]))


def _penalty(likeness: Likeness) -> float:
    total = 0.0
    if likeness.completion is not None and likeness.recorded_completion is not None:
        shortfall = likeness.recorded_completion - likeness.completion
        # Winning more often than the player did is also unlike them, if less harmful.
        total += max(shortfall, -0.25 * (shortfall + COMPLETION_MARGIN), 0)
    total += 3 * (likeness.divergence or 0)
    total += 0.3 * max((likeness.tell_apart or 0.5) - 0.5, 0)
    return total + 0.1 * abs(math.log(likeness.duration or 1))


class Selector:
    """Each trial takes about `seconds` at most, playing fewer episodes in a slow game."""

    def __init__(
        self, game: Game, checkpoint: Checkpoint, yardstick: Yardstick, seconds: float
    ) -> None:
        self._game = game
        self._checkpoint = checkpoint
        self._yardstick = yardstick
        self._seconds = seconds
        self.longest = yardstick.longest
        self._pure = np.eye(len(yardstick.personas), dtype=np.float32)

    def likeness(self, policy: Policy) -> list[Likeness]:
        played = self._play(policy, self._pure, EPISODES)
        return [self._yardstick.likeness(i, some, WINDOWS) for i, some in enumerate(played)]

    def blending(self, policy: Policy, pure: Sequence[Likeness]) -> Blending:
        """The most intimate way of mixing under which half-and-half still gets somewhere.

        Personas that take different routes undo each other's progress, which shows as fewer
        completions or longer episodes than either has alone.
        """
        current = policy.blueprint.blending
        if policy.heads == 1:
            return current
        pairs = list(combinations(range(policy.heads), 2))
        pairs = pairs[:: -(-len(pairs) // MOST_PAIRS)]
        mixes = np.array([self._pure[list(pair)].mean(axis=0) for pair in pairs])
        for kind in ("between", "turns") if policy.sticks else ("turns",):
            blending = current.model_copy(update={"kind": kind})
            played = self._play(
                altered(policy, blending=blending), mixes, 2 * EPISODES // len(pairs)
            )
            if all(
                self._holds_up(episodes, [pure[index] for index in pair])
                for pair, episodes in zip(pairs, played, strict=True)
            ):
                return blending
        return current.model_copy(update={"kind": "hold"})

    def _holds_up(self, mixed: Sequence[Episode], pair: Sequence[Likeness]) -> bool:
        if not self._yardstick.judges_completion:
            return True
        weakest = min(likeness.completion or 0 for likeness in pair)
        # Two standard errors, so that chance alone rarely rules a blending out.
        chance = 2 * math.sqrt(
            max(weakest * (1 - weakest), 0.02) * (1 / len(mixed) + 1 / pair[0].episodes)
        )
        slowest = max(likeness.decisions / likeness.episodes for likeness in pair)
        length = np.median([len(episode) for episode in mixed])
        keeps_pace = bool(length <= slowest * (1 + DURATION_MARGIN + 1 / len(mixed)))
        return keeps_pace and completion(mixed) >= weakest - COMPLETION_MARGIN - chance

    def _play(self, policy: Policy, mixes: Floats, each: int) -> list[list[Episode]]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "candidate.onnx"
            self._checkpoint.export(path, policy)
            model = Model(path, self._checkpoint.state.steps)
        return play_for_measures(self._game, model, mixes, each, self._yardstick, self._seconds)


def altered(policy: Policy, **changes: object) -> Policy:
    """The same weights under a changed blueprint."""
    twin = copy.copy(policy)
    twin.blueprint = policy.blueprint.model_copy(update=changes)
    return twin
