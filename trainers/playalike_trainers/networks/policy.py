"""The policy: one network for all personas, assembled from whatever the game has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from playalike_trainers.networks.blueprint import Blueprint
from playalike_trainers.networks.controls import Buttons, Sticks
from playalike_trainers.networks.encoders import Encoder
from playalike_trainers.networks.grouped import GroupedLinear
from playalike_trainers.networks.inputs import Standardiser, joined
from playalike_trainers.networks.paper_encoder import PaperEncoder
from playalike_trainers.networks.traces import Traces


def build_encoder(blueprint: Blueprint) -> Encoder:
    if blueprint.network == "paper":
        return PaperEncoder(blueprint.sensors)
    return Encoder(blueprint.sensors, blueprint.ramps)


@dataclass(frozen=True)
class Situations:
    """What the policy knows at n decisions.

    `history` holds the traces of past actions and `frames` those of past vector observations;
    either is None where it is not recalled. `allowed` has 1 for each button that may be pressed.
    """

    observations: Sequence[Tensor]
    weights: Tensor
    allowed: Tensor
    history: Tensor | None
    frames: Tensor | None


class Policy(nn.Module):
    """Sensors pass through a shared trunk, then through each persona's head.

    An action here is one float row: the sticks, then the choice in each branch.
    """

    habits: Tensor

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.blueprint = blueprint
        spec, hidden = blueprint.actions, blueprint.hidden
        self.heads = len(blueprint.personas) if blueprint.persona_heads else 1
        self.encoder = build_encoder(blueprint)
        self.sticks = Sticks(spec.continuous) if spec.continuous else None
        self.buttons = Buttons(spec.branches) if spec.branches else None
        controls = [control for control in (self.sticks, self.buttons) if control is not None]
        self.code_width = sum(control.code_width for control in controls)
        self.action_traces = Traces(self.code_width, latest=8, fades=(0.85,))
        self.frame_traces = Traces(self.encoder.vectors.width, latest=1, fades=(0.7, 0.97))

        self.from_sensors = nn.Linear(self.encoder.width, hidden)
        self.scale_frames = Standardiser(self.frame_traces.width)
        self.from_frames = nn.Parameter(torch.zeros(self.frame_traces.width, hidden))
        self.from_weights = nn.Parameter(torch.randn(len(blueprint.personas), hidden) * 0.5)
        self.register_buffer("habits", torch.zeros(len(blueprint.personas), hidden))
        self.head = GroupedLinear(self.heads, hidden, hidden)
        self.from_history = nn.Parameter(
            torch.randn(self.heads, self.action_traces.width, hidden) * 0.05
        )
        self.output = GroupedLinear(self.heads, hidden, sum(c.size for c in controls), gain=0.1)

    @property
    def device(self) -> torch.device:
        return self.from_sensors.weight.device

    def fit(self, observations: Sequence[Tensor], actions: Tensor) -> None:
        """Take the fixed scalings from a sample of the recordings."""
        self.encoder.fit(observations)
        if self.sticks is not None:
            self.sticks.fit(self.split(actions)[0])

    def distrust_fit(self) -> None:
        """Random play stays near the start, so after a fit on it leave room for the rest."""
        for module in self.modules():
            if isinstance(module, Standardiser):
                module.scale.clamp_(max=3)

    @torch.no_grad()
    def find_habits(self, seen: Situations, personas: Tensor) -> None:
        """Note where the trunk lies on average in each persona's recordings: see `forward`."""
        trunk = self._trunk(seen, self.encoder(seen.observations))
        members = nn.functional.one_hot(personas, len(self.habits)).T.float()
        self.habits.copy_(members @ trunk / members.sum(dim=1, keepdim=True).clamp(min=1))

    def forward(
        self, seen: Situations, features: Tensor, apart: bool, between: bool = False
    ) -> Tensor:
        """Each head's outputs, given the encoder's `features` of the situations.

        When acting, every head answers all n rows and `history` is (heads, n, width). When
        learning (`apart`), the rows are one equal block for each head.

        To land `between` personas, each head is shown the situation as it would be if the mix's
        habits were its own. Otherwise a careful driver brakes away all that a fast one adds.
        """
        trunk = self._trunk(seen, features)
        if between:
            trunk = (trunk - seen.weights @ self.habits).unsqueeze(0) + self.habits.unsqueeze(1)
        trunk = trunk.relu()
        hidden = self.head(self.by_head(trunk) if apart else trunk)
        if seen.history is not None:
            history = self.by_head(seen.history) if apart else seen.history
            hidden = hidden + history @ self.from_history
        outputs: Tensor = self.output(hidden.relu())
        return outputs

    def judge(self, seen: Situations, actions: Tensor, dropout: float = 0) -> tuple[Tensor, Tensor]:
        """The log-probability of each action, and the entropy, for one block of rows a head."""
        return self.judge_of(seen, dropout)(actions)

    def judge_of(
        self, seen: Situations, dropout: float = 0
    ) -> Callable[[Tensor], tuple[Tensor, Tensor]]:
        """`judge`, for several sets of actions at the cost of one pass through the network."""
        features = nn.functional.dropout(self.encoder(seen.observations), dropout, dropout > 0)
        outputs, allowed = self(seen, features, apart=True), self.by_head(seen.allowed)

        def judge(actions: Tensor) -> tuple[Tensor, Tensor]:
            log_odds, entropy = self._judge(outputs, allowed, self.by_head(actions))
            return log_odds.flatten(), entropy.flatten()

        return judge

    def judge_by_all(self, seen: Situations, features: Tensor, actions: Tensor) -> Tensor:
        """The log-probability of each action under every head, as (heads, n)."""
        outputs = self(seen, features, apart=False)
        return self._judge(outputs, seen.allowed, actions.expand(self.heads, -1, -1))[0]

    def propose(self, outputs: Tensor, allowed: Tensor, typical: bool = False) -> Tensor:
        """Each head's action (heads, n, width): a sample, or the `typical` one with no chance."""
        for_sticks, for_buttons = self._split_outputs(outputs)
        parts = []
        if self.sticks is not None:
            mixture = self.sticks.mixture(for_sticks)
            parts.append(self.sticks.average(mixture) if typical else self.sticks.sample(mixture))
        if self.buttons is not None:
            logits = self.buttons.logits(for_buttons, allowed)
            parts.append(self.buttons.likeliest(logits) if typical else self.buttons.sample(logits))
        return joined(parts)

    def code(self, actions: Tensor) -> Tensor:
        """Actions as a network reads them: (..., code_width)."""
        controls = zip((self.sticks, self.buttons), self.split(actions), strict=True)
        return joined([control.code(part) for control, part in controls if control is not None])

    def split(self, actions: Tensor) -> tuple[Tensor, Tensor]:
        """The sticks and the buttons of actions. In a game with only one kind, both are that."""
        return self._split(actions, self.blueprint.actions.continuous)

    def by_head(self, rows: Tensor) -> Tensor:
        return rows.reshape(self.heads, len(rows) // self.heads, *rows.shape[1:])

    def _trunk(self, seen: Situations, features: Tensor) -> Tensor:
        trunk: Tensor = self.from_sensors(features)
        if seen.frames is not None:
            trunk = trunk + seen.frames @ (self.scale_frames.scale[:, None] * self.from_frames)
        if not self.blueprint.persona_heads:
            trunk = trunk + seen.weights @ self.from_weights
        return trunk

    def _judge(self, outputs: Tensor, allowed: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
        for_sticks, for_buttons = self._split_outputs(outputs)
        sticks, buttons = self.split(actions)
        verdicts = []
        if self.sticks is not None:
            verdicts.append(self.sticks.judge(self.sticks.mixture(for_sticks), sticks))
        if self.buttons is not None:
            verdicts.append(self.buttons.judge(self.buttons.logits(for_buttons, allowed), buttons))
        log_odds, entropy = (torch.stack(parts).sum(0) for parts in zip(*verdicts, strict=True))
        return log_odds, entropy

    def _split_outputs(self, outputs: Tensor) -> tuple[Tensor, Tensor]:
        return self._split(outputs, self.sticks.size if self.sticks else 0)

    def _split(self, rows: Tensor, first: int) -> tuple[Tensor, Tensor]:
        if self.sticks is None or self.buttons is None:
            return rows, rows
        return rows[..., :first], rows[..., first:]
