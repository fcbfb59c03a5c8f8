"""The actor behind the names and shapes of the ML-Agents ONNX contract."""

import torch
from torch import Tensor, nn

from playalike.arrays import Floats
from playalike.runtime.metadata import ModelMetadata
from playalike_trainers.networks.actor import Actor
from playalike_trainers.networks.policy import Policy

MODEL_API_VERSION = 3


class ContractGraph(nn.Module):
    """With a `fixed_mix`, the graph has no slider input.

    Unity feeds the agent's sensor i to `obs_<i>`, and warns of a sensor that has no input. So each
    has one, in the game's order, whether or not the network reads it.
    """

    def __init__(self, policy: Policy, metadata: ModelMetadata, fixed_mix: Floats | None) -> None:
        super().__init__()
        self.actor = Actor(policy)
        blueprint = policy.blueprint
        self.spec = blueprint.actions
        self.read = [f"obs_{place}" for place in metadata.places]
        self.slider = f"obs_{len(metadata.sensors)}"
        self.fixed_mix = None if fixed_mix is None else torch.tensor(fixed_mix)[None]
        shapes = [sensor.shape for sensor in metadata.sensors]
        shapes += [(len(blueprint.personas),)] if fixed_mix is None else []
        self.inputs = {f"obs_{index}": shape for index, shape in enumerate(shapes)}
        self.outputs: dict[str, tuple[int, ...]] = {}
        self.constants: dict[str, list[int] | list[list[int]]] = {
            "version_number": [MODEL_API_VERSION],
            "memory_size": [self.actor.memory_size],
        }
        if self.spec.continuous:
            self._add_actions("continuous", self.spec.continuous, [self.spec.continuous])
        if self.spec.branches:
            self.inputs["action_masks"] = (sum(self.spec.branches),)
            self._add_actions("discrete", len(self.spec.branches), [list(self.spec.branches)])
        if self.actor.memory_size:
            self.inputs["recurrent_in"] = (1, self.actor.memory_size)
            self.outputs["recurrent_out"] = (1, self.actor.memory_size)

    def _add_actions(self, kind: str, width: int, shape: list[int] | list[list[int]]) -> None:
        self.outputs[f"{kind}_actions"] = self.outputs[f"deterministic_{kind}_actions"] = (width,)
        self.constants[f"{kind}_action_output_shape"] = shape

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        """Takes `inputs` and gives `outputs`, each in order."""
        given = dict(zip(self.inputs, tensors, strict=True))
        nothing = torch.zeros(0)
        if self.fixed_mix is None:
            weights = given[self.slider]
        else:
            rows = next(given[name] for name in self.read if all(self.inputs[name]))
            weights = torch.zeros_like(rows.flatten(1)[:, :1]) + self.fixed_mix
        memory = given["recurrent_in"].squeeze(1) if self.actor.memory_size else nothing
        allowed = given.get("action_masks", nothing)
        observations = [given[name] for name in self.read]
        choice = self.actor(observations, weights, allowed, memory, with_typical=True)
        sticks, buttons = zip(
            *map(self.actor.policy.split, (choice.actions, choice.typical_actions)), strict=True
        )
        outputs = list(sticks) if self.spec.continuous else []
        outputs += [chosen.long() for chosen in buttons] if self.spec.branches else []
        outputs += [choice.memory.unsqueeze(1)] if self.actor.memory_size else []
        return tuple(outputs)
