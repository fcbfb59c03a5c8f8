"""Compares the episodes of one mix on two builds.

The risk of a false alarm is shared out among mixes and measures in advance (Bonferroni), so the
intervals on the page and the alarms always agree.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from playalike.arrays import Floats
from playalike.playtesting.intervals import mean_change_interval, share_change_interval
from playalike.playtesting.locating import Visits
from playalike.playtesting.results import Change, EpisodeRecord

FALSE_ALARM_RISK = 0.01
RISK_SHARES = {"completion": 0.7, "stalling": 0.15, "duration": 0.05, "event": 0.05, "area": 0.05}
FEWEST_EPISODES = 10
MOST_EVENTS = 30

# With thousands of episodes, differences that no player would notice become certain.
LEAST_SHARE_CHANGE = 0.02
LEAST_RELATIVE_CHANGE = {"duration": 0.1, "event": 0.25}
LEAST_AREA_CHANGE = 0.1

Records = Sequence[EpisodeRecord]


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
        shares = [self._share_change("completion")] if self.judges_completion else []
        shares.append(self._share_change("stalling"))
        changes = [*shares, *self._duration(), *self._area(), *self._events()]
        if any(c.significant for c in shares) and not any(c.worse for c in shares):
            # A mended build plays differently in every other way too.
            return [change.model_copy(update={"worse": False}) for change in changes]
        return changes

    def _share_change(self, measure: Literal["completion", "stalling"]) -> Change:
        hits = [
            sum(e.completed if measure == "completion" else e.stalled for e in side)
            for side in (self.before, self.after)
        ]
        # Only a change for the worse raises an alarm, so that side has the whole of the risk.
        risk = self.risk * RISK_SHARES[measure]
        low, high = share_change_interval(hits[0], len(self.before), hits[1], len(self.after), risk)
        before, after = hits[0] / len(self.before), hits[1] / len(self.after)
        significant = bool(low * high > 0) and abs(after - before) >= LEAST_SHARE_CHANGE
        return Change(
            mix=self.mix,
            measure=measure,
            before=before,
            after=after,
            interval=(float(low), float(high)),
            significant=significant,
            worse=significant and (after < before if measure == "completion" else after > before),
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
        low, high = mean_change_interval(
            before, after, self.risk * RISK_SHARES[measure] / tests / 2
        )
        change = after.mean() - before.mean()
        significant = (
            low * high > 0 and abs(change) >= LEAST_RELATIVE_CHANGE[measure] * before.mean()
        )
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

    def _area(self) -> Iterator[Change]:
        """The share of episodes that come to the place that has lost the most of them."""
        if self.near is None or not all(any(e.path for e in s) for s in (self.before, self.after)):
            return
        visits = Visits(self.before, self.after, self.near)
        # Choosing cells by both builds' visits together says nothing about their difference.
        tested = np.flatnonzero(visits.before + visits.after >= FEWEST_EPISODES)
        if not len(tested):
            return
        counts = len(self.before), len(self.after)
        risk = self.risk * RISK_SHARES["area"] / len(tested)
        hits = visits.before[tested], visits.after[tested]
        low, high = share_change_interval(hits[0], counts[0], hits[1], counts[1], risk)
        before, after = hits[0] / counts[0], hits[1] / counts[1]
        lost = (high < 0) & (after <= before / 2) & (before - after >= LEAST_AREA_CHANGE)
        cell = int(np.argmin(high - lost))
        x, y, z = visits.centres[tested[cell]].tolist()
        yield Change(
            mix=self.mix,
            measure="area",
            before=before[cell],
            after=after[cell],
            interval=(low[cell], high[cell]),
            significant=bool(lost[cell]),
            worse=bool(lost[cell]),
            position=(x, y, z),
        )
