"""Policy Fusion (Sestini et al., 2021): separately trained policies, combined at each decision."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from playalike.arrays import Bools, Floats
from playalike.games.game import Actions
from playalike.runtime.model import Answer, Model
from playalike_trainers.networks.policy import Situations
from playalike_trainers.training.checkpoint import Checkpoint


class FusedModel(Model):
    """Stands in for a model with a slider, in a game with one discrete branch.

    Each policy's odds count by its slider; `by_entropy`, also by how sure the policy is.
    """

    def __init__(self, runs: Sequence[Path], by_entropy: bool) -> None:
        super().__init__(runs[0] / "persona.onnx")
        self._policies = [Checkpoint.read(run).best_policy() for run in runs]
        self.personas = tuple(policy.blueprint.personas[0] for policy in self._policies)
        self._by_entropy = by_entropy

    @torch.no_grad()
    def run(
        self,
        observations: Sequence[Floats],
        weights: Floats,
        memory: Floats,
        allowed: Bools | None = None,
        deterministic: bool = False,
    ) -> Answer:
        count, (choices,) = len(weights), self.spec.actions.branches
        rows = [torch.tensor(observation) for observation in observations]
        seen = Situations(rows, torch.ones(count, 1), torch.ones(count, choices), None, None)
        odds = torch.cat([p(seen, p.encoder(rows), apart=False) for p in self._policies]).softmax(2)
        say = torch.tensor(weights).T + 1e-9
        if self._by_entropy:
            say = say * (1 - torch.special.entr(odds).sum(dim=2) / np.log(choices))
        chosen = torch.multinomial((odds * say[..., None]).sum(dim=0), 1).int().numpy()
        return Answer(Actions(np.zeros((count, 0), np.float32), chosen), memory)
