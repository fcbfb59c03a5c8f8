"""What an evaluation finds. docs/evaluation.md defines each figure."""

from typing import Literal

from pydantic import BaseModel

from playalike.reports.page import number, percent


class Likeness(BaseModel):
    """One persona at full weight, beside its recordings. None means "cannot be measured"."""

    persona: str
    episodes: int
    decisions: int
    recorded_minutes: float
    compared_decisions: int
    completion: float | None
    recorded_completion: float | None
    duration: float | None
    divergence: float | None
    divergence_floor: float | None
    kullback_leibler: float | None
    chi_squared: float | None
    wasserstein: float | None
    tell_apart: float | None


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
                f"  completion {percent(likeness.completion)}, "
                f"duration {number(likeness.duration, 2)}× the recordings', "
                f"divergence {number(likeness.divergence, 4)} "
                f"(floor {number(likeness.divergence_floor, 4)}), "
                f"tell-apart accuracy {number(likeness.tell_apart, 2)}",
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
