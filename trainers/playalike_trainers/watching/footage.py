"""Recordings as series of views, and how a bot measures up to them."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from playalike.arrays import Floats
from playalike.evaluation.results import Evaluation, Likeness
from playalike.evaluation.trial import EPISODES, Trial, play_for_measures
from playalike.evaluation.verdicts import verdict
from playalike.evaluation.yardstick import PATIENCE
from playalike.games.game import Game
from playalike.games.spec import GameSpec
from playalike.measures.completion import completion
from playalike.recordings.episode import Episode
from playalike.recordings.excerpts import start_of
from playalike.runtime.model import Model
from playalike_trainers.watching.alignment import Matcher, Scales, pace
from playalike_trainers.watching.viewpoints import Viewpoint

REFERENCES = 8
MOST_EPISODES = 40
LONGEST_REFERENCE = 600
LOOSE_CEILING = 0.33
CLEAR_CONTRAST = 0.8
SYMMETRIC = 0.5
"""Play whose mirror image scores this much goes either way round, as a side-scroller's does not."""


class Footage:
    """`series` has the views of each persona's `sources` at the game's pace of decisions.

    `references` are those that a bot is matched with: the typical ones, and their mirror images.
    `ceilings` has the score that a persona's other recordings reach against them: all that a bot
    can be expected to reach.
    """

    def __init__(self, recordings: Sequence[Episode], viewpoint: Viewpoint, game: GameSpec) -> None:
        self.viewpoint, self._game = viewpoint, game
        self.personas = viewpoint.personas
        self.recordings = [[e for e in recordings if e.persona == name] for name in self.personas]
        self.sources = [some[:: -(-len(some) // MOST_EPISODES)] for some in self.recordings]
        self.series = [list(map(self._views, some)) for some in self.sources]
        self._lengths = [[_decisions(e, game) for e in some] for some in self.sources]
        self.longest = PATIENCE * round(max(map(max, self._lengths)))
        self._is_whole = not any(map(start_of, recordings))
        self._scales = Scales.of([views for some in self.series for views in some])
        typical = list(map(_typical, self.series))
        self._typical = [[self.sources[i][j] for j in some] for i, some in enumerate(typical)]
        self.references = [[self.series[i][j] for j in some] for i, some in enumerate(typical)]
        self.ceilings = np.array([self._ceiling(i, some) for i, some in enumerate(typical)])
        mirrors, self._is_symmetric = zip(*map(self._mirrors, range(len(typical))), strict=True)
        for references, mirrored in zip(self.references, mirrors, strict=True):
            references += mirrored
        self._crossed = [
            self._scores([views for j, views in enumerate(some) if j not in places] or some)
            for some, places in zip(self.series, typical, strict=True)
        ]

    @property
    def contrasts(self) -> Floats:
        """For each persona, from 0 to 1: how far a good score shows its style and no other."""
        medians = np.array([np.median(scores, axis=1) for scores in self._crossed])
        np.fill_diagonal(medians, 0)
        return np.asarray(((1 - medians.max(axis=0)) / CLEAR_CONTRAST).clip(0, 1))

    def alike(self, persona: int) -> str | None:
        """A persona that is taken for this one, or this one for it, in half its recordings."""
        names = range(len(self.personas))
        taken = np.array([[np.mean(s.argmax(axis=0) == n) for n in names] for s in self._crossed])
        np.fill_diagonal(taken, 0)
        confusion = np.maximum(taken[persona], taken[:, persona])
        return self.personas[confusion.argmax()] if confusion.max() >= 0.5 else None

    @property
    def is_loose(self) -> bool:
        """Whether even a persona's own recordings match poorly, as in the first person."""
        return bool(self.ceilings.mean() < LOOSE_CEILING)

    def matcher(self, persona: int, references: Sequence[Floats] = ()) -> Matcher:
        """Against the persona's own references, unless others are given."""
        references = references or self.references[persona]
        return Matcher(references, self._scales, len(self.personas), persona)

    def examples(self, persona: int) -> Iterator[tuple[Floats, Floats]]:
        """The views and glimpses of those `references` whose presses are worth copying."""
        mirrored = self._mirrored(persona) if self._is_symmetric[persona] else ()
        episodes = chain(self._typical[persona], mirrored)
        for views, e in zip(self.references[persona], episodes, strict=False):
            yield views, self._paced(e, self.viewpoint.glimpse(e.spec, e.observations))

    def likeness(self, persona: int, played: Sequence[Episode], most_windows: int = 0) -> Likeness:
        """For episodes of a `ViewedGame`, whose last sensor is the view."""
        scores = self._scores([episode.observations[-1] for episode in played])
        lengths = np.array(list(map(len, played)))
        recorded = float(np.median(self._lengths[persona]))
        merits = scores[persona] * np.sqrt(pace(lengths, recorded) if self._is_whole else 1)
        return Likeness(
            persona=self.personas[persona],
            episodes=len(played),
            decisions=sum(map(len, played)),
            recorded_minutes=sum(episode.seconds for episode in self.recordings[persona]) / 60,
            compared_decisions=sum(map(len, self.series[persona])),
            completion=completion(played) or None,
            duration=float(np.median(lengths) / recorded) if self._is_whole else None,
            alignment=float(merits.clip(max=1).mean()),
            recognised=float(np.mean(scores.argmax(axis=0) == persona)),
        )

    def trial(self, game: Game, model: Model, seconds: float) -> Trial:
        """The last word on a model, for the report."""
        mixes = np.eye(len(self.personas), dtype=np.float32)
        played = play_for_measures(game, model, mixes, EPISODES, self, seconds)
        personas = [self.likeness(index, some) for index, some in enumerate(played)]
        verdicts = [verdict(one, self.alike(index)) for index, one in enumerate(personas)]
        evaluation = Evaluation(
            personas=personas, slider=None, verdicts=verdicts, recordings_unseen=False
        )
        return Trial(evaluation, [[] for _ in played], played)

    def _scores(self, series: Sequence[Floats]) -> Floats:
        """(personas, episodes), as shares of the ceilings."""
        scores = [self.matcher(persona).scores(series) for persona in range(len(self.personas))]
        return np.asarray(np.array(scores) / self.ceilings[:, None])

    def _mirrored(self, persona: int) -> Iterator[Episode]:
        return (e for e in map(self.viewpoint.mirrored, self._typical[persona]) if e is not None)

    def _mirrors(self, persona: int) -> tuple[list[Floats], bool]:
        """A level that has been turned round is played as in a mirror, and in the same style.

        That does not hold for a persona whose mirror image is more like another persona. Beside
        the views comes whether the recorded play is itself symmetric.
        """
        images = list(map(self._views, self._mirrored(persona)))
        if not images or (scores := self._scores(images).mean(axis=1)).argmax() != persona:
            return [], False
        return images, bool(scores[persona] > SYMMETRIC)

    def _ceiling(self, persona: int, places: list[int]) -> float:
        references = [self.series[persona][place] for place in places]
        others = [views for i, views in enumerate(self.series[persona]) if i not in places]
        if not others and len(references) > 1:
            references, others = references[1::2], references[::2]
        return max(
            float(np.median(self.matcher(persona, references).scores(others or references))), 1e-3
        )

    def _views(self, episode: Episode) -> Floats:
        return self._paced(episode, self.viewpoint.view(episode.spec, episode.observations))

    def _paced(self, episode: Episode, rows: Floats) -> Floats:
        if episode.spec.timing is not None:
            stride = self._game.seconds_per_decision / episode.spec.seconds_per_decision
            # A clip shorter than one of the game's decisions still shows one step.
            times = np.arange(0, max(len(rows) - 0.5, 1.5 * stride), stride)
            rows = rows[np.rint(times).astype(int).clip(max=len(rows) - 1)]
        return rows[:LONGEST_REFERENCE]


def _decisions(episode: Episode, game: GameSpec) -> float:
    """Its length at the game's pace."""
    return episode.seconds / game.seconds_per_decision if episode.spec.timing else len(episode)


def _typical(series: Sequence[Floats]) -> list[int]:
    """Evenly spread over lengths, leaving out the shortest and longest: those are often mishaps."""
    ordered = sorted(range(len(series)), key=lambda place: len(series[place]))
    places = np.linspace(0.15, 0.85, REFERENCES) * len(ordered)
    return [ordered[place] for place in np.unique(places.astype(int))]
