"""Checks `train`'s options, and fills in those that were left to it."""

import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import torch

from playalike.errors import InputError
from playalike.games.spec import GameSpec
from playalike_trainers.imitation.recipe import (
    FOOTAGE_BASELINE,
    FROM_FOOTAGE,
    FROM_LOOSE_FOOTAGE,
    RECIPES,
    Recipe,
)
from playalike_trainers.networks.blueprint import Network
from playalike_trainers.training.methods import NEED_NO_ACTIONS, STYLE_REWARDS, WATCHING
from playalike_trainers.watching.footage import Footage

METHODS = (*STYLE_REWARDS, "cloning", "tabular")


def minutes(value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise InputError(f"--minutes is {value}; it must be a number above 0.")
    return value


def method(name: str | None, has_game: bool, has_actions: bool) -> str:
    if name is None:
        name = "dtwi" if not has_actions else "multigail" if has_game else "cloning"
    _require_among("--method", name, METHODS)
    if not has_actions and name not in NEED_NO_ACTIONS:
        raise InputError(f"{name} needs actions, and the recordings hold none. Use --method dtwi.")
    if name in STYLE_REWARDS and not has_game:
        other = ", or use --method cloning" if has_actions else ": the recordings hold no actions"
        raise InputError(f"{name} learns in the live game. Give --game{other}.")
    return name


def recipe(given: str | Recipe, cloning: bool | None, method: str, has_actions: bool) -> Recipe:
    if isinstance(given, str):
        _require_among("--recipe", given, RECIPES)
        given = RECIPES[given]
        if method in WATCHING and (not has_actions or cloning is False):
            given = FROM_FOOTAGE if method == "dtwi" else FOOTAGE_BASELINE
    if cloning is None:
        cloning = method not in STYLE_REWARDS or (given.cloning and has_actions)
    if cloning and not has_actions:
        raise InputError("The recordings hold no actions to clone. Leave out --cloning.")
    if not cloning and method not in STYLE_REWARDS:
        raise InputError("With --no-cloning, all learning is in the live game. Give --game.")
    if cloning == given.cloning:
        return given
    return given.model_copy(update={"cloning": True}) if cloning else given.from_scratch()


def suited(chosen: Recipe, footage: Footage) -> Recipe:
    """Advice can hold a bot to a route that has changed, so it is given only where it is needed."""
    return FROM_LOOSE_FOOTAGE if chosen == FROM_FOOTAGE and footage.is_loose else chosen


def network(name: str) -> Network:
    _require_among("--network", name, ("fast", "paper"))
    return "paper" if name == "paper" else "fast"


def device(name: str) -> torch.device:
    _require_among("--device", name, ("auto", "cpu", "cuda"))
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("--device is cuda, but torch finds no CUDA device. Use --device auto.")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


@contextmanager
def threads(spec: GameSpec, network: Network) -> Iterator[None]:
    """A small network gains little from more threads, which would spin on the game's core."""
    before = torch.get_num_threads()
    if network == "fast" and not any(sensor.is_image for sensor in spec.own_sensors):
        torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _require_among(option: str, value: str, known: Collection[str]) -> None:
    if value not in known:
        raise InputError(f"{option} is {value!r}; it must be one of {', '.join(known)}.")
