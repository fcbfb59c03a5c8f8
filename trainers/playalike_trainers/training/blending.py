"""Chooses from rollouts how personas share the controls, and straightens the slider."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from playalike.evaluation.results import Likeness
from playalike.evaluation.verdicts import COMPLETION_MARGIN, DURATION_MARGIN
from playalike.evaluation.yardstick import Yardstick
from playalike.measures.completion import completion
from playalike.recordings.episode import Episode
from playalike_trainers.networks.blueprint import Blending
from playalike_trainers.networks.policy import Policy
from playalike_trainers.training.selection import Selector, altered

EPISODES_IN_ALL = 120
FEWEST_EPISODES = 20
FEWEST_TO_TELL = 5
MOST_PAIRS = 28

Pair = tuple[int, int]


def choose_blending(
    selector: Selector, yardstick: Yardstick, policy: Policy, pure: Sequence[Likeness]
) -> Blending:
    """The most intimate way of mixing under which half-and-half still gets somewhere.

    Personas that take different routes undo each other's progress, which shows as fewer
    completions or longer episodes than either has alone. Nor are personas mixed whose presses
    look alike: what sets them apart takes a whole episode. Each call refines the corrections.
    """
    current = policy.blueprint.blending
    if policy.heads == 1:
        return current
    pairs = list(combinations(range(policy.heads), 2))
    pairs = pairs[:: -(-len(pairs) // MOST_PAIRS)]
    mixes = np.array([np.bincount(pair, minlength=policy.heads) / 2 for pair in pairs])
    each = max(EPISODES_IN_ALL // len(pairs), FEWEST_EPISODES)
    plain = Blending(kind="hold", decisions_per_round=current.decisions_per_round)
    if not yardstick.traits_tell:
        return plain
    for kind in ("between", "turns") if policy.sticks else ("turns",):
        blending = current if kind == current.kind else plain.model_copy(update={"kind": kind})
        episodes = selector.play(altered(policy, blending=blending), mixes, each)
        played = dict(zip(pairs, episodes, strict=True))
        if all(_holds_up(played[i, j], pure[i], pure[j]) for i, j in pairs):
            return _corrected(blending, played, yardstick)
    return plain


def _holds_up(mixed: Sequence[Episode], first: Likeness, second: Likeness) -> bool:
    if first.completion is None or second.completion is None or len(mixed) < FEWEST_TO_TELL:
        return True
    weakest = min(first.completion, second.completion)
    # Over two standard errors, so that chance alone rarely rules a blending out.
    variance = max(weakest * (1 - weakest), 0.03) * (1 / len(mixed) + 1 / first.episodes)
    completes = completion(mixed) >= weakest - COMPLETION_MARGIN - 2.5 * math.sqrt(variance)
    lengths = [len(episode) for episode in mixed]
    slowest = max(likeness.decisions / likeness.episodes for likeness in (first, second))
    chance = 2.5 * np.std(lengths) / math.sqrt(len(mixed))
    return completes and bool(np.median(lengths) <= slowest * (1 + DURATION_MARGIN) + chance)


def _corrected(
    blending: Blending, played: dict[Pair, list[Episode]], yardstick: Yardstick
) -> Blending:
    count = len(yardstick.personas)
    corrections = np.array(blending.corrections or np.zeros((count, count)))
    for (first, second), episodes in played.items():
        if len(episodes) >= FEWEST_TO_TELL:
            shares = yardstick.traits.shares(episodes)
            # At half-and-half a correction moves a quarter of its size from one to the other.
            corrections[first, second] += 2 * (shares[first] - shares[second])
            corrections[second, first] = -corrections[first, second]
    rows = corrections.clip(-0.95, 0.95).round(3).tolist()
    return blending.model_copy(update={"corrections": tuple(map(tuple, rows))})
