"""Keeps measurements, so that a stopped benchmark resumes, and writes tables into the docs."""

import json
import os
import platform
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from playalike.storage import write_whole

DOCS = Path(__file__).parent.parent / "docs"
RESULTS = Path(__file__).parent / ".results"
"""Delete a benchmark's folder here to measure it afresh."""


def measured(benchmark: str, key: str, measure: Callable[[], Any]) -> Any:
    """The JSON value that `measure` gave for this key, measuring only if none is kept."""
    path = RESULTS / benchmark / f"{key}.json"
    if not path.exists():
        print(f"Measuring {benchmark}: {key}", flush=True)
        write_whole(path, json.dumps(measure(), indent=1))
    return json.loads(path.read_text(encoding="utf-8"))


def write_table(page: str, name: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Replace what stands between `<!-- table NAME -->` and `<!-- end -->` in docs/PAGE."""
    lines = ["| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *rows)]
    machine = (
        f"Measured on {os.cpu_count()} {platform.machine()} cores, {platform.system()}, "
        f"Python {platform.python_version()}."
    )
    table = "\n".join([f"<!-- table {name} -->", *lines, "", machine, "<!-- end -->"])
    print(table)
    path = DOCS / page
    marked = re.compile(rf"<!-- table {re.escape(name)} -->.*?<!-- end -->", re.DOTALL)
    text, count = marked.subn(lambda _: table, path.read_text(encoding="utf-8"))
    if count != 1:
        raise ValueError(f"{path} has {count} places for the table {name!r}; it needs one.")
    write_whole(path, text)
