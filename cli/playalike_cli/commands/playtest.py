from pathlib import Path
from typing import Annotated

import typer

from playalike_cli.options import GAME_HELP, Agents, Behaviour, Json, Seed
from playalike_cli.output import show


def playtest(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the report.")],
    model: Annotated[
        Path | None,
        typer.Argument(metavar="MODEL", help="A persona.onnx, or any ML-Agents model."),
    ] = None,
    game: Annotated[str | None, typer.Option("--game", metavar="GAME", help=GAME_HELP)] = None,
    mix: Annotated[
        list[str] | None,
        typer.Option(
            "--mix",
            metavar="MIX",
            help="Such as careful=0.7,reckless=0.3; may be repeated. Default: each persona.",
        ),
    ] = None,
    episodes: Annotated[int, typer.Option(min=1, help="Episodes for each mix.")] = 200,
    seed: Seed = 0,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="An earlier playtest to compare with; may be --out."),
    ] = None,
    logs: Annotated[
        Path | None,
        typer.Option(
            help="Instead of playing, judge the .jsonl logs of a build that played itself."
        ),
    ] = None,
    minutes: Annotated[float | None, typer.Option(help="Stop playing after this long.")] = None,
    agents: Agents = 64,
    builds: Annotated[
        int | None,
        typer.Option(min=1, help="Copies of the game to run at once. Default: 1; Python games 2."),
    ] = None,
    behaviour: Behaviour = None,
    served: Annotated[
        bool,
        typer.Option(
            "--served/--in-process",
            help="Run a Python game in its own process, so that its crash is a finding.",
        ),
    ] = True,
    timeout: Annotated[
        float | None,
        typer.Option(help="Seconds of silence that make a freeze. Default: 60; Python games 20."),
    ] = None,
    restarts: Annotated[
        int | None,
        typer.Option(min=0, help="Times that a lost game is started again. Default: about 20."),
    ] = None,
    episode_seconds: Annotated[
        float | None, typer.Option(help="Game seconds that make an episode of an endless game.")
    ] = None,
    patience: Annotated[
        float | None,
        typer.Option(help="Game seconds that a bot may stay in one place. Default: as recorded."),
    ] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Ray cluster.")
    ] = None,
    json: Json = False,
) -> None:
    """Let a model play a game, and report what is broken. Exits with 1 if anything is."""
    import playalike

    results = playalike.playtest(
        model,
        game=game,
        out=out,
        mixes=mix or (),
        episodes=episodes,
        seed=seed,
        baseline=baseline,
        logs=logs,
        minutes=minutes,
        agents=agents,
        builds=builds,
        behaviour=behaviour,
        served=served,
        timeout=timeout,
        restarts=restarts,
        episode_seconds=episode_seconds,
        patience=patience,
        ray=ray,
    )
    show(results, json)
    raise typer.Exit(results.exit_status)
