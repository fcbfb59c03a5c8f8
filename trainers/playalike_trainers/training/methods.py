"""The methods of live training. They differ only in the style reward that PPO is given."""

from collections.abc import Callable
from functools import partial

from playalike.games.game import Game
from playalike.games.wrapper import StoppableGame
from playalike_trainers.apprenticeship.methods import learnt_reward
from playalike_trainers.imitation.multigail import MultiGail
from playalike_trainers.imitation.style import StyleReward
from playalike_trainers.training.run import Run
from playalike_trainers.watching.adversaries import VARIANTS, Adversary, Shown
from playalike_trainers.watching.advice import Adviser
from playalike_trainers.watching.dtwi import Dtwi, NearestFrame
from playalike_trainers.watching.footage import Footage
from playalike_trainers.watching.guessing import Guesser
from playalike_trainers.watching.viewed_game import ViewedGame
from playalike_trainers.watching.wandering import try_controls


def _multigail(run: Run, game: Game) -> StyleReward:
    return MultiGail(run.policy, run.training, run.state.recipe)


def _footage(run: Run) -> Footage:
    assert run.footage is not None
    return run.footage


def _dtwi(run: Run, game: Game) -> StyleReward:
    footage, seed, adviser = _footage(run), run.state.seed + run.state.steps, None
    if run.state.recipe.advice_weight:
        assert isinstance(game, ViewedGame)
        glimpsed = ViewedGame(game.inner, footage.viewpoint, glimpsed=True)
        stoppable = StoppableGame(glimpsed, lambda: run.clock.stopped)
        trials = try_controls(stoppable, seed, run.clock.share(0.1, 1, 300))
        adviser = Adviser(
            footage, Guesser(game.spec.actions, trials, footage.viewpoint.changes, seed)
        )
    return Dtwi(footage, game.spec.actions, seed, adviser)


def _adversary(shown: Shown, run: Run, game: Game) -> StyleReward:
    return Adversary(_footage(run), run.policy, run.state.recipe, shown)


Builder = Callable[[Run, Game], StyleReward]

WATCHING: dict[str, Builder] = {
    "dtwi": _dtwi,
    "nearest-frame": lambda run, _: NearestFrame(_footage(run)),
    **{name: partial(_adversary, shown) for name, shown in VARIANTS.items()},
}
"""The methods that compare views of the game with views of the recordings."""

STYLE_REWARDS: dict[str, Builder] = {
    "multigail": _multigail,
    "apprenticeship": learnt_reward,
    **WATCHING,
}

NEED_NO_ACTIONS = WATCHING.keys() - {name for name, shown in VARIANTS.items() if shown.action}
