"""Finds the game behind `example:NAME`, `python:MODULE:CLASS` or `gym:ID`."""

import pkgutil
from collections.abc import Callable
from functools import partial
from importlib.metadata import entry_points
from typing import cast
from urllib.parse import unquote

from playalike.errors import InputError
from playalike.games.game import Game
from playalike.games.python_game import Launch, PythonGame

ENTRY_POINTS = "playalike.games"
PREFIXES = ("example:", "python:", "gym:")


def find_python_game(address: str) -> Callable[[int, int, bool], Game]:
    """A function that starts the game, given its agents, its seed and whether it has a screen."""
    if not address.startswith(PREFIXES):
        raise InputError(
            f"{address} is not a Python game. Use example:NAME, python:MODULE:CLASS or gym:ID."
        )
    place, options = split_options(address)
    kind, _, name = place.partition(":")
    start: Callable[[Launch], Game]
    if kind == "gym":
        # Gymnasium takes a moment to import, and most games do not need it.
        from playalike.games.gymnasium_game import GymnasiumGame

        start = partial(GymnasiumGame, name)
    else:
        start = _registered(name) if kind == "example" else _imported(name)
        _check_options(place, start, options)
    return lambda agents, seed, screen: start(Launch(agents, seed, screen, options))


def open_python_game(
    address: str, agents: int, seed: int, screen: bool = False, *, otherwise: str
) -> PythonGame:
    """A game that can be drawn, keyed and scripted. `otherwise` is the remedy for a Unity game."""
    if address.startswith("gym:"):
        raise InputError(
            f"{address} has no window, keyboard controls or scripted players in Playalike. Write "
            "it as a PythonGame, or save its episodes with playalike.recordings.writing.write_take."
        )
    if not address.startswith(PREFIXES):
        raise InputError(
            f"{address} is not a Python game: example:NAME or python:MODULE:CLASS. {otherwise}"
        )
    return cast(PythonGame, find_python_game(address)(agents, seed, screen))


def split_options(address: str) -> tuple[str, dict[str, str]]:
    """`place?name=value&name=value` as the place and its options."""
    place, _, query = address.partition("?")
    options: dict[str, str] = {}
    for pair in filter(None, query.split("&")):
        name, equals, value = map(unquote, pair.partition("="))
        if not name or not equals or name in options:
            raise InputError(
                f"{address} has the option {pair!r}. Write each option once, as ?name=value, "
                "with & between them."
            )
        options[name] = value
    return place, options


def example_names() -> list[str]:
    return sorted(entry_points(group=ENTRY_POINTS).names)


def _registered(name: str) -> type[PythonGame]:
    if name not in example_names():
        raise InputError(
            f"There is no game example:{name}. The games are: {', '.join(example_names())}."
        )
    return _imported(entry_points(group=ENTRY_POINTS)[name].value)


def _imported(name: str) -> type[PythonGame]:
    try:
        game = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"The game {name} cannot be imported: {error}. Install its package, or put its "
            "folder on PYTHONPATH."
        ) from error
    if not isinstance(game, type) or not issubclass(game, PythonGame):
        raise InputError(f"{name} is not a subclass of playalike.games.python_game.PythonGame.")
    return game


def _check_options(place: str, game: type[PythonGame], options: dict[str, str]) -> None:
    known = getattr(game, "options", {})
    for name in options:
        if name not in known:
            listed = "".join(f"\n  {option}: {meaning}" for option, meaning in known.items())
            raise InputError(
                f"{place} has no option {name!r}. Its options are:{listed or ' none.'}"
            )
