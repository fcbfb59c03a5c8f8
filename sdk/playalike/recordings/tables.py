"""Reads telemetry: a CSV or Parquet table with a row for each moment and an episode column."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from playalike.arrays import Floats
from playalike.errors import InputError
from playalike.games.game import Actions
from playalike.games.spec import ActionSpec, GameSpec, Sensor
from playalike.recordings.columns import as_channels, as_times, require_one_decimal_mark
from playalike.recordings.episode import Episode
from playalike.recordings.imported import TELEMETRY
from playalike.recordings.source import Source

EPISODE_COLUMNS = ("episode", "run", "match", "session")
TIME_COLUMNS = ("step", "tick", "frame", "time", "timestamp", "t", "seconds")
_HEADER_WITHIN = 20


def read_table(source: Source) -> list[Episode]:
    """Each column is a sensor of one number; a column of words gives one for each word.

    Episodes are numbered as they first appear. A time column orders the rows of each.
    """
    path = source.path
    table = _read_parquet(path) if path.suffix.lower() == ".parquet" else _read_csv(path)
    key = _find_column(table.columns, EPISODE_COLUMNS)
    if key is None:
        raise _no_episode_column(path, table.columns)
    if table[key].isna().any():
        raise InputError(
            f"{path}, row {table[key].isna().idxmax()}: the column {key!r} is empty. "
            "Give every row its episode, and remove totals and notes."
        )
    numbers = pd.Series(pd.factorize(table.pop(key))[0], table.index)
    rows = _in_order(table, numbers, path)
    numbers = numbers[rows]
    channels = [
        as_channels(table.pop(name)[rows], numbers, source) for name in sorted(table.columns)
    ]
    if not any(part.shape[1] for part in channels):
        raise InputError(f"{path} has no column of measurements. Add some, such as positions.")
    joined = pd.concat(channels, axis=1)
    parts = np.split(joined.to_numpy(np.float32), np.flatnonzero(np.diff(numbers)) + 1)
    return _episodes(parts, list(joined.columns), source)


def _in_order(table: pd.DataFrame, episodes: pd.Series, path: Path) -> pd.Index:
    """The row numbers by episode and time. The time columns are taken out of the table."""
    order = episodes.to_frame("episode")
    while (clock := _find_column(table.columns, TIME_COLUMNS)) is not None:
        order[f"by {clock}"] = as_times(table.pop(clock), path)
    order = order.sort_values(list(order.columns), kind="stable")
    steps_back = order.index.to_series().groupby(order["episode"]).diff() < 0
    if steps_back.any() and order.duplicated().any():
        raise InputError(
            f"{path}, row {order.duplicated().idxmax()}: its episode has already had this time. "
            "Give every episode, of every player, a number of its own."
        )
    return order.index


def _read_parquet(path: Path) -> pd.DataFrame:
    try:
        table = pd.read_parquet(path)
    except (ValueError, OSError) as error:
        raise InputError(f"{path} cannot be read as Parquet: {error}. Export it again.") from error
    table = table.reset_index(drop=table.index.names == [None])
    return table.rename(columns=str, index=lambda row: row + 1)


def _read_csv(path: Path) -> pd.DataFrame:
    """Cells as text, with a spreadsheet's row numbers."""
    try:
        with pd.read_csv(
            path,
            sep=None,
            engine="python",
            encoding="utf-8-sig",
            header=None,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            chunksize=50_000,
        ) as chunks:
            cells = pd.concat(chunk.astype("string") for chunk in chunks)
    except UnicodeError as error:
        raise InputError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from error
    except (ValueError, csv.Error) as error:
        raise InputError(
            f"{path} cannot be read as a table: {error}. It needs the column names in its first "
            "line, and as many cells in every other line."
        ) from error
    cells = cells.apply(lambda column: column.str.strip()).replace("", pd.NA)
    cells = cells.set_axis(cells.index + 1).dropna(how="all").dropna(how="all", axis=1)
    for row, names in cells.head(_HEADER_WITHIN).iterrows():
        if _find_column(names.dropna(), EPISODE_COLUMNS) is not None:
            return _under_header(cells.loc[row:], path)
    raise _no_episode_column(path, cells.head(1).stack().dropna())


def _under_header(cells: pd.DataFrame, path: Path) -> pd.DataFrame:
    """A column with no name is a row counter or a note. Joined logs repeat their header."""
    names = cells.iloc[0].dropna()
    if names.duplicated().any():
        twice = names[names.duplicated()].iloc[0]
        raise InputError(f"{path} has two columns named {twice!r}. Rename one.")
    cells = cells[names.index]
    rows = cells[~cells.eq(names).fillna(False).all(axis=1)].dropna(how="all")
    if rows.empty:
        raise InputError(f"{path} has column names and no rows. Export it again.")
    rows = rows.set_axis(list(names), axis=1)
    require_one_decimal_mark(rows, path)
    return rows


def _find_column(names: Iterable[str], wanted: Sequence[str]) -> str | None:
    """`Episode ID`, `episode_no` and `Time (s)` count as `episode` and `time`."""
    stems = {
        re.sub(r"\(.*\)|[\W_]|(id|no|number|index|_m?s)$", "", name.casefold()): name
        for name in names
    }
    return next((stems[stem] for stem in wanted if stem in stems), None)


def _no_episode_column(path: Path, names: Iterable[str]) -> InputError:
    return InputError(
        f"{path} has no episode column; its columns are {', '.join(map(repr, list(names)[:12]))}. "
        "Put the column names in the first line, and name the one that tells episodes apart "
        "'episode'."
    )


def _episodes(parts: Sequence[Floats], names: Sequence[str], source: Source) -> list[Episode]:
    spec = GameSpec(TELEMETRY, tuple(Sensor(name, (1,)) for name in names), ActionSpec())
    episodes = [
        Episode(
            spec,
            list(values.T[:, :, None]),
            Actions.zeros(spec.actions, len(values) - 1),
            np.zeros(len(values) - 1, np.float32),
            "game",
            file=source.path,
            index=index,
        )
        for index, values in enumerate(parts)
        if len(values) > 1
    ]
    if not episodes:
        raise InputError(
            f"{source.path} has one row for each episode. Log a row for each moment of play."
        )
    if len(episodes) < len(parts):
        lost = len(parts) - len(episodes)
        source.report("short", f"{source.path}: episodes of a single row are left out ({lost}).")
    return episodes
