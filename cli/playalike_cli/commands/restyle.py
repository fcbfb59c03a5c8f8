from pathlib import Path
from typing import Annotated

import typer

from playalike_cli.options import Json, sides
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
    for old, new in (sides(text, "NEW") for text in merge or ()):
        unions.setdefault(new, []).extend(old.split(","))
    found = playalike_trainers.restyle(
        folder,
        rename=dict(sides(text, "NEW") for text in rename or ()),
        merge=unions,
        drop=drop or (),
        restore=restore or (),
    )
    show(found, as_json)
