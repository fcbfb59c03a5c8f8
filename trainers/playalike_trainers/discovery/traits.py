"""Local behaviour: each channel's level and rate of change, over a few windows of an episode."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from playalike.arrays import Bools, Floats
from playalike.progress import progress
from playalike.recordings.episode import Episode
from playalike.recordings.excerpts import start_of
from playalike_trainers.discovery.evidence import Channel, Reader

WINDOWS = 8
LEVEL_WEIGHT = 0.8
"""Where a player is follows the map more than how they move does, so it counts for less."""

_SMOOTH = 0.1
"""A channel is smooth if its squared steps are under this share of its variance in an episode."""
_FURTHEST = 8.0
_NAMES_A_LEVEL = re.compile(r"(level|map|scene|stage|track)", re.IGNORECASE)


@dataclass(frozen=True)
class Traits:
    """Each channel gives two traits: all the levels come first, then all the sizes of steps.

    `windows` (episodes, WINDOWS, traits) are in the game's units, and `series` are the same,
    scaled for comparing. `means` and `variances` are over each episode's windows. `manner` marks
    the traits that say how someone plays, wherever that is. `starts` (episodes, any) is what each
    player was given before acting, where that is known.
    """

    channels: Sequence[Channel]
    windows: Floats
    means: Floats
    variances: Floats
    series: Floats
    manner: Bools
    starts: Floats | None


@dataclass(frozen=True)
class _Summaries:
    """Row i of each array belongs to episode i."""

    windows: Floats
    firsts: Floats
    variances: Floats
    squared_steps: Floats
    openings: Floats


def measure_traits(episodes: Sequence[Episode], reader: Reader) -> Traits:
    channels, found = reader.channels, _summarise(episodes, reader.read)
    state, code = (np.array([one.kind == kind for one in channels]) for kind in ("state", "code"))
    variances = found.variances.mean(axis=0)
    constant = state & (variances == 0)
    # In a table, a column that jumps about may be the player's doing from its first row on.
    acts = any(one.kind in ("choice", "axis") for one in channels)
    given = state & (acts | (found.squared_steps.mean(axis=0) <= _SMOOTH * variances))

    series = found.windows.astype(float)
    levels = series[..., : len(channels)]
    levels[..., given] -= _carried_over(found.firsts[:, given], levels[..., given])
    levels[..., constant] = 0
    series, varies = _standardised(series)
    series *= _weights(channels, state | code, varies)

    # A table's other constants, such as the player's name, may well go with the style.
    names_level = np.array([bool(_NAMES_A_LEVEL.match(one.name)) for one in channels])
    setting = (given & ~constant) | (constant & names_level) | code
    starts = np.hstack([found.openings, found.firsts[:, setting]])
    return Traits(
        channels,
        found.windows,
        found.windows.mean(axis=1, dtype=float),
        found.windows.var(axis=1, dtype=float),
        series.astype(np.float32),
        manner=varies & np.r_[~given & ~code, ~code],
        starts=starts if starts.size and not any(map(start_of, episodes)) else None,
    )


def window_means(rows: Floats, count: int) -> Floats:
    """The means of `count` equal parts, which share a row where it straddles them."""
    edges = np.arange(count + 1) * len(rows) / count
    firsts, stops = np.floor(edges[:-1]).astype(int), np.ceil(edges[1:]).astype(int)
    sums = np.vstack([np.zeros(rows.shape[1]), np.cumsum(rows, axis=0, dtype=float)])
    return np.asarray((sums[stops] - sums[firsts]) / (stops - firsts)[:, None], np.float32)


def _summarise(
    episodes: Sequence[Episode], read: Callable[[Episode], tuple[Floats, Floats]]
) -> _Summaries:
    """Only a few rows are kept of each episode, so memory hardly grows with the recordings."""
    parts = []
    with progress("Describing episodes", len(episodes)) as bar:
        for episode in episodes:
            rows, opening = read(episode)
            steps = np.abs(np.diff(rows, axis=0))
            windows = np.hstack([window_means(rows, WINDOWS), window_means(steps, WINDOWS)])
            variances = (rows - rows[0]).var(axis=0, dtype=float)
            squared_steps = np.square(steps, dtype=float).mean(axis=0)
            parts.append((windows, rows[0].copy(), variances, squared_steps, opening))
            bar.update(len(parts))
    return _Summaries(*map(np.array, zip(*parts, strict=True)))


def _carried_over(firsts: Floats, levels: Floats) -> Floats:
    """The part of a channel, such as a position, that is owed to where it started."""
    offsets = firsts - firsts.mean(axis=0, dtype=float)
    slopes = (offsets * levels.mean(axis=1)).mean(axis=0) / (offsets.var(axis=0) + 1e-12)
    return np.asarray(np.clip(slopes, 0, 1) * offsets)[:, None]


def _standardised(windows: Floats) -> tuple[Floats, Bools]:
    """Windows in units of their spread, and which traits have any beyond rounding."""
    spreads = windows.std(axis=(0, 1))
    varies = spreads > 1e-4 * np.abs(windows).mean(axis=(0, 1))
    scaled = (windows - windows.mean(axis=(0, 1))) / np.where(varies, spreads, np.inf)
    # Adding the episode's mean makes what lasts count for more than what passes.
    scaled += scaled.mean(axis=1, keepdims=True)
    return np.clip(scaled, -_FURTHEST, _FURTHEST, out=scaled), varies


def _weights(channels: Sequence[Channel], are_places: Bools, varies: Bools) -> Floats:
    """Their squares sum to 1, and a sensor's share grows only with the root of its size."""
    groups = [channel.group for channel in channels] * 2
    sizes = Counter(group for group, counts in zip(groups, varies, strict=True) if counts)
    weights = varies * np.array([max(sizes[group], 1) ** -0.25 for group in groups])
    weights[: len(channels)][are_places] *= LEVEL_WEIGHT
    return np.asarray(weights / (np.linalg.norm(weights) or 1))
