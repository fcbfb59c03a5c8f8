"""Drops, restores, trims and relabels listed episodes. Only manifests are ever written."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path, PurePosixPath

from playalike.errors import InputError
from playalike.recordings.listing import Listed
from playalike.recordings.manifest import MOST_SECONDS
from playalike.recordings.personas import checked_persona, folded

Trim = tuple[float | None, float | None]
"""The seconds into an episode at which what is kept starts and ends."""

_EPISODES = re.compile(r"(.+):(\d{1,9})(?:-(\d{1,9}))?(?:@(\d{1,10}(?:\.\d+)?))?")


def name_rows(rows: Sequence[Listed]) -> list[str]:
    """What an edit calls each: `FILE:INDEX`, with `@START` where an episode is listed in parts."""
    names = [f"{row.entry.file}:{row.entry.index}" for row in rows]
    counts = Counter(names)
    return [
        name if counts[name] == 1 else f"{name}@{row.entry.start or 0:.10g}"
        for name, row in zip(names, rows, strict=True)
    ]


def edit_rows(
    rows: Sequence[Listed],
    folder: Path,
    *,
    drop: Collection[str] = (),
    restore: Collection[str] = (),
    trim: Mapping[str, Trim] | None = None,
    relabel: Mapping[str, str] | None = None,
) -> set[Listed]:
    """Change the rows' entries, and give those that were named. Names mean what they did before.

    Restoring comes after dropping, so that one episode can be kept of a take that is dropped.
    """
    trim, relabel = trim or {}, relabel or {}
    named = {name: _find(name, rows, folder) for name in (*drop, *restore, *trim, *relabel)}
    for dropped, names in ((True, drop), (False, restore)):
        for row in (row for name in names for row in named[name]):
            row.entry.dropped = dropped
    for name, seconds in trim.items():
        _trim(name, named[name], seconds)
    renamed = {row for name in relabel for row in named[name]}
    # Names that differ only in case would be one folder on Windows and macOS.
    spellings = {
        folded(row.persona): row.persona for row in rows if row.persona and row not in renamed
    }
    for name, wanted in relabel.items():
        persona = spellings.setdefault(folded(wanted), checked_persona(wanted))
        for row in named[name]:
            row.entry.persona = persona
    if named and all(row.entry.dropped for row in rows):
        raise InputError(f"That would drop every style in {folder}. Keep at least one episode.")
    return {row for some in named.values() for row in some}


def _trim(name: str, rows: Sequence[Listed], seconds: Trim) -> None:
    start, end = seconds
    if not 0 <= (start or 0) < (MOST_SECONDS if end is None else end) <= MOST_SECONDS:
        raise InputError(f"{name} cannot be trimmed to {start or 0}..{end}. Give START..END.")
    if len({(row.entry.file, row.entry.index) for row in rows}) < len(rows):
        raise InputError(f"{name} is listed in parts. Name one, as in {name_rows(rows)[-1]}.")
    for row in rows:
        row.entry.start, row.entry.end = start, end
        if not row.play:
            raise InputError(
                f"Trimming would leave nothing of {name_rows([row])[0]}. Give seconds from the "
                "start of the episode, or drop it."
            )


def _find(name: str, rows: Sequence[Listed], folder: Path) -> list[Listed]:
    """A persona, a file, or some episodes of a file. A path may be cut down to its last parts."""
    for same in (str, folded):
        if chosen := [row for row in rows if row.persona and same(row.persona) == same(name)]:
            return chosen
    match = _EPISODES.fullmatch(name)
    files = _files_named(match[1] if match else name, {row.entry.file for row in rows}, folder)
    if len(files) > 1:
        raise InputError(f"{name} may be {' or '.join(sorted(files)[:4])}. Give more of its path.")
    chosen = [row for row in rows if row.entry.file in files]
    if match:
        indices = range(int(match[2]), int(match[3] or match[2]) + 1)
        chosen = [row for row in chosen if row.entry.index in indices]
    if match and match[4]:
        chosen = [row for row in chosen if abs((row.entry.start or 0) - float(match[4])) < 1e-3]
    if not chosen:
        personas = ", ".join(sorted({row.persona for row in rows if row.persona})) or "none"
        raise InputError(
            f"{folder} has no style {name!r}, and no such take or episode. Its personas are: "
            f'{personas}. List its episodes with: playalike episodes "{folder}"'
        )
    return chosen


def _files_named(name: str, files: Collection[str], folder: Path) -> set[str]:
    """A path that the shell has completed leads there from the working folder."""
    path = Path(name).absolute()
    if exact := {file for file in files if folder.absolute() / file == path}:
        return exact
    wanted = folded(PurePosixPath(name.replace("\\", "/")).as_posix())
    forms = {file: (folded(file), folded(file).rpartition(".")[0]) for file in files}
    return {file for file in files if wanted in forms[file]} or {
        file for file in files if any(form.endswith(f"/{wanted}") for form in forms[file])
    }
