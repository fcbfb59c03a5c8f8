"""Reading the `?name=value` pairs of an example game's address."""

from collections.abc import Collection, Mapping

from playalike.errors import InputError

SEED_LIMIT = 2**31
"""Seeds fit the int that Unity takes."""


def seed_option(options: Mapping[str, str], name: str) -> int | None:
    """The option as a seed, or None when it is not given."""
    if name not in options:
        return None
    try:
        seed = int(options[name])
    except ValueError:
        seed = -1
    if not 0 <= seed < SEED_LIMIT:
        raise InputError(
            f"{name}={options[name]} is not a seed. Give a whole number from 0 to {SEED_LIMIT - 1}."
        )
    return seed


def one_of(value: str, choices: Collection[str], what: str) -> str:
    """`value`, once it is known to be among `choices`."""
    if value not in choices:
        raise InputError(f"This game has no {what} {value!r}. Use {', '.join(choices)}.")
    return value
