"""The RUN folder: what is in it, and who may write there."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock

from playalike.errors import InputError
from playalike.storage import remove_drafts, writing
from playalike_trainers.training import checkpoint


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def model(self) -> Path:
        return self.path / "persona.onnx"

    @property
    def report(self) -> Path:
        return self.path / "report.html"

    @property
    def checkpoint(self) -> Path:
        return self.path / checkpoint.FILE_NAME

    @property
    def encoder(self) -> Path:
        return self.path / "encoder.safetensors"

    @property
    def curves(self) -> Path:
        return self.path / "curves"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def stop(self) -> Path:
        """Creating this file ends training as Ctrl-C does."""
        return self.path / "stop"

    def require_usable(self, resume: bool, overwrite: bool) -> None:
        if resume and overwrite:
            raise InputError("--resume keeps the run and --overwrite discards it; give only one.")
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file. Give a folder as --out.")
        taken = [path.name for path in (self.checkpoint, self.model, self.report) if path.exists()]
        if taken and not overwrite and not (resume and self.checkpoint.exists()):
            raise InputError(
                f"{self.path} already holds a run ({', '.join(taken)}). Go on with --resume, "
                "replace it with --overwrite, or give another --out."
            )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system takes the lock from a process that dies, so none is ever stale."""
        lock = filelock.FileLock(self.path / ".lock", blocking=False)
        try:
            with writing(self.path):
                self.path.mkdir(parents=True, exist_ok=True)
                lock.acquire()
        except filelock.Timeout as error:
            message = f"Another `train` is writing to {self.path}. Wait, or give another --out."
            raise InputError(message) from error
        try:
            self.stop.unlink(missing_ok=True)
            remove_drafts(self.path)
            yield
        finally:
            self.stop.unlink(missing_ok=True)
            lock.release()

    def clear(self) -> None:
        """Remove an earlier run, and nothing else that the user keeps here."""
        if self.checkpoint.exists():
            shutil.rmtree(self.curves, ignore_errors=True)
        for path in (self.report, self.model, self.checkpoint):
            path.unlink(missing_ok=True)
