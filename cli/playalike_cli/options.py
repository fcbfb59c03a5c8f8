"""Options that mean the same in every command."""

from typing import Annotated

import typer

from playalike.errors import InputError

GAME_HELP = "editor, the path of a build, example:NAME[?level=…] or gym:ID."

GameArgument = Annotated[str, typer.Argument(metavar="GAME", help=GAME_HELP)]
GameOption = Annotated[str, typer.Option("--game", metavar="GAME", help=GAME_HELP)]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Seeds the game and all sampling.")]
Agents = Annotated[int, typer.Option(min=1, help="Agents that play at once in a Python game.")]
Builds = Annotated[int, typer.Option(min=1, help="Copies of the build to run at once.")]
Behaviour = Annotated[
    str | None, typer.Option(help="The Behavior Name to control, in a game that has several.")
]
Served = Annotated[
    bool, typer.Option("--served", help="Run a Python game in its own process, over gRPC.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]


def sides(text: str, right: str) -> tuple[str, str]:
    """Both sides of NAME=VALUE, where `right` says what the value is."""
    name, mark, value = text.rpartition("=")
    if not mark:
        raise InputError(f"{text!r} is only half of it. Write {text}={right}.")
    return name, value
