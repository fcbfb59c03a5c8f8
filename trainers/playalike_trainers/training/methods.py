"""The methods of live training. They differ only in the style reward that PPO is given."""

from collections.abc import Callable

from playalike.games.game import Game
from playalike_trainers.apprenticeship.methods import learnt_reward
from playalike_trainers.imitation.multigail import MultiGail
from playalike_trainers.imitation.style import StyleReward
from playalike_trainers.training.run import Run


def _multigail(run: Run, game: Game) -> StyleReward:
    return MultiGail(run.policy, run.training, run.state.recipe)


STYLE_REWARDS: dict[str, Callable[[Run, Game], StyleReward]] = {
    "multigail": _multigail,
    "apprenticeship": learnt_reward,
}
