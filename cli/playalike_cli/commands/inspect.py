from pathlib import Path
from typing import Annotated

import typer

from playalike_cli.options import Json
from playalike_cli.output import show


def inspect(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A recording, a folder of them, or a model.")
    ],
    episodes: Annotated[
        bool, typer.Option("--episodes", help="List every episode, with its file and index.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Describe recordings or a model, and name their problems."""
    import playalike

    show(playalike.inspect(path, episodes), as_json)
