"""Checks `train`'s options, and fills in those that were left to it."""

import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from playalike.errors import InputError
from playalike.games.spec import GameSpec
from playalike_trainers.imitation.recipe import RECIPES, Recipe
from playalike_trainers.networks.blueprint import Network
from playalike_trainers.training.methods import STYLE_REWARDS

METHODS = (*STYLE_REWARDS, "cloning", "tabular")


def minutes(value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise InputError(f"--minutes is {value}; it must be a number above 0.")
    return value


def method(name: str | None, has_game: bool) -> str:
    if name is None:
        return "multigail" if has_game else "cloning"
    _require_among("--method", name, METHODS)
    if name in STYLE_REWARDS and not has_game:
        raise InputError(f"{name} learns in the live game. Give --game, or use --method cloning.")
    return name


def recipe(given: str | Recipe, cloning: bool | None, method: str) -> Recipe:
    if isinstance(given, str):
        _require_among("--recipe", given, RECIPES)
        given = RECIPES[given]
    if method not in STYLE_REWARDS and cloning is False:
        raise InputError("With --no-cloning, all learning is in the live game. Give --game.")
    if cloning is False:
        return given.from_scratch()
    return (
        given.model_copy(update={"cloning": True})
        if cloning or method not in STYLE_REWARDS
        else given
    )


def network(name: str) -> Network:
    _require_among("--network", name, ("fast", "paper"))
    return "paper" if name == "paper" else "fast"


def device(name: str) -> torch.device:
    _require_among("--device", name, ("auto", "cpu", "cuda"))
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("--device is cuda, but torch finds no CUDA device. Use --device auto.")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def require_actions(spec: GameSpec, recordings: str | Path) -> None:
    if not spec.actions.continuous and not spec.actions.branches:
        raise InputError(
            f"The recordings in {recordings} hold no actions, and training needs them. Record "
            ".demo files in the game."
        )


@contextmanager
def threads(spec: GameSpec, network: Network) -> Iterator[None]:
    """A small network gains little from more threads, which would spin on the game's core."""
    before = torch.get_num_threads()
    if network == "fast" and all(len(sensor.shape) < 3 for sensor in spec.own_sensors):
        torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _require_among(option: str, value: str, known: Collection[str]) -> None:
    if value not in known:
        raise InputError(f"{option} is {value!r}; it must be one of {', '.join(known)}.")
