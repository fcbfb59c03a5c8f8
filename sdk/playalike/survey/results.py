"""What the answers to a survey come to. docs/turing.md explains each figure."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from playalike.survey.documents import Clip, Group, Opinion, Side, Statement

SIGNIFICANCE = 0.05
FEWEST_RESPONDENTS = 20
FEWEST_EXPECTED = 5


class Share(BaseModel):
    """`low` and `high` bound its 95% interval."""

    count: int
    share: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.share:.0%} ({self.low:.0%} to {self.high:.0%})"


Shares = dict[Opinion, Share]


class Independence(BaseModel):
    """Pearson's χ² test of whether the groups answer alike."""

    chi_squared: float
    degrees_of_freedom: int
    p: float
    least_expected: float

    def __str__(self) -> str:
        rough = "; rough, as some counts are small" * (self.least_expected < FEWEST_EXPECTED)
        return (
            f"χ² = {self.chi_squared:.3f}, df = {self.degrees_of_freedom}, p = {self.p:.3f}{rough}"
        )


class Judgement(BaseModel):
    """The respondents' overall opinions of one side's clips."""

    everyone: Shares
    groups: dict[Group, Shares]
    independence: Independence | None


class Comparison(BaseModel):
    """For one statement. `rated_higher` counts respondents, and `p` is the sign test's on them."""

    sides: dict[Side, Judgement]
    rated_higher: dict[Side, int]
    p: float


class ClipResult(Clip):
    agreement: dict[Statement, Share]


class Tally(BaseModel):
    format: Literal[1] = 1
    respondents: dict[Group, int]
    scripted: bool
    statements: dict[Statement, Comparison]
    clips: list[ClipResult]
    left_out: list[str]
    report: Path

    @property
    def verdict(self) -> tuple[Literal["good", "warn", "bad"], str]:
        comparison = self.statements["human_like"]
        if self.scripted:
            return "warn", "A script played the people's clips, so this was no test against people."
        if comparison.p < SIGNIFICANCE:
            if comparison.rated_higher["person"] > comparison.rated_higher["bot"]:
                return "bad", "Respondents found the people more human than the bot."
            return "good", "Respondents found the bot more human than the people."
        if sum(self.respondents.values()) < FEWEST_RESPONDENTS:
            return "warn", f"Too few answers to tell. Ask at least {FEWEST_RESPONDENTS} people."
        return "good", "The answers show no difference between the bot and the people."

    def describe(self) -> str:
        sides = self.statements["human_like"].sides
        groups = ", ".join(f"{count} {group}" for group, count in self.respondents.items())
        return "\n".join(
            [
                self.verdict[1],
                f"Respondents: {groups}. Shares who found the play human, with 95% intervals:",
                *(f"  {side}: {judged.everyone['agree']}" for side, judged in sides.items()),
                f"The groups' views of the bot: {sides['bot'].independence or 'nothing to test'}.",
                f"Report: {self.report}",
            ]
        )
