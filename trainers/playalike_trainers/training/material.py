"""The recordings of a run, divided into what is learnt, what is checked and what is judged by."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from playalike.errors import InputError
from playalike.evaluation.yardstick import Yardstick
from playalike.games.spec import GameSpec
from playalike.recordings.consistency import require_consistent
from playalike.recordings.episode import Episode
from playalike.recordings.reading import read_recordings
from playalike.recordings.splitting import hold_out, split_long, without_impossible_actions
from playalike.runtime.experience import Experience
from playalike.runtime.metadata import ModelMetadata

HELD_OUT_SHARE = 0.15
VALIDATION_SHARE = 0.08
FEWEST_DECISIONS = 10
ROUND_SECONDS = 3.0

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Material:
    """Cloning learns `training` and stops by `validation`. Only the report sees `held_out`."""

    spec: GameSpec
    personas: tuple[str, ...]
    whole: list[Episode]
    training: list[Episode]
    validation: list[Episode]
    held_out: list[Episode]
    has_actions: bool

    @classmethod
    def read(cls, recordings: Path, seed: int) -> Self:
        whole = without_impossible_actions(split_long(_labelled(recordings)))
        spec = require_consistent(whole)
        has_actions = not spec.actions.is_empty
        if has_actions and not spec.own_sensors:
            raise InputError(
                f"The agent in {recordings} has no sensors, so a model would have nothing to go "
                "by. Add observations to the Agent and record again."
            )
        personas = tuple(sorted({e.persona or "" for e in whole}, key=lambda n: (n.casefold(), n)))
        for persona in personas:
            total = sum(len(episode) for episode in whole if episode.persona == persona)
            if total < FEWEST_DECISIONS:
                raise InputError(
                    f"{recordings} holds only {total} decisions of {persona}. Record more of it, "
                    "or move its folder away."
                )
        kept, held_out = hold_out(whole, HELD_OUT_SHARE, seed)
        training, validation = hold_out(kept, VALIDATION_SHARE, seed)
        validation, held_out = _covering(validation, kept), _covering(held_out, kept)
        return cls(spec, personas, whole, training, validation, held_out, has_actions)

    def standing_in(self, spec: GameSpec, wanderings: list[Episode]) -> Self:
        """For footage: random play in the game, from which only the sensors' sizes are taken."""
        return type(self)(spec, self.personas, wanderings, wanderings, wanderings, [], False)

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
            sensors=self.spec.own_sensors,
            actions=self.spec.actions,
            timing=self.spec.timing,
        )
        if self.has_actions:
            spared = {id(episode) for episode in self.held_out} - set(map(id, self.learnt))
            metadata.judges_completion = any(episode.completed for episode in self.whole)
            metadata.experience = Experience.of(self.whole)
            metadata.learnt_from = tuple(e.fingerprint for e in self.whole if id(e) not in spared)
        return metadata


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
