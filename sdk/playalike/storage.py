"""Files that are whole or absent, and JSON documents that carry a format version."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

from pydantic import BaseModel, ValidationError

from playalike.errors import InputError

Document = TypeVar("Document", bound=BaseModel)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Open a draft that takes the place of `path` only once it is completely on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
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
