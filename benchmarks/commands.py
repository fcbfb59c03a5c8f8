"""Times a command of ours in its own process, and watches its memory."""

import os
import subprocess
import sys
import time
from pathlib import Path

import psutil


def seconds_and_gigabytes(*arguments: object, cache: Path) -> list[float]:
    """The second is the peak of its resident memory, looked at every 20 ms."""
    command = [sys.executable, "-m", "playalike_cli", *map(str, arguments)]
    environment = {**os.environ, "PLAYALIKE_CACHE": str(cache)}
    started, peak = time.perf_counter(), 0
    child = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    while child.poll() is None:
        peak = max(peak, child.memory_info().rss)
        time.sleep(0.02)
    if child.returncode:
        raise RuntimeError(f"{command} failed")
    return [time.perf_counter() - started, peak / 1e9]
