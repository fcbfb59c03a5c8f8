"""What a playtest keeps of the play: enough for every finding, without the observations.

A tick counts the steps of one run of the game from 0, and a row the decisions of one episode.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from playalike.arrays import Floats, Ints
from playalike.games.game import Actions
from playalike.games.spec import GameSpec
from playalike.playtesting.tape import Tape
from playalike.recordings.episode import Ending

Position = tuple[float, float, float]
FaultKind = Literal["exception", "crash", "freeze"]

INTERRUPTED = "The playtest was interrupted."

UNNAMED_MIX = "model"
"""Stands in for the mix of a model that has no personas."""


@dataclass(frozen=True)
class Fault:
    """An exception with its stack, or the loss of the game with its log."""

    kind: FaultKind
    message: str
    detail: str
    tick: int
    agent: int | None = None
    position: Position | None = None


@dataclass(eq=False)
class Run:
    """One process of the game, from launch to exit. A log has no seed and no tape.

    A Python game is started with `agents`. A build has its own number, of which only `agents` play
    where the run is `limited`.
    """

    seed: int | None = None
    agents: int = 1
    limited: bool = False
    tape: Tape | None = None
    faults: list[Fault] = field(default_factory=list)


@dataclass(frozen=True)
class Stall:
    """Rows spent in one place beyond the persona's patience: from `start` up to `stop`."""

    start: int
    stop: int


@dataclass(frozen=True, eq=False)
class Trace:
    """One episode. Arrays have a row for each observation.

    Without a probe, `places` holds a fingerprint of the observations where x would be. `broken`
    and `strange` name a sensor, counting the game's own from 1, that held a value that is not a
    number or that the recordings never showed. `ending` is None if the run stopped first.
    An episode that does not count in the figures, since enough had begun, can still show a defect.
    """

    run: Run
    agent: int
    mix: str
    seed: int | None
    ending: Ending | None
    completed: bool
    counted: bool
    places: Floats
    ticks: Ints
    broken: Ints
    strange: Ints
    stalls: Sequence[Stall]
    events: Counter[str]
    last_actions: Actions

    @property
    def last_row(self) -> int:
        return len(self.ticks) - 1


@dataclass(frozen=True)
class Moment:
    trace: Trace
    row: int
    reported: Position | None = None
    """Where the game itself said that it happened."""

    @property
    def place(self) -> Floats:
        """The last position that was a number, if there is one."""
        if self.reported is not None and np.isfinite(self.reported).all():
            return np.array(self.reported)
        so_far = self.trace.places[self.row :: -1]
        return np.asarray(so_far[np.isfinite(so_far).all(axis=1).argmax()], float)


@dataclass
class Play:
    """`spec` is None until a game has answered."""

    spec: GameSpec | None = None
    runs: list[Run] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def extend(self, other: "Play") -> None:
        self.spec = self.spec or other.spec
        self.runs += other.runs
        self.traces += other.traces
        self.warnings += [text for text in other.warnings if text not in self.warnings]
