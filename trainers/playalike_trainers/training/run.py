"""A run in progress: its policy, its recordings as tensors, and its checkpoint."""

import time
from collections.abc import Mapping

import torch

from playalike_trainers.imitation.samples import Samples, recorded_samples, with_memory
from playalike_trainers.imitation.style import Part
from playalike_trainers.networks.policy import Policy
from playalike_trainers.training.checkpoint import Checkpoint
from playalike_trainers.training.clock import Clock
from playalike_trainers.training.curves import Curves
from playalike_trainers.training.folder import RunFolder
from playalike_trainers.training.material import Material
from playalike_trainers.watching.footage import Footage

SECONDS_BETWEEN_CHECKPOINTS = 20
SAMPLE_ROWS = 64


class Run:
    """`parts` are the networks and optimisers that each checkpoint holds.

    A run that `is_new` has taken no weights from an earlier one.
    """

    def __init__(
        self,
        folder: RunFolder,
        material: Material,
        checkpoint: Checkpoint,
        clock: Clock,
        device: torch.device,
        footage: Footage | None = None,
    ) -> None:
        self.footage, self.is_new = footage, not checkpoint.get("policy")
        self.folder, self.material, self.checkpoint, self.clock = (
            folder,
            material,
            checkpoint,
            clock,
        )
        self.state = state = checkpoint.state
        self._earlier_seconds = state.seconds
        self._saved = time.monotonic()
        self._curves: Curves | None = None
        torch.manual_seed(state.seed + state.steps)
        self.policy = Policy(state.blueprint).to(device)
        self.parts: dict[str, Part] = {}
        training = recorded_samples(material.training, state.blueprint)
        sample = training.spread(device)
        self.policy.fit(sample.observations, sample.actions)
        if not material.has_actions:
            self.policy.distrust_fit()
        rows = torch.randperm(len(sample))[:SAMPLE_ROWS]
        checkpoint.put("sample", {str(i): part[rows] for i, part in enumerate(sample.observations)})
        self.track(policy=self.policy)
        self.training: Samples = with_memory(training, material.training, self.policy)
        if self.is_new:
            self.policy.scale_frames.fit(self.training.spread(device).frames)
        validation = recorded_samples(material.validation, state.blueprint, like=training)
        self.validation: Samples = with_memory(validation, material.validation, self.policy)
        if not checkpoint.get("best"):
            self.keep_as_best()

    @property
    def seconds(self) -> float:
        """Over all the times that the run was started."""
        return self._earlier_seconds + self.clock.elapsed

    @property
    def only_footage(self) -> Footage | None:
        """What the model is judged by, where the recordings hold no actions."""
        return None if self.material.has_actions else self.footage

    def track(self, **parts: Part) -> None:
        """Restore these from the checkpoint if it has them, and save them from now on."""
        self.checkpoint.restore(parts)
        self.parts |= parts

    def candidate(self) -> Policy:
        """The policy as it stands, made ready for export."""
        sample = self.training.spread(self.policy.device)
        self.policy.find_habits(sample.situations(self.policy.blueprint), sample.personas)
        return self.policy

    def keep_as_best(self) -> None:
        self.checkpoint.put("best", self.candidate().state_dict())
        self.state.best_blueprint = self.policy.blueprint
        self.state.best_steps = self.state.steps

    def save(self) -> None:
        self.state.blueprint = self.policy.blueprint
        self.state.seconds = self.seconds
        self.checkpoint.store(self.parts)
        self.checkpoint.write(self.folder.path)
        self._saved = time.monotonic()

    @property
    def save_is_due(self) -> bool:
        return time.monotonic() - self._saved > SECONDS_BETWEEN_CHECKPOINTS

    def publish(self) -> None:
        """Save, and bring persona.onnx up to the best policy."""
        if self.state.steps and not self.state.cloned and not self.state.scores:
            # Nothing has been judged yet, and any training betters random weights.
            self.keep_as_best()
        self.save()
        self.checkpoint.export(self.folder.model)

    def log(self, section: str, values: Mapping[str, float | None], step: int) -> None:
        if self._curves is None:
            self._curves = Curves(self.folder.curves)
        known = {f"{section}/{name}": value for name, value in values.items() if value is not None}
        if known:
            self._curves.add(known, step)

    def close(self) -> None:
        if self._curves is not None:
            self._curves.close()
