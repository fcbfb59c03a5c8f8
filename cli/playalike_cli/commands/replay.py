from pathlib import Path
from typing import Annotated

import typer

from playalike_cli.options import Json
from playalike_cli.output import show


def replay(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of a playtest.")],
    finding: Annotated[str, typer.Argument(metavar="ID", help="The id of a finding or a note.")],
    game: Annotated[
        str | None,
        typer.Option("--game", metavar="GAME", help="Another game than the one that was tested."),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Open the build's window and play at its own speed.")
    ] = False,
    timeout: Annotated[
        float | None, typer.Option(help="Seconds of silence that make a freeze.")
    ] = None,
    json: Json = False,
) -> None:
    """Play a finding again, action for action. Exits with 1 if it happens again."""
    import playalike

    result = playalike.replay(folder, finding, game=game, watch=watch, timeout=timeout)
    show(result, json)
    raise typer.Exit(result.exit_status)
