"""Finds what only one persona's play shows: a costume, a fallen foe, a speed."""

from collections.abc import Callable, Sequence

import numpy as np

from playalike.arrays import Floats
from playalike.games.spec import GameSpec
from playalike.recordings.episode import Episode

MOMENTS_A_PERSONA, FEWEST_MOMENTS = 1200, 6
OFTEN, SELDOM, HARDLY_EVER = 0.85, 0.95, 0.99
"""A telltale is a value that one persona often reaches, and every other hardly ever nears."""

PASSING = 0.8
"""Nor may another reach it even for a moment, in this share of its episodes."""

UNLUCKY = 0.7
"""What this share of aimless episodes never show can be a telltale, though a few stumble on it."""

LEAST_GAP = 0.25
FEW_PIXELS = 3
SHADES = 12
SIDES = (1, 1 / 2, 1 / 8)
"""Colours are counted in squares about the middle of the picture, where the player tends to be."""

Read = Callable[[GameSpec, Sequence[Floats]], Floats]
"""Gives (n, values) for n rows of observations."""


class Telltales:
    """Most of a view belongs to the level. These belong to the style, wherever it is played.

    What `aimless` play in the live game shows too is no telltale. That also rules out colours that
    the game draws sharply and a video blurs.
    """

    def __init__(
        self,
        personas: Sequence[str],
        episodes: Sequence[Episode],
        aimless: Sequence[Episode],
        read: Read,
    ) -> None:
        samples = (sample([e for e in episodes if e.persona == name], read) for name in personas)
        often, limits = np.stack(list(map(_reach, samples)), axis=1)
        wandered = sample(aimless, read)
        by_chance = np.minimum(
            np.quantile(np.vstack(wandered), SELDOM, axis=0), _peak(wandered, UNLUCKY)
        )
        self._telltales = []
        for persona, reached in enumerate(often):
            others = np.delete(limits, persona, axis=0) if len(often) > 1 else limits
            recorded = others.max(axis=0)
            limit = np.maximum(recorded, by_chance)
            columns = np.flatnonzero(
                (reached > limit + LEAST_GAP) & (by_chance < recorded + LEAST_GAP / 2)
            )
            self._telltales.append((columns, limit[columns], (reached - limit)[columns]))

    def shown(self, values: Floats, summed_up: Callable[..., Floats]) -> Floats:
        """(n, personas): from 0 to 1, how clearly each persona's telltales show."""
        shown = np.zeros((len(values), len(self._telltales)), np.float32)
        for persona, (columns, limits, gaps) in enumerate(self._telltales):
            if len(columns):
                each = ((values[:, columns] - limits) / gaps).clip(0, 1)
                shown[:, persona] = summed_up(each, axis=1)
        return shown


def colour_amounts(frames: Floats) -> Floats:
    """How much of each colour frames (n, 3, side, side) show. `LEAST_GAP` more is twice as much.

    Less than that may be only the game drawing more sharply than a video. The ranges of colour
    overlap, so that compression cannot move a flat colour out of its own.
    """
    count, _, side, _ = frames.shape
    red, green, blue = (frames * (SHADES - 1e-3)).astype(np.int16).swapaxes(0, 1)
    bins = (red * SHADES + green) * SHADES + blue + np.arange(count)[:, None, None] * SHADES**3
    squares = (slice(round(side * (1 - s) / 2), round(side * (1 + s) / 2)) for s in SIDES)
    counts = [np.bincount(bins[:, s, s].ravel(), minlength=count * SHADES**3) for s in squares]
    amounts = np.stack(counts, dtype=np.float32, casting="unsafe").reshape(len(SIDES), count, -1)
    for step in (1, SHADES, SHADES**2):
        amounts = amounts[..., step:] + amounts[..., :-step]
    return np.asarray(LEAST_GAP * np.log2(1 + np.hstack(list(amounts)) / FEW_PIXELS))


def _reach(episodes: Sequence[Floats]) -> Floats:
    """(2, values): what a persona often reaches, and what it keeps below."""
    often, rarely = np.quantile(np.vstack(episodes), [OFTEN, HARDLY_EVER], axis=0)
    return np.stack([often, np.maximum(rarely, _peak(episodes, PASSING))])


def _peak(episodes: Sequence[Floats], share: float) -> Floats:
    """What this share of the episodes never exceed."""
    return np.asarray(np.quantile([values.max(axis=0) for values in episodes], share, axis=0))


def sample(episodes: Sequence[Episode], read: Read, count: int = MOMENTS_A_PERSONA) -> list[Floats]:
    """About `count` evenly spread moments, by episode. Of too many, only starts would be seen."""
    episodes = episodes[:: -(-len(episodes) * FEWEST_MOMENTS // count)]
    rows = slice(None, None, -(-sum(map(len, episodes)) // count))
    return [read(e.spec, [np.asarray(seen[rows]) for seen in e.observations]) for e in episodes]
