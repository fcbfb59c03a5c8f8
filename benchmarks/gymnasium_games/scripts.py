"""Two scripted styles for each game. A script gives an action for each row of observations."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import gymnasium
import numpy as np

from benchmarks.gymnasium_games import lava
from playalike.arrays import Floats

Script = Callable[[Floats, np.random.Generator], Any]


def swing(seen: Floats, random: np.random.Generator, reach: float) -> Any:
    """Pumps with the elbow, but only while the upper arm hangs within `reach` of straight down."""
    pushes = np.where(seen[:, 5] - seen[:, 4] > 0, 2, 0)
    return np.where((np.abs(seen[:, 1]) < reach) & (random.random(len(seen)) > 0.1), pushes, 1)


def rock(seen: Floats, random: np.random.Generator, force: float) -> Any:
    return (force * np.tanh(300 * seen[:, 1] - 0.3) + random.normal(0, 0.1, len(seen))).clip(-1, 1)


def land(seen: Floats, random: np.random.Generator, sinking: float) -> Any:
    """Leans towards the pad, and lets the height fall at the rate `sinking`."""
    x, height, across, up, tilt, spin, *legs = seen.T
    turn = (0.6 * x + 1.1 * across).clip(-0.35, 0.35) - tilt - 1.8 * spin
    lift = -0.08 - sinking * height + 0.8 * np.abs(x) - up + random.normal(0, 0.03, len(seen))
    thrust = np.select([lift > np.abs(turn), turn > 0.08, turn < -0.08], [2, 1, 3])
    return np.where(np.any(legs, axis=0), 2 * (up < -0.15), thrust)


@cache
def _taxi_values() -> Floats:
    """(states, actions): the reward still to come."""
    table = gymnasium.make("Taxi-v4").unwrapped.P  # type: ignore[attr-defined]
    outcomes = np.array([[moves[0][1:] for moves in row.values()] for row in table.values()], int)
    following, rewards, ends = outcomes.transpose(2, 0, 1)
    values = np.zeros(rewards.shape)
    for _ in range(40):
        values = rewards + (1 - ends) * values.max(axis=1)[following]
    return values


def drive(seen: Floats, random: np.random.Generator, straying: float) -> Any:
    values = _taxi_values()[seen.argmax(axis=1)]
    strays = random.random((len(seen), 1)) < straying
    # A move into a wall costs one step, and any other wrong move two.
    wrong = values - values.max(axis=1, keepdims=True) == -2
    wrong[:, 4:] = False
    return (values + 9 * strays * wrong + 0.5 * random.random(values.shape)).argmax(axis=1)


def cross(seen: Floats, random: np.random.Generator, turns_left: bool) -> Any:
    moves = [lava.move(world, turns_left) for world in lava.WORLDS[-len(seen) :]]
    return np.where(random.random(len(seen)) < 0.05, lava.LEFT, moves)


def _styles(script: Callable[..., Any], setting: str, **values: float) -> dict[str, Script]:
    return {style: partial(script, **{setting: value}) for style, value in values.items()}


GAMES = {
    "Acrobot-v1": _styles(swing, "reach", eager=1, sparing=0.45),
    "MountainCarContinuous-v0": _styles(rock, "force", hard=1, gentle=0.4),
    "LunarLander-v3": _styles(land, "sinking", diving=0.9, floating=0.25),
    "Taxi-v4": _styles(drive, "straying", direct=0.02, straying=0.25),
    f"{lava.__name__}:LavaGapPixels-v0": _styles(cross, "turns_left", direct=False, lefty=True),
}
