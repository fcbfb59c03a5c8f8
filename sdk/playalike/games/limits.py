"""How much may be asked of a game."""

import math

from playalike.errors import InputError

MAX_AGENTS = 4096
MAX_BUILDS = 64


def require_within(what: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        bounds = f"at least {least:,}" if most == math.inf else f"from {least:,} to {most:,}"
        raise InputError(f"The value for {what} is {value}; it must be {bounds}.")
