"""What every reader is given: a file, and a place to say what is wrong with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from playalike.recordings.episode import Episode

Crop = tuple[int, int, int, int]
"""The part of a video's picture to keep: left, top, width and height, in pixels."""


class Problem(BaseModel, frozen=True):
    """`kind` is a word for programs to test; `message` is whole sentences that name the file."""

    kind: str
    message: str
    file: Path | None = None


@dataclass(frozen=True)
class Source:
    path: Path
    crop: Crop | None = None
    problems: list[Problem] = field(default_factory=list)

    def report(self, kind: str, message: str) -> None:
        """Note something that did not stop the file from being read."""
        self.problems.append(Problem(kind=kind, message=message, file=self.path))


Reader = Callable[[Source], Sequence[Episode]]
"""Gives a file's episodes with their `file` and `index`, or raises InputError."""
