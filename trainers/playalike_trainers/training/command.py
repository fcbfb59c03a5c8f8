"""`playalike train`."""

import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from playalike.errors import GameLostError, RunError
from playalike.games.address import open_game
from playalike.games.game import Game
from playalike.games.matching import require_match
from playalike_trainers.imitation.recipe import Recipe
from playalike_trainers.training import choices
from playalike_trainers.training.clock import Clock
from playalike_trainers.training.folder import RunFolder
from playalike_trainers.training.material import Material
from playalike_trainers.training.methods import WATCHING
from playalike_trainers.training.origin import Origin
from playalike_trainers.training.result import TrainingResult, finish
from playalike_trainers.training.run import Run
from playalike_trainers.training.stages import run_stages
from playalike_trainers.watching.footage import Footage
from playalike_trainers.watching.preparing import choose_viewpoint, needs_screen, wander
from playalike_trainers.watching.viewpoints import ViewedGame

TRAINING_SEEDS = 2**29
"""Added to the seed, so that the default one does not replay the levels that were recorded."""


def train(
    recordings: str | Path,
    out: str | Path,
    game: str | Path | None = None,
    method: str | None = None,
    minutes: float | None = None,
    seed: int = 0,
    resume: bool = False,
    *,
    overwrite: bool = False,
    start_from: str | Path | None = None,
    recipe: str | Recipe = "default",
    cloning: bool | None = None,
    network: str = "fast",
    device: str = "auto",
    agents: int = 64,
    builds: int = 1,
    behaviour: str | None = None,
    served: bool = False,
) -> TrainingResult:
    """Train one model for all personas, leaving persona.onnx and report.html in `out`.

    A resumed run keeps its own seed, recipe and network. docs/training.md explains the options.
    """
    folder = RunFolder(Path(out))
    folder.require_usable(resume, overwrite)
    clock = Clock(choices.minutes(minutes), folder.stop)
    hardware = choices.device(device)
    origin = Origin.find(folder, resume, start_from, seed)
    material = Material.read(Path(recordings), origin.seed)
    method = choices.method(
        method or origin.method(game is not None), game is not None, material.has_actions
    )
    settings = (
        choices.recipe(recipe, cloning, method, material.has_actions),
        choices.network(network),
    )

    with ExitStack() as stack:
        stack.enter_context(folder.locked())
        live = played = footage = None
        if game is not None:
            with clock.paused():
                live = played = open_game(
                    game,
                    seed=(origin.seed + origin.steps + TRAINING_SEEDS) % 2**31,
                    agents=agents,
                    builds=builds,
                    behaviour=behaviour,
                    served=served,
                    screen=method in WATCHING and needs_screen(material.spec),
                    like=material.spec if material.has_actions else None,
                    log_folder=folder.logs,
                )
            stack.enter_context(live)
            if material.has_actions:
                remedy = "Record again in this version of the game, or give the one recorded."
                require_match(
                    material.spec, str(material.whole[0].file), live.spec, str(game), remedy
                )
            if method in WATCHING:
                played, footage, material = _watch(live, material, Path(recordings), folder, origin)
        checkpoint = origin.checkpoint(material, str(recordings), method, *settings)
        stack.enter_context(choices.threads(material.spec, checkpoint.state.blueprint.network))
        run = stack.enter_context(
            closing(Run(folder, material, checkpoint, clock, hardware, footage))
        )
        with tempfile.TemporaryDirectory() as scratch:
            checkpoint.export(Path(scratch) / "trial export")
        if overwrite:
            folder.clear()
        stack.enter_context(clock.catching_interrupt())
        try:
            trial = run_stages(run, played)
        except GameLostError as error:
            run.publish()
            finish(run, None)
            kept = f"The best model so far is {folder.model}; go on with --resume."
            raise RunError(f"{error}\n{kept}") from error
        if live is not None:
            live.close()
        return finish(run, trial)


def _watch(
    game: Game, material: Material, recordings: Path, folder: RunFolder, origin: Origin
) -> tuple[Game, Footage, Material]:
    """The game and the recordings in a common view, and material that fits the game."""
    earlier = origin.folder.encoder if origin.folder else None
    viewpoint = choose_viewpoint(
        recordings, material.whole, game.spec, folder.encoder, earlier, origin.seed
    )
    footage = Footage(material.personas, material.whole, viewpoint, game.spec)
    if not material.has_actions:
        material = material.standing_in(game.spec, wander(game, material.personas, origin.seed))
    return ViewedGame(game, viewpoint), footage, material
