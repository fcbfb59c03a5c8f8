"""Recordings as series of views, and how a bot measures up to them."""

from collections.abc import Sequence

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
from playalike_trainers.watching.alignment import Matcher, Scales
from playalike_trainers.watching.viewpoints import Viewpoint

REFERENCES = 8
MOST_EPISODES = 40
LONGEST_REFERENCE = 600


class Footage:
    """`series` has the views of each persona's `sources` at the game's pace of decisions.

    `ceilings` has the score that a persona's other recordings reach against its references: all
    that a bot can be expected to reach.
    """

    def __init__(
        self,
        personas: Sequence[str],
        recordings: Sequence[Episode],
        viewpoint: Viewpoint,
        game: GameSpec,
    ) -> None:
        self.personas = tuple(personas)
        self.recordings = [[e for e in recordings if e.persona == name] for name in personas]
        self.sources = [some[:: -(-len(some) // MOST_EPISODES)] for some in self.recordings]
        self.series = [[_series(e, viewpoint, game) for e in some] for some in self.sources]
        everyone = [views for some in self.series for views in some]
        self._lengths = [[_decisions(e, game) for e in some] for some in self.sources]
        self.longest = PATIENCE * round(max(map(max, self._lengths)))
        self._is_whole = not any(map(start_of, recordings))
        self._scales, self._viewed = Scales.of(everyone), viewpoint.personas
        typical = list(map(_typical, self.series))
        self._references = [[self.series[i][j] for j in some] for i, some in enumerate(typical)]
        self.ceilings = np.array([self._ceiling(i, some) for i, some in enumerate(typical)])
        mirrors = [
            self._mirrors(persona, [self.sources[persona][j] for j in some], viewpoint, game)
            for persona, some in enumerate(typical)
        ]
        for references, mirrored in zip(self._references, mirrors, strict=True):
            references += mirrored

    def matcher(self, persona: int, references: Sequence[Floats] = ()) -> Matcher:
        """Against the persona's typical recordings, unless others are given."""
        telltales = len(self._viewed), self._viewed.index(self.personas[persona])
        return Matcher(references or self._references[persona], self._scales, *telltales)

    def likeness(self, persona: int, played: Sequence[Episode], most_windows: int = 0) -> Likeness:
        """For episodes of a `ViewedGame`, whose last sensor is the view."""
        scores = self._scores([episode.observations[-1] for episode in played])
        duration = float(np.median(list(map(len, played))) / np.median(self._lengths[persona]))
        return Likeness(
            persona=self.personas[persona],
            episodes=len(played),
            decisions=sum(map(len, played)),
            recorded_minutes=sum(episode.seconds for episode in self.recordings[persona]) / 60,
            compared_decisions=sum(map(len, self.series[persona])),
            completion=completion(played) or None,
            duration=duration if self._is_whole else None,
            alignment=float(scores[persona].clip(max=1).mean()),
            recognised=float(np.mean(scores.argmax(axis=0) == persona)),
        )

    def trial(self, game: Game, model: Model, seconds: float) -> Trial:
        """The last word on a model, for the report."""
        mixes = np.eye(len(self.personas), dtype=np.float32)
        played = play_for_measures(game, model, mixes, EPISODES, self, seconds)
        personas = [self.likeness(index, some) for index, some in enumerate(played)]
        verdicts = [verdict(likeness, None) for likeness in personas]
        evaluation = Evaluation(
            personas=personas, slider=None, verdicts=verdicts, recordings_unseen=False
        )
        return Trial(evaluation, [[] for _ in played], played)

    def _scores(self, series: Sequence[Floats]) -> Floats:
        """(personas, episodes), as shares of the ceilings."""
        scores = [self.matcher(persona).scores(series) for persona in range(len(self.personas))]
        return np.asarray(np.array(scores) / self.ceilings[:, None])

    def _mirrors(
        self, persona: int, episodes: Sequence[Episode], viewpoint: Viewpoint, game: GameSpec
    ) -> list[Floats]:
        """A level that has been turned round is played as in a mirror, and in the same style.

        That does not hold for a persona whose mirror image is more like another persona.
        """
        images = [_series(e, viewpoint, game) for e in map(viewpoint.mirrored, episodes) if e]
        return images if images and self._scores(images).mean(axis=1).argmax() == persona else []

    def _ceiling(self, persona: int, places: list[int]) -> float:
        references = [self.series[persona][place] for place in places]
        others = [views for i, views in enumerate(self.series[persona]) if i not in places]
        if not others and len(references) > 1:
            references, others = references[1::2], references[::2]
        return max(
            float(np.median(self.matcher(persona, references).scores(others or references))), 1e-3
        )


def _decisions(episode: Episode, game: GameSpec) -> float:
    """Its length at the game's pace."""
    return episode.seconds / game.seconds_per_decision if episode.spec.timing else len(episode)


def _series(episode: Episode, viewpoint: Viewpoint, game: GameSpec) -> Floats:
    views = viewpoint.view(episode.spec, episode.observations)
    if episode.spec.timing is not None:
        times = np.arange(
            0, len(views) - 0.5, game.seconds_per_decision / episode.spec.seconds_per_decision
        )
        views = views[np.rint(times).astype(int)]
    return views[:LONGEST_REFERENCE]


def _typical(series: Sequence[Floats]) -> list[int]:
    """Evenly spread over lengths, leaving out the shortest and longest: those are often mishaps."""
    ordered = sorted(range(len(series)), key=lambda place: len(series[place]))
    places = np.linspace(0.15, 0.85, REFERENCES) * len(ordered)
    return [ordered[place] for place in np.unique(places.astype(int))]
