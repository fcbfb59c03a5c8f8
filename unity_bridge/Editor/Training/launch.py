"""Runs one Playalike command for the Unity editor, with files in place of pipes.

Entering Play mode reloads the editor's scripts, which would close a pipe under the command. The
editor starts this in a folder that holds command.json, and follows the files written here.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

SECONDS_BETWEEN_LOOKS = 0.2


def main() -> None:
    arguments = json.loads(Path("command.json").read_bytes())["arguments"]
    with Path("result.txt").open("wb") as result, Path("log.txt").open("wb") as log:
        command = subprocess.Popen(
            [sys.executable, "-m", "playalike_cli", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=result,
            stderr=log,
            env={**os.environ, "PYTHONIOENCODING": "utf-8"},
        )
        status = wait_for(command)
    Path("status.tmp").write_text(str(status), encoding="utf-8")
    Path("status.tmp").replace("status.txt")


def wait_for(command: "subprocess.Popen[bytes]") -> int:
    while not Path("cancel").exists():
        try:
            return command.wait(SECONDS_BETWEEN_LOOKS)
        except subprocess.TimeoutExpired:
            continue
    command.terminate()
    return command.wait()


if __name__ == "__main__":
    main()
