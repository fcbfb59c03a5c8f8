"""Ends a game's processes however this one dies.

A second process runs this file and waits on a pipe, which the system closes when its owner is
gone. The file imports nothing of Playalike, to start at once.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

APART: dict[str, Any]
"""Keeps the terminal's Ctrl-C, and its closing, from a new process."""

if sys.platform == "win32":
    APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
else:
    APART = {"start_new_session": True}


class Guard:
    """Owns a temporary `folder`, and ends the processes that it is told to watch.

    A library may start processes and not say which. Those are known by the name of their
    `program`, and by working in the folder.
    """

    def __init__(self, program: str = "") -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="playalike-", ignore_cleanup_errors=True)
        self._has_closed = False
        self.folder = Path(self._scratch.name)
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__, self.folder, program],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            **APART,
        )

    def watch(self, pid: int) -> None:
        """The process must have been started `APART`. Its children are ended with it."""
        assert self._process.stdin is not None
        self._process.stdin.write(b"%d\n" % pid)

    def close(self) -> None:
        if not self._has_closed:
            self._has_closed = True
            self._process.communicate(b"\n")
        self._scratch.cleanup()


def _stand_guard(folder: Path, program: str) -> None:
    watched: dict[int, psutil.Process | None] = {}
    while line := sys.stdin.readline().strip():
        watched[int(line)] = None
        with suppress(psutil.Error):
            watched[int(line)] = psutil.Process(int(line))
    for pid, process in watched.items():
        with suppress(psutil.Error):
            _kill([process, *process.children(recursive=True)] if process else [])
        if sys.platform != "win32":
            # The group also holds the orphans of a launcher script that has already ended.
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)
    if program:
        _end_strays(folder, program)
    shutil.rmtree(folder, ignore_errors=True)


def _end_strays(folder: Path, program: str) -> None:
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if Path(process.name()).stem == program and folder.samefile(process.cwd()):
                shared = _shared_memory(process, program)
                process.kill()
                for path in shared:
                    path.unlink()


def _shared_memory(process: psutil.Process, program: str) -> list[Path]:
    """What is named after the program. Linux would keep it in memory until it is restarted."""
    mapped: list[str] = []
    if sys.platform == "linux":
        mapped = [region.path for region in process.memory_maps()]
    return [Path(path) for path in mapped if path.lower().startswith(f"/dev/shm/{program}")]


def _kill(processes: Sequence[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


if __name__ == "__main__":
    _stand_guard(Path(sys.argv[1]), sys.argv[2])
