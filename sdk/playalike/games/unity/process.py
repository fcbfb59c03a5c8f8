"""A game's process, with its logs."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import IO

from playalike.errors import InputError
from playalike.games.guard import APART, Guard
from playalike.storage import writing

LOG_LINES = 30
_LOG_BYTES = 16_000


@dataclass(frozen=True)
class Program:
    """What to run. The port and the log file are added to `arguments` as ML-Agents adds them."""

    arguments: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    log_folder: Path | None = None


class GameProcess:
    """Logs go to the program's `log_folder` under unused names, or else last until `stop`."""

    def __init__(self, program: Program, port: int) -> None:
        self._guard = Guard()
        with ExitStack() as on_failure:
            on_failure.callback(self._guard.close)
            folder = program.log_folder or self._guard.folder
            with writing(folder):
                self.log = _claim_log(folder)
                # Unity writes its log at its own offset, so the console cannot share the file.
                self._console = self.log.with_suffix(".console.log")
                with self._console.open("wb") as console:
                    self._game = _start(program, port, self.log, console)
            on_failure.callback(self._game.kill)
            self._guard.watch(self._game.pid)
            on_failure.pop_all()

    @property
    def pid(self) -> int:
        return self._game.pid

    def status(self, wait: float = 0) -> int | None:
        """The exit status, or None if the game still runs after `wait` seconds."""
        with suppress(subprocess.TimeoutExpired):
            self._game.wait(wait)
        return self._game.returncode

    def log_end(self) -> str:
        """The last lines of whatever else the game printed, and then of the player log."""
        lines = _last_lines(self.log)
        printed = [line for line in _last_lines(self._console) if line not in lines]
        return "\n".join(printed + lines)

    def stop(self, wait: float) -> None:
        """Give the game `wait` seconds to leave, then kill whatever is left of it."""
        try:
            self.status(wait)
        finally:
            self._guard.close()
            self._game.kill()
            self._game.wait()


def _start(program: Program, port: int, log: Path, console: IO[bytes]) -> "subprocess.Popen[bytes]":
    try:
        # Apart, since training needs the game after Ctrl-C, while it saves and evaluates.
        return subprocess.Popen(
            [*program.arguments, "--mlagents-port", str(port), "-logFile", log],
            stdin=subprocess.DEVNULL,
            stdout=console,
            stderr=subprocess.STDOUT,
            env={**_without_proxy_for_loopback(), **program.environment},
            **APART,
        )
    except OSError as error:
        raise InputError(
            f"{program.arguments[0]} cannot be started: {error.strerror}. "
            "Is it a build for this operating system and processor?"
        ) from error


def describe_status(status: int) -> str:
    if status < 0:
        return f"was killed by signal {-status} ({signal.strsignal(-status)})"
    # Windows crash codes are known by their hexadecimal form.
    return f"exited with status {status if status < 2**16 else hex(status)}"


def _claim_log(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    numbers = count()
    while True:
        path = folder.absolute() / f"player-{next(numbers)}.log"
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            return path


def _last_lines(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - _LOG_BYTES))
            text = file.read(_LOG_BYTES).decode(errors="replace")
    except OSError:
        return []
    return [line for line in text.splitlines() if line.strip()][-LOG_LINES:]


def _without_proxy_for_loopback() -> dict[str, str]:
    """gRPC in the game would send even "localhost" through a proxy. Other hosts keep theirs."""
    environment = dict(os.environ)
    exempt = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    for name in ("no_proxy", "no_grpc_proxy"):
        name = name.upper() if sys.platform == "win32" else name
        hosts = environment.get(name, exempt)
        environment[name] = f"{hosts},localhost,127.0.0.1,::1".lstrip(",")
    return environment
