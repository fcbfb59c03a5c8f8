from pathlib import Path
from typing import Annotated

import typer

from playalike.errors import InputError
from playalike_cli.options import Json
from playalike_cli.output import show


def restyle(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that discover wrote.")],
    rename: Annotated[
        list[str] | None, typer.Option(metavar="OLD=NEW", help="Give a style a name.")
    ] = None,
    merge: Annotated[
        list[str] | None, typer.Option(metavar="A,B=NEW", help="Unite styles under one name.")
    ] = None,
    drop: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Leave a style out of training.")
    ] = None,
    restore: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Bring a dropped style back.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Rename, merge and drop discovered styles. Each option may be given several times."""
    import playalike_trainers

    unions: dict[str, list[str]] = {}
    for old, new in map(_sides, merge or ()):
        unions.setdefault(new, []).extend(old.split(","))
    found = playalike_trainers.restyle(
        folder,
        rename=dict(map(_sides, rename or ())),
        merge=unions,
        drop=drop or (),
        restore=restore or (),
    )
    show(found, as_json)


def _sides(text: str) -> tuple[str, str]:
    old, mark, new = text.partition("=")
    if not mark:
        raise InputError(f"{text!r} gives no new name. Write it as {text}=NEW.")
    return old, new
