"""Progress on stderr: a live bar in a terminal, a line now and then anywhere else."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

SECONDS_BETWEEN_LINES = 5.0

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class Bar:
    def __init__(self, display: Progress, title: str, total: float) -> None:
        self._display = display
        self._task = display.add_task(title, total=total, note="")
        self._title = title
        self._total = total
        self._started = self._last_line = time.monotonic()

    def update(self, done: float, note: str = "", seconds_left: float | None = None) -> None:
        """Without `seconds_left`, the work is taken to go on at its average pace."""
        now, share = time.monotonic(), min(done / self._total, 1.0) if self._total else 1.0
        if share <= 0:
            return
        if seconds_left is None:
            seconds_left = (now - self._started) * (1 - share) / share
        note = f"{timedelta(seconds=round(seconds_left))} left. {note}".rstrip()
        self._display.update(self._task, completed=done, note=note)
        if not console.is_terminal and now - self._last_line >= SECONDS_BETWEEN_LINES:
            self._last_line = now
            console.print(f"{self._title}: {share:.0%}, {note}")


@contextmanager
def progress(title: str, total: float) -> Iterator[Bar]:
    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TextColumn("{task.fields[note]}", markup=False),
        console=console,
        disable=not console.is_terminal,
        transient=True,
        redirect_stdout=False,
    ) as display:
        yield Bar(display, title, total)
