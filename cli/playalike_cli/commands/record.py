from pathlib import Path
from typing import Annotated

import typer

from playalike_cli.options import Json
from playalike_cli.output import show


def record(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="A Python game: example:NAME[?level=…].")
    ],
    persona: Annotated[str, typer.Option(metavar="NAME", help="The style that is played.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The take is saved in DIR/NAME.")],
    scripted: Annotated[
        bool, typer.Option("--scripted", help="Let the game's scripted player NAME play.")
    ] = False,
    episodes: Annotated[
        int | None,
        typer.Option(
            min=1, help="Default: about 20,000 decisions of a script, or until the window closes."
        ),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(min=0, max=2**31 - 1, help="Default: another for each take in the folder."),
    ] = None,
    screen: Annotated[bool, typer.Option("--screen", help="Record the picture too.")] = False,
    as_json: Json = False,
) -> None:
    """Record keyboard or scripted play of a Python game."""
    import playalike

    show(playalike.record(game, persona, out, scripted, episodes, seed, screen), as_json)
