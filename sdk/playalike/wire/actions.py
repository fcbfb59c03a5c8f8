"""Behaviours and AgentAction messages to our records and back."""

from functools import cache

import numpy as np

from playalike.arrays import Floats
from playalike.games.game import Actions
from playalike.games.spec import ActionSpec
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.batches import (
    VARINT_WIDTH,
    LimitError,
    Template,
    WireError,
    float_bytes,
    opening,
    parse,
    varint_bytes,
)

MAX_ACTIONS = 2**16


def behaviour_name(key: str) -> str:
    """The name without its `?team=` suffix."""
    return key.rsplit("?team=", 1)[0]


def read_action_spec(behaviour: pb.Behaviour) -> ActionSpec:
    if behaviour.HasField("actions"):
        spec = ActionSpec(behaviour.actions.continuous, tuple(behaviour.actions.branches))
    elif behaviour.legacy_kind == pb.Behaviour.CONTINUOUS:
        spec = ActionSpec(continuous=sum(behaviour.legacy_sizes[:1]))
    else:
        spec = ActionSpec(branches=tuple(behaviour.legacy_sizes))
    LimitError.check("branches of actions", len(spec.branches), MAX_ACTIONS)
    sizes = (spec.continuous, *spec.branches)
    if min(sizes) < 0 or sum(sizes) > MAX_ACTIONS:
        raise WireError(
            f"the behaviour has {spec.continuous} continuous actions and branches "
            f"{list(spec.branches)}; together they must number 0 to {MAX_ACTIONS:,}"
        )
    return spec


def describe_behaviour(name: str, spec: ActionSpec, *, is_training: bool = True) -> pb.Behaviour:
    behaviour = pb.Behaviour(
        name=f"{name}?team=0",
        is_training=is_training,
        actions=pb.ActionSet(
            continuous=spec.continuous, branch_count=len(spec.branches), branches=spec.branches
        ),
    )
    # As in Unity, the legacy fields are filled whenever they can express the actions.
    if not spec.branches:
        behaviour.legacy_kind = pb.Behaviour.CONTINUOUS
        behaviour.legacy_sizes.append(spec.continuous)
    elif not spec.continuous:
        behaviour.legacy_sizes.extend(spec.branches)
    return behaviour


def _floats(chunks: list[bytes]) -> Floats:
    if any(len(chunk) % 4 for chunk in chunks):
        raise WireError("an action's bytes are no whole number of floats")
    return np.frombuffer(bytearray().join(chunks), "<f4")


def decode_actions(batch: bytes, spec: ActionSpec, count: int) -> Actions:
    """A batch of `count` AgentAction messages, in today's fields or the legacy one."""
    columns = parse(pb.ActionColumns, batch).actions
    continuous = _floats(columns.continuous[:])
    discrete = np.array(columns.discrete[:], np.int32)
    if not continuous.size and not discrete.size:
        legacy = _floats(columns.legacy[:])
        if spec.branches:
            discrete = np.nan_to_num(legacy, nan=-1).clip(-1, MAX_ACTIONS).astype(np.int32)
        else:
            continuous = legacy
    axes, branches = spec.continuous, len(spec.branches)
    if (continuous.size, discrete.size) != (count * axes, count * branches):
        raise WireError(
            f"{count} actions hold {continuous.size} continuous and {discrete.size} discrete "
            f"values, where each should hold {axes} and {branches}"
        )
    return Actions(continuous.reshape(count, axes), discrete.reshape(count, branches))


def encode_actions(actions: Actions) -> list[bytes]:
    """One serialised AgentAction for each row."""
    axes, branches = actions.continuous.shape[1], actions.discrete.shape[1]
    if not len(actions) or not axes + branches:
        return [b""] * len(actions)
    columns = [float_bytes(actions.continuous)] if axes else []
    columns += [varint_bytes(actions.discrete)] if branches else []
    return _action_template(axes, branches).fill(len(actions), columns)


@cache
def _action_template(axes: int, branches: int) -> Template:
    template = Template()
    for number, width in (
        (pb.AgentAction.CONTINUOUS_FIELD_NUMBER, 4 * axes),
        (pb.AgentAction.DISCRETE_FIELD_NUMBER, VARINT_WIDTH * branches),
    ):
        if width:
            template.add(opening(number, width), width)
    return template
