"""The stages of a run, in order: cloning, live training, the slider, and the last trial."""

import logging
import math
from contextlib import closing, suppress

from playalike.evaluation.trial import Trial, run_trial
from playalike.evaluation.verdicts import COMPLETION_MARGIN
from playalike.evaluation.yardstick import Yardstick, prefer_unseen
from playalike.games.game import Game
from playalike.games.wrapper import StoppableGame, StoppedError
from playalike.progress import progress
from playalike.runtime.model import Model
from playalike_trainers.apprenticeship.methods import adopt_tables
from playalike_trainers.imitation.cloning import choose_memory, clone
from playalike_trainers.training.blending import choose_blending
from playalike_trainers.training.live import LiveTraining, record_score
from playalike_trainers.training.methods import STYLE_REWARDS
from playalike_trainers.training.run import Run
from playalike_trainers.training.selection import Selector, altered, penalty
from playalike_trainers.training.state import Score

logger = logging.getLogger(__name__)


def run_stages(run: Run, game: Game | None) -> Trial | None:
    """Leaves the best model in the run's folder. A trial needs a game, and time to play it."""
    clock, state = run.clock, run.state
    if state.recipe.cloning and (not state.cloned or (state.hurried and not state.steps)):
        if state.method == "tabular":
            adopt_tables(run)
        share = 0.5 if state.method in STYLE_REWARDS else 0.8
        clone_recordings(run, max(share * clock.limit - clock.elapsed, 1))
    if game is not None:
        with suppress(StoppedError):
            _improve(run, game)
    run.publish()
    if game is not None:
        with suppress(StoppedError):
            return _last_trial(run, StoppableGame(game, lambda: clock.stopped))
    return None


def _improve(run: Run, game: Game) -> None:
    clock, state, material = run.clock, run.state, run.material
    standard = run.only_footage or material.yardstick(material.learnt)
    judged = StoppableGame(game, lambda: clock.stopped)
    selector = Selector(judged, run.checkpoint, standard, clock.share(0.05, 2, 60))
    score = judge_best(run, selector)
    if state.cloned or state.steps:
        settle_blending(run, selector, score)
        run.publish()
    if state.method in STYLE_REWARDS:
        deadline = clock.limit - clock.share(0.2, 0, 30)
        settle_blending(run, selector, LiveTraining(run, game, selector, score, deadline).train())


def _last_trial(run: Run, game: Game) -> Trial:
    material = run.material
    model, seconds = Model(run.folder.model, run.state.seed), run.clock.share(0.1, 3, 120)
    if run.only_footage is not None:
        return run.only_footage.trial(game, model, seconds)
    # After more recordings are added, an episode that was once learnt may be among those held out.
    learnt = {*run.state.metadata.learnt_from, *(e.fingerprint for e in material.learnt)}
    compared, unseen = prefer_unseen(material.held_out, learnt)
    yardstick = material.yardstick(compared)
    return run_trial(game, model, yardstick, recordings_unseen=unseen, seconds=seconds)


def clone_recordings(run: Run, seconds: float) -> None:
    state, clock, started = run.state, run.clock, run.clock.elapsed
    earlier_steps = state.losses[-1][0] if state.losses else 0

    # A model from live training stays the best until a trial says otherwise.
    is_unrivalled = not state.steps or state.method not in STYLE_REWARDS

    def pace() -> float:
        return 1.0 if clock.stopped else (clock.elapsed - started) / seconds

    checks = clone(run.policy, run.training, run.validation, pace)
    with progress("Cloning", 1) as bar, closing(checks):
        for check in checks:
            step = earlier_steps + check.step
            state.losses.append((step, check.loss, check.validation_loss))
            run.log("cloning", {"loss": check.loss, "validation_loss": check.validation_loss}, step)
            bar.update(check.done, f"loss {check.validation_loss:.3f}")
            if check.is_best and run.save_is_due:
                if is_unrivalled:
                    run.keep_as_best()
                run.save()
    state.cloned, state.hurried = not clock.stopped, check.is_hurried
    if state.cloned and not state.steps:
        choose_memory(run.policy, run.validation)
    if is_unrivalled:
        run.keep_as_best()
    run.publish()


def judge_best(run: Run, selector: Selector) -> Score:
    """Score the best policy so far afresh, since the game may have changed since it was found.

    A clone that falls short is also tried without the memory of its own actions, in case it has
    learnt to repeat them and not to look.
    """
    state = run.state
    if run.is_new and not state.cloned:
        # Random play runs to the step limit, so it would be the slowest trial of all.
        return Score(steps=0, seconds=run.seconds, penalty=math.inf, personas=[])
    if state.steps:
        personas = selector.likeness(run.checkpoint.best_policy())
        return Score(
            steps=state.best_steps,
            seconds=run.seconds,
            penalty=penalty(personas),
            personas=personas,
        )
    state.scores.clear()
    score = record_score(run, selector)
    if (
        state.cloned
        and run.policy.blueprint.recalls_actions
        and score.penalty > 4 * COMPLETION_MARGIN
    ):
        forgetful = altered(run.candidate(), recalls_actions=False)
        if penalty(selector.likeness(forgetful)) < score.penalty / 2:
            logger.info("The clone plays better with no memory of its actions, so it has none.")
            run.policy.blueprint = forgetful.blueprint
            run.keep_as_best()
            score = record_score(run, selector)
    return score


def settle_blending(run: Run, selector: Selector, score: Score) -> None:
    """Choose how the best policy blends, given how it plays each persona alone."""
    if not isinstance(selector.standard, Yardstick) or not score.personas:
        return
    best = run.checkpoint.best_policy()
    blending = choose_blending(selector, selector.standard, best, score.personas)
    run.state.best_blueprint = best.blueprint.model_copy(update={"blending": blending})
    run.policy.blueprint = run.policy.blueprint.model_copy(update={"blending": blending})
