"""The ways in which two groups of episodes can differ. A group is an array of episode numbers."""

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from playalike.arrays import Floats, Ints


def distance(points: Floats, first: Ints, second: Ints) -> float:
    return float(np.linalg.norm(points[first].mean(axis=0) - points[second].mean(axis=0)))


def gap(points: Floats, first: Ints, second: Ints) -> float:
    """How many standard deviations lie between the groups, along the line that best parts them.

    Few points in many dimensions can always be parted. So the shape of the groups is trusted only
    as far as their size allows, and no point has a say in the line on which it is placed.
    """
    groups = points[first], points[second]
    offsets = np.vstack([group - group.mean(axis=0) for group in groups])
    count, dimensions = offsets.shape
    shape = offsets.T @ offsets / count
    doubt = 0.1 + 0.9 * min(2 * dimensions / count, 1)
    sphere = (np.trace(shape) / dimensions + 1e-9) * np.eye(dimensions)
    rounding = np.linalg.cholesky(np.linalg.inv((1 - doubt) * shape + doubt * sphere))
    ours, theirs = (group @ rounding for group in groups)
    sides = _from_midway(ours, theirs.mean(axis=0)), _from_midway(theirs, ours.mean(axis=0))
    # The mean absolute deviation, scaled to a bell curve's, is less moved by a stray episode.
    spread = np.sqrt(np.pi / 2) * np.mean([np.abs(side - np.median(side)).mean() for side in sides])
    return float((sides[0].mean() + sides[1].mean()) / (spread + 1e-9))


def _from_midway(group: Floats, other_centre: Floats) -> Floats:
    centres = (group.sum(axis=0) - group) / (len(group) - 1)
    lines = centres - other_centre
    along = ((group - (centres + other_centre) / 2) * lines).sum(axis=1)
    return np.asarray(along / (np.linalg.norm(lines, axis=1) + 1e-9))


def contrast(means: Floats, variances: Floats, first: Ints, second: Ints) -> Floats:
    """For each trait, how far apart the groups are, in standard deviations of a single window.

    `means` and `variances` (episodes, traits) are taken over each episode's windows.
    """
    spreads = [
        variances[group].mean(axis=0) + means[group].var(axis=0) for group in (first, second)
    ]
    difference = means[first].mean(axis=0) - means[second].mean(axis=0)
    return np.asarray(difference / np.sqrt(np.mean(spreads, axis=0) + 1e-9))


def shared_starts(starts: Floats, first: Ints, second: Ints, seed: int) -> float:
    """About 1 where both groups come from the same starts, and 0 where the start tells which.

    It is the error of a forest that guesses the group from the start, over the error of chance.
    """
    sides = np.repeat([0, 1], [len(first), len(second)])
    forest = ExtraTreesClassifier(
        60, max_features=0.5, bootstrap=True, oob_score=True, random_state=seed
    )
    votes = forest.fit(starts[np.r_[first, second]], sides).oob_decision_function_[:, 1]
    guesses = votes > sides.mean()
    errors = guesses[sides == 0].mean(), (~guesses[sides == 1]).mean()
    # A group whose starts lie within the other's is guessed well, and yet shares them all.
    return float(sum(errors) + abs(errors[0] - errors[1]) / 2)
