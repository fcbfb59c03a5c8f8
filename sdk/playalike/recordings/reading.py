"""Gives each recording to the reader for its suffix, and gathers the episodes."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from playalike.errors import InputError
from playalike.progress import progress
from playalike.recordings.episode import Episode
from playalike.recordings.finding import READERS, find_recordings
from playalike.recordings.listing import Listed, list_folder, list_manifest
from playalike.recordings.manifest import find_manifest, read_manifest
from playalike.recordings.source import Crop, Reader, Source

_MOST_CAUSES = 5

logger = logging.getLogger(__name__)


def read_recordings(path: str | Path, crop: Crop | None = None) -> list[Episode]:
    """The episodes of a file, a folder of persona folders, or a folder with a manifest.

    A file that cannot be read is named in a warning and left out; InputError is raised when that
    leaves nothing. The episodes need not match each other: see `require_consistent`. `crop`
    applies to video, and overrides that of a manifest.
    """
    source = Source(Path(path).expanduser(), crop)
    episodes = gather_episodes(source)
    for problem in source.problems:
        logger.warning("%s", problem.message)
    return episodes


def gather_episodes(source: Source) -> list[Episode]:
    """`read_recordings`, with the problems left in `source` instead of being logged."""
    rows = (row for row in list_episodes(source) if not row.entry.dropped)
    if episodes := [episode for row in rows for episode in row.play]:
        return episodes
    raise nothing_usable(source)


def list_episodes(source: Source, with_dropped: bool = False) -> list[Listed]:
    """Unless it is `with_dropped`, a file of which nothing is used may go unread."""
    path = find_manifest(source.path)
    found = find_recordings(path.parent if path else source.path)
    if path is not None:
        manifest = read_manifest(path)
        source = replace(source, path=path, crop=source.crop or manifest.crop)
        if not manifest.edits_folder:
            read = partial(_read_files, whole=source)
            return list_manifest(source, manifest, found, read, with_dropped)
        found.edits = {path: manifest, **found.edits}
    if not found.personas and not found.problems:
        raise InputError(
            f"{source.path} holds no recordings ({', '.join(READERS)}). "
            "Put each persona's files in a folder of its name."
        )
    source.problems.extend(found.problems)
    return list_folder(source, found, path, partial(_read_files, whole=source))


def nothing_usable(source: Source) -> InputError:
    causes = [problem.message for problem in source.problems]
    if len(causes) != 1:
        causes = [f"{source.path} holds no play that can be used.", *causes[:_MOST_CAUSES]]
    return InputError("\n".join(causes))


def _read_files(files: Sequence[Path], whole: Source) -> dict[Path, Sequence[Episode]]:
    read: dict[Path, Sequence[Episode]] = {}
    with progress("Reading recordings", len(files)) as bar:
        for file in files:
            source = replace(whole, path=file)
            read[file] = ()
            try:
                read[file] = _reader_for(file)(source)
            except InputError as error:
                source.report("unreadable", str(error))
            except OSError as error:
                source.report("unreadable", f"{file} cannot be read: {error.strerror or error}.")
            bar.update(len(read), file.name)
    return read


def _reader_for(file: Path) -> Reader:
    if file.suffix.lower() not in READERS:
        raise InputError(f"{file} is not a recording. Playalike reads {', '.join(READERS)} files.")
    reader: Reader = resolve_name(READERS[file.suffix.lower()])
    return reader
