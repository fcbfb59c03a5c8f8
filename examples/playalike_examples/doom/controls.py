"""The agent's actions, and the keys and engine buttons that they stand for."""

from collections.abc import Collection

import numpy as np

from playalike.arrays import Floats
from playalike.games.game import Actions
from playalike.games.spec import ActionSpec
from playalike_examples.doom.engine import TICS_A_DECISION

ACTIONS = ActionSpec(
    continuous=1,
    branches=(3, 3, 2),
    names=("turn", "stand", "forward", "back", "straight", "left", "right", "hold fire", "fire"),
)
FULL_TURN = 24
"""Degrees in one decision, with the axis at 1."""
KEYBOARD_TURN = 0.5


def action(turn: float = 0, ahead: int = 0, right: int = 0, fire: bool = False) -> Actions:
    """One row of actions. `ahead` and `right` are -1, 0 or 1."""
    choices = [ahead % 3, -right % 3, fire]
    return Actions(np.array([[turn]], np.float32).clip(-1, 1), np.array([choices], np.int32))


def action_for_keys(held: Collection[str]) -> Actions:
    def any_of(*keys: str) -> bool:
        return any(key in held for key in keys)

    return action(
        turn=KEYBOARD_TURN * (any_of("right") - any_of("left")),
        ahead=any_of("w", "up") - any_of("s", "down"),
        right=any_of("d") - any_of("a"),
        fire=any_of("space"),
    )


def buttons(actions: Actions) -> Floats:
    """A row of the engine's BUTTONS for each agent."""
    turn = np.nan_to_num(actions.continuous).clip(-1, 1) * FULL_TURN / TICS_A_DECISION
    move, sidestep, fire = actions.discrete.T
    return np.column_stack([turn, move == 1, move == 2, sidestep == 1, sidestep == 2, fire])
