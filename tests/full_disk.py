"""A disk that fills up, for every system and without special rights."""

import errno
import io
import os
from pathlib import Path

ROOM = 20


class _FullFile(io.FileIO):
    room = ROOM

    def write(self, data):
        if not self.room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        written = super().write(memoryview(data).cast("B")[: self.room])
        self.room -= written
        return written


def fill_disk(monkeypatch, pattern, room=ROOM):
    """From now on, a file whose path matches `pattern` takes `room` bytes and no more."""
    real_open = io.open

    def open_on_full_disk(file, mode="r", *arguments, **options):
        if isinstance(file, int) or mode not in ("wb", "ab", "xb") or not Path(file).match(pattern):
            return real_open(file, mode, *arguments, **options)
        if not room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(file))
        raw = _FullFile(file, mode)
        raw.room = room
        return io.BufferedWriter(raw)

    monkeypatch.setattr(io, "open", open_on_full_disk)
    monkeypatch.setattr("builtins.open", open_on_full_disk)


def contents(folder):
    """Every file under `folder`, hidden ones too."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
