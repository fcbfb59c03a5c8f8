from pathlib import Path
from typing import Annotated

import typer

from playalike_cli.options import GAME_HELP, Behaviour, Json, Seed
from playalike_cli.output import show


def turing(
    recordings: Annotated[
        Path, typer.Argument(metavar="RECORDINGS", help="People's play: takes or videos.")
    ],
    bot: Annotated[
        Path,
        typer.Option(metavar="MODEL", help="A model that plays --game, or recordings of the bot."),
    ],
    out: Annotated[Path, typer.Option(metavar="SURVEY", help="Gets the pages and their key.")],
    game: Annotated[str | None, typer.Option("--game", metavar="GAME", help=GAME_HELP)] = None,
    clips: Annotated[int, typer.Option(help="The number of clips of each side.")] = 4,
    seconds: Annotated[float, typer.Option(help="The length of a clip.")] = 8,
    seed: Seed = 0,
    behaviour: Behaviour = None,
    as_json: Json = False,
) -> None:
    """Build a blind survey that asks which clips look like a person's play."""
    import playalike

    survey = playalike.turing(
        recordings, bot, out, game, clips=clips, seconds=seconds, seed=seed, behaviour=behaviour
    )
    show(survey, as_json)
