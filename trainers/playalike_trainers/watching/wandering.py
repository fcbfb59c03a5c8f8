"""Random play in the live game, from which footage borrows what it lacks."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from playalike.arrays import Bools
from playalike.games.conformance import random_actions
from playalike.games.game import Actions, Decisions, Game
from playalike.games.spec import SCREEN, VIEW, ActionSpec
from playalike.progress import progress
from playalike.recordings.episode import Episode
from playalike.runtime.rollout import Rollout
from playalike_trainers.imitation.exploring import allows, handlike_actions

WANDERINGS, LONGEST_WANDERING = 24, 100
TRIAL_DECISIONS, LONGEST_TRIAL = 15_000, 127
LETTING_GO = 0.2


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


class _Holder:
    """Holds each control for a while of its own, since momentum hides what a mere tap does."""

    def __init__(self, spec: ActionSpec, seed: int) -> None:
        self._spec, self._random = spec, np.random.default_rng(seed)
        self._held: dict[int, np.ndarray] = {}

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        ids, axes = decisions.ids.tolist(), self._spec.continuous
        fresh = handlike_actions(self._spec, decisions, self._random)
        held = np.stack(list(map(self._held.get, ids, fresh)))
        keeps = self._random.random(held.shape) > LETTING_GO
        actions = np.where(keeps & allows(self._spec, decisions, held)[:, None], held, fresh)
        self._held.update(zip(ids, actions, strict=True))
        return Actions(actions[:, :axes], actions[:, axes:].astype(np.int32))


def try_controls(game: Game, seed: int, seconds: float) -> Iterator[Episode]:
    """Episodes that hold only the view. The first to end after `seconds` ends them all."""
    player, deadline, done = _Holder(game.spec.actions, seed), time.monotonic() + seconds, 0
    rollout = Rollout(game, player, None, keep={VIEW}, longest=LONGEST_TRIAL)
    with progress("Trying the controls", TRIAL_DECISIONS) as bar:
        for _, episode in rollout:
            done += len(episode)
            bar.update(min(done, TRIAL_DECISIONS))
            yield episode
            if done >= TRIAL_DECISIONS or time.monotonic() > deadline:
                break
    yield from (episode for _, episode in rollout.unfinished() if len(episode))
