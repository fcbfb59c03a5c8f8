"""Builds steps out of parts: the teams of a behaviour, or the copies of a build."""

from collections.abc import Sequence

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike.games.game import Actions, Decisions, Endings, Sightings, Step
from playalike.games.spec import ActionSpec, GameSpec


def no_endings(spec: GameSpec) -> Endings:
    observations = [np.zeros((0, *sensor.shape), np.float32) for sensor in spec.sensors]
    return Endings(np.zeros(0, np.int64), observations, np.zeros(0, np.float32), np.zeros(0, bool))


def join_steps(parts: Sequence[Step]) -> Step:
    if len(parts) == 1:
        return parts[0]
    decisions, endings = [part.decisions for part in parts], [part.endings for part in parts]
    interrupted = np.concatenate([part.interrupted for part in endings])
    return Step(
        Decisions(*join_sightings(decisions), _join_allowed(decisions)),
        Endings(*join_sightings(endings), interrupted),
        [event for part in parts for event in part.events],
    )


def join_sightings(parts: Sequence[Sightings]) -> tuple[Ints, list[Floats], Floats]:
    sensors = zip(*(part.observations for part in parts), strict=True)
    return (
        np.concatenate([part.ids for part in parts]),
        [np.concatenate(arrays) for arrays in sensors],
        np.concatenate([part.rewards for part in parts]),
    )


def split_actions(actions: Actions, spec: ActionSpec, counts: Sequence[int]) -> list[Actions]:
    """The actions for each part of a joined step, given how many decisions each had."""
    shapes = actions.continuous.shape, actions.discrete.shape
    wanted = (sum(counts), spec.continuous), (sum(counts), len(spec.branches))
    if shapes != wanted:
        raise ValueError(f"the actions have the shapes {shapes}; the last step asks for {wanted}")
    if len(counts) == 1:
        return [actions]
    parts, start = [], 0
    for count in counts:
        parts.append(actions[start : start + count])
        start += count
    return parts


def _join_allowed(parts: Sequence[Decisions]) -> Bools | None:
    width = max((part.allowed.shape[1] for part in parts if part.allowed is not None), default=0)
    if not width:
        return None
    return np.concatenate(
        [
            np.ones((len(part), width), np.bool_) if part.allowed is None else part.allowed
            for part in parts
        ]
    )
