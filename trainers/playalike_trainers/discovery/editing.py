"""`playalike restyle`: renames, merges and drops the styles that `discover` found."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from playalike.errors import InputError
from playalike.recordings.discovery import DISCOVERY, Discovery
from playalike.recordings.editing import edit_rows
from playalike.recordings.listing import Listed
from playalike.recordings.manifest import MANIFEST, read_manifest, save_manifest
from playalike.recordings.personas import checked_persona, tidy_persona
from playalike.recordings.reading import read_recordings
from playalike.storage import read_document
from playalike_trainers.discovery.publishing import publish, study
from playalike_trainers.discovery.references import place_episodes


def restyle(
    folder: str | Path,
    *,
    rename: Mapping[str, str] | None = None,
    merge: Mapping[str, Sequence[str]] | None = None,
    drop: Sequence[str] = (),
    restore: Sequence[str] = (),
) -> Discovery:
    """Edit the manifest in `folder`, and bring its page up to date.

    `rename` maps old names to new ones, and `merge` a new name to the styles that it unites. All
    old names are those from before this call. A dropped style stays listed, and can be restored.
    """
    folder = Path(folder).expanduser()
    found = read_document(folder / DISCOVERY, Discovery, "Give a folder that discover wrote.")
    manifest = read_manifest(folder / MANIFEST)
    unions = [(new, [old]) for old, new in (rename or {}).items()] + list((merge or {}).items())
    known = {entry.persona for entry in manifest.episodes if entry.persona}
    renamed = _new_names([(new, list(map(tidy_persona, old))) for new, old in unions], known)
    rows = [Listed(entry) for entry in manifest.episodes]
    edit_rows(rows, folder, drop=drop, restore=restore, relabel=renamed)
    save_manifest(folder / MANIFEST, manifest)

    encoder = None
    if manifest.encoder is not None:
        from playalike_trainers.discovery.encoder import load_encoder

        encoder = load_encoder(folder / manifest.encoder)
    seen = study(read_recordings(folder), encoder, manifest.crop)
    names = [episode.persona or "unlabelled" for episode in seen.episodes]
    dropped = sorted({entry.persona or "" for entry in manifest.episodes if entry.dropped})
    notes = [f"Dropped: {', '.join(dropped)}. --restore brings a style back."] if dropped else []
    points = place_episodes(seen.traits.series, found.seed)
    return publish(folder, seen, points, names, notes, found.seed)


def _new_names(unions: Sequence[tuple[str, Sequence[str]]], known: set[str]) -> dict[str, str]:
    """A merge cannot be undone, so no rename may cause one unasked."""
    new_names: dict[str, str] = {}
    taken = {name.casefold() for name in known.difference(*(old for _, old in unions))}
    for wanted, old_names in unions:
        new = checked_persona(tidy_persona(wanted))
        if "," in new or "=" in new:
            raise InputError(f"The name {new!r} could not be given in a mix. Leave out , and =.")
        if new.casefold() in taken:
            raise InputError(
                f"There is already a style named {new!r}. Choose another name, or unite them with "
                f"--merge {','.join([*old_names, new])}={new}."
            )
        if twice := new_names.keys() & old_names:
            raise InputError(f"The style {min(twice)!r} is given two new names. Give it one.")
        taken.add(new.casefold())
        new_names |= dict.fromkeys(old_names, new)
    return new_names
