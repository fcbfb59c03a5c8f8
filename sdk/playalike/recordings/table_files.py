"""Reads a CSV or Parquet file into a frame whose index has a spreadsheet's row numbers."""

import csv
import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from playalike.errors import InputError
from playalike.recordings.columns import require_one_decimal_mark
from playalike.recordings.limits import require_at_most

EPISODE_COLUMNS = ("episode", "run", "match", "session")
MOST_BYTES = 2**31
MOST_CELLS = 100_000_000
MOST_COLUMNS = 2_000
SMALLER = "Divide it into several files, or export fewer columns."

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 20
_BLOCK = 2**20


def read_cells(path: Path) -> pd.DataFrame:
    require_at_most(path, path.stat().st_size, "bytes", MOST_BYTES, SMALLER)
    return _read_parquet(path) if path.suffix.lower() == ".parquet" else _read_csv(path)


def find_column(names: Iterable[str], wanted: Sequence[str]) -> str | None:
    """`Episode ID`, `episode_no` and `Time (s)` count as `episode` and `time`."""
    stems = {
        re.sub(r"\([^()]*\)|[\W_]|(id|no|number|index|_m?s)$", "", name.casefold()): name
        for name in names
    }
    return next((stems[stem] for stem in wanted if stem in stems), None)


def no_episode_column(path: Path, names: Iterable[str]) -> InputError:
    listed = ", ".join(repr(name[:40]) for name in islice(names, 12)) or "missing"
    return InputError(
        f"{path} has no episode column; its columns are {listed}. Put the column names in the "
        "first line, and name the one that tells episodes apart 'episode'."
    )


def _read_parquet(path: Path) -> pd.DataFrame:
    try:
        _require_small_parquet(path)
        table = pd.read_parquet(path)
    except (ValueError, OSError, pa.ArrowException) as error:
        raise InputError(f"{path} cannot be read as Parquet: {error}. Export it again.") from error
    table = table.reset_index(drop=table.index.names == [None])
    return table.rename(columns=str, index=lambda row: row + 1)


def _require_small_parquet(path: Path) -> None:
    """A few kilobytes can stand for billions of cells, or for one long text in every row."""
    facts = pq.read_metadata(path)
    require_at_most(path, facts.num_columns, "columns", MOST_COLUMNS, SMALLER)
    groups = map(facts.row_group, range(facts.num_row_groups))
    parts = [group.column(index) for group in groups for index in range(group.num_columns)]
    require_at_most(path, sum(part.num_values for part in parts), "cells", MOST_CELLS, SMALLER)
    size = sum(part.total_uncompressed_size for part in parts)
    require_at_most(path, size, "bytes once unpacked", MOST_BYTES, SMALLER)
    texts = list({p.path_in_schema for p in parts if p.physical_type == "BYTE_ARRAY"})
    with pq.ParquetFile(path, read_dictionary=texts) as file:
        for column in file.read(texts).columns:
            for chunk in column.chunks if pa.types.is_dictionary(column.type) else ():
                size += pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
    require_at_most(path, size, "bytes once unpacked", MOST_BYTES, SMALLER)


def _read_csv(path: Path) -> pd.DataFrame:
    """Cells as text."""
    try:
        above, delimiter, width = _find_header(path)
        require_at_most(path, width, "columns", MOST_COLUMNS, SMALLER)
        require_at_most(path, width * _count_lines(path), "cells", MOST_CELLS, SMALLER)
        with pd.read_csv(
            path,
            sep=delimiter,
            engine="python",
            encoding="utf-8-sig",
            skiprows=above,
            header=None,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            chunksize=_BLOCK // width,
        ) as chunks:
            cells = pd.concat(chunk.astype("string") for chunk in chunks)
    except UnicodeError as error:
        raise InputError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from error
    except (ValueError, csv.Error) as error:
        raise InputError(
            f"{path} cannot be read as a table: {error}. No line may have more cells than the one "
            "with the column names."
        ) from error
    cells = cells.apply(lambda column: column.str.replace("\0", "").str.strip()).replace("", pd.NA)
    return _under_header(cells.set_axis(cells.index + above + 1), path)


def _find_header(path: Path) -> tuple[int, str, int]:
    """How many lines lie above the one with an episode column, its delimiter and its width."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        lines = list(islice(iter(partial(file.readline, _BLOCK), ""), _HEADER_WITHIN))
    if not lines:
        raise InputError(f"{path} is empty. Export it again.")
    rows = []
    for line in lines:
        delimiter = max(_DELIMITERS, key=line.count)
        rows.append(next(csv.reader([line], delimiter=delimiter), []))
        names = [name.strip() for name in rows[-1] if name.strip()]
        if len(names) > 1 and find_column(names, EPISODE_COLUMNS) is not None:
            return len(rows) - 1, delimiter, len(rows[-1])
    raise no_episode_column(path, next(filter(any, rows), []))


def _count_lines(path: Path) -> int:
    with path.open("rb") as file:
        blocks = iter(partial(file.read, _BLOCK), b"")
        return sum(max(block.count(b"\n"), block.count(b"\r")) for block in blocks)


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
