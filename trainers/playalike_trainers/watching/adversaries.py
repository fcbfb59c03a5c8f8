"""The thesis's adversarial baselines, which differ only in what the discriminator is shown."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from playalike_trainers.imitation.collecting import Batch
from playalike_trainers.imitation.multigail import ROWS_A_SIDE, Discriminators, style_reward
from playalike_trainers.imitation.recipe import Recipe
from playalike_trainers.imitation.samples import Blocks, action_rows
from playalike_trainers.imitation.style import Assessment, Part, StyleReward, standardised
from playalike_trainers.networks.policy import Policy
from playalike_trainers.watching.footage import Footage


@dataclass(frozen=True)
class Shown:
    """What a discriminator sees besides the view at a decision."""

    action: bool
    next_view: bool


VARIANTS = {
    "gail": Shown(action=True, next_view=False),
    "gail-t": Shown(action=True, next_view=True),
    "gaifo": Shown(action=False, next_view=True),
    "gaifo-s": Shown(action=False, next_view=False),
}


class Adversary(StyleReward):
    pure_only = True

    def __init__(self, footage: Footage, policy: Policy, recipe: Recipe, shown: Shown) -> None:
        self._shown, self._recipe, self._device = shown, recipe, policy.device
        self._code: Callable[[Tensor], Tensor] = lambda rows: policy.code(rows.to(policy.device))
        recorded = [
            torch.cat(
                [
                    self._evidence(views[:-1], views[1:], action_rows([episode])[: len(views) - 1])
                    for episode, views in zip(episodes, series, strict=True)
                ]
            )
            for episodes, series in zip(footage.sources, footage.series, strict=True)
        ]
        self._recorded = torch.cat(recorded)
        self._personas = len(recorded)
        owners = torch.arange(self._personas).repeat_interleave(
            torch.tensor(list(map(len, recorded)))
        )
        self._recorded_blocks = Blocks(owners, self._personas)
        self._judges = Discriminators(
            self._personas, self._recorded.shape[1], 64, recipe, self._device
        )

    def parts(self) -> dict[str, Part]:
        return self._judges.parts()

    def assess(self, batch: Batch) -> Assessment:
        rows, personas = batch.transitions, batch.samples.personas
        played = self._evidence(batch.views, batch.views[batch.following], batch.samples.actions)
        blocks = Blocks(personas[rows], self._personas)
        for _ in range(self._recipe.discriminator_steps):
            real = self._recorded[self._recorded_blocks.draw(ROWS_A_SIDE)]
            notes = self._judges.learn(real, played[rows[blocks.draw(ROWS_A_SIDE)]], blocks.present)
        own = torch.nn.functional.one_hot(personas, self._personas)
        rewards = style_reward(self._judges.verdicts(played).cpu(), own)
        return Assessment(standardised(rewards, rows, personas), notes)

    def _evidence(self, views: np.ndarray, next_views: np.ndarray, actions: Tensor) -> Tensor:
        # Views have a length of about 1; a network wants each value to be of about that size.
        parts = [views, next_views - views] if self._shown.next_view else [views]
        evidence = torch.from_numpy(np.hstack(parts) * views.shape[1] ** 0.5).to(self._device)
        return torch.cat([evidence, self._code(actions)], dim=1) if self._shown.action else evidence
