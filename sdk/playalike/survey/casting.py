"""Chooses the stretches of play that a survey shows, by one rule for people and for bots."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from playalike.errors import InputError
from playalike.games.address import open_game
from playalike.games.spec import SCREEN
from playalike.recordings.episode import Episode
from playalike.recordings.sensing import sensed_as
from playalike.recordings.splitting import by_persona
from playalike.runtime.model import Model
from playalike.runtime.model_player import play_mixes
from playalike.survey.filming import has_pictures

LATEST_START_SECONDS = 30
EPISODES_FOR_A_CLIP = 2


@dataclass(frozen=True)
class Scene:
    episode: Episode
    rows: range


def cast(
    episodes: Sequence[Episode], count: int, seconds: float, random: np.random.Generator, of: object
) -> list[Scene]:
    """One scene from each of `count` episodes, with the personas taking turns."""
    length = max(round(seconds / episodes[0].spec.seconds_per_decision), 1)
    shuffled = (episodes[place] for place in random.permutation(len(episodes)))
    groups = by_persona(episode for episode in shuffled if len(episode) >= length).values()
    chosen = [e for turn in zip_longest(*groups) for e in turn if e is not None][:count]
    if len(chosen) < count:
        raise InputError(
            f"{of} has {len(chosen)} episodes of {seconds:g} s or more, and {count} are needed. "
            "Ask for fewer --clips or fewer --seconds."
        )
    latest = _latest_start(chosen[0])
    starts = (int(random.integers(min(len(e) - length, latest) + 1)) for e in chosen)
    return [Scene(e, range(at, at + length)) for e, at in zip(chosen, starts, strict=True)]


def play_opposite(
    scenes: Sequence[Scene], model: Path, game: str, behaviour: str | None, seed: int
) -> list[Episode]:
    """Lets the model play the persona of each scene, or its equal mix where it has no such one."""
    bot, example = Model(model, seed), scenes[0].episode
    remedy = "Give recordings of the game that the model plays, or videos of both."
    sensed_as([example], bot.spec, str(model), remedy)
    personas = [scene.episode.persona for scene in scenes]
    mixes = np.array([[name == own for own in bot.personas] for name in personas], np.float32)
    screen, longest = has_pictures(example), _latest_start(example) + len(scenes[0].rows)
    with open_game(
        game, seed=seed, agents=len(scenes), behaviour=behaviour, screen=screen, like=bot.spec
    ) as live:
        if screen and live.spec.index_of(SCREEN) is None:
            raise InputError(
                f"{game} sends no screen. Add the screen sensor, as in the recordings."
            )
        keep = {SCREEN} if screen else None
        played = play_mixes(live, bot, mixes, EPISODES_FOR_A_CLIP, keep=keep, longest=longest)
        # A game that does not state its timing still has to be shown at the recordings' pace.
        return [
            replace(e, persona=personas[row], spec=replace(e.spec, timing=example.spec.timing))
            for row, e in played
        ]


def _latest_start(episode: Episode) -> int:
    return round(LATEST_START_SECONDS / episode.spec.seconds_per_decision)
