"""One set of colours for every page, each readable on a light and on a dark ground."""

from collections.abc import Iterable

# The first six stay apart under the common kinds of colour blindness.
_COLOURS = (
    "#2f7ed8",
    "#e8890c",
    "#12a37f",
    "#cc66aa",
    "#8566e0",
    "#a8a21c",
    "#2bb3d1",
    "#d9534f",
    "#a3714a",
    "#7f8c9b",
)


def colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def colours_for(names: Iterable[str]) -> dict[str, str]:
    """Colours in order. Give personas alphabetically, and each keeps its colour on every page."""
    return {name: colour(index) for index, name in enumerate(names)}
