"""The one interface behind which every game stands: batched, and keyed by agent id."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol, Self

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike.games.spec import ActionSpec, GameSpec


@dataclass(frozen=True)
class Actions:
    """`continuous` is float32 (n, axes) and `discrete` is int32 (n, branches)."""

    continuous: Floats
    discrete: Ints

    @classmethod
    def zeros(cls, spec: ActionSpec, count: int) -> Self:
        return cls(
            np.zeros((count, spec.continuous), np.float32),
            np.zeros((count, len(spec.branches)), np.int32),
        )

    @classmethod
    def joined(cls, parts: Sequence["Actions"]) -> Self:
        return cls(
            np.concatenate([part.continuous for part in parts]),
            np.concatenate([part.discrete for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.continuous)

    def __getitem__(self, rows: slice | Ints | Bools) -> "Actions":
        return Actions(self.continuous[rows], self.discrete[rows])


@dataclass(frozen=True)
class Sightings:
    """What n agents see: a float32 (n, *shape) array for each sensor of the spec, in its order.

    `rewards` (n,) were earned since each agent's previous decision. A game never writes to arrays
    that it has handed out.
    """

    ids: Ints
    observations: Sequence[Floats]
    rewards: Floats

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: slice | Bools) -> Self:
        columns = {name: value for name, value in vars(self).items() if hasattr(value, "shape")}
        chosen = {name: column[rows] for name, column in columns.items()}
        return replace(self, observations=[seen[rows] for seen in self.observations], **chosen)


@dataclass(frozen=True)
class Decisions(Sightings):
    """Agents that wait for an action. `allowed` is (n, sum of branch sizes), or None for all."""

    allowed: Bools | None = None


@dataclass(frozen=True)
class Endings(Sightings):
    """Last observations. `interrupted` (n,) marks episodes that a step limit ended."""

    interrupted: Bools


@dataclass(frozen=True)
class Event:
    """Something the game said through the playtest probe.

    `begin` gives the `seed` of the episode that the agent starts in this step. `outcome` says
    whether the episode that it is in, or ends in this step, is `completed`. `event` is named by
    the designer. An `exception` has its message in `name` and its stack in `detail`; its `agent`
    is None when the game cannot tell who caused it.

    `dropped` is Playalike's own: the agent's copy of the game was lost and started again. Its
    episode has no ending and says nothing of its player, and its id does not come back.
    """

    kind: Literal["begin", "outcome", "event", "exception", "dropped"]
    agent: int | None = None
    name: str = ""
    detail: str = ""
    position: tuple[float, float, float] | None = None
    completed: bool | None = None
    seed: int | None = None


@dataclass(frozen=True)
class Step:
    """Any subset of the agents. One id may end an episode and start the next in the same step."""

    decisions: Decisions
    endings: Endings
    events: Sequence[Event] = ()


class Game(ABC):
    """One behaviour of a running game. Agents start their next episode by themselves."""

    spec: GameSpec

    @abstractmethod
    def reset(self) -> Step:
        """Restart every agent, dropping unfinished episodes without an ending."""

    @abstractmethod
    def step(self, actions: Actions) -> Step:
        """Give one action to each row of the previous step's decisions, and play on."""

    def take_stats(self) -> dict[str, float]:
        """What the game has sent to its StatsRecorder since the last call."""
        return {}

    def close(self) -> None:  # noqa: B027 - most Python games hold nothing to release
        """Stop the game. Closing twice is harmless."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Player(Protocol):
    """Whatever chooses actions: a model, a script or a person at the keyboard."""

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        """`starting` (n,) marks the agents for which this is an episode's first decision."""
