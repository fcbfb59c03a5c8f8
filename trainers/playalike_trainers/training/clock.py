"""When training must end: the time limit, Ctrl-C, or a `stop` file."""

import logging
import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SECONDS_BETWEEN_LOOKS = 0.2

logger = logging.getLogger(__name__)


class Clock:
    def __init__(self, minutes: float | None, stop_file: Path) -> None:
        self.limit = math.inf if minutes is None else 60 * minutes
        self._started = self._looked = time.monotonic()
        self._stop_file = stop_file
        self._stopped = False

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    @property
    def stopped(self) -> bool:
        """Whether the user has asked for the end."""
        if not self._stopped and time.monotonic() - self._looked > SECONDS_BETWEEN_LOOKS:
            self._looked = time.monotonic()
            self._stopped |= self._stop_file.exists()
        return self._stopped

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Waiting for a person to press Play is not training."""
        before = time.monotonic()
        yield
        self._started += time.monotonic() - before

    def share(self, share: float, least: float, most: float) -> float:
        """Seconds for a side task: a share of the limit, within bounds."""
        return min(max(share * self.limit, least), most)

    @contextmanager
    def catching_interrupt(self) -> Iterator[None]:
        """The first Ctrl-C lets the current step finish; a second one ends the program."""
        if threading.current_thread() is not threading.main_thread():
            yield
            return

        def note(*_: object) -> None:
            self._stopped = True
            signal.signal(signal.SIGINT, signal.default_int_handler)
            logger.info("Stopping, and exporting the best model so far. Ctrl-C again to quit.")

        previous = signal.signal(signal.SIGINT, note)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, previous)
