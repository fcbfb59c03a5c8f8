from pathlib import Path
from typing import Annotated

import typer

from playalike_cli.options import Json
from playalike_cli.output import show


def tally(
    survey: Annotated[Path, typer.Argument(metavar="SURVEY", help="The --out folder of turing.")],
    answers: Annotated[
        Path | None, typer.Option(help="A folder of answer files. Default: SURVEY/answers.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Count the answers to a survey, with intervals and the χ² test."""
    import playalike

    show(playalike.tally(survey, answers), as_json)
