"""Plays a model at every mix, and measures what it did."""

from dataclasses import dataclass

import numpy as np

from playalike.arrays import Floats
from playalike.evaluation.results import Evaluation
from playalike.evaluation.sliding import mixes_to_try, read_slider
from playalike.evaluation.verdicts import verdict
from playalike.evaluation.yardstick import Standard, Yardstick
from playalike.games.game import Game
from playalike.games.spec import PROBE, VIEW
from playalike.progress import progress
from playalike.recordings.episode import Episode
from playalike.runtime.model import Model
from playalike.runtime.model_player import play_mixes

EPISODES = 120
SHARE_FOR_A_MIX = 4
"""A blend is played for one in this many of the episodes that a pure persona gets."""


@dataclass(frozen=True)
class Trial:
    """`played` has each persona's episodes at full weight, and `recorded` their counterparts."""

    evaluation: Evaluation
    recorded: list[list[Episode]]
    played: list[list[Episode]]


def play_for_measures(
    game: Game,
    model: Model,
    mixes: Floats,
    each: int,
    standard: Standard,
    seconds: float | None = None,
) -> list[list[Episode]]:
    """The episodes of each mix, holding only the sensors that the measures read."""
    keep = {sensor.name for sensor in game.spec.own_sensors if sensor.is_plain_vector} | {
        PROBE,
        VIEW,
    }
    played: list[list[Episode]] = [[] for _ in mixes]
    episodes = play_mixes(
        game, model, mixes, each, keep=keep, longest=standard.longest, seconds=seconds
    )
    with progress("Evaluating", each * len(mixes)) as bar:
        for done, (row, episode) in enumerate(episodes, 1):
            played[row].append(episode)
            bar.update(done)
    return played


def run_trial(
    game: Game,
    model: Model,
    yardstick: Yardstick,
    *,
    recordings_unseen: bool,
    episodes: int = EPISODES,
    seconds: float | None = None,
) -> Trial:
    """About `episodes` for each persona. With `seconds`, a slow game plays fewer."""
    count = len(model.personas)
    mixes = mixes_to_try(count)
    repeats = np.where(mixes.max(axis=1) == 1, min(SHARE_FOR_A_MIX, episodes), 1)
    rows = np.repeat(np.arange(len(mixes)), repeats)
    each = -(-episodes // SHARE_FOR_A_MIX)
    by_mix: list[list[Episode]] = [[] for _ in mixes]
    for row, some in zip(
        rows, play_for_measures(game, model, mixes[rows], each, yardstick, seconds), strict=True
    ):
        by_mix[row] += some
    played = [by_mix[row] for row in mixes.argmax(axis=0)]
    personas = [yardstick.likeness(index, some) for index, some in enumerate(played)]
    holds = model.metadata is not None and model.metadata.blending == "hold"
    by_episode = holds or not yardstick.traits_tell
    evaluation = Evaluation(
        personas=personas,
        slider=read_slider(yardstick, mixes, by_mix, by_episode) if count > 1 else None,
        verdicts=[verdict(one, yardstick.alike(index)) for index, one in enumerate(personas)],
        recordings_unseen=recordings_unseen,
    )
    return Trial(evaluation, yardstick.compared, played)
