"""The paper's method: Abbeel and Ng's max-margin algorithm, in the counted process."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from playalike.arrays import Floats, Ints
from playalike.recordings.episode import Episode
from playalike_trainers.apprenticeship.features import DISCOUNT
from playalike_trainers.apprenticeship.process import Process

MOST_ITERATIONS = 30
CLOSE_ENOUGH = 0.01
"""Iteration ends at this share of the first margin."""


@dataclass(frozen=True)
class Apprentice:
    """What was learnt of one persona.

    `margins` has the margin at the start and after each iteration. `occupancy` is that of the mix
    of all policies found that comes nearest to the recordings. `recorded` and `learnt` are the two
    sides' feature expectations.
    """

    recorded: Floats
    learnt: Floats
    weights: Floats
    margins: list[float]
    occupancy: Floats


def nearest_mix(target: Floats, points: Floats) -> Floats:
    """The shares of the rows of `points` whose mean lies nearest to `target`.

    This is the dual of the max-margin problem: what is left of `target` points along the weights
    that set it furthest above every point, and its length is that margin.
    """
    system = np.vstack([(points - target).T, np.ones(len(points))])
    shares, _ = nnls(system, np.eye(len(system))[-1], maxiter=100 * len(points))
    return np.asarray(shares / shares.sum())


def learn(process: Process, rows: Ints, ages: Ints, random: np.random.Generator) -> Apprentice:
    """Imitate these `rows` of the recorded decisions, each `ages` decisions into its episode.

    Play is taken to start at any of them: from an episode's start alone, the discount would hide
    all but its first seconds.
    """
    starts = process.states[rows]
    recorded = (1 - DISCOUNT ** (ages + 1)) @ process.features[rows] / len(rows)
    occupancies = [process.occupancy(process.random_policy(random), starts)]
    found = [process.expectations(occupancies[0])]
    gaps = []
    while True:
        shares = nearest_mix(recorded, np.array(found))
        gaps.append(recorded - shares @ found)
        margins = np.linalg.norm(gaps, axis=1)
        if len(gaps) > MOST_ITERATIONS or margins[-1] <= CLOSE_ENOUGH * margins[0]:
            break
        occupancies.append(process.occupancy(process.best_policy(gaps[-1]), starts))
        found.append(process.expectations(occupancies[-1]))
    # The paper reports one iteration's weights, which only correct the iterations before it.
    weights = np.sum(gaps, axis=0)
    weights /= np.linalg.norm(weights) or 1
    return Apprentice(recorded, shares @ found, weights, margins.tolist(), shares @ occupancies)


def learn_each(
    process: Process, episodes: Sequence[Episode], personas: Sequence[str], seed: int
) -> list[Apprentice]:
    """`episodes` are those from which `process` was counted."""
    ages = np.concatenate([np.arange(len(episode)) for episode in episodes])
    owners = np.repeat([e.persona or "" for e in episodes], [len(e) for e in episodes])
    each = (np.flatnonzero(owners == persona) for persona in personas)
    return [learn(process, rows, ages[rows], np.random.default_rng(seed)) for rows in each]


def advice(process: Process, apprentice: Apprentice, random: np.random.Generator) -> Ints:
    """For each recorded decision, another whose action the apprentice would take in its place.

    It is -1 in states that the apprentice never reaches.
    """
    totals = np.bincount(process.state_of, apprentice.occupancy, process.size)
    before = np.cumsum(totals) - totals
    drawn = before[process.states] + random.random(len(process.states)) * totals[process.states]
    moves = np.searchsorted(np.cumsum(apprentice.occupancy)[:-1], drawn, "right")
    return np.where(process.state_of[moves] == process.states, process.examples[moves], -1)
