"""The measures of a slider that need more than `evaluate` plays."""

from dataclasses import replace
from itertools import permutations, product

import numpy as np

from playalike.arrays import Bools
from playalike.evaluation.trial import play_for_measures
from playalike.evaluation.yardstick import Yardstick
from playalike.games.game import Actions, Decisions, Game
from playalike.measures.tell_apart import tell_apart_accuracy
from playalike.measures.traits import actions_of
from playalike.recordings.episode import Episode
from playalike.recordings.excerpts import excerpt
from playalike.runtime.model import Model
from playalike.runtime.model_player import ModelPlayer
from playalike.runtime.rollout import Rollout
from playalike_examples.navigation import rules
from playalike_trainers.training.live import FRACTIONS

SIGNATURES = {
    "jump": [rules.JUMP],
    "strafe": [rules.STEP_LEFT, rules.STEP_RIGHT],
    "zigzag": [rules.TURN_LEFT, rules.TURN_RIGHT],
}
SWITCH_AT, WATCHED, LOOK = 40, 40, 5


def least_correlation(game: Game, model: Model, yardstick: Yardstick) -> float:
    """The paper's Table III: each slider against the use of its persona's action."""
    sliders = np.array(list(product(FRACTIONS, repeat=len(SIGNATURES))), np.float32)
    played = play_for_measures(game, model, sliders, 6, yardstick)
    chosen = [actions_of(episodes).discrete for episodes in played]
    return min(
        float(
            np.corrcoef(column, [np.isin(some, SIGNATURES[name]).mean() for some in chosen])[0, 1]
        )
        for name, column in zip(model.personas, sliders.T, strict=True)
    )


class _Switcher:
    def __init__(self, player: ModelPlayer, mixes: np.ndarray) -> None:
        self._player, self._mixes = player, mixes
        self._time = 0

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        for agent in decisions.ids.tolist():
            self._player.set_mix(agent, self._mixes[int(self._time >= SWITCH_AT)])
        self._time += 1
        return self._player.act(decisions, starting)


def seconds_to_switch(game: Game, model: Model, yardstick: Yardstick) -> float:
    """Until the end of the first five decisions in which the new persona has three quarters."""
    pure, slowest = np.eye(len(model.personas)), 0.0
    for pair in permutations(range(len(pure)), 2):
        player = _Switcher(ModelPlayer(model, game.spec), pure[list(pair)])
        rollout = Rollout(game, player, 64, keep=(), longest=SWITCH_AT + WATCHED)
        episodes = [episode for _, episode in rollout if len(episode) == SWITCH_AT + WATCHED]
        waited = float("inf")
        for end in range(WATCHED, LOOK - 1, -1):
            parts = [excerpt(e, SWITCH_AT + end - LOOK, SWITCH_AT + end) for e in episodes]
            if yardstick.traits.shares(parts)[pair[1]] >= 0.75:
                waited = end * game.spec.seconds_per_decision
        slowest = max(slowest, waited)
    return slowest


def throttle_in_between(game: Game, model: Model, yardstick: Yardstick) -> float:
    """The share of 16-decision windows at half-and-half that lie in the middle two thirds."""
    (episodes,) = play_for_measures(game, model, np.full((1, 2), 0.5), 128, yardstick)
    careful, reckless = (actions_of(some).continuous[:, 0].mean() for some in yardstick.whole)
    throttles = [e.actions.continuous[: len(e) // 16 * 16, 0].reshape(-1, 16) for e in episodes]
    along = (np.vstack(throttles).mean(axis=1) - careful) / (reckless - careful)
    return float((np.abs(along - 0.5) <= 1 / 3).mean())


def shuffled_accuracy(recorded: list[Episode], played: list[Episode]) -> float | None:
    """The control: the bot's own actions in shuffled order."""
    random = np.random.default_rng(0)
    shuffled = [replace(e, actions=e.actions[random.permutation(len(e))]) for e in played]
    return tell_apart_accuracy(recorded, shuffled)
