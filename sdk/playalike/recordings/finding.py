"""Finds the recordings in a folder, and the persona that each one's place gives it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from playalike.errors import InputError
from playalike.recordings.manifest import MANIFEST, Manifest, find_manifest, read_manifest
from playalike.recordings.personas import tidy_persona
from playalike.recordings.source import Problem

READERS: Mapping[str, str] = {
    ".demo": "playalike.recordings.demo.reading:read_demo",
    **dict.fromkeys(
        (".mp4", ".mkv", ".webm", ".mov", ".gif"), "playalike.recordings.video:read_video"
    ),
    **dict.fromkeys((".csv", ".tsv", ".parquet"), "playalike.recordings.tables:read_table"),
}
"""Each suffix's `Reader`. It is imported on first use, since some need large libraries."""


@dataclass
class Found:
    """`personas` has each file's top folder, and `edits` the manifests of subfolders.

    A manifest comes before those of the folders below it.
    """

    personas: dict[Path, str | None] = field(default_factory=dict)
    edits: dict[Path, Manifest] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


def find_recordings(path: Path) -> Found:
    if not path.exists():
        raise InputError(f"{path} does not exist. Give a recording, or a folder of them.")
    if not path.is_dir():
        return Found({path: None})
    found = Found()
    for file in _walk(path, frozenset(), found):
        top, *below = file.relative_to(path).parts
        found.personas[file] = tidy_persona(top) if below else None
    return found


def _walk(folder: Path, above: frozenset[Path], found: Found) -> Iterator[Path]:
    """Follows links, except to a folder that it is already inside."""
    above |= {folder.resolve()}
    for path in sorted(folder.iterdir(), key=_order):
        # macOS adds the second to zip files, and Windows unpacks it.
        if path.name.startswith((".", "__MACOSX")):
            continue
        if not path.is_dir():
            if path.suffix.lower() in READERS:
                yield path
        elif path.resolve() not in above and _enters(path, found):
            yield from _walk(path, above, found)


def _enters(folder: Path, found: Found) -> bool:
    if (path := find_manifest(folder)) is None:
        return True
    remedy = "Give that folder by itself."
    try:
        if (manifest := read_manifest(path)).edits_folder:
            found.edits[path] = manifest
            return True
    except InputError as error:
        remedy = str(error)
    message = f"{folder} is left out: it has its own {MANIFEST}. {remedy}"
    found.problems.append(Problem(kind="nested_manifest", message=message, file=folder))
    return False


def _order(path: Path) -> tuple[str, str]:
    """The same on every system, so that a seed holds out the same episodes."""
    return tidy_persona(path.name).casefold(), path.name
