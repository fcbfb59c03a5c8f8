"""The limit that every kind of recording shares."""

from pathlib import Path

from playalike.errors import InputError
from playalike.games.limits import MAX_EPISODE_DECISIONS


def require_short_enough(file: Path, index: int, decisions: int) -> None:
    if decisions > MAX_EPISODE_DECISIONS:
        raise InputError(
            f"{file}: episode {index} has {decisions:,} steps, and the limit is "
            f"{MAX_EPISODE_DECISIONS:,}. Record it as several shorter ones."
        )
