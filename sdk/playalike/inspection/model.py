"""Describes a model, ours or the stock trainer's."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from playalike.games.spec import GameSpec
from playalike.inspection.text import paragraphs, problem_lines, spec_lines, table_lines
from playalike.recordings.source import Problem


class ModelInspection(BaseModel):
    """A stock model has no `personas`. `slider` is the name of the slider's input, if any."""

    kind: Literal["model"] = "model"
    path: Path
    personas: tuple[str, ...]
    slider: str | None
    fixed_mix: dict[str, float] | None
    spec: GameSpec
    ignored: list[str]
    memory_size: int
    problems: list[Problem]

    def describe(self) -> str:
        mix = ",".join(f"{name}={weight:.3g}" for name, weight in (self.fixed_mix or {}).items())
        rows = [
            ["Model", str(self.path)],
            ["Personas", ", ".join(self.personas) or "none: it was not made by Playalike"],
            ["Slider", self.slider or (f"none: the mix is fixed at {mix}" if mix else "none")],
            ["Memory", f"{self.memory_size} values" if self.memory_size else "none"],
        ]
        rows += [["Left out", ", ".join(self.ignored)]] if self.ignored else []
        return paragraphs(table_lines(rows), spec_lines(self.spec), problem_lines(self.problems))


def inspect_model(path: Path) -> ModelInspection:
    # onnx and onnxruntime take longer to import than most recordings take to read.
    from playalike.runtime.contract import contract_problems
    from playalike.runtime.model import Model

    model = Model(path)
    return ModelInspection(
        path=path,
        personas=model.personas,
        slider=f"obs_{len(model.inputs)}" if model.has_slider else None,
        fixed_mix=model.metadata.fixed_mix if model.metadata else None,
        spec=replace(model.spec, sensors=model.inputs),
        ignored=[sensor.name for sensor in model.metadata.ignored] if model.metadata else [],
        memory_size=model.memory_size,
        problems=[
            Problem(kind="contract", message=f"{path} may not work in Unity: {reason}.", file=path)
            for reason in contract_problems(path)
        ],
    )
