"""A run's one checkpoint file: safetensors, with the run's state as JSON in its header."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import safetensors
import safetensors.torch
import torch
from torch import Tensor, nn

from playalike.arrays import Floats
from playalike.errors import InputError, RunError
from playalike.storage import parse_document, write_whole
from playalike_trainers.exporting.saving import save_model
from playalike_trainers.imitation.style import Part
from playalike_trainers.networks.policy import Policy
from playalike_trainers.training.state import RunState

FILE_NAME = "checkpoint.safetensors"


@dataclass
class Checkpoint:
    """`tensors` are named "part/name". The parts "best" and "sample" are all that export needs."""

    state: RunState
    tensors: dict[str, Tensor]

    @classmethod
    def read(cls, run: Path) -> Self:
        path = run / FILE_NAME
        if not path.is_file():
            raise InputError(f"{run} holds no {FILE_NAME}. Give the --out folder of a `train`.")
        remedy = "Restore it from a copy, or train again."
        try:
            with safetensors.safe_open(path, "pt") as file:
                text = (file.metadata() or {}).get("playalike", "")
            # Copied out of the file, so that the next checkpoint can take its place.
            tensors = safetensors.torch.load(path.read_bytes())
        except safetensors.SafetensorError as error:
            raise InputError(f"{path} is damaged: {error}. {remedy}") from error
        return cls(parse_document(text, RunState, str(path), remedy), tensors)

    def write(self, run: Path) -> None:
        if broken := [name for name, value in self.tensors.items() if not value.isfinite().all()]:
            raise RunError(
                f"Training produced a value that is not finite, in {broken[0]}. The last good "
                f"checkpoint and model in {run} are untouched; go on from them with --resume."
            )
        header = {"playalike": self.state.model_dump_json()}
        write_whole(run / FILE_NAME, safetensors.torch.save(self.tensors, header))

    def put(self, part: str, values: Mapping[str, Tensor]) -> None:
        for name, value in values.items():
            self.tensors[f"{part}/{name}"] = value.detach().to("cpu", copy=True).contiguous()

    def get(self, part: str) -> dict[str, Tensor]:
        named = ((name.partition("/"), value) for name, value in self.tensors.items())
        return {name: value for (owner, _, name), value in named if owner == part}

    def store(self, parts: Mapping[str, Part]) -> None:
        for name, part in parts.items():
            if isinstance(part, nn.Module):
                self.put(name, part.state_dict())
            else:
                for index, moments in part.state_dict()["state"].items():
                    self.put(name, {f"{index}/{key}": value for key, value in moments.items()})

    def restore(self, parts: Mapping[str, Part]) -> None:
        """Load each part that was stored; any other stays as it is."""
        for name, part in parts.items():
            if not (values := self.get(name)):
                continue
            if isinstance(part, nn.Module):
                part.load_state_dict(values)
                continue
            moments: dict[int, dict[str, Tensor]] = {}
            for path, value in values.items():
                index, _, key = path.partition("/")
                moments.setdefault(int(index), {})[key] = value.clone()
            part.load_state_dict(part.state_dict() | {"state": moments})

    def best_policy(self) -> Policy:
        with torch.random.fork_rng(devices=[]):
            policy = Policy(self.state.best_blueprint)
        policy.load_state_dict(self.get("best"))
        return policy

    def export(self, path: Path, policy: Policy | None = None, mix: Floats | None = None) -> None:
        """Write `policy`, by default the best one, as a model of this run."""
        sample = self.get("sample")
        observations = [sample[str(index)] for index in range(len(sample))]
        save_model(path, policy or self.best_policy(), self.state.model_metadata, observations, mix)
