"""Plays a game at random and checks that it keeps to the Game interface."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from playalike.arrays import Bools
from playalike.games.game import Actions, Decisions, Game, Sightings, Step
from playalike.games.spec import PROBE, ActionSpec, GameSpec


@dataclass
class Trial:
    """What random play showed. Each fault is a sentence, listed once."""

    faults: list[str] = field(default_factory=list)
    steps: int = 0
    decisions: int = 0
    episodes: int = 0
    agents: set[int] = field(default_factory=set)


def check_game(game: Game, steps: int = 200, twin: Game | None = None) -> Trial:
    """Play `steps` steps, stopping at the first that has faults.

    A `twin`, started in the same way, is given the same actions and must play the same.
    """
    trial, rng = Trial(faults=list(_spec_faults(game.spec))), np.random.default_rng(0)
    if trial.faults:
        return trial
    step, echo = game.reset(), twin.reset() if twin else None
    if len(step.endings):
        trial.faults.append("reset() gives endings; it should drop unfinished episodes.")
    while True:
        trial.faults += dict.fromkeys(_step_faults(step, game.spec))
        if echo and not trial.faults and not _same(step, echo):
            trial.faults.append("The same seed and the same actions do not give the same play.")
        if trial.faults or trial.steps == steps:
            return trial
        trial.steps += 1
        trial.decisions += len(step.decisions)
        trial.episodes += len(step.endings)
        trial.agents.update(step.decisions.ids.tolist())
        actions = random_actions(game.spec.actions, step.decisions, rng)
        echo = twin.step(copy.deepcopy(actions)) if twin else None
        earlier, kept, step = step, copy.deepcopy(step), game.step(actions)
        if not _same(earlier, kept):
            trial.faults.append("step() writes to arrays that it has handed out; return copies.")


def random_actions(spec: ActionSpec, decisions: Decisions, rng: np.random.Generator) -> Actions:
    """Uniform over the axes, and over the choices that are allowed."""
    actions = Actions.zeros(spec, len(decisions))
    actions.continuous[:] = rng.uniform(-1, 1, actions.continuous.shape)
    for branch, allowed in enumerate(_allowed_by_branch(spec, decisions)):
        actions.discrete[:, branch] = (rng.random(allowed.shape) + allowed).argmax(axis=1)
    return actions


def _allowed_by_branch(spec: ActionSpec, decisions: Decisions) -> list[Bools]:
    allowed = decisions.allowed
    if allowed is None:
        allowed = np.ones((len(decisions), sum(spec.branches)), np.bool_)
    return np.split(allowed, np.cumsum(spec.branches, dtype=int), axis=1)[:-1]


def _spec_faults(spec: GameSpec) -> Iterator[str]:
    actions = spec.actions
    if not any(sensor.size for sensor in spec.own_sensors):
        yield "The agent observes nothing. Give it a sensor."
    if not actions.continuous and not actions.branches:
        yield "The agent has no actions."
    if 0 in actions.branches:
        yield f"The branches are {list(actions.branches)}; each needs at least one choice."
    if actions.names and len(actions.names) != actions.continuous + sum(actions.branches):
        yield "The action names should have one entry for each axis and each choice."
    if spec.own_indices != tuple(range(len(spec.own_indices))):
        yield "A sensor comes after the zz_ sensors, which must be last. Rename it."
    for sensor in spec.sensors:
        if not 1 <= len(sensor.shape) <= 3 or (sensor.compressed and len(sensor.shape) != 3):
            yield f"Sensor {sensor.name!r} has the shape {list(sensor.shape)}; no model takes it."
        if sensor.name == PROBE and sensor.shape != (5,):
            yield f"Sensor {PROBE!r} should hold five values: x, y, z, heading and the agent's id."


def _step_faults(step: Step, spec: GameSpec) -> Iterator[str]:
    for kind, sightings in (("decisions", step.decisions), ("endings", step.endings)):
        yield from _sighting_faults(kind, sightings, spec)
    if _form(step.endings.interrupted) != ("bool", (len(step.endings),)):
        yield "endings.interrupted should hold one bool for each ending."
    allowed, wanted = step.decisions.allowed, (len(step.decisions), sum(spec.actions.branches))
    if allowed is not None and _form(allowed) != ("bool", wanted):
        yield f"decisions.allowed should be bool {list(wanted)}, or None."
    elif not all(one.any(axis=1).all() for one in _allowed_by_branch(spec.actions, step.decisions)):
        yield "An action mask forbids every choice of a branch."
    for event in step.events:
        if event.kind == "begin" and event.agent not in step.decisions.ids:
            yield "A begin event names an agent that has no decision in that step."
        if event.kind == "outcome" and (event.agent is None or event.completed is None):
            yield "An outcome event needs `agent` and `completed`."
        if event.kind == "exception":
            yield f"The game threw an exception: {event.name}"


def _sighting_faults(kind: str, sightings: Sightings, spec: GameSpec) -> Iterator[str]:
    count = len(sightings)
    if _form(sightings.ids) not in (("int32", (count,)), ("int64", (count,))):
        yield f"{kind}.ids should be a one-dimensional array of integers."
    elif len(np.unique(sightings.ids)) != count:
        yield f"One id appears twice in a step's {kind}."
    if _form(sightings.rewards) != ("float32", (count,)):
        yield f"{kind}.rewards should hold one float32 for each id."
    elif not np.isfinite(sightings.rewards).all():
        yield "A reward is NaN or infinite."
    if len(sightings.observations) != len(spec.sensors):
        yield f"{kind} has {len(sightings.observations)} arrays for {len(spec.sensors)} sensors."
        return
    for sensor, values in zip(spec.sensors, sightings.observations, strict=True):
        dtype, shape = _form(values)
        if (dtype, shape) != ("float32", (count, *sensor.shape)):
            yield (
                f"Sensor {sensor.name!r} gives {dtype} {list(shape)} in {kind}, where "
                f"float32 {[count, *sensor.shape]} is declared."
            )
        elif not np.isfinite(values).all():
            yield f"Sensor {sensor.name!r} gives NaN or infinity."
        elif sensor.compressed and ((values < 0) | (values > 1)).any():
            yield f"Sensor {sensor.name!r} travels as PNG, so its values must lie in 0 to 1."


def _form(values: object) -> tuple[str, tuple[int, ...]]:
    if isinstance(values, np.ndarray):
        return values.dtype.name, values.shape
    return type(values).__name__, ()


def _same(step: Step, other: Step) -> bool:
    return all(
        np.array_equal(mine, theirs)
        for one, two in ((step.decisions, other.decisions), (step.endings, other.endings))
        for mine, theirs in zip(
            (one.ids, one.rewards, *one.observations),
            (two.ids, two.rewards, *two.observations),
            strict=True,
        )
    )
