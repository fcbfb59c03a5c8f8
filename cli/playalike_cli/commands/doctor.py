from pathlib import Path
from typing import Annotated

import typer

from playalike_cli.options import GAME_HELP, Behaviour, Json
from playalike_cli.output import show


def doctor(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help=GAME_HELP)] = None,
    recordings: Annotated[
        Path | None, typer.Option(help="Recordings to compare with the game.")
    ] = None,
    behaviour: Behaviour = None,
    timeout: Annotated[
        float | None, typer.Option(help="Seconds for which the game may be silent.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Check the installation and, if one is given, a game."""
    import playalike

    diagnosis = playalike.doctor(game, recordings=recordings, behaviour=behaviour, timeout=timeout)
    show(diagnosis, as_json)
    raise typer.Exit(diagnosis.exit_status)
