"""Finds each sensor of a model or a game in another spec, by name, and says what differs."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from playalike.errors import InputError
from playalike.games.spec import ActionSpec, GameSpec, Sensor, Timing

_MOST_DIFFERENCES = 4


@dataclass(frozen=True)
class Difference:
    """`sensor` is the wanted one that cannot be had, where leaving that out would help."""

    subject: str
    given: str
    wanted: str
    sensor: Sensor | None = None


def require_match(
    given: GameSpec, source: str, wanted: GameSpec, wanted_by: str, remedy: str
) -> tuple[int, ...]:
    """Where in `given` each of the `wanted` own sensors is. It may have more, in any order.

    A sensor that is missing or has changed, other actions and another timing are refused.
    """
    if differences := find_differences(given, wanted):
        raise InputError(f"{describe_differences(differences, source, wanted_by)} {remedy}")
    return tuple(pair_sensors(given, wanted).values())


def describe_differences(differences: Sequence[Difference], source: str, wanted_by: str) -> str:
    parts = [
        f"{one.subject} is {one.given} in the first and {one.wanted} in the second"
        for one in differences[:_MOST_DIFFERENCES]
    ]
    if len(differences) > len(parts):
        parts.append(f"and there are {len(differences) - len(parts)} more differences")
    return f"{source} does not match {wanted_by}: {'; '.join(parts)}."


def find_differences(
    given: GameSpec, wanted: GameSpec, any_stacking: bool = False
) -> list[Difference]:
    """With `any_stacking`, a sensor will do that has the same frames in a stack of another size."""
    return [*_sensor_differences(given, wanted, any_stacking), *rule_differences(given, wanted)]


def rule_differences(given: GameSpec, wanted: GameSpec) -> Iterator[Difference]:
    """Those in actions and timing, which no view of the sensors can bridge."""
    actions = _describe_actions(given.actions), _describe_actions(wanted.actions)
    if actions[0] != actions[1]:
        yield Difference("the action set", *actions)
    if given.timing and wanted.timing and not _same_timing(given.timing, wanted.timing):
        timings = _describe_timing(given.timing), _describe_timing(wanted.timing)
        yield Difference("the timing", *timings)


def pair_sensors(given: GameSpec, wanted: GameSpec) -> dict[int, int]:
    """For the places among `wanted.own_sensors`, the index of a counterpart in `given.sensors`.

    A counterpart may have changed its shape. Namesakes are told apart by shape and then by order,
    unless their number has changed. Sensors without names go by their places.
    """
    haves = dict(zip(given.own_indices, given.own_sensors, strict=True))
    wants = dict(enumerate(wanted.own_sensors))
    if not (given.has_names and wanted.has_names):
        return dict(zip(wants, haves, strict=True)) if len(wants) == len(haves) else {}
    pairs: dict[int, int] = {}
    for key in (attrgetter("name", "shape"), attrgetter("stem")):
        candidates = _grouped(haves, key)
        for kind, places in _grouped(wants, key).items():
            if len(places) == len(candidates.get(kind, ())):
                for place, index in zip(places, candidates[kind], strict=True):
                    pairs[place] = index
                    del wants[place], haves[index]
    return dict(sorted(pairs.items()))


def _grouped(
    sensors: dict[int, Sensor], key: Callable[[Sensor], Hashable]
) -> dict[Hashable, list[int]]:
    groups: dict[Hashable, list[int]] = {}
    for place, sensor in sensors.items():
        groups.setdefault(key(sensor), []).append(place)
    return groups


def _sensor_differences(
    given: GameSpec, wanted: GameSpec, any_stacking: bool
) -> Iterator[Difference]:
    pairs, haves, wants = pair_sensors(given, wanted), given.own_sensors, wanted.own_sensors
    if wants and not pairs:
        yield Difference("the list of sensors", _listed(haves), _listed(wants))
        return
    for place, sensor in enumerate(wants):
        if place in pairs:
            twin = given.sensors[pairs[place]]
            if _same(twin, sensor) or (any_stacking and _same(twin.frame, sensor.frame)):
                continue
            sides = [twin], [sensor]
        else:
            sides = _namesakes(sensor, haves), _namesakes(sensor, wants)
        here, there = (_listed(side, unless=sensor.name) for side in sides)
        yield Difference(f"the sensor {sensor.name or place}", here, there, sensor)


def _namesakes(sensor: Sensor, sensors: Sequence[Sensor]) -> list[Sensor]:
    return [one for one in sensors if one.stem == sensor.stem]


def _same(sensor: Sensor, twin: Sensor) -> bool:
    return sensor.shape == twin.shape and (
        sensor.name == twin.name or "" in (sensor.name, twin.name)
    )


def _same_timing(timing: Timing, other: Timing) -> bool:
    """An equal time between decisions is not enough: most games apply an action at every step."""
    same_step = math.isclose(timing.time_step, other.time_step, rel_tol=0.01)
    return same_step and timing.decision_period == other.decision_period


def _listed(sensors: Sequence[Sensor], unless: str = "") -> str:
    """Their shapes, each after its name `unless` it has that one."""
    parts = (f"{one.name * (one.name != unless)} {list(one.shape)}".strip() for one in sensors)
    return ", ".join(parts) or "missing"


def _describe_actions(actions: ActionSpec) -> str:
    return f"{actions.continuous} continuous and branches {list(actions.branches)}"


def _describe_timing(timing: Timing) -> str:
    return f"time step {timing.time_step:g} s with decision period {timing.decision_period}"
