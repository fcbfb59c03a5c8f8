"""Learning in the live game: rounds of PPO, each followed by an evaluation."""

import math
import time
from functools import partial
from itertools import islice

import numpy as np

from playalike.arrays import Floats
from playalike.games.game import Game
from playalike.progress import Bar, progress
from playalike_trainers.imitation.alternating import lessons
from playalike_trainers.imitation.collecting import Collector
from playalike_trainers.imitation.ppo import GoalReward, Ppo
from playalike_trainers.imitation.recipe import Recipe
from playalike_trainers.imitation.steering import SteeredGoal
from playalike_trainers.imitation.style import StyleReward
from playalike_trainers.training.methods import STYLE_REWARDS
from playalike_trainers.training.run import Run
from playalike_trainers.training.selection import Selector, penalty
from playalike_trainers.training.state import Score

NOISE = 0.006
"""Penalties closer than this are a tie, or more where a slow game played fewer episodes."""

PURE_EPISODES = 0.7
FRACTIONS = (0, 0.25, 0.5, 0.75, 1)


class LiveTraining:
    """PPO, until evaluations stop improving or `deadline` on the clock."""

    def __init__(
        self, run: Run, game: Game, selector: Selector, best: Score, deadline: float
    ) -> None:
        self._run, self._game, self._selector, self._deadline = run, game, selector, deadline
        self._random = np.random.default_rng(run.state.seed + run.state.steps)
        self._stale = 0
        self._best, self._least_penalty = best, best.penalty

    def train(self) -> Score:
        """Gives the score of the best policy."""
        run, recipe = self._run, self._run.state.recipe
        style = STYLE_REWARDS[run.state.method](run, self._game)
        goal = GoalReward.of(
            run.material.whole, recipe.goal_discount, least=float(not run.material.has_actions)
        )
        steered = SteeredGoal(goal, run.material.learnt, recipe.progress_share)
        ppo = Ppo(run.policy, style, steered, run.training, recipe)
        run.track(**ppo.parts())
        collector = Collector(
            self._game,
            run.policy,
            partial(self._draw_mix, style),
            self._selector.standard.longest,
            style.explorer,
        )
        span = min(style.span, recipe.longest_span)
        with progress("Training", 1) as bar:
            while self._stale < recipe.patience and not self._must_end():
                steps = run.state.steps
                steered.steer([score.personas for score in run.state.scores])
                # Large steps would shake a policy that is nearly right out of its likeness.
                ppo.slow_to(float(np.clip(self._best.penalty / recipe.far_from_right, 0.25, 1)))
                self._play_round(ppo, collector, span, bar)
                if run.state.steps > steps and not run.clock.stopped:
                    self._evaluate()
                    collector.restart()
                if self._least_penalty <= NOISE:
                    # No evaluation could count as an improvement on that.
                    break
        return self._best

    def _must_end(self) -> bool:
        clock, state = self._run.clock, self._run.state
        played_out = state.steps >= (state.recipe.most_steps or math.inf)
        return clock.stopped or clock.elapsed > self._deadline or played_out

    def _play_round(self, ppo: Ppo, collector: Collector, span: int, bar: Bar) -> None:
        run, state, recipe = self._run, self._run.state, self._run.state.recipe
        round_started = run.clock.elapsed
        # With long episodes, evaluations would otherwise take most of the time.
        judged = sum(likeness.decisions for likeness in self._best.personas)
        count = max(recipe.batches_per_evaluation, judged // recipe.batch)
        batches = iter(partial(collector.collect, recipe.batch, self._must_end, span), None)
        learnt = lessons(collector, ppo, islice(batches, count), recipe.overlap)
        started = time.perf_counter()
        for number, (batch, notes) in enumerate(learnt, 1):
            seconds = time.perf_counter() - started
            started += seconds
            state.steps += batch.decisions
            state.live_seconds += seconds
            rate = batch.decisions / seconds
            run.log("live", {**notes, "steps_per_second": rate}, state.steps)
            run.log("game", self._game.take_stats(), state.steps)
            if run.save_is_due:
                run.save()
            # The estimate supposes that no further evaluation improves.
            batches_left = (recipe.patience - self._stale) * count - number
            now = run.clock.elapsed
            left = min(batches_left * (now - round_started) / number, max(self._deadline - now, 0))
            bar.update(now / (now + left), f"{state.steps:,} decisions, {rate:,.0f} a second", left)

    def _evaluate(self) -> None:
        run = self._run
        score = record_score(run, self._selector)
        episodes = min(likeness.episodes for likeness in score.personas)
        noise = NOISE * max(Recipe().trial_episodes / episodes, 1) ** 0.5
        self._stale = 0 if score.penalty < self._least_penalty - NOISE else self._stale + 1
        self._least_penalty = min(self._least_penalty, score.penalty)
        # A tie goes to the later model: it has met more of the rare troubles that a trial misses.
        if score.penalty < self._least_penalty + noise:
            self._best = score
            run.keep_as_best()
            run.publish()
        else:
            run.save()

    def _draw_mix(self, style: StyleReward) -> Floats:
        personas = len(self._run.material.personas)
        if style.needs is not None:
            return np.asarray(self._random.multinomial(1, style.needs / style.needs.sum()), float)
        if style.pure_only or self._random.random() < PURE_EPISODES:
            return np.asarray(np.arange(personas) == self._random.integers(personas), float)
        return self._random.choice(FRACTIONS, personas)


def record_score(run: Run, selector: Selector) -> Score:
    personas = selector.likeness(run.candidate())
    score = Score(
        steps=run.state.steps, seconds=run.seconds, penalty=penalty(personas), personas=personas
    )
    run.state.scores.append(score)
    run.log("evaluation", {"penalty": score.penalty}, score.steps)
    for likeness in personas:
        figures = likeness.model_dump(
            include={"completion", "duration", "divergence", "tell_apart", "alignment"}
        )
        run.log(f"evaluation/{likeness.persona}", figures, score.steps)
    return score
