"""`playalike export`."""

from pathlib import Path

from pydantic import BaseModel

from playalike.errors import InputError
from playalike.runtime.mix import Mix, parse_mix
from playalike_trainers.training.checkpoint import Checkpoint


class ExportResult(BaseModel):
    model: Path
    personas: tuple[str, ...]
    mix: dict[str, float] | None

    def describe(self) -> str:
        if self.mix is None:
            return f"Wrote {self.model}, with a slider for {', '.join(self.personas)}."
        mix = ", ".join(f"{name} {share:.0%}" for name, share in self.mix.items() if share)
        return f"Wrote {self.model}, fixed at {mix}. It needs no slider component."


def export(run: str | Path, out: str | Path, mix: Mix | None = None) -> ExportResult:
    """Write a run's best model again. With `mix`, that mix is fixed and there is no slider."""
    path = Path(out).expanduser()
    if path.is_dir() or path.suffix.lower() != ".onnx":
        raise InputError(f"--out is {out}; give a file name that ends in .onnx, as Unity needs.")
    checkpoint = Checkpoint.read(Path(run).expanduser())
    personas = checkpoint.state.metadata.personas
    weights = None if mix is None else parse_mix(mix, personas)
    checkpoint.export(path, mix=weights)
    shares = None if weights is None else dict(zip(personas, weights.tolist(), strict=True))
    return ExportResult(model=path, personas=personas, mix=shares)
