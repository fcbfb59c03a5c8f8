from pathlib import Path
from typing import Annotated

import typer

from playalike_cli.options import Json, Seed
from playalike_cli.output import show


def play(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="The persona.onnx to watch.")],
    game: Annotated[
        str, typer.Option("--game", metavar="GAME", help="example:NAME or python:MODULE:CLASS.")
    ],
    mix: Annotated[
        str | None,
        typer.Option("--mix", metavar="MIX", help="Where the sliders start: jump=0.7,zigzag=0.3."),
    ] = None,
    episodes: Annotated[
        int | None, typer.Option(min=1, help="Close the window after this many.")
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Watch a model play in a window, and drag its sliders while it does."""
    import playalike

    show(playalike.play(model, game, mix=mix, episodes=episodes, seed=seed), as_json)
