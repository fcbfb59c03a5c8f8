"""Lists the episodes of a folder, each with what a manifest says about it."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from playalike.errors import InputError
from playalike.recordings.episode import Episode
from playalike.recordings.finding import Found
from playalike.recordings.manifest import Entry, Manifest, select
from playalike.recordings.source import Source

FileReader = Callable[[Sequence[Path]], Mapping[Path, Sequence[Episode]]]


@dataclass(eq=False)
class Listed:
    """`whole` has the episode that `entry` names, in several stretches if bad steps were cut out.

    It is empty where that could not be read. An entry `is_stored` in the folder's own manifest.
    """

    entry: Entry
    whole: Sequence[Episode] = ()
    is_stored: bool = True

    @property
    def persona(self) -> str | None:
        return self.entry.persona or (self.whole[0].persona if self.whole else None)

    @property
    def play(self) -> list[Episode]:
        return select(self.entry, self.whole)


def list_folder(source: Source, found: Found, own: Path | None, read: FileReader) -> list[Listed]:
    """Every episode in the folder, as `found.edits` leave it. `own` is the folder's manifest."""
    folder = source.path if source.path.is_dir() else source.path.parent
    files = {
        file: _unedited(file, episodes, found, folder)
        for file, episodes in read(list(found.personas)).items()
    }
    by_key = {_key(file): rows for file, rows in files.items()} if found.edits else {}
    edited: dict[Listed, list[Listed]] = {}
    strays = []
    for path, manifest in found.edits.items():
        settled_above = set(edited)
        for number, entry in enumerate(manifest.episodes):
            rows = [r for r in by_key.get(_key(path.parent / entry.file), ()) if _fits(entry, r)]
            for row in set(rows) - settled_above:
                moved = entry.model_copy(update={"file": row.entry.file, "index": row.entry.index})
                edited.setdefault(row, []).append(Listed(moved, row.whole, is_stored=path == own))
            if not rows:
                strays.append(Listed(entry, is_stored=path == own))
                source.report(
                    "missing",
                    f"{path}: entry {number} ({entry.file}) is not applied, since that play is no "
                    "longer there. If the take has moved, mend the path; if not, remove the entry.",
                )
    unedited = (row for rows in files.values() for row in rows)
    return [one for row in unedited for one in edited.get(row, [row])] + strays


def _fits(entry: Entry, row: Listed) -> bool:
    is_named = entry.index in (None, row.entry.index)
    return is_named and entry.fingerprint in (None, row.whole[0].fingerprint)


def list_manifest(
    source: Source, manifest: Manifest, found: Found, read: FileReader, with_dropped: bool
) -> list[Listed]:
    """What the manifest at `source.path` lists. Other files in its folder count as dropped."""
    folder = source.path.parent
    files = {name: _locate(name, folder) for name in {entry.file for entry in manifest.episodes}}
    wanted = [entry for entry in manifest.episodes if with_dropped or not entry.dropped]
    for entry in wanted:
        if files[entry.file] is None and not entry.dropped:
            raise InputError(
                f"{source.path} lists {folder / entry.file}, which is not there. Its paths are "
                "relative to the manifest, so move the two together; or mend the path, or remove "
                "its entries."
            )
    others = _report_unlisted(source, found, filter(None, files.values()))
    located = dict.fromkeys(filter(None, (files[entry.file] for entry in wanted)))
    episodes: dict[Path | None, dict[int, list[Episode]]] = {
        file: _by_index(some) for file, some in read(list(located)).items()
    }
    listed = []
    for number, entry in enumerate(manifest.episodes):
        listed += _expand(source, number, entry, episodes.get(files[entry.file], {}))
    for file, some in read(others if with_dropped else []).items():
        for row in _unedited(file, some, found, folder):
            row.entry.persona, row.entry.dropped = row.persona, True
            listed.append(row)
    return listed


def _report_unlisted(source: Source, found: Found, listed: Iterable[Path]) -> list[Path]:
    folder, known = source.path.parent, set(map(_key, listed))
    others = [file for file in found.personas if _key(file) not in known]
    for file in others:
        source.report(
            "unlisted",
            f"{file} is left out, since {source.path} does not list it. Take it in with: "
            f'playalike episodes "{folder}" --restore "{file.relative_to(folder).as_posix()}"',
        )
    return others


def _expand(
    source: Source, number: int, entry: Entry, episodes: Mapping[int, Sequence[Episode]]
) -> list[Listed]:
    """A row for each episode that the entry names, or else one that keeps the entry as it is."""
    place = f"{source.path}: entry {number} ({entry.file})"
    indices = list(episodes) if entry.index is None else {entry.index} & episodes.keys()
    if len(indices) > 1 and (entry.start is not None or entry.end is not None):
        raise InputError(f"{place} has a time range but no index. Say which episode it means.")
    rows = [Listed(entry.model_copy(update={"index": i}), episodes[i]) for i in indices]
    if episodes and not entry.dropped and not any(row.play for row in rows):
        source.report("missing", f"{place} names play that is discarded or not in the file.")
    return rows or [Listed(entry)]


def _unedited(file: Path, episodes: Sequence[Episode], found: Found, folder: Path) -> list[Listed]:
    name = file.relative_to(folder).as_posix()
    labelled = [replace(episode, persona=found.personas[file]) for episode in episodes]
    return [
        Listed(Entry.model_construct(file=name, index=index), whole, is_stored=False)
        for index, whole in _by_index(labelled).items()
    ]


def _by_index(episodes: Sequence[Episode]) -> dict[int, list[Episode]]:
    groups: dict[int, list[Episode]] = {}
    for episode in episodes:
        groups.setdefault(episode.index, []).append(episode)
    return groups


def _locate(listed: str, folder: Path) -> Path | None:
    """Git and zip files move names between macOS's way of storing accents and the usual one."""
    for name in (listed, *(unicodedata.normalize(form, listed) for form in ("NFC", "NFD"))):
        file = os.path.normpath(folder.resolve() / name)
        if os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises on an impossible name
            return Path(file)
    return None


def _key(file: Path) -> str:
    path = file.parent.resolve() / file.name
    return unicodedata.normalize("NFC", os.path.normcase(path))
