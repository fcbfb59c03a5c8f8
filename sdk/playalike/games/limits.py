"""How much may be asked of a game."""

import math

from playalike.errors import InputError

MAX_AGENTS = 4096
MAX_BUILDS = 64
MAX_RESTARTS = 10
"""Of each copy, in training. A night may see several crashes, and a broken build never stops."""

MAX_BEHAVIOURS = 256
MAX_STEP_AGENTS = 2**14
MAX_STEP_VALUES = 2**27
"""As many floats as fill the largest message. PNGs could unpack to a thousand times more."""

MAX_EPISODE_DECISIONS = 1_000_000


def require_within(what: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        bounds = f"at least {least:,}" if most == math.inf else f"from {least:,} to {most:,}"
        raise InputError(f"The value for {what} is {value}; it must be {bounds}.")
