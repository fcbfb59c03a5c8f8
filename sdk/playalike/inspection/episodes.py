"""The `episodes` command: lists a folder's episodes, and edits them through its manifest."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel

from playalike.errors import InputError
from playalike.inspection.summaries import COLUMNS, EpisodeSummary
from playalike.inspection.text import paragraphs, table_lines
from playalike.recordings.editing import Trim, edit_rows, name_rows
from playalike.recordings.listing import Listed
from playalike.recordings.manifest import (
    MANIFEST,
    Manifest,
    find_manifest,
    read_manifest,
    save_manifest,
)
from playalike.recordings.reading import list_episodes, nothing_usable
from playalike.recordings.source import Source

logger = logging.getLogger(__name__)


class ListedEpisode(EpisodeSummary):
    """`name` is what an edit calls it, and `edited` says that this call did."""

    name: str
    dropped: bool
    edited: bool


class EpisodeList(BaseModel):
    """`manifest` is None while nothing has been edited."""

    manifest: Path | None
    episodes: list[ListedEpisode]

    def describe(self) -> str:
        edited = [episode for episode in self.episodes if episode.edited]
        rows = [["Episode", *COLUMNS, ""]]
        rows += [[e.name, *e.cells, "dropped" * e.dropped] for e in edited or self.episodes]
        dropped = sum(episode.dropped for episode in self.episodes)
        lines = [f"{len(self.episodes) - dropped:,} in use, {dropped:,} dropped."]
        if edited:
            lines.append(f"The changes are in {self.manifest}; the recordings are untouched.")
        return paragraphs(table_lines(rows), lines)


def episodes(
    recordings: str | Path,
    *,
    drop: str | Sequence[str] = (),
    restore: str | Sequence[str] = (),
    trim: Mapping[str, Trim] | None = None,
    relabel: Mapping[str, str] | None = None,
) -> EpisodeList:
    """List the episodes in a folder, dropped ones too, after making any edits that are given.

    Each edit names a persona, a take, or episodes as `take-001:3` or `take-001:3-7`. `trim` maps a
    name to the start and end of what is kept, in seconds, either of which may be None. A refused
    edit changes nothing.
    """
    source = Source(Path(recordings).expanduser())
    rows = list_episodes(source, with_dropped=True)
    readable = [row for row in rows if row.whole]
    if not readable:
        raise nothing_usable(source)
    path = find_manifest(source.path)
    folder = path.parent if path else source.path
    drop, restore = ([names] if isinstance(names, str) else names for names in (drop, restore))
    if (drop or restore or trim or relabel) and not folder.is_dir():
        raise InputError(f"{folder} is one file. Edits are kept in a folder's manifest: give that.")
    edited = edit_rows(readable, folder, drop=drop, restore=restore, trim=trim, relabel=relabel)
    if edited:
        path = _save(path or folder / MANIFEST, rows, edited)
    for problem in source.problems:
        if not (edited and problem.kind == "unlisted"):
            logger.warning("%s", problem.message)
    return EpisodeList(manifest=path, episodes=list(_summaries(readable, edited)))


def _save(path: Path, rows: Sequence[Listed], edited: set[Listed]) -> Path:
    manifest = Manifest(format=1, edits_folder=True, episodes=[])
    if path.exists():
        manifest = read_manifest(path)
    if manifest.edits_folder:
        for row in edited:
            row.entry.fingerprint = row.whole[0].fingerprint
    # An episode's entries in this manifest replace all that a subfolder's has for it.
    touched = {id(row.whole) for row in edited}
    manifest.episodes = [row.entry for row in rows if row.is_stored or id(row.whole) in touched]
    save_manifest(path, manifest)
    return path


def _summaries(rows: Sequence[Listed], edited: set[Listed]) -> Iterator[ListedEpisode]:
    for name, row in zip(name_rows(rows), rows, strict=True):
        for episode in row.play:
            yield ListedEpisode.of(
                episode, name=name, dropped=row.entry.dropped, edited=row in edited
            )
