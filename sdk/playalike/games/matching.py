"""Checks that recordings, models and games describe the same agent."""

import math
from itertools import zip_longest

from playalike.errors import InputError
from playalike.games.spec import ActionSpec, GameSpec, Sensor


def require_match(
    spec: GameSpec, source: str, other: GameSpec, other_source: str, remedy: str
) -> None:
    """Refuse two specs whose own sensors, actions or timing differ, naming both sides."""
    difference = find_difference(spec, other)
    if difference is not None:
        subject, here, there = difference
        raise InputError(
            f"{source} does not match {other_source}: {subject} is {here} in the first and "
            f"{there} in the second. {remedy}"
        )


def find_difference(spec: GameSpec, other: GameSpec) -> tuple[str, str, str] | None:
    """The first thing that differs, and its value on each side."""
    pairs = list(zip_longest(spec.own_sensors, other.own_sensors))
    for index, (sensor, twin) in enumerate(pairs):
        if sensor is None or twin is None or not _same_sensor(sensor, twin):
            return f"sensor {index}", _describe_sensor(sensor), _describe_sensor(twin)
    actions, other_actions = _describe_actions(spec.actions), _describe_actions(other.actions)
    if actions != other_actions:
        return "the action set", actions, other_actions
    if spec.timing and other.timing:
        seconds, other_seconds = spec.seconds_per_decision, other.seconds_per_decision
        if not math.isclose(seconds, other_seconds, rel_tol=0.01):
            return "the time between decisions", f"{seconds:g} s", f"{other_seconds:g} s"
    return None


def _same_sensor(sensor: Sensor, twin: Sensor) -> bool:
    # Old recordings and stock models do not name their sensors.
    return sensor.shape == twin.shape and (
        sensor.name == twin.name or "" in (sensor.name, twin.name)
    )


def _describe_sensor(sensor: Sensor | None) -> str:
    return "missing" if sensor is None else f"{sensor.name} {list(sensor.shape)}".strip()


def _describe_actions(actions: ActionSpec) -> str:
    return f"{actions.continuous} continuous and branches {list(actions.branches)}"
