"""The navigation model that the playtest benchmarks play with."""

import hashlib
import sys
from pathlib import Path

import playalike
from benchmarks.tables import RESULTS

PERSONAS = ("jump", "strafe", "zigzag")


def navigation_model() -> tuple[Path, str]:
    """The model named on the command line, or else one trained here; and a key for its results."""
    model = Path(sys.argv[1]) if len(sys.argv) > 1 else _trained(RESULTS / "playtest_model")
    return model, hashlib.sha256(model.read_bytes()).hexdigest()[:8]


def _trained(folder: Path) -> Path:
    import playalike_trainers

    model = folder / "run/persona.onnx"
    if not model.exists():
        for persona in PERSONAS:
            if not (folder / "recordings" / persona).exists():
                playalike.record(
                    "example:navigation",
                    persona=persona,
                    out=folder / "recordings",
                    scripted=True,
                    episodes=100,
                )
        playalike_trainers.train(
            folder / "recordings", folder / "run", "example:navigation", minutes=3, overwrite=True
        )
    return model
