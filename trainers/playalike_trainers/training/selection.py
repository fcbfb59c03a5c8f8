"""Judges candidates in the game, as exported files, to decide which is kept."""

import copy
import math
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from playalike.arrays import Floats
from playalike.evaluation.results import Likeness
from playalike.evaluation.trial import play_for_measures
from playalike.evaluation.verdicts import COMPLETION_MARGIN
from playalike.evaluation.yardstick import Standard
from playalike.games.game import Game
from playalike.recordings.episode import Episode
from playalike.runtime.model import Model
from playalike_trainers.networks.policy import Policy
from playalike_trainers.training.checkpoint import Checkpoint

WINDOWS = 500


def penalty(personas: Sequence[Likeness]) -> float:
    """In units of failed episodes: 0.01 is as bad as one more failure in a hundred.

    The worst persona counts for half, since a designer needs every one of them to work.
    """
    penalties = [_penalty(likeness) for likeness in personas]
    return float(np.mean(penalties) + max(penalties)) / 2


def _penalty(likeness: Likeness) -> float:
    off_pace = abs(math.log(likeness.duration or 1))
    total = 0.1 * off_pace
    if likeness.alignment is not None:
        shares = likeness.completion, likeness.recognised, likeness.alignment
        return total + sum(1 - (share or 0) for share in shares) / 2
    if likeness.completion is not None and likeness.recorded_completion is not None:
        shortfall = likeness.recorded_completion - likeness.completion
        # Winning more often than the player did is also unlike them, if less harmful.
        total += max(shortfall, -0.25 * (shortfall + COMPLETION_MARGIN), 0)
    # A game that pays for speed hurries a leisurely persona, and little else shows it.
    total += 0.3 * max(off_pace - 0.1, 0)
    total += 3 * (likeness.divergence or 0)
    return total + 0.3 * max((likeness.tell_apart or 0.5) - 0.5, 0)


class Selector:
    """Each trial takes about `seconds` at most, playing fewer episodes in a slow game."""

    def __init__(
        self, game: Game, checkpoint: Checkpoint, standard: Standard, seconds: float
    ) -> None:
        self._game = game
        self._checkpoint = checkpoint
        self.standard = standard
        self._seconds = seconds
        self._pure = np.eye(len(standard.personas), dtype=np.float32)

    def likeness(self, policy: Policy) -> list[Likeness]:
        played = self.play(policy, self._pure, self._checkpoint.state.recipe.trial_episodes)
        return [self.standard.likeness(i, some, WINDOWS) for i, some in enumerate(played)]

    def play(self, policy: Policy, mixes: Floats, each: int) -> list[list[Episode]]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "candidate.onnx"
            self._checkpoint.export(path, policy)
            model = Model(path, self._checkpoint.state.steps)
        return play_for_measures(self._game, model, mixes, each, self.standard, self._seconds)


def altered(policy: Policy, **changes: object) -> Policy:
    """The same weights under a changed blueprint."""
    twin = copy.copy(policy)
    twin.blueprint = policy.blueprint.model_copy(update=changes)
    return twin
