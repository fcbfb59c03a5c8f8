from pathlib import Path
from typing import Annotated

import typer

from playalike.errors import InputError
from playalike_cli.options import Json, Seed
from playalike_cli.output import show
from playalike_trainers.discovery.settings import EncoderKind, Evidence


def discover(
    recordings: Annotated[
        Path,
        typer.Argument(metavar="RECORDINGS", help="Demos, videos or tables: a file or a folder."),
    ],
    out: Annotated[Path, typer.Option(help="The folder for the styles and the page about them.")],
    styles: Annotated[
        int | None, typer.Option(min=1, help="Insist on this many styles, instead of finding out.")
    ] = None,
    evidence: Annotated[
        Evidence | None,
        typer.Option("--from", help="What to judge by. Default: state, if there is any."),
    ] = None,
    encoder: Annotated[EncoderKind, typer.Option(help="How screens are learnt.")] = "stdim-vae",
    crop: Annotated[
        str | None,
        typer.Option(metavar="LEFT,TOP,WIDTH,HEIGHT", help="The pixels of each video to keep."),
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Find the playstyles in unlabelled recordings."""
    import playalike_trainers

    found = playalike_trainers.discover(
        recordings,
        out,
        styles=styles,
        evidence=evidence,
        encoder=encoder,
        crop=None if crop is None else _parse_crop(crop),
        seed=seed,
    )
    show(found, as_json)


def _parse_crop(text: str) -> tuple[int, int, int, int]:
    try:
        left, top, width, height = map(int, text.split(","))
    except ValueError:
        raise InputError(f"--crop {text} is not four whole numbers, like 0,60,1280,600.") from None
    return left, top, width, height
