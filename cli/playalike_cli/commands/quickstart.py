from pathlib import Path
from typing import Annotated

import typer

from playalike_cli.options import Json, Seed
from playalike_cli.output import show


def quickstart(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets persona.onnx and report.html.")],
    minutes: Annotated[float, typer.Option(help="The time allowed for training.")] = 2.0,
    seed: Seed = 0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the run in DIR.")] = False,
    as_json: Json = False,
) -> None:
    """Do the whole job on an example game: record, train, export and playtest."""
    from playalike_cli import first_run

    show(first_run.quickstart(out, minutes, seed, overwrite), as_json)
