"""Large recordings are decoded once, into memory-mapped files that may be deleted at any time."""

import hashlib
import logging
import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from numpy.typing import NDArray

from playalike.errors import RunError
from playalike.storage import replacing

LARGE_BYTES = 32 * 2**20
MOST_BYTES = 20 * 2**30
MOST_UNCACHED_BYTES = 2 * 2**30
_SAMPLE_BYTES = 2**16
_LAYOUT = 1
"""Raise this when a reader starts to decode the same bytes differently."""

logger = logging.getLogger(__name__)


def cache_folder() -> Path:
    root = os.environ.get("PLAYALIKE_CACHE") or platformdirs.user_cache_dir("playalike", False)
    return Path(root) / "decoded"


def decode_once(
    file: Path,
    part: str,
    row: np.dtype[Any],
    count: int | None,
    chunks: Callable[[], Iterable[NDArray[Any]]],
) -> NDArray[Any]:
    """The rows that `chunks` decodes from `file`, joined; from the cache if they are large.

    `part` says what is decoded, with every setting that changes the result, and `count` is about
    how many rows there will be; None, where only decoding tells, counts as large. They are raw
    bytes on disk, so nothing there can run as code.
    """
    size = (count or 0) * row.itemsize
    if count is None or size >= LARGE_BYTES:
        try:
            return _mapped(cache_folder() / f"{_key(file, part, row)}.rows", row, size, chunks)
        except OSError as error:
            message = (
                f"What {file} decodes to cannot be cached: {error}. "
                "Set PLAYALIKE_CACHE to a folder with room."
            )
            if size > MOST_UNCACHED_BYTES:
                raise RunError(message) from error
            logger.warning("%s", message)
    return np.concatenate([np.empty(0, row), *chunks()])


def is_mapped(rows: NDArray[Any]) -> bool:
    """Whether what `decode_once` gave is in the cache, and so costs little to ask for again."""
    return isinstance(rows.base, np.memmap)


def _mapped(
    entry: Path, row: np.dtype[Any], size: int, chunks: Callable[[], Iterable[NDArray[Any]]]
) -> NDArray[Any]:
    if entry.exists():
        # Unlike `touch`, this cannot bring back an entry that was just evicted, as an empty file.
        with suppress(PermissionError):
            os.utime(entry)
    else:
        try:
            _store(entry, size, chunks)
        except PermissionError:
            # Another process was quicker, and Windows cannot replace the file that it has mapped.
            if not entry.exists():
                raise
        _evictor.note(entry)
    return np.asarray(np.memmap(entry, row, "r")) if entry.stat().st_size else np.empty(0, row)


def _store(entry: Path, size: int, chunks: Callable[[], Iterable[NDArray[Any]]]) -> None:
    with replacing(entry) as file:
        if size > shutil.disk_usage(entry.parent).free:
            raise OSError(f"{entry.parent} has no room for {size / 2**30:.1f} GB")
        for chunk in chunks():
            file.write(np.ascontiguousarray(chunk).view(np.uint8).data)


def _key(file: Path, part: str, row: np.dtype[Any]) -> str:
    """Leaves the path out, so that a moved or renamed recording is not decoded again."""
    status = file.stat()
    digest = hashlib.sha256(repr((_LAYOUT, status.st_size, status.st_mtime_ns, part, row)).encode())
    with file.open("rb") as opened:
        for place in (0, status.st_size // 2, max(status.st_size - _SAMPLE_BYTES, 0)):
            opened.seek(place)
            digest.update(opened.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:32]


class _Evictor:
    """Listing the folder after each of thousands of short videos would take quadratic time."""

    def __init__(self) -> None:
        self._bytes_until_due = 0

    def note(self, entry: Path) -> None:
        self._bytes_until_due -= entry.stat().st_size
        if self._bytes_until_due <= 0:
            self._bytes_until_due = MOST_BYTES // 100
            _evict(entry)


_evictor = _Evictor()


def _evict(newest: Path) -> None:
    """Delete what was used longest ago, down to the bound or a quarter of the disk's room."""
    entries = []
    for path in newest.parent.iterdir():
        # Another process may be evicting too.
        with suppress(FileNotFoundError):
            status = path.stat()
            entries.append((status.st_mtime_ns, status.st_size, path))
    total = sum(size for _, size, _ in entries)
    bound = min(MOST_BYTES, (shutil.disk_usage(newest.parent).free + total) // 4)
    for _, size, path in sorted(entries):
        if total > bound and path != newest:
            # Windows refuses to delete a file that is mapped.
            with suppress(OSError):
                path.unlink()
                total -= size
