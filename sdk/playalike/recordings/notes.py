"""The JSON beside a take, which holds what a .demo file cannot."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from playalike.games.spec import Timing
from playalike.storage import read_document


class Notes(BaseModel):
    """Episodes are numbered from 0 within the file. Unknown keys are ignored."""

    format: Literal[1]
    ml_agents: str | None = None
    scene: str | None = None
    time_step: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    decision_period: PositiveInt | None = None
    player: str | None = None
    action_names: list[str] = []
    branches: list[PositiveInt] = []
    discarded: list[NonNegativeInt] = []
    outcomes: dict[int, bool] = {}
    seeds: dict[int, int] = {}

    @property
    def timing(self) -> Timing | None:
        if self.time_step is None or self.decision_period is None:
            return None
        return Timing(self.time_step, self.decision_period)


def notes_path(take: Path) -> Path:
    """Windows and macOS find the suffix in any case, so Linux must not pass one over."""
    path, in_capitals = take.with_suffix(".json"), take.with_suffix(".JSON")
    return in_capitals if not path.exists() and in_capitals.exists() else path


def read_notes(take: Path) -> Notes:
    path = notes_path(take)
    if not path.exists():
        return Notes(format=1)
    return read_document(path, Notes, f"Mend it, or remove it to read {take.name} without it.")
