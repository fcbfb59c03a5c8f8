"""Progress on stderr: a live bar in a terminal, a line now and then anywhere else."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

SECONDS_BETWEEN_LINES = 5.0

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class Bar:
    def __init__(self, display: Progress, title: str, total: float) -> None:
        self._display = display
        self._task = display.add_task(title, total=total, note="")
        self._title = title
        self._total = total
        self._started = self._last_line = time.monotonic()

    def update(self, done: float, note: str = "") -> None:
        self._display.update(self._task, completed=done, note=note)
        now = time.monotonic()
        if console.is_terminal or done <= 0 or now - self._last_line < SECONDS_BETWEEN_LINES:
            return
        self._last_line = now
        share = min(done / self._total, 1.0)
        left = timedelta(seconds=round((now - self._started) * (1 - share) / share))
        console.print(f"{self._title}: {share:.0%}, {left} left. {note}".rstrip())


@contextmanager
def progress(title: str, total: float) -> Iterator[Bar]:
    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[note]}", markup=False),
        console=console,
        disable=not console.is_terminal,
        transient=True,
        redirect_stdout=False,
    ) as display:
        yield Bar(display, title, total)
