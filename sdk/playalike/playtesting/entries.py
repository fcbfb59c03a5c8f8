"""Writes cases up as the findings and notes of results.json, and relates them to the baseline."""

import hashlib
import itertools
import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playalike.games.game import Actions
from playalike.games.spec import ActionSpec
from playalike.playtesting.cases import Case, episodes_of
from playalike.playtesting.notes import strange_sensor
from playalike.playtesting.play import Moment
from playalike.playtesting.results import Entry, Finding, Note
from playalike.playtesting.world import World

LONGEST_TITLE = 200
MOST_REPLAYS = 100

_ENDS_AT_THE_SPOT = ("crash", "freeze", "stuck")
_STOPS_THE_BOT = ("stuck", "out_of_world", "regression")
_DEPENDS_ON_THE_BOT = ("stuck", "regression", "lost", "unfamiliar", "fatal_fall")


class Entries:
    """`examples` gathers, by id, the moment that each entry shows and replays."""

    def __init__(self, world: World, folder: Path, salt: str) -> None:
        self.examples: dict[str, Moment] = {}
        self._world = world
        self._folder = folder
        self._ids = (
            hashlib.sha256(f"{salt} {n}".encode()).hexdigest()[:8] for n in itertools.count()
        )

    def findings(self, cases: Sequence[Case], earlier: Sequence[Finding]) -> list[Finding]:
        """New problems first."""
        findings = [
            Finding.model_validate({"signature": case.signature, **self._fields(case)})
            for case in cases
        ]
        for finding in findings:
            finding.new = not any(self._same(finding, other) for other in earlier)
            if finding.kind == "regression":
                causes = (other for other in findings if other.kind != "regression")
                finding.cause = next((c.id for c in causes if self._close(finding, c)), None)
        return sorted(findings, key=lambda finding: not finding.new)

    def notes(self, cases: Sequence[Case], findings: Sequence[Finding]) -> list[Note]:
        """Where a finding already explains the bot's trouble, a note would contradict it."""
        notes = [Note.model_validate(self._fields(case)) for case in cases]
        explaining = [finding for finding in findings if finding.kind in _STOPS_THE_BOT]
        return [note for note in notes if not any(self._close(note, f) for f in explaining)]

    def gone(self, earlier: Sequence[Finding], findings: Sequence[Finding]) -> list[Finding]:
        """A regression that is in the baseline has become the yardstick, and cannot come again."""
        return [
            old
            for old in earlier
            if old.kind != "regression" and not any(self._same(old, new) for new in findings)
        ]

    def _fields(self, case: Case) -> dict[str, Any]:
        place, example = case.locate(self._world)
        title = " ".join(case.title.split())
        fields: dict[str, Any] = {
            "kind": case.kind,
            "id": next(self._ids),
            "title": title if len(title) <= LONGEST_TITLE else title[:LONGEST_TITLE] + "…",
            "detail": case.detail if len(title) <= LONGEST_TITLE else f"{title}\n{case.detail}",
            "position": None if place is None else self._world.position(place),
            "personas": case.mixes or sorted({moment.trace.mix for moment in case.moments}),
            "count": case.count or episodes_of(case.moments),
        }
        if case.kind in _DEPENDS_ON_THE_BOT:
            fields["unfamiliar"] = strange_sensor(self._world, case.moments)
        if example is None:
            return fields
        trace = example.trace
        fields["seed"] = trace.run.seed if trace.seed is None or not case.moments else trace.seed
        if case.kind in _ENDS_AT_THE_SPOT:
            fields["last_actions"] = describe_actions(trace.last_actions, self._world.spec.actions)
        if len(self.examples) < MOST_REPLAYS:
            self.examples[fields["id"]] = example
            if trace.run.tape is not None and len(trace.run.tape) > trace.ticks[-1]:
                fields["replay"] = _command("playalike", "replay", str(self._folder), fields["id"])
        return fields

    def _same(self, finding: Finding, other: Finding) -> bool:
        if finding.kind != other.kind or finding.kind == "regression":
            return False
        if finding.signature or other.signature:
            return finding.signature == other.signature
        return finding.position is other.position or self._close(finding, other)

    def _close(self, finding: Entry, other: Entry) -> bool:
        if finding.position is None or other.position is None:
            return False
        return self._world.folded_distance(finding.position, other.position) <= 2 * self._world.near


def describe_actions(actions: Actions, spec: ActionSpec) -> list[str]:
    """In the game's own words, with repeats counted: `forward ×12`."""
    labels = spec.labels
    firsts = list(itertools.accumulate([spec.continuous, *spec.branches]))
    texts = [
        ", ".join(
            [f"{labels[axis]} {value:+.2f}" for axis, value in enumerate(continuous)]
            + [labels[first + choice] for first, choice in zip(firsts, discrete, strict=False)]
        )
        for continuous, discrete in zip(actions.continuous, actions.discrete, strict=True)
    ]
    runs = ((text, len(list(repeats))) for text, repeats in itertools.groupby(texts) if text)
    return [text if count == 1 else f"{text} ×{count}" for text, count in runs]


def _command(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
