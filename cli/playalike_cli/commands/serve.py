from pathlib import Path
from typing import Annotated

import typer

from playalike_cli.options import Agents, Json
from playalike_cli.output import show


def serve(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="example:NAME, python:MODULE:CLASS or gym:ID.")
    ],
    mlagents_port: Annotated[
        int, typer.Option(min=1, max=65535, help="The trainer's port. The default is the editor's.")
    ] = 5004,
    agents: Agents = 64,
    seed: Annotated[int | None, typer.Option(min=0, help="Overrides the trainer's seed.")] = None,
    screen: Annotated[bool, typer.Option("--screen", help="Add the zz_screen sensor.")] = False,
    bridge: Annotated[
        bool, typer.Option(help="Send the zz_ sensors and the probe's messages.")
    ] = True,
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds to wait for a trainer.")] = 60.0,
    as_json: Json = False,
    # What ML-Agents passes to every build, so that a one-line script can stand in for one.
    log_file: Annotated[Path | None, typer.Option("-logFile", hidden=True)] = None,
    no_graphics: Annotated[bool, typer.Option("-nographics", hidden=True)] = False,
    batch_mode: Annotated[bool, typer.Option("-batchmode", hidden=True)] = False,
) -> None:
    """Play a Python game as a Unity build would, for any ML-Agents trainer."""
    import playalike

    result = playalike.serve(
        game,
        mlagents_port,
        agents=agents,
        seed=seed,
        screen=screen,
        bridge=bridge,
        log_file=log_file,
        timeout=timeout,
    )
    show(result, as_json)
