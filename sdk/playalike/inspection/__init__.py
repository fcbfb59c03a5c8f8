"""The `inspect` command: what recordings or a model hold, and what is wrong with them."""

from pathlib import Path

from playalike.inspection.model import ModelInspection, inspect_model
from playalike.inspection.recordings import RecordingsInspection, inspect_recordings


def inspect(path: str | Path, episodes: bool = False) -> RecordingsInspection | ModelInspection:
    """Describe an .onnx file, or anything that `read_recordings` takes.

    Problems are part of the result; InputError means that nothing there could be read. With
    `episodes`, the result lists each episode too.
    """
    path = Path(path).expanduser()
    if path.suffix.lower() == ".onnx":
        return inspect_model(path)
    return inspect_recordings(path, episodes)
