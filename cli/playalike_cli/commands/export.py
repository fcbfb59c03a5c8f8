from pathlib import Path
from typing import Annotated

import typer

from playalike_cli.options import Json
from playalike_cli.output import show


def export(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="The --out folder of a `train`.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .onnx file to write.")],
    mix: Annotated[
        str | None, typer.Option(help="Fix the mix, as careful=0.7,reckless=0.3: no slider.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Export a run's best model again."""
    import playalike_trainers

    show(playalike_trainers.export(run, out, mix), as_json)
