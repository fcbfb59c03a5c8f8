"""A script that kills one game and its children when its own input ends.

It reads the game's process id and then waits for one more line. The pipe closes however the
trainer dies, so no game outlives it. It imports nothing of Playalike, to start at once.
"""

import os
import signal
import sys
from contextlib import suppress

import psutil


def guard(pid: int) -> None:
    game = None
    with suppress(psutil.Error):
        game = psutil.Process(pid)
    sys.stdin.readline()
    family = []
    with suppress(psutil.Error):
        family = [game, *game.children(recursive=True)] if game else []
    for process in family:
        with suppress(psutil.Error):
            process.kill()
    if sys.platform != "win32":
        # The group also holds the orphans of a launcher script that has already ended.
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


if __name__ == "__main__" and (line := sys.stdin.readline().strip()):
    guard(int(line))
