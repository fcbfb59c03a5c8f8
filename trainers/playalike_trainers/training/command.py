"""`playalike train`."""

import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from playalike.errors import GameLostError, RunError
from playalike.evaluation.trial import Trial, run_trial
from playalike.games.address import open_game
from playalike.games.game import Game
from playalike.games.matching import require_match
from playalike.runtime.model import Model
from playalike_trainers.apprenticeship.methods import adopt_tables
from playalike_trainers.imitation.recipe import Recipe
from playalike_trainers.training import choices
from playalike_trainers.training.checkpoint import Checkpoint
from playalike_trainers.training.clock import Clock
from playalike_trainers.training.folder import RunFolder
from playalike_trainers.training.material import Material
from playalike_trainers.training.methods import STYLE_REWARDS
from playalike_trainers.training.result import TrainingResult, write_report
from playalike_trainers.training.run import Run, first_checkpoint, require_resumable
from playalike_trainers.training.selection import Selector
from playalike_trainers.training.stages import (
    LiveTraining,
    clone_recordings,
    judge_best,
    settle_blending,
)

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
    method = choices.method(method, game is not None)
    settings = choices.recipe(recipe, cloning, method), choices.network(network)
    hardware = choices.device(device)
    earlier = Checkpoint.read(folder.path) if resume and folder.checkpoint.exists() else None
    material = Material.read(Path(recordings), earlier.state.seed if earlier else seed)
    choices.require_actions(material.spec, recordings)
    if earlier:
        require_resumable(earlier, material, str(recordings), str(out))
    checkpoint = earlier or first_checkpoint(material, *settings, seed)
    state = checkpoint.state

    with ExitStack() as stack:
        stack.enter_context(folder.locked())
        stack.enter_context(choices.threads(material.spec, state.blueprint.network))
        live = None
        if game is not None:
            live = open_game(
                game,
                seed=(state.seed + state.steps + TRAINING_SEEDS) % 2**31,
                agents=agents,
                builds=builds,
                behaviour=behaviour,
                served=served,
                like=material.spec,
                log_folder=folder.logs,
            )
            stack.enter_context(live)
            remedy = "Record again in this version of the game, or give the game that was recorded."
            require_match(material.spec, str(material.whole[0].file), live.spec, str(game), remedy)
        run = stack.enter_context(closing(Run(folder, material, checkpoint, clock, hardware)))
        with tempfile.TemporaryDirectory() as scratch:
            checkpoint.export(Path(scratch) / "trial export")
        if overwrite:
            folder.clear()
        stack.enter_context(clock.catching_interrupt())
        try:
            trial = _run_stages(run, live, method)
        except GameLostError as error:
            run.publish()
            _finish(run, method, None)
            kept = f"The best model so far is {folder.model}; go on with --resume."
            raise RunError(f"{error}\n{kept}") from error
        if live is not None:
            live.close()
        return _finish(run, method, trial)


def _run_stages(run: Run, game: Game | None, method: str) -> Trial | None:
    clock, state, material = run.clock, run.state, run.material
    if state.recipe.cloning and not state.cloned:
        if method == "tabular":
            adopt_tables(run)
        share = 0.8 if method not in STYLE_REWARDS else 0.5
        clone_recordings(run, max(share * clock.limit - clock.elapsed, 1))
    if game is not None and not clock.stopped:
        yardstick = material.yardstick(material.learnt)
        selector = Selector(game, run.checkpoint, yardstick, clock.share(0.05, 2, 60))
        score = judge_best(run, selector)
        if state.cloned or state.steps:
            settle_blending(run, selector, score)
        if method in STYLE_REWARDS:
            judging = clock.share(0.2, 0, 30)
            best = LiveTraining(run, game, selector, score, clock.limit - judging).train(method)
            if not clock.stopped:
                settle_blending(run, selector, best)
    run.publish()
    if game is None or clock.stopped:
        return None
    return run_trial(
        game,
        Model(run.folder.model, state.seed),
        material.yardstick(material.held_out),
        recordings_unseen=not set(map(id, material.held_out)) & set(map(id, material.learnt)),
        seconds=clock.share(0.1, 3, 120),
    )


def _finish(run: Run, method: str, trial: Trial | None) -> TrainingResult:
    state = run.state
    result = TrainingResult(
        model=run.folder.model,
        report=run.folder.report,
        method=method,
        personas=run.material.personas,
        steps=state.steps,
        kept_steps=state.best_steps,
        steps_per_second=state.steps / state.live_seconds if state.steps else None,
        seconds=run.seconds,
        interrupted=run.clock.stopped,
        evaluation=trial.evaluation if trial else None,
        priorities=state.priorities,
    )
    write_report(result, state, trial)
    return result
