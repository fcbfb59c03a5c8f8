"""Files that are whole or absent, and JSON documents that carry a format version."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import sleep
from typing import IO, TypeVar
from uuid import uuid4

from pydantic import BaseModel, ValidationError

from playalike.errors import DiskFullError, InputError

Document = TypeVar("Document", bound=BaseModel)

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_TRIAL_BYTES = 2**16
_SECONDS_BETWEEN_TRIES = (0.05, 0.2, 0.75, 2.0, 7.0)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Names `path` and the remedy when the disk is full, as the system's own error does not."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM and not isinstance(error, DiskFullError):
            raise
        raise DiskFullError(
            f"{path} cannot be written, because its disk is full. What was saved before is whole. "
            "Free some space, and then go on."
        ) from error


def require_writable(folder: Path) -> None:
    """Found out before hours of play, not after them. Nothing is left behind."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    # Not a TemporaryFile: where Windows refuses one, Python tries other names for hours.
    trial = nearest / f".playalike-{uuid4().hex}"
    try:
        with writing(folder):
            trial.write_bytes(bytes(_TRIAL_BYTES))
    except DiskFullError:
        raise
    except OSError as error:
        raise InputError(
            f"Nothing can be written in {folder}: {error.strerror}. Give another --out folder."
        ) from error
    finally:
        with suppress(OSError):
            trial.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Open a draft that takes the place of `path` only once it is completely on disk."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            move(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()


def move(source: Path, target: Path) -> None:
    """Patiently: Windows refuses while a virus scanner or Unity's importer reads either file."""
    for seconds in _SECONDS_BETWEEN_TRIES:
        with suppress(PermissionError):
            source.replace(target)
            return
        sleep(seconds)
    source.replace(target)


def remove_drafts(folder: Path) -> None:
    """Those that a killed process left. Nobody else may be writing in the folder."""
    for draft in folder.glob(".*.[0-9]*.part"):
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes | str) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def write_document(path: Path, document: BaseModel) -> None:
    write_whole(path, document.model_dump_json(indent=1) + "\n")


def read_document(path: Path, kind: type[Document], remedy: str) -> Document:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path} cannot be read as UTF-8 text: {error}. {remedy}") from error
    return parse_document(text, kind, str(path), remedy)


def parse_document(text: str | bytes, kind: type[Document], source: str, remedy: str) -> Document:
    """Documents declare `format: Literal[1]`, so one from a later release is refused by name."""
    try:
        return kind.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"] == ("format",) and fault["type"] == "literal_error":
            raise InputError(
                f"{source} has format {fault['input']!r}, which this Playalike does not know. "
                "Upgrade Playalike."
            ) from error
        place = ".".join(map(str, fault["loc"])) or "the document"
        raise InputError(f"{source} is not valid: {place}: {fault['msg']}. {remedy}") from error
