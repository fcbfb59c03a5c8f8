"""A run's curves, as an event file for TensorBoard."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary.writer.record_writer import RecordWriter

from playalike.storage import writing


class Curves:
    """Writes at once. TensorBoard's writer has a thread, which a full disk kills in mid-run."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / f"events.out.tfevents.{time.time():.0f}.{os.getpid()}"
        with writing(self._path):
            folder.mkdir(parents=True, exist_ok=True)
            self._records = RecordWriter(self._path.open("ab"))
        self._write(Event(file_version="brain.Event:2"))

    def add(self, values: Mapping[str, float], step: int) -> None:
        event = Event(step=step)
        for name, value in values.items():
            event.summary.value.add(tag=name, simple_value=value)
        self._write(event)

    def close(self) -> None:
        # Only what a full disk has already refused can be left to write.
        with suppress(OSError):
            self._records.close()

    def _write(self, event: Event) -> None:
        event.wall_time = time.time()
        with writing(self._path):
            self._records.write(event.SerializeToString())
            self._records.flush()
