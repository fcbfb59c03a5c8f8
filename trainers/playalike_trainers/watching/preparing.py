"""Gets footage and a live game ready to be compared."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from playalike.arrays import Bools
from playalike.games.conformance import random_actions
from playalike.games.game import Actions, Decisions, Game
from playalike.games.spec import SCREEN, ActionSpec, GameSpec
from playalike.recordings.episode import Episode
from playalike.recordings.manifest import find_manifest, read_manifest
from playalike.runtime.rollout import Rollout
from playalike_trainers.discovery.encoder import load_encoder, save_encoder
from playalike_trainers.discovery.encoder_training import train_encoder
from playalike_trainers.watching.viewpoints import ScreenViewpoint, StateViewpoint, Viewpoint

WANDERINGS, LONGEST_WANDERING = 24, 100


def is_video(spec: GameSpec) -> bool:
    """Whether recordings can be compared with the game only through their picture."""
    return not any(sensor.is_plain_vector for sensor in spec.own_sensors)


def needs_screen(spec: GameSpec) -> bool:
    return is_video(spec) and spec.index_of(SCREEN) is not None


def choose_viewpoint(
    recordings: Path,
    episodes: Sequence[Episode],
    aimless: Sequence[Episode],
    kept: Path,
    earlier: Path | None,
    seed: int,
) -> Viewpoint:
    """The frame encoder is the manifest's, an `earlier` run's, or else a new one.

    A copy is `kept`, so that going on from this run compares in the same terms.
    """
    if not is_video(episodes[0].spec):
        return StateViewpoint(episodes, aimless)
    if (manifest := find_manifest(recordings)) and (name := read_manifest(manifest).encoder):
        encoder = load_encoder(manifest.parent / name)
    elif earlier is not None and earlier.exists():
        encoder = load_encoder(earlier)
    else:
        encoder = train_encoder(episodes, seed=seed)
    save_encoder(encoder, kept)
    return ScreenViewpoint(episodes, aimless, encoder)


class _Wanderer:
    def __init__(self, spec: ActionSpec, seed: int) -> None:
        self._spec, self._random = spec, np.random.default_rng(seed)

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        return random_actions(self._spec, decisions, self._random)


def wander(game: Game, personas: Sequence[str], seed: int) -> list[Episode]:
    """A little random play, which shows the sizes of the game's sensors, and what is no style."""
    keep = {sensor.name for sensor in game.spec.own_sensors} | {SCREEN}
    player = _Wanderer(game.spec.actions, seed)
    rollout = Rollout(
        game, player, max(WANDERINGS, len(personas)), keep=keep, longest=LONGEST_WANDERING
    )
    return [replace(e, persona=personas[e.index % len(personas)]) for _, e in rollout]
