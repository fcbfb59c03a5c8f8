from pathlib import Path
from typing import Annotated

import typer

from playalike.errors import InputError
from playalike_cli.options import Json, sides
from playalike_cli.output import show


def episodes(
    recordings: Annotated[
        Path, typer.Argument(metavar="RECORDINGS", help="A folder of recordings.")
    ],
    drop: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Leave it out of everything.")
    ] = None,
    restore: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Bring back what was dropped.")
    ] = None,
    trim: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=START..END", help="Keep only these seconds: 4.5..60, 2.., ..30."
        ),
    ] = None,
    relabel: Annotated[
        list[str] | None, typer.Option(metavar="NAME=PERSONA", help="Give it to another persona.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List, drop, trim and relabel episodes, leaving the recordings untouched.

    NAME is a persona, a take, or episodes as in careful/take-001:3 or careful/take-001:3-7.
    Each option may be given several times.
    """
    import playalike

    ranges = dict(sides(text, "START..END") for text in trim or ())
    listed = playalike.episodes(
        recordings,
        drop=drop or (),
        restore=restore or (),
        trim={name: _seconds(text) for name, text in ranges.items()},
        relabel=dict(sides(text, "PERSONA") for text in relabel or ()),
    )
    show(listed, as_json)


def _seconds(text: str) -> tuple[float | None, float | None]:
    try:
        start, end = (float(side) if side else None for side in text.split(".."))
    except ValueError:
        raise InputError(f"--trim has {text!r}. Write seconds as 4.5..60, 2.. or ..30.") from None
    return start, end
