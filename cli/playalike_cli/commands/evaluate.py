from pathlib import Path
from typing import Annotated

import typer

from playalike_cli.options import Agents, Behaviour, Builds, GameOption, Json, Seed
from playalike_cli.output import show


def evaluate(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A persona.onnx.")],
    game: GameOption,
    recordings: Annotated[Path, typer.Option(metavar="DIR", help="The play to compare it with.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Gets evaluation.html and evaluation.json.")
    ] = None,
    episodes: Annotated[
        int, typer.Option(min=1, help="For each persona; a blend gets a quarter as many.")
    ] = 120,
    seed: Seed = 0,
    agents: Agents = 64,
    builds: Builds = 1,
    behaviour: Behaviour = None,
    as_json: Json = False,
) -> None:
    """Measure how like the recordings a model plays, and how true its slider is."""
    import playalike

    result = playalike.evaluate(
        model,
        game,
        recordings,
        out,
        episodes=episodes,
        seed=seed,
        agents=agents,
        builds=builds,
        behaviour=behaviour,
    )
    show(result, as_json)
