"""Compares the episodes of one mix on two builds.

The risk of a false alarm is shared out in advance among the mixes, the measures and the places.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from playalike.arrays import Floats, Ints
from playalike.playtesting.locating import Records, Visits
from playalike.playtesting.results import Change, Measure
from playalike.playtesting.statistics import (
    chance_of_rise,
    mean_change_interval,
    risk_for_each,
    share_change_interval,
)

FALSE_ALARM_RISK = 0.01
RISK_SHARES = {"completion": 0.7, "delay": 0.18, "duration": 0.04, "event": 0.04, "area": 0.04}
FEWEST_EPISODES = 10
MOST_EVENTS = 30
MOST_DELAYS = 5

# With thousands of episodes, differences that no player would notice become certain. Shares must
# move by this much, and means by this part of themselves.
LEAST_CHANGES = {"completion": 0.02, "delay": 0.02, "duration": 0.1, "event": 0.25, "area": 0.1}


@dataclass(frozen=True)
class Comparison:
    """`risk` is this mix's part of the whole, and `near` is None without a probe."""

    mix: str
    before: Records
    after: Records
    risk: float
    judges_completion: bool
    near: float | None

    def changes(self) -> list[Change]:
        completion = [self._completion()] if self.judges_completion else []
        changes = [*completion, *self._places(), *self._duration(), *self._events()]
        if any(change.significant and not change.worse for change in completion):
            # A mended build plays differently in every other way too.
            return [change.model_copy(update={"worse": False}) for change in changes]
        return changes

    @property
    def _counts(self) -> tuple[int, int]:
        return len(self.before), len(self.after)

    def _completion(self) -> Change:
        before, after = (sum(e.completed for e in side) for side in (self.before, self.after))
        # Only a fall raises an alarm, so a rise takes none of the risk.
        return self._share_change(
            "completion", before, after, self.risk * RISK_SHARES["completion"]
        )

    def _places(self) -> Iterator[Change]:
        if self.near is not None and all(any(e.path for e in s) for s in (self.before, self.after)):
            visits = Visits(self.before, self.after, self.near)
            yield from self._delays(visits)
            yield self._area(visits)

    def _delays(self, visits: Visits) -> Iterator[Change]:
        """Each place at which more episodes linger; or else the one that comes closest to it."""
        tally = visits.lingered()
        cells = visits.peaks(tally.sum(axis=0))
        chances, risk = self._test_rises("delay", tally[:, cells], self._counts)
        for rank, cell in enumerate(cells[np.argsort(chances)[:MOST_DELAYS]]):
            change = self._share_change("delay", tally[0, cell], tally[1, cell], risk)
            if change.worse:
                yield _at(change, visits.hub(cell))
            elif rank == 0:
                yield _at(change, visits.centres[cell])

    def _area(self, visits: Visits) -> Change:
        """The place that has lost the most episodes, of those that have lost half of theirs."""
        tally = visits.came()
        chances, risk = self._test_rises("area", tally[::-1], self._counts[::-1])
        halved = tally[1] / len(self.after) <= tally[0] / len(self.before) / 2
        cell = int(np.argmin(chances - halved))
        change = self._share_change("area", tally[0, cell], tally[1, cell], risk)
        lost = change.worse and bool(halved[cell])
        return _at(
            change.model_copy(update={"significant": lost, "worse": lost}), visits.centres[cell]
        )

    def _test_rises(
        self, measure: Measure, tally: Ints, counts: tuple[int, int]
    ) -> tuple[Floats, float]:
        risk = risk_for_each(tally.sum(axis=0), counts, self.risk * RISK_SHARES[measure])
        return chance_of_rise(tally[0], tally[1], counts), risk

    def _share_change(self, measure: Measure, before: int, after: int, risk: float) -> Change:
        shares = before / len(self.before), after / len(self.after)
        rose = shares[1] > shares[0]
        chance = (
            chance_of_rise(before, after, self._counts)
            if rose
            else chance_of_rise(after, before, self._counts[::-1])
        )
        significant = chance <= risk and abs(shares[1] - shares[0]) >= LEAST_CHANGES[measure]
        return Change(
            mix=self.mix,
            measure=measure,
            before=shares[0],
            after=shares[1],
            interval=share_change_interval(before, after, self._counts, risk),
            significant=bool(significant),
            worse=bool(significant and rose == (measure == "delay")),
        )

    def _duration(self) -> Iterator[Change]:
        before, after = (
            np.array([e.seconds for e in side if e.completed or not self.judges_completion])
            for side in (self.before, self.after)
        )
        if min(len(before), len(after)) >= FEWEST_EPISODES:
            yield self._mean_change("duration", "", before, after, 1)

    def _events(self) -> Iterator[Change]:
        seen = Counter(name for episode in (*self.before, *self.after) for name in episode.events)
        names = sorted(name for name, _ in seen.most_common(MOST_EVENTS))
        for name in names:
            before, after = (
                np.array([episode.events.get(name, 0) for episode in side], float)
                for side in (self.before, self.after)
            )
            yield self._mean_change("event", name, before, after, len(names))

    def _mean_change(
        self,
        measure: Literal["duration", "event"],
        name: str,
        before: Floats,
        after: Floats,
        tests: int,
    ) -> Change:
        risk = self.risk * RISK_SHARES[measure] / tests / 2
        low, high = mean_change_interval(before, after, risk)
        change = after.mean() - before.mean()
        significant = low * high > 0 and abs(change) >= LEAST_CHANGES[measure] * before.mean()
        # Only a quicker way to the goal is known to be no harm.
        harmless = measure == "duration" and self.judges_completion and change < 0
        return Change(
            mix=self.mix,
            measure=measure,
            name=name,
            before=before.mean(),
            after=after.mean(),
            interval=(low, high),
            significant=bool(significant),
            worse=bool(significant and not harmless),
        )


def _at(change: Change, place: Floats) -> Change:
    return change.model_copy(update={"position": tuple(float(f"{x:.6g}") for x in place)})
