"""Finds recordings, gives each to the reader for its suffix, and labels the episodes."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

from playalike.errors import InputError
from playalike.progress import progress
from playalike.recordings.episode import Episode
from playalike.recordings.manifest import MANIFEST, Entry, find_manifest, read_manifest, select
from playalike.recordings.personas import tidy_persona
from playalike.recordings.source import Crop, Problem, Reader, Source

READERS: Mapping[str, str] = {
    ".demo": "playalike.recordings.demo.reading:read_demo",
    **dict.fromkeys(
        (".mp4", ".mkv", ".webm", ".mov", ".gif"), "playalike.recordings.video:read_video"
    ),
    **dict.fromkeys((".csv", ".tsv", ".parquet"), "playalike.recordings.tables:read_table"),
}
"""Each suffix's `Reader`. It is imported on first use, since some need large libraries."""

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
    manifest = find_manifest(source.path)
    episodes = _read_listed(replace(source, path=manifest)) if manifest else _read_unlisted(source)
    if episodes:
        return episodes
    causes = [problem.message for problem in source.problems]
    if len(causes) != 1:
        causes = [f"{source.path} holds no play that can be used.", *causes[:_MOST_CAUSES]]
    raise InputError("\n".join(causes))


def _read_unlisted(source: Source) -> list[Episode]:
    personas = _find_files(source.path, source.problems)
    return [
        replace(episode, persona=personas[file] or episode.persona)
        for file, episodes in _read_files(list(personas), source).items()
        for episode in episodes
    ]


def _read_listed(source: Source) -> list[Episode]:
    manifest = read_manifest(source.path)
    source = replace(source, crop=source.crop or manifest.crop)
    entries = [(number, e) for number, e in enumerate(manifest.episodes) if not e.dropped]
    files = {entry.file: _locate(entry, source.path) for _, entry in entries}
    read = _read_files(list(dict.fromkeys(files.values())), source)
    listed = []
    for number, entry in entries:
        place, episodes = f"{source.path}: entry {number} ({entry.file})", read[files[entry.file]]
        chosen = select(entry, episodes, place)
        if episodes and not chosen:
            source.report("missing", f"{place} names play that is discarded or not in the file.")
        listed += chosen
    return listed


def _locate(entry: Entry, manifest: Path) -> Path:
    file = os.path.normpath(manifest.parent.resolve() / entry.file)
    if not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises on an impossible name
        raise InputError(
            f"{manifest} lists {file}, which is not there. Its paths are relative to the "
            "manifest, so move the two together; or mend the path, or remove its entries."
        )
    return Path(file)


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


def _find_files(path: Path, problems: list[Problem]) -> dict[Path, str | None]:
    """Each recording, with the name of the top folder that it is under."""
    if not path.exists():
        raise InputError(f"{path} does not exist. Give a recording, or a folder of them.")
    if not path.is_dir():
        return {path: None}
    personas: dict[Path, str | None] = {}
    for file in _walk(path, frozenset(), problems):
        top, *below = file.relative_to(path).parts
        personas[file] = tidy_persona(top) if below else None
    if not personas and not problems:
        raise InputError(
            f"{path} holds no recordings ({', '.join(READERS)}). "
            "Put each persona's files in a folder of its name."
        )
    return personas


def _walk(folder: Path, above: frozenset[Path], problems: list[Problem]) -> Iterator[Path]:
    """Follows links, except to a folder that it is already inside."""
    above |= {folder.resolve()}
    for path in sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name)):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            if path.suffix.lower() in READERS:
                yield path
        elif find_manifest(path) is not None:
            message = f"{path} is left out: it has its own {MANIFEST}. Give that folder by itself."
            problems.append(Problem(kind="nested_manifest", message=message, file=path))
        elif path.resolve() not in above:
            yield from _walk(path, above, problems)
