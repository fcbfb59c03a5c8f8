"""Turns one column of a telemetry table into numbers. A column's index holds its row numbers."""

from pathlib import Path

import numpy as np
import pandas as pd

from playalike.errors import InputError
from playalike.recordings.imported import WORD_MARK
from playalike.recordings.source import Source

MOST_WORDS = 32

_TRUTHS = {"true": "1", "false": "0", "yes": "1", "no": "0"}
_BLANKS = ("nan", "na", "n/a", "#n/a", "null", "-")
_LIKE_A_NUMBER = r"\W*\d[\d\W]*"
_MAYBE_THOUSANDS = r"-?[1-9]\d{0,2},\d{3}"


def as_channels(column: pd.Series, episodes: pd.Series, source: Source) -> pd.DataFrame:
    """One channel for numbers, one for each word of a short vocabulary, and none for the rest.

    A blank number repeats the one before it in its episode.
    """
    name = str(column.name)
    if pd.api.types.is_datetime64_any_dtype(column) or column.isna().all():
        return pd.DataFrame(index=column.index)
    try:
        numbers = _as_numbers(column, source.path)
    except InputError:
        # A label such as a build's version only looks like a number.
        if not _is_label(column, episodes):
            raise
        numbers = None
    if numbers is not None:
        if numbers.isna().any():
            source.report(
                "blank",
                f"{source.path}: the column {name!r} has blank or infinite values, the first in "
                f"row {numbers.isna().idxmax()}. Each repeats the value before it.",
            )
            numbers = numbers.groupby(episodes).ffill().groupby(episodes).bfill()
        return numbers.fillna(numbers.median()).fillna(0).to_frame(name)
    words = column.astype("string").str.normalize("NFKC").str.casefold()
    if words.nunique() <= MOST_WORDS:
        return pd.get_dummies(words, prefix=name, prefix_sep=WORD_MARK)
    if not _is_label(column, episodes):
        source.report(
            "text",
            f"{source.path}: the column {name!r} is left out. It holds neither numbers nor one of "
            f"at most {MOST_WORDS} words.",
        )
    return pd.DataFrame(index=column.index)


def require_one_decimal_mark(cells: pd.DataFrame, path: Path) -> None:
    """Beside a decimal comma, 1.000 is a thousand, and would be read as one."""
    found = []
    for pattern in (r"-?[\d.]+,\d+", r"-?[\d,]+\.\d+"):
        matches = (cells[name][cells[name].str.fullmatch(pattern, na=False)] for name in cells)
        first = next((match for match in matches if len(match)), None)
        if first is None:
            return
        found.append(f"{first.iloc[0]!r} in row {first.index[0]} of {first.name!r}")
    raise InputError(
        f"{path} has both {found[0]} and {found[1]}, so its decimal mark is unclear. "
        "Export it with no thousands separators."
    )


def as_times(column: pd.Series, path: Path) -> pd.Series:
    """Values that sort in order of time. Where they cannot be trusted, the file's order stands."""
    if pd.api.types.is_datetime64_any_dtype(column):
        times = column
    elif column.astype("string").str.contains(r"\d[-/:]\d").any():
        times = pd.to_datetime(column, format="ISO8601", errors="coerce", utc=True)
    else:
        numbers = _as_numbers(column, path)
        times = column.where(column.isna()) if numbers is None else numbers
    return pd.Series(0, column.index) if times.isna().any() else times


def _is_label(column: pd.Series, episodes: pd.Series) -> bool:
    """Whether it has one value for each episode, and so says nothing about the play."""
    return bool(column.astype("string").groupby(episodes).nunique().max() <= 1)


def _as_numbers(column: pd.Series, path: Path) -> pd.Series | None:
    """None for a column of words."""
    try:
        numbers: pd.Series | None = column.astype(float)
    except (ValueError, TypeError):
        numbers = _parse(column.astype("string"), path)
    return None if numbers is None else numbers.where(numbers.abs() < np.finfo(np.float32).max)


def _parse(written: pd.Series, path: Path) -> pd.Series | None:
    text = written.str.casefold().replace(_TRUTHS).str.replace("−", "-")
    text = text.mask(text.isin(_BLANKS))
    commas = text[text.str.contains(",", na=False)]
    if not commas.str.fullmatch(_MAYBE_THOUSANDS).all():
        text = text.str.replace(",", ".")
    numbers = pd.to_numeric(text, errors="coerce").astype(float)
    faulty = numbers.isna() & text.notna()
    if not faulty.any():
        return numbers
    numeric = numbers.notna() | text.str.fullmatch(_LIKE_A_NUMBER, na=False)
    if numeric.sum() < text.count() / 2 or text.str.contains(r"\d[-/:]\d").sum() > text.count() / 2:
        return None
    row = faulty.index[faulty].min()
    raise InputError(
        f"{path}, row {row}: the column {written.name!r} holds {written[row]!r} among numbers. "
        "Write one plain number a cell, with no unit or thousands separator, or leave it blank."
    )
