"""Reads telemetry: a CSV or Parquet table with a row for each moment and an episode column."""

import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd

from playalike.arrays import Floats
from playalike.errors import InputError
from playalike.games.game import Actions
from playalike.games.spec import ActionSpec, GameSpec, Sensor
from playalike.recordings.columns import as_channels, as_times
from playalike.recordings.episode import Episode
from playalike.recordings.imported import TELEMETRY
from playalike.recordings.limits import require_at_most, require_short_enough
from playalike.recordings.source import Source
from playalike.recordings.table_files import (
    EPISODE_COLUMNS,
    MOST_CELLS,
    SMALLER,
    find_column,
    no_episode_column,
    read_cells,
)

TIME_COLUMNS = ("step", "tick", "frame", "time", "timestamp", "t", "seconds")


def read_table(source: Source) -> list[Episode]:
    """Each column is a sensor of one number; a column of words gives one for each word.

    Episodes are numbered as they first appear. A time column orders the rows of each.
    """
    path = source.path
    table = read_cells(path)
    key = find_column(table.columns, EPISODE_COLUMNS)
    if key is None:
        raise no_episode_column(path, table.columns)
    if table[key].isna().any():
        raise InputError(
            f"{path}, row {table[key].isna().idxmax()}: the column {key!r} is empty. "
            "Give every row its episode, and remove totals and notes."
        )
    numbers = pd.Series(pd.factorize(table.pop(key))[0], table.index)
    numbers = _without_single_rows(numbers, source)
    table = table.loc[numbers.index]
    rows = _in_order(table, numbers, path)
    numbers = numbers[rows]
    channels, cells = [], 0
    for name in sorted(table.columns):
        channels.append(as_channels(table.pop(name)[rows], numbers, source))
        cells += channels[-1].size
        require_at_most(path, cells, "cells, counting a column for each word", MOST_CELLS, SMALLER)
    if not cells:
        raise InputError(f"{path} has no column of measurements. Add some, such as positions.")
    joined = pd.concat(channels, axis=1)
    parts = np.split(joined.to_numpy(np.float32), np.flatnonzero(np.diff(numbers)) + 1)
    sensors = tuple(Sensor(unicodedata.normalize("NFC", name), (1,)) for name in joined.columns)
    spec = GameSpec(TELEMETRY, sensors, ActionSpec())
    return [_episode(spec, *part, path) for part in zip(numbers.unique(), parts, strict=True)]


def _without_single_rows(episodes: pd.Series, source: Source) -> pd.Series:
    """A row of units or a footnote passes for an episode, and must not spoil the columns."""
    lengths = np.bincount(episodes, minlength=1)
    require_short_enough(source.path, int(lengths.argmax()), int(lengths.max()) - 1)
    is_single = lengths[episodes] == 1
    if is_single.all():
        raise InputError(
            f"{source.path} has one row for each episode. Log a row for each moment of play."
        )
    if is_single.any():
        source.report(
            "short",
            f"{source.path}: episodes of a single row are left out ({is_single.sum()}), the first "
            f"in row {episodes.index[is_single][0]}.",
        )
    kept: pd.Series = episodes[~is_single]
    return kept


def _in_order(table: pd.DataFrame, episodes: pd.Series, path: Path) -> pd.Index:
    """The row numbers by episode and time. The time columns are taken out of the table."""
    order = episodes.to_frame("episode")
    while (clock := find_column(table.columns, TIME_COLUMNS)) is not None:
        order[f"by {clock}"] = as_times(table.pop(clock), path)
    order = order.sort_values(list(order.columns), kind="stable")
    steps_back = order.index.to_series().groupby(order["episode"]).diff() < 0
    if steps_back.any() and order.duplicated().any():
        raise InputError(
            f"{path}, row {order.duplicated().idxmax()}: its episode has already had this time. "
            "Give every episode, of every player, a number of its own."
        )
    return order.index


def _episode(spec: GameSpec, index: int, values: Floats, file: Path) -> Episode:
    count = len(values) - 1
    actions, rewards = Actions.zeros(spec.actions, count), np.zeros(count, np.float32)
    observations = list(values.T[:, :, None])
    return Episode(spec, observations, actions, rewards, "game", file=file, index=int(index))
