"""The manifest: a list of episodes and their personas, which leaves the recordings untouched."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    NonNegativeInt,
    PositiveInt,
    model_validator,
)

from playalike.recordings.episode import Episode
from playalike.recordings.excerpts import Excerpt, excerpt, start_of
from playalike.recordings.personas import tidy_persona
from playalike.recordings.source import Crop
from playalike.storage import read_document, write_whole

MANIFEST = "manifest.json"
MOST_SECONDS = 1e9

Seconds = Annotated[float, Field(ge=0, le=MOST_SECONDS)]
PortablePath = Annotated[
    str,
    Field(min_length=1, pattern=r"^[^\x00]*$"),
    AfterValidator(lambda path: PureWindowsPath(path).as_posix()),
]


class Entry(BaseModel, extra="forbid"):
    """Episode `index` of `file`, or all its episodes; from `start` to `end` seconds into it.

    With a `fingerprint`, the entry holds only for that play, and not for a later take that gets
    the same name. People edit entries, so a misspelt key is refused rather than ignored.
    """

    file: PortablePath
    index: NonNegativeInt | None = None
    start: Seconds | None = None
    end: Seconds | None = None
    persona: Annotated[str, AfterValidator(tidy_persona)] | None = None
    dropped: bool = False
    fingerprint: str | None = None

    @model_validator(mode="after")
    def _require_order(self) -> Self:
        if self.end is not None and self.end <= (self.start or 0):
            raise ValueError("end must come after start")
        return self


class Manifest(BaseModel):
    """Paths are relative to the manifest's folder.

    One that `edits_folder` leaves the episodes that it does not name as their folders have them,
    so later takes count too. Any other means exactly what it lists.
    """

    format: Literal[1]
    edits_folder: bool = False
    encoder: PortablePath | None = None
    crop: tuple[NonNegativeInt, NonNegativeInt, PositiveInt, PositiveInt] | None = None
    episodes: list[Entry]


def find_manifest(path: Path) -> Path | None:
    """The manifest that `path` is, or that the folder `path` holds."""
    nearby = sorted(path.iterdir(), reverse=True) if path.is_dir() else [path]
    return next((one for one in nearby if one.name.lower() == MANIFEST and one.is_file()), None)


def read_manifest(path: Path) -> Manifest:
    return read_document(path, Manifest, "Mend it, or remove it to do without its edits.")


def write_manifest(
    folder: Path, episodes: Sequence[Episode], encoder: Path | None = None, crop: Crop | None = None
) -> Path:
    """List episodes that were read from files, each under its `persona`."""
    manifest = Manifest(
        format=1,
        encoder=None if encoder is None else _relative(encoder, folder),
        crop=crop,
        episodes=[_entry_for(episode, folder) for episode in episodes],
    )
    save_manifest(folder / MANIFEST, manifest)
    return folder / MANIFEST


def save_manifest(path: Path, manifest: Manifest) -> None:
    write_whole(path, manifest.model_dump_json(indent=1, exclude_defaults=True) + "\n")


def select(entry: Entry, stretches: Sequence[Episode]) -> list[Episode]:
    """What `entry` keeps of its episode, under its persona."""
    if entry.start is not None or entry.end is not None:
        stretches = [part for one in stretches if (part := _within(entry, one)) is not None]
    return [replace(one, persona=entry.persona) if entry.persona else one for one in stretches]


def _within(entry: Entry, episode: Episode) -> Episode | None:
    step, offset = episode.spec.seconds_per_decision, start_of(episode)
    first = max(round((entry.start or 0) / step) - offset, 0)
    stop = len(episode)
    if entry.end is not None:
        stop = min(round(entry.end / step) - offset, stop)
    return excerpt(episode, first, stop) if first < stop else None


def _entry_for(episode: Episode, folder: Path) -> Entry:
    if episode.file is None:
        raise ValueError("a manifest can list only episodes that were read from a file")
    entry = Entry(
        file=_relative(episode.file, folder), index=episode.index, persona=episode.persona
    )
    if isinstance(episode, Excerpt):
        step = episode.spec.seconds_per_decision
        entry.start = round(episode.start * step, 6)
        entry.end = round((episode.start + len(episode)) * step, 6)
    return entry


def _relative(path: Path, folder: Path) -> str:
    path, folder = path.parent.resolve() / path.name, folder.resolve()
    # No relative path leads from one Windows drive to another.
    return os.path.relpath(path, folder) if path.anchor == folder.anchor else str(path)
