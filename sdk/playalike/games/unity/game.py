"""The Game that stands for the editor, or for one or more running builds."""

import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

import numpy as np

from playalike.games.behaviours import Wanted
from playalike.games.game import Actions, Game, Step
from playalike.games.spec import GameSpec
from playalike.games.steps import join_steps, no_endings, split_actions
from playalike.games.unity.cameras import CameraWatch
from playalike.games.unity.instance import Instance, Seat
from playalike.games.unity.link import Link, Patience
from playalike.games.unity.process import Program
from playalike.games.unity.side_channels import Stats


@dataclass(frozen=True)
class Connection:
    """`copies` of `program`, or with no program the editor that dials `port`.

    `frames` are the side-channel messages that go with the first reset.
    """

    name: str
    patience: Patience
    program: Program | None = None
    port: int | None = None
    copies: int = 1
    seed: int = 0
    frames: bytes = b""
    screen: bool = False


class UnityGame(Game):
    """All copies get their actions before any is waited for, so they play at the same time."""

    def __init__(self, connection: Connection, wanted: Wanted) -> None:
        self._stats = Stats()
        self._instances: list[Instance] = []
        self._counts: list[int] = []
        self._close = weakref.finalize(self, _close_all, self._instances)
        try:
            self._opening = self._connect(connection, wanted)
        except BaseException:
            self.close()
            raise
        self._cameras = CameraWatch(self.spec, connection.name)

    @property
    def behaviours(self) -> dict[str, GameSpec]:
        """Every behaviour that has asked for a decision so far, the chosen one included."""
        return self._instances[0].behaviours

    @property
    def package_version(self) -> str:
        """The version of com.unity.ml-agents, as the game gave it."""
        return self._instances[0].link.package_version

    @property
    def pids(self) -> list[int]:
        processes = (instance.link.process for instance in self._instances)
        return [process.pid for process in processes if process]

    def reset(self) -> Step:
        self._require_open()
        # Connecting has just reset the game. Doing it again would skip the seed's first episodes.
        parts, self._opening = self._opening, None
        if parts is None:
            for instance in self._instances:
                instance.send_reset()
            parts = [instance.next_step() for instance in self._instances]
        return replace(self._joined(parts), endings=no_endings(self.spec))

    def step(self, actions: Actions) -> Step:
        self._require_open()
        if not self._counts:
            raise ValueError("a game must be reset before its first step")
        shares = split_actions(actions, self.spec.actions, self._counts)
        for instance, share in zip(self._instances, shares, strict=True):
            instance.send(share)
        return self._joined([instance.next_step() for instance in self._instances])

    def take_stats(self) -> dict[str, float]:
        """What the game has given its `StatsRecorder` since the last call."""
        return self._stats.take()

    def close(self) -> None:
        self._close()

    def _connect(self, connection: Connection, wanted: Wanted) -> list[Step] | None:
        for index in range(connection.copies):
            name = connection.name + (f" (copy {index + 1})" if connection.copies > 1 else "")
            link = Link(name, connection.program, connection.port, connection.patience)
            seat = Seat(index, connection.copies)
            self._instances.append(Instance(link, seat, self._stats, connection.screen))
        for index, instance in enumerate(self._instances):
            instance.link.shake_hands(_seed_of_copy(connection.seed, index))
            instance.send_reset(connection.frames)
        first, *others = self._instances
        steps = [first.find(wanted)]
        self.spec = first.spec
        steps += [instance.find(Wanted(self.spec.behaviour)) for instance in others]
        fresh = [step for step in steps if step is not None]
        return fresh if len(fresh) == len(steps) else None

    def _joined(self, parts: Sequence[Step]) -> Step:
        self._counts = [len(part.decisions) for part in parts]
        step = join_steps(parts)
        self._cameras.look(step.decisions)
        return step

    def _require_open(self) -> None:
        if not self._close.alive:
            raise ValueError("the game is closed")


def _seed_of_copy(seed: int, index: int) -> int:
    """Not `seed + index`, which would replay a copy's episodes in the run with the next seed."""
    return int(np.random.SeedSequence([seed, index]).generate_state(1)[0]) if index else seed


def _close_all(instances: Sequence[Instance]) -> None:
    with ExitStack() as closing:
        for instance in instances:
            closing.callback(instance.link.close)
            instance.link.hang_up()
