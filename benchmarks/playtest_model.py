"""The navigation model that the playtest benchmarks play with."""

import hashlib
import sys
from pathlib import Path

from benchmarks import scripted

PERSONAS = scripted.PERSONAS["navigation"]


def navigation_model() -> tuple[Path, str]:
    """The model named on the command line, or else one trained here; and a key for its results."""
    if len(sys.argv) > 1:
        model = Path(sys.argv[1])
    else:
        source = scripted.recordings("navigation", 0)
        model = scripted.trained("navigation-default-0", source, "navigation", 0) / "persona.onnx"
    return model, hashlib.sha256(model.read_bytes()).hexdigest()[:8]
