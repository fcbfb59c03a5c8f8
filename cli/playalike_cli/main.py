"""Gathers the commands, and turns errors into one message and an exit status."""

import importlib
import logging
import signal
import sys
import traceback
from contextlib import suppress

import typer

from playalike.errors import PlayalikeError, RunError

COMMANDS = {
    "Make a bot": ("quickstart", "record", "train", "export"),
    "Sort out recordings": ("inspect", "episodes", "discover", "restyle"),
    "Judge a bot": ("evaluate", "play", "turing", "tally"),
    "Test a game": ("playtest", "replay", "doctor", "serve"),
}

app = typer.Typer(
    help="Bots that play like a game's players.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for panel, names in COMMANDS.items():
    for name in names:
        module = importlib.import_module(f"playalike_cli.commands.{name}")
        app.command(rich_help_panel=panel)(getattr(module, name))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows has a legacy encoding, which cannot hold every persona's name.
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    for package in ("playalike", "playalike_trainers", "playalike_cli"):
        logging.getLogger(package).setLevel(logging.INFO)
        logging.getLogger(package).addHandler(_Notices())
    # Being told to stop unwinds as Ctrl-C does, so that builds are closed and work is saved.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        app()
    except (PlayalikeError, OSError) as error:
        # A full disk under stderr must not change the status.
        with suppress(OSError):
            print(f"Error: {error}", file=sys.stderr)
        sys.exit(getattr(error, "exit_status", RunError.exit_status))
    except Exception:
        # Python's own status for this is 1, which would read as "the game has a problem".
        with suppress(OSError):
            traceback.print_exc()
        sys.exit(RunError.exit_status)


class _Notices(logging.Handler):
    """Looks stderr up for each line, so that notices appear above a live progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr, flush=True)
