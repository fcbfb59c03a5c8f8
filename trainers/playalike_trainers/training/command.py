"""`playalike train`."""

import logging
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from playalike.errors import GameLostError, RunError
from playalike.games.address import open_game
from playalike.games.game import Game
from playalike.games.limits import MAX_RESTARTS
from playalike.games.narrowing import narrowed
from playalike.games.spec import GameSpec
from playalike.recordings.consistency import newest_spec
from playalike_trainers.imitation.recipe import Recipe
from playalike_trainers.training import choices
from playalike_trainers.training.clock import Clock
from playalike_trainers.training.folder import RunFolder
from playalike_trainers.training.material import Material, read_play
from playalike_trainers.training.methods import WATCHING
from playalike_trainers.training.origin import Origin
from playalike_trainers.training.result import TrainingResult, finish
from playalike_trainers.training.run import Run
from playalike_trainers.training.stages import run_stages
from playalike_trainers.watching.footage import Footage
from playalike_trainers.watching.preparing import choose_viewpoint, needs_screen
from playalike_trainers.watching.viewed_game import ViewedGame
from playalike_trainers.watching.wandering import wander

TRAINING_SEEDS = 2**29
"""Added to the seed, so that the default one does not replay the levels that were recorded."""

logger = logging.getLogger(__name__)


def train(
    recordings: str | Path,
    out: str | Path,
    game: str | Path | None = None,
    method: str | None = None,
    minutes: float | None = None,
    seed: int = 0,
    resume: bool = False,
    *,
    without: str | Sequence[str] = (),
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

    `without` names sensors to leave out of the model. A resumed run keeps its own seed, recipe and
    network. docs/training.md explains the options.
    """
    folder = RunFolder(Path(out).expanduser())
    folder.require_usable(resume, overwrite)
    clock = Clock(choices.minutes(minutes), folder.stop)
    hardware = choices.device(device)
    origin = Origin.find(folder, resume, start_from, seed)
    recordings = Path(recordings).expanduser()
    play = read_play(recordings)
    recorded = newest_spec(play)
    has_actions = not recorded.actions.is_empty
    method = choices.method(
        method or origin.method(game is not None), game is not None, has_actions
    )
    recipe = choices.recipe(recipe, cloning, method, has_actions)
    architecture = choices.network(network)

    with ExitStack() as stack:
        stack.enter_context(folder.locked())
        live = None
        if game is not None:
            with clock.paused():
                live = open_game(
                    game,
                    seed=(origin.seed + origin.steps + TRAINING_SEEDS) % 2**31,
                    agents=agents,
                    builds=builds,
                    behaviour=behaviour,
                    served=served,
                    screen=method in WATCHING and needs_screen(recorded),
                    like=recorded if has_actions else None,
                    log_folder=folder.logs,
                    restarts=MAX_RESTARTS,
                )
            stack.enter_context(live)
            _note_unknown_timing(recorded, live.spec, str(game))
        names = [without] if isinstance(without, str) else without
        inputs = origin.inputs(play, live.spec if live else None, str(game), names)
        material = Material.of(play, inputs, origin.seed)
        played, footage = narrowed(live, inputs.used) if live else None, None
        if played is not None and method in WATCHING:
            played, footage, material = _watch(played, material, recordings, folder, origin)
            recipe = choices.suited(recipe, footage)
        checkpoint = origin.checkpoint(material, str(recordings), method, recipe, architecture)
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


def _note_unknown_timing(recorded: GameSpec, live: GameSpec, game: str) -> None:
    if recorded.timing and not live.timing and not recorded.actions.is_empty:
        logger.info(
            "%s does not state its timing, as the playtest probe would. See that it still has the "
            "recordings' time step of %g s and decision period of %d.",
            game,
            recorded.timing.time_step,
            recorded.timing.decision_period,
        )


def _watch(
    game: Game, material: Material, recordings: Path, folder: RunFolder, origin: Origin
) -> tuple[Game, Footage, Material]:
    """The game and the recordings in a common view, and material that fits the game."""
    earlier = origin.folder.encoder if origin.folder else None
    aimless = wander(game, material.personas, origin.seed)
    viewpoint = choose_viewpoint(
        recordings, material.whole, aimless, folder.encoder, earlier, origin.seed
    )
    footage = Footage(material.whole, viewpoint, game.spec)
    if not material.has_actions:
        material = material.standing_in(aimless)
        if mistaken := [name for i, name in enumerate(footage.personas) if footage.alike(i)]:
            logger.warning(
                "The footage of %s is hard to tell apart, so their bots may play alike. Recordings "
                "with actions, or of one and the same level, would teach more.",
                ", ".join(mistaken),
            )
    return ViewedGame(game, viewpoint), footage, material
