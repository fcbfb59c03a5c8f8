from pathlib import Path
from typing import Annotated

import typer

from playalike_cli.options import GAME_HELP, Agents, Behaviour, Builds, Json, Seed, Served
from playalike_cli.output import show


def train(
    recordings: Annotated[
        Path, typer.Argument(metavar="RECORDINGS", help="A folder with one subfolder a persona.")
    ],
    out: Annotated[Path, typer.Option(metavar="RUN", help="Gets persona.onnx and report.html.")],
    game: Annotated[str | None, typer.Option("--game", metavar="GAME", help=GAME_HELP)] = None,
    method: Annotated[
        str | None,
        typer.Option(
            help="multigail, dtwi, apprenticeship or cloning. Default: what suits the input."
        ),
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(help="The time allowed. Default: until it stops improving.")
    ] = None,
    seed: Seed = 0,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in RUN.")] = False,
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="SENSOR", help="Leave a sensor out of the model; may be repeated."),
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the run in RUN.")] = False,
    start_from: Annotated[
        Path | None, typer.Option(metavar="RUN", help="Carry this run's model to a changed level.")
    ] = None,
    recipe: Annotated[
        str, typer.Option(help="default, or published for MultiGAIL as its paper gives it.")
    ] = "default",
    cloning: Annotated[
        bool | None,
        typer.Option(
            help="Start from a clone, or from random weights. Default: as the recipe says."
        ),
    ] = None,
    network: Annotated[
        str, typer.Option(help="fast, or paper for a transformer and 3D convolutions.")
    ] = "fast",
    device: Annotated[str, typer.Option(help="auto, cpu or cuda.")] = "auto",
    agents: Agents = 64,
    builds: Builds = 1,
    behaviour: Behaviour = None,
    served: Served = False,
    as_json: Json = False,
) -> None:
    """Train one model with a slider for each persona."""
    import playalike_trainers

    result = playalike_trainers.train(
        recordings,
        out,
        game,
        method,
        minutes,
        seed,
        resume,
        without=without or (),
        overwrite=overwrite,
        start_from=start_from,
        recipe=recipe,
        cloning=cloning,
        network=network,
        device=device,
        agents=agents,
        builds=builds,
        behaviour=behaviour,
        served=served,
    )
    show(result, as_json)
