"""A game's process, with its logs."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from playalike.errors import InputError

LOG_LINES = 30
_LOG_BYTES = 16_000
_GUARD = Path(__file__).with_name("guard.py")

# A process group of its own keeps the terminal's Ctrl-C from the game, which training still needs
# while it saves and evaluates.
_APART: dict[str, Any]
if sys.platform == "win32":
    _APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _APART = {"start_new_session": True}


@dataclass(frozen=True)
class Program:
    """What to run. The port and the log file are added to `arguments` as ML-Agents adds them."""

    arguments: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    log_folder: Path | None = None


class GameProcess:
    """Logs go to the program's `log_folder` under unused names, or else last until `stop`."""

    def __init__(self, program: Program, port: int) -> None:
        with ExitStack() as cleanup:
            folder = program.log_folder or cleanup.enter_context(
                tempfile.TemporaryDirectory(prefix="playalike-", ignore_cleanup_errors=True)
            )
            self.log = _claim_log(Path(folder))
            # Unity writes its log at its own offset, so the console cannot share the file.
            self._console = self.log.with_suffix(".console.log")
            self._guard = subprocess.Popen(
                [sys.executable, "-P", _GUARD],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                **_APART,
            )
            cleanup.callback(self._guard.communicate, b"\n")
            self._game = self._start(program, port)
            assert self._guard.stdin is not None
            self._guard.stdin.write(b"%d\n" % self._game.pid)
            self._cleanup = cleanup.pop_all()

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
            self._cleanup.close()
            self._game.kill()
            self._game.wait()

    def _start(self, program: Program, port: int) -> "subprocess.Popen[bytes]":
        try:
            with self._console.open("wb") as console:
                return subprocess.Popen(
                    [*program.arguments, "--mlagents-port", str(port), "-logFile", self.log],
                    stdin=subprocess.DEVNULL,
                    stdout=console,
                    stderr=subprocess.STDOUT,
                    env={**_without_proxy_for_loopback(), **program.environment},
                    **_APART,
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
