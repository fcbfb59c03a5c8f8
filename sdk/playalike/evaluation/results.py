"""What an evaluation finds. docs/evaluation.md defines each figure."""

from typing import Literal

from pydantic import BaseModel

from playalike.reports.page import number, percent


class Likeness(BaseModel):
    """One persona at full weight, beside its recordings. None means "cannot be measured".

    `alignment` and `recognised` stand in for the measures of actions, where recordings have none.
    """

    persona: str
    episodes: int
    decisions: int
    recorded_minutes: float
    compared_decisions: int
    completion: float | None = None
    recorded_completion: float | None = None
    duration: float | None = None
    divergence: float | None = None
    divergence_floor: float | None = None
    kullback_leibler: float | None = None
    chi_squared: float | None = None
    wasserstein: float | None = None
    tell_apart: float | None = None
    alignment: float | None = None
    recognised: float | None = None

    def describe(self) -> str:
        pace = f"completion {percent(self.completion)}, duration {number(self.duration, 2)}×"
        if self.alignment is not None:
            return f"{pace}, alignment {self.alignment:.2f}, recognised {percent(self.recognised)}"
        return (
            f"{pace}, divergence {number(self.divergence, 4)} "
            f"(floor {number(self.divergence_floor, 4)}), tell-apart {number(self.tell_apart, 2)}"
        )


class MixReading(BaseModel):
    mix: str
    asked: list[float]
    measured: list[float]
    error: float
    episodes: int
    completion: float | None
    blended: float | None


class SliderReading(BaseModel):
    """`shares_from` is "episodes" where a classifier named the persona of each whole episode."""

    shares_from: Literal["traits", "episodes"]
    mean_error: float
    worst_error: float
    blended: float | None
    mixes: list[MixReading]


class Verdict(BaseModel):
    persona: str
    grade: Literal["good", "warn", "bad"]
    finding: str
    next_step: str


class Evaluation(BaseModel):
    """`recordings_unseen` is false where some persona had only recordings that were trained on."""

    format: Literal[1] = 1
    personas: list[Likeness]
    slider: SliderReading | None
    verdicts: list[Verdict]
    recordings_unseen: bool

    def describe(self) -> str:
        lines = []
        for likeness, verdict in zip(self.personas, self.verdicts, strict=True):
            lines += [
                f"{likeness.persona}: {verdict.finding} {verdict.next_step}",
                f"  {likeness.describe()}",
            ]
        if self.slider is not None:
            lines.append(
                f"Slider error: {self.slider.mean_error:.2f} on average, "
                f"{self.slider.worst_error:.2f} at worst; "
                f"blended episodes {percent(self.slider.blended)}."
            )
        if not self.recordings_unseen:
            lines.append("The model learnt from these recordings, so the figures flatter it.")
        return "\n".join(lines)
