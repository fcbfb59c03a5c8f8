"""Refuses a recording that is past a limit. docs/recordings.md lists them."""

from pathlib import Path

from playalike.errors import InputError
from playalike.games.limits import MAX_EPISODE_DECISIONS


def require_at_most(file: Path, count: int, what: str, most: int, remedy: str) -> None:
    if count > most:
        raise InputError(f"{file} has {count:,} {what}, and the limit is {most:,}. {remedy}")


def require_short_enough(file: Path, index: int, decisions: int) -> None:
    remedy = "Record it as several shorter ones."
    require_at_most(file, decisions, f"steps in episode {index}", MAX_EPISODE_DECISIONS, remedy)
