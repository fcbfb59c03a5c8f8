"""One line about an episode."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel

from playalike.recordings.episode import Ending, Episode
from playalike.recordings.excerpts import start_of

UNLABELLED = "(unlabelled)"
COLUMNS = ("Persona", "Seconds", "Ending")


class EpisodeSummary(BaseModel):
    """`start` and `end` are seconds into episode `index` of `file`, as a manifest has them."""

    file: Path | None
    index: int
    persona: str | None
    start: float
    end: float
    decisions: int
    ending: Ending
    completed: bool

    @classmethod
    def of(cls, episode: Episode, **more: object) -> Self:
        start = start_of(episode) * episode.spec.seconds_per_decision
        return cls(
            file=episode.file,
            index=episode.index,
            persona=episode.persona,
            start=round(start, 6),
            end=round(start + episode.seconds, 6),
            decisions=len(episode),
            ending=episode.ending,
            completed=episode.completed,
            **more,
        )

    @property
    def cells(self) -> list[str]:
        """Under `COLUMNS`."""
        ending = "completed" if self.completed else self.ending.replace("_", " ")
        return [self.persona or UNLABELLED, f"{self.start:g} to {self.end:g}", ending]
