"""The stages of a run, in order: cloning, live training, the slider, and the last trial."""

import logging
from contextlib import closing

from playalike.evaluation.trial import Trial, run_trial
from playalike.evaluation.verdicts import COMPLETION_MARGIN
from playalike.evaluation.yardstick import Yardstick
from playalike.games.game import Game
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
    clock, state, material = run.clock, run.state, run.material
    is_live = state.method in STYLE_REWARDS
    if state.recipe.cloning and not state.cloned:
        if state.method == "tabular":
            adopt_tables(run)
        clone_recordings(run, max((0.5 if is_live else 0.8) * clock.limit - clock.elapsed, 1))
    footage = None if material.has_actions else run.footage
    if game is not None and not clock.stopped:
        standard = footage or material.yardstick(material.learnt)
        selector = Selector(game, run.checkpoint, standard, clock.share(0.05, 2, 60))
        score = judge_best(run, selector)
        if state.cloned or state.steps:
            settle_blending(run, selector, score)
            run.publish()
        if is_live:
            deadline = clock.limit - clock.share(0.2, 0, 30)
            score = LiveTraining(run, game, selector, score, deadline).train()
            if not clock.stopped:
                settle_blending(run, selector, score)
    run.publish()
    if game is None or clock.stopped:
        return None
    model, seconds = Model(run.folder.model, state.seed), clock.share(0.1, 3, 120)
    if footage is not None:
        return footage.trial(game, model, seconds)
    unseen = set(map(id, material.held_out)).isdisjoint(map(id, material.learnt))
    yardstick = material.yardstick(material.held_out)
    return run_trial(game, model, yardstick, recordings_unseen=unseen, seconds=seconds)


def clone_recordings(run: Run, seconds: float) -> None:
    state, clock, started = run.state, run.clock, run.clock.elapsed
    earlier_steps = state.losses[-1][0] if state.losses else 0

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
                run.keep_as_best()
                run.save()
    state.cloned = not clock.stopped
    if state.cloned and not state.steps:
        choose_memory(run.policy, run.validation)
    run.keep_as_best()
    run.publish()


def judge_best(run: Run, selector: Selector) -> Score:
    """Score the best policy so far afresh, since the game may have changed since it was found.

    A clone that falls short is also tried without the memory of its own actions, in case it has
    learnt to repeat them and not to look.
    """
    state = run.state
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
    if not isinstance(selector.standard, Yardstick):
        return
    best = run.checkpoint.best_policy()
    blending = choose_blending(selector, selector.standard, best, score.personas)
    run.state.best_blueprint = best.blueprint.model_copy(update={"blending": blending})
    run.policy.blueprint = run.policy.blueprint.model_copy(update={"blending": blending})
