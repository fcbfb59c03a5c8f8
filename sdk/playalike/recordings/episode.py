"""The episode: one stretch of play, whether it was read from a file or just played."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from playalike.arrays import Bools, Floats
from playalike.games.game import Actions, Event
from playalike.games.spec import PROBE, GameSpec

Ending = Literal["game", "step_limit", "cut_off"]

SHORT = 64


@dataclass(frozen=True, eq=False)
class Episode:
    """n decisions of one agent.

    `observations` has a float32 array of n + 1 rows for each sensor of `spec`; a reader may give
    a sequence that decodes a sensor only when asked for it. Row t of `actions` and of `allowed`
    belongs to observation t, and `rewards[t]` followed that action. Video and telemetry have a
    spec with no actions, so their action arrays have no columns. `events` pairs each event with
    the row of the observation that came with it. `index` counts episodes within `file`.
    """

    spec: GameSpec
    observations: Sequence[Floats]
    actions: Actions
    rewards: Floats
    ending: Ending
    allowed: Bools | None = None
    persona: str | None = None
    file: Path | None = None
    index: int = 0
    outcome: bool | None = None
    events: Sequence[tuple[int, Event]] = ()
    seed: int | None = None

    def __post_init__(self) -> None:
        if len(self.rewards) != len(self.actions):
            raise ValueError(f"{len(self.rewards)} rewards for {len(self.actions)} actions")
        if len(self.observations) != len(self.spec.sensors):
            raise ValueError(
                f"{len(self.observations)} observations for {len(self.spec.sensors)} sensors"
            )

    def __len__(self) -> int:
        return len(self.actions)

    @property
    def completed(self) -> bool:
        return is_completion(self.outcome, self.ending == "game", float(self.rewards[-1:].sum()))

    @property
    def seconds(self) -> float:
        return len(self) * self.spec.seconds_per_decision

    @property
    def fingerprint(self) -> str:
        """Tells this stretch of play from others, wherever its file is moved to."""
        parts = (self.actions.continuous, self.actions.discrete, self.rewards)
        content = b"".join(np.asarray(part, np.float32).tobytes() for part in parts)
        if len(self) < SHORT:
            # So few presses recur by chance, and a twin would pass for an episode that was learnt.
            content += b"%d" % self.index
        return hashlib.blake2b(content, digest_size=5).hexdigest()

    @property
    def own_observations(self) -> list[Floats]:
        """The observations that a model may learn from: all but the bridge's."""
        return [self.observations[index] for index in self.spec.own_indices]

    @property
    def positions(self) -> Floats | None:
        """World x, y, z as (n + 1, 3), where the game has a probe."""
        index = self.spec.index_of(PROBE)
        return None if index is None else np.asarray(self.observations[index])[:, :3]


def is_completion(outcome: bool | None, ended_by_game: bool, last_reward: float) -> bool:
    """The game's own word through the probe, or else an ending with a positive reward."""
    return ended_by_game and last_reward > 0 if outcome is None else outcome


def personas_of(episodes: Iterable[Episode]) -> tuple[str, ...]:
    """In the order of a model's sliders."""
    names = {episode.persona or "" for episode in episodes}
    return tuple(sorted(names, key=lambda name: (name.casefold(), name)))
