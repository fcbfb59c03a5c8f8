"""What a playtest stores: results.json for people and CI, episodes.json for the next comparison."""

import re
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from playalike.errors import RunError
from playalike.playtesting.play import Position

FindingKind = Literal[
    "stuck", "out_of_world", "exception", "bad_observation", "crash", "freeze", "regression"
]
NoteKind = Literal["lost", "unfamiliar", "fatal_fall"]
Measure = Literal["completion", "delay", "duration", "event", "area"]
Verdict = Literal["passed", "failed", "inconclusive"]

LONGEST_TEXT = 8000
FINDINGS_IN_TERMINAL = 20

# XML cannot hold these, and a terminal would obey them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """A game's own text, fit for any page. A long one keeps both ends."""
    if len(text) > LONGEST_TEXT + 1:
        text = text[: LONGEST_TEXT // 2] + "…" + text[-LONGEST_TEXT // 2 :]
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def describe_position(position: Position | None) -> str:
    return "" if position is None else "({:.1f}, {:.1f}, {:.1f})".format(*position)


Text = Annotated[str, AfterValidator(printable)]


class Entry(BaseModel):
    """`personas` names the mixes that met it, and `count` says how often.

    `seed` is the example episode's own, or else the one that its game was launched with.
    `unfamiliar` names a sensor that shows here what the recordings never showed.
    """

    id: str
    title: Text
    detail: Text
    position: Position | None
    personas: list[Text]
    count: int
    seed: int | None = None
    replay: str | None = None
    last_actions: list[Text] = []
    unfamiliar: Text | None = None

    @property
    def where(self) -> str:
        return describe_position(self.position)


class Finding(Entry):
    """A problem in the game. `cause` is the id of another finding that explains this one."""

    kind: FindingKind
    signature: Text = ""
    new: bool = True
    cause: str | None = None


class Note(Entry):
    """Something worth a look that is not known to be the game's fault."""

    kind: NoteKind


class MixResult(BaseModel):
    """`completion` is None in a game where nothing is completed. `events` are per episode."""

    mix: Text
    episodes: int
    completion: float | None
    completion_interval: tuple[float, float] | None
    median_seconds: float | None
    stalled: int
    events: dict[Text, float]


class Change(BaseModel):
    """`interval` bounds `after - before`, allowing for the number of comparisons.

    `delay` is the share of episodes that linger at `position`, and `area` the share that reach it.
    """

    mix: Text
    measure: Measure
    name: Text = ""
    before: float
    after: float
    interval: tuple[float, float]
    significant: bool
    worse: bool
    position: Position | None = None


class Setup(BaseModel):
    """`game` is None where logs were read. In an `endless` game, a cut-off episode has finished."""

    model: str | None
    model_sha256: str | None
    game: str | None
    behaviour: str | None = None
    served: bool
    seed: int
    episode_seconds: float
    endless: bool


class PlaytestResults(BaseModel):
    """`fixed` holds the baseline's findings that did not come again."""

    format: Literal[1] = 1
    verdict: Verdict
    summary: Text
    findings: list[Finding]
    notes: list[Note]
    mixes: list[MixResult]
    changes: list[Change]
    fixed: list[Finding]
    warnings: list[Text]
    setup: Setup
    baseline: datetime | None
    started: datetime
    seconds: float
    decisions: int
    near: float | None
    report: str

    @property
    def exit_status(self) -> int:
        return {"passed": 0, "failed": 1, "inconclusive": RunError.exit_status}[self.verdict]

    def describe(self) -> str:
        lines = [_describe_mix(mix) for mix in self.mixes]
        entries: list[Finding | Note] = [*self.findings[:FINDINGS_IN_TERMINAL], *self.notes]
        for entry in entries:
            label = entry.kind if isinstance(entry, Finding) else "note"
            place = f" at {entry.where}" if entry.where else ""
            lines.append(f"  {label}: {entry.title}{place}, {entry.count}×")
        return "\n".join(
            [*lines, f"{self.verdict.capitalize()}. {self.summary}", f"Open {self.report}"]
        )


def _describe_mix(mix: MixResult) -> str:
    facts = [f"{mix.episodes} episodes"]
    if mix.completion is not None:
        facts.append(f"{mix.completion:.0%} completed")
    if mix.median_seconds is not None:
        facts.append(f"median {mix.median_seconds:.1f} s")
    return f"{mix.mix}: {', '.join(facts)}"


class EpisodeRecord(BaseModel):
    """`path` has a point every `stride` decisions and the last. `trouble` is where the episode
    first stalled, fell or failed; one that went well has none.
    """

    mix: Text
    seconds: float
    completed: bool
    events: dict[Text, int]
    path: list[Position]
    stride: int = Field(ge=1)
    trouble: Position | None


class EpisodeRecords(BaseModel):
    format: Literal[1] = 1
    episodes: list[EpisodeRecord]
