"""The recordings of a run, divided into what is learnt, what is checked and what is judged by."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from playalike.errors import InputError
from playalike.evaluation.yardstick import Yardstick
from playalike.games.spec import GameSpec
from playalike.recordings.consistency import newest_spec, require_consistent
from playalike.recordings.episode import Episode, personas_of
from playalike.recordings.reading import read_recordings
from playalike.recordings.sensing import sensed_as
from playalike.recordings.splitting import hold_out, split_long, without_impossible_actions
from playalike.runtime.experience import Experience
from playalike.runtime.metadata import ModelMetadata
from playalike_trainers.training.inputs import Inputs

HELD_OUT_SHARE = 0.15
VALIDATION_SHARE = 0.08
FEWEST_DECISIONS = 10
ROUND_SECONDS = 3.0

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Material:
    """Cloning learns `training` and stops by `validation`. Only the report sees `held_out`.

    Episodes with actions have the own sensors of `spec`, which are those that the network reads.
    """

    spec: GameSpec
    inputs: Inputs
    personas: tuple[str, ...]
    whole: list[Episode]
    training: list[Episode]
    validation: list[Episode]
    held_out: list[Episode]
    has_actions: bool

    @classmethod
    def of(cls, play: Sequence[Episode], inputs: Inputs, seed: int) -> Self:
        personas, spec = personas_of(play), newest_spec(play)
        if spec.actions.is_empty:
            spec = require_consistent(play)
            whole = sensed_as(play, spec, "the other recordings")
        else:
            spec = replace(spec, sensors=inputs.spec.sensors)
            whole = sensed_as(inputs.named(play), inputs.spec, inputs.source)
        _require_enough(whole, personas)
        kept, held_out = hold_out(whole, HELD_OUT_SHARE, seed)
        training, validation = hold_out(kept, VALIDATION_SHARE, seed)
        parts = training, _covering(validation, kept), _covering(held_out, kept)
        return cls(spec, inputs, personas, whole, *parts, has_actions=not spec.actions.is_empty)

    def standing_in(self, wanderings: list[Episode]) -> Self:
        """For footage: random play in the game, from which only the sensors' sizes are taken."""
        parts = wanderings, wanderings, wanderings
        return type(self)(self.inputs.spec, self.inputs, self.personas, *parts, [], False)

    @property
    def learnt(self) -> list[Episode]:
        return self.training + self.validation

    @property
    def decisions_per_round(self) -> float:
        """Long enough for runs of actions to stay whole, short enough to fit an episode thrice."""
        typical = float(np.median([len(episode) for episode in self.whole]))
        return max(min(ROUND_SECONDS / self.spec.seconds_per_decision, typical / 3), 8)

    def yardstick(self, compared: list[Episode]) -> Yardstick:
        return Yardstick(self.personas, self.whole, compared)

    def metadata(self) -> ModelMetadata:
        metadata = ModelMetadata(
            personas=self.personas,
            behaviour=self.spec.behaviour,
            sensors=self.inputs.agent.own_sensors,
            used=self.inputs.places,
            actions=self.spec.actions,
            timing=self.spec.timing,
        )
        if self.has_actions:
            spared = {id(episode) for episode in self.held_out} - set(map(id, self.learnt))
            metadata.judges_completion = any(episode.completed for episode in self.whole)
            metadata.experience = Experience.of(self.whole)
            metadata.learnt_from = tuple(e.fingerprint for e in self.whole if id(e) not in spared)
        return metadata


def read_play(recordings: Path) -> list[Episode]:
    """What there is to train on, checked as far as that takes no game."""
    play = without_impossible_actions(split_long(_labelled(recordings)))
    if not play:
        raise InputError(f"{recordings} holds no action that the agent can take. Record again.")
    _require_enough(play, personas_of(play))
    return play


def _require_enough(play: Sequence[Episode], personas: Sequence[str]) -> None:
    for persona in personas:
        total = sum(len(episode) for episode in play if episode.persona == persona)
        if total < FEWEST_DECISIONS:
            raise InputError(
                f"The recordings hold only {total} decisions of {persona}. Record more of it, "
                "or move its folder away."
            )


def _labelled(recordings: Path) -> list[Episode]:
    episodes = read_recordings(recordings)
    labelled = [episode for episode in episodes if episode.persona is not None]
    if not labelled:
        raise InputError(
            f"The recordings in {recordings} have no personas. Put each style's files in a "
            "subfolder named after it, or let `playalike discover` find the styles."
        )
    if loose := sorted({str(episode.file) for episode in episodes if episode.persona is None}):
        logger.warning("Left out, as they are in no persona's folder: %s", ", ".join(loose))
    return labelled


def _covering(spared: list[Episode], kept: list[Episode]) -> list[Episode]:
    """A persona with too little play to spare any is checked on what it learnt."""
    covered = {episode.persona for episode in spared}
    return spared + [episode for episode in kept if episode.persona not in covered]
