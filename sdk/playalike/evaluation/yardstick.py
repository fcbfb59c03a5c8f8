"""Recordings, arranged for holding play against them."""

from collections.abc import Container, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from playalike.arrays import Floats
from playalike.evaluation.results import Likeness
from playalike.measures import divergence
from playalike.measures.completion import completion, duration, ended
from playalike.measures.slider import TraitMeter
from playalike.measures.tell_apart import tell_apart_accuracy
from playalike.measures.traits import actions_of
from playalike.recordings.episode import Episode

PATIENCE = 4
"""A bot's episode is cut off at this many times the longest recorded one."""

LONGEST_ENDLESS = 600
CLEAR_TRAITS = 0.7


def prefer_unseen(
    episodes: Sequence[Episode], learnt: Container[str]
) -> tuple[list[Episode], bool]:
    """Those whose fingerprints were not `learnt`, and whether every persona has some.

    A persona that has none keeps all of its own.
    """
    unseen = [episode for episode in episodes if episode.fingerprint not in learnt]
    covered = {episode.persona for episode in unseen}
    seen = [episode for episode in episodes if episode.persona not in covered]
    return unseen + seen, not seen


class Standard(Protocol):
    """What a persona's play can be held against. Episodes are cut off after `longest` decisions."""

    personas: tuple[str, ...]
    longest: int

    def likeness(self, persona: int, played: Sequence[Episode], most_windows: int) -> Likeness: ...


class Yardstick:
    """Play is compared with `compared`; bins, traits, completion and duration come from `whole`."""

    def __init__(
        self, personas: Sequence[str], whole: Sequence[Episode], compared: Sequence[Episode]
    ) -> None:
        self.personas = tuple(personas)
        self.whole = [[e for e in whole if e.persona == name] for name in personas]
        self.compared = [[e for e in compared if e.persona == name] for name in personas]
        self.judges_completion = any(episode.completed for episode in whole)
        self.bins = divergence.ActionBins.of(actions_of(whole), whole[0].spec.actions.branches)
        longest = max(map(len, whole))
        self.longest = PATIENCE * longest if ended(whole) else min(longest, LONGEST_ENDLESS)

    @cached_property
    def traits(self) -> TraitMeter:
        return TraitMeter(self.whole)

    def completion(self, played: Sequence[Episode]) -> float | None:
        return completion(played) if self.judges_completion else None

    def likeness(
        self, persona: int, played: Sequence[Episode], most_windows: int = 2000
    ) -> Likeness:
        whole, compared = self.whole[persona], self.compared[persona]
        recorded = actions_of(compared)
        pairs = list(zip(*map(self.bins.histograms, (recorded, actions_of(played))), strict=True))
        worst = {
            measure: max(measure(*pair) for pair in pairs)
            for measure in (
                divergence.jensen_shannon,
                divergence.kullback_leibler,
                divergence.chi_squared,
                divergence.wasserstein,
            )
        }
        return Likeness(
            persona=self.personas[persona],
            episodes=len(played),
            decisions=sum(map(len, played)),
            recorded_minutes=sum(episode.seconds for episode in whole) / 60,
            compared_decisions=len(recorded),
            completion=self.completion(played),
            recorded_completion=self.completion(ended(whole)) if ended(whole) else None,
            duration=duration(played, whole),
            divergence=worst[divergence.jensen_shannon],
            divergence_floor=self._floor(compared),
            kullback_leibler=worst[divergence.kullback_leibler],
            chi_squared=worst[divergence.chi_squared],
            wasserstein=worst[divergence.wasserstein],
            tell_apart=tell_apart_accuracy(compared, played, most_windows),
        )

    @cached_property
    def readings(self) -> Floats:
        """(personas, personas): the mean shares that traits find in each one's episodes."""
        shares = [[self.traits.shares([e]) for e in episodes[:40]] for episodes in self.whole]
        return np.array([np.mean(some, axis=0) for some in shares])

    @property
    def traits_tell(self) -> bool:
        """False where personas differ in where they go or when, more than in what they press."""
        return bool(self.readings.diagonal().min() > CLEAR_TRAITS)

    def alike(self, persona: int) -> str | None:
        """Another persona whose recordings a classifier cannot tell from this one's."""
        if len(self.personas) < 2:
            return None
        shares = self.readings[persona]
        if shares[persona] > 0.85:
            return None
        nearest = max((o for o in range(len(shares)) if o != persona), key=lambda o: shares[o])
        accuracy = tell_apart_accuracy(self.whole[persona], self.whole[nearest], 600)
        return self.personas[nearest] if accuracy is not None and accuracy < 0.6 else None

    def _floor(self, episodes: Sequence[Episode]) -> float | None:
        actions = actions_of(episodes)
        half = len(actions) // 2
        return self.bins.divergence(actions[:half], actions[half:]) if half else None
