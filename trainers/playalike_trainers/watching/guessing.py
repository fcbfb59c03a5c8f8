"""Guesses what was pressed from what changed, having tried the controls in the live game."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from playalike.arrays import Floats
from playalike.games.spec import ActionSpec
from playalike.progress import progress
from playalike.recordings.episode import Episode
from playalike_trainers.imitation.cloning import descend
from playalike_trainers.imitation.samples import action_rows
from playalike_trainers.networks.inputs import Standardiser

NOTCHES = 21
"""A stick is guessed as a choice among this many positions, from -1 to 1."""

WINDOW = torch.arange(-2, 3)
"""A press may show late, and must be told from the momentum of the ones before."""

MOST_LATE = 0.6
"""Footage is not in step with the decisions: up to this share of its frames repeat the last."""

BATCH, PASSES, MOST_STEPS = 128, 12, 1000
LEARNING_RATE = 3e-3
HABIT_ROUNDS, LEAST_HABIT = 30, 0.002


class Guesser:
    """Learns from `trials`, whose last sensor has glimpses. `changes` describes each step of such.

    A guess has the odds of every choice of every control, side by side: sticks, then buttons.
    """

    def __init__(
        self,
        spec: ActionSpec,
        trials: Iterable[Episode],
        changes: Callable[[Tensor], Tensor],
        seed: int,
    ) -> None:
        self.axes, self._changes = spec.continuous, changes
        self._sizes = [NOTCHES] * spec.continuous + list(spec.branches)
        random, seen, pressed = np.random.default_rng(seed), [], []
        for trial in trials:
            glimpses = trial.observations[-1]
            late = random.random(len(glimpses)) < random.uniform(0, MOST_LATE)
            shown = (np.arange(len(glimpses)) - late).clip(min=0)
            seen.append(changes(torch.from_numpy(glimpses[shown])))
            pressed.append(action_rows([trial]))
        rows, choices = torch.cat(seen), torch.cat(pressed)
        choices[:, : self.axes] = (choices[:, : self.axes] + 1) * (NOTCHES // 2)
        self._standardise = Standardiser(rows.shape[1])
        self._standardise.fit(rows)
        self._network = nn.Sequential(
            nn.Linear(rows.shape[1], 48),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(48 * len(WINDOW), 128),
            nn.ReLU(),
            nn.Linear(128, sum(self._sizes)),
        )
        self._fit(self._standardise(rows), _windows(seen), choices.round().long())

    @torch.no_grad()
    def guess(self, episodes: Iterable[Floats]) -> Tensor:
        """A row for each step between the glimpses of one player's episodes."""
        seen = [self._changes(torch.from_numpy(glimpses)) for glimpses in episodes]
        rows = self._standardise(torch.cat(seen))
        logits = torch.cat([self._network(rows[some]) for some in _windows(seen).split(BATCH)])
        return torch.cat([by_habit(odds.softmax(1)) for odds in logits.split(self._sizes, 1)], 1)

    def draw(self, guesses: Tensor, allowed: Tensor) -> Tensor:
        """An action for each guess, with only `allowed` buttons."""
        odds = guesses + 1e-9
        odds[:, self.axes * NOTCHES :] *= allowed
        actions = torch.cat([part.multinomial(1) for part in odds.split(self._sizes, 1)], 1).float()
        notches = actions[:, : self.axes]
        notches += torch.rand_like(notches) - 0.5
        notches.div_(NOTCHES // 2).sub_(1).clamp_(-1, 1)
        return actions

    def _fit(self, rows: Tensor, windows: Tensor, choices: Tensor) -> None:
        steps = min(-(-PASSES * len(rows) // BATCH), MOST_STEPS)
        # With these added, the network itself is left to say only what the evidence does.
        counts = (
            column.bincount(minlength=size)
            for column, size in zip(choices.T, self._sizes, strict=True)
        )
        commonness = torch.cat(list(counts)).log1p()
        optimiser = torch.optim.AdamW(self._network.parameters(), weight_decay=0.1, fused=True)
        with progress("Learning what the controls do", steps) as bar:
            for step in range(steps):
                optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / steps)
                picked = torch.randint(len(rows), (BATCH,))
                logits = (self._network(rows[windows[picked]]) + commonness).split(
                    self._sizes, dim=1
                )
                losses = map(nn.functional.cross_entropy, logits, choices[picked].T)
                descend(optimiser, torch.stack(list(losses)).sum())
                bar.update(step + 1)


def by_habit(odds: Tensor) -> Tensor:
    """Odds (n, choices) that were learnt from random play, corrected for one player's habits.

    Faint signs of a sidestep mean little in a player who shows no clear one. The habits are found
    by expectation-maximisation.
    """
    corrected = odds
    for _ in range(HABIT_ROUNDS):
        corrected = nn.functional.normalize(odds * (corrected.mean(dim=0) + LEAST_HABIT), p=1)
    return corrected


def _windows(episodes: Sequence[Tensor]) -> Tensor:
    """For each row of the episodes laid end to end, the rows about it in its own episode."""
    rows = torch.arange(sum(map(len, episodes))).split(list(map(len, episodes)))
    return torch.cat([(own[:, None] + WINDOW).clamp(own[0], own[-1]) for own in rows if len(own)])
