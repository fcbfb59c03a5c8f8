"""The Game that stands for the editor, or for one or more running builds."""

import logging
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

import numpy as np

from playalike.errors import GameCrashedError, GameGarbledError, GameLostError, PlayalikeError
from playalike.games.behaviours import Wanted
from playalike.games.game import Actions, Event, Game, Step
from playalike.games.spec import GameSpec
from playalike.games.steps import join_steps, no_endings, split_actions
from playalike.games.unity.cameras import CameraWatch
from playalike.games.unity.instance import Instance, Seat
from playalike.games.unity.link import Link, Patience
from playalike.games.unity.process import Program
from playalike.games.unity.side_channels import Stats

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Connection:
    """`copies` of `program`, or with no program the editor that dials `port`.

    `frames` are the side-channel messages that go with the first reset. A copy that crashes or
    freezes in play is started again up to `restarts` times.
    """

    name: str
    patience: Patience
    program: Program | None = None
    port: int | None = None
    copies: int = 1
    seed: int = 0
    frames: bytes = b""
    screen: bool = False
    restarts: int = 0


class UnityGame(Game):
    """All copies get their actions before any is waited for, so they play at the same time."""

    def __init__(self, connection: Connection, wanted: Wanted) -> None:
        self._connection = connection
        self._stats = Stats()
        self._instances: list[Instance] = []
        self._counts: list[int] = []
        self._close = weakref.finalize(self, _close_all, self._instances)
        try:
            self._opening = self._connect(wanted)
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
            parts = self._next_steps()
        return replace(self._joined(parts), endings=no_endings(self.spec))

    def step(self, actions: Actions) -> Step:
        self._require_open()
        if not self._counts:
            raise ValueError("a game must be reset before its first step")
        shares = split_actions(actions, self.spec.actions, self._counts)
        for instance, share in zip(self._instances, shares, strict=True):
            instance.send(share)
        return self._joined(self._next_steps())

    def take_stats(self) -> dict[str, float]:
        """What the game has given its `StatsRecorder` since the last call."""
        return self._stats.take()

    def close(self) -> None:
        self._close()

    def _connect(self, wanted: Wanted) -> list[Step] | None:
        for index in range(self._connection.copies):
            self._instances.append(self._launch(Seat(index, self._connection.copies)))
        for instance in self._instances:
            self._greet(instance)
        first, *others = self._instances
        steps = [first.find(wanted)]
        self.spec = first.spec
        steps += [instance.find(Wanted(self.spec.behaviour)) for instance in others]
        fresh = [step for step in steps if step is not None]
        return fresh if len(fresh) == len(steps) else None

    def _launch(self, seat: Seat) -> Instance:
        connection = self._connection
        name = connection.name + (f" (copy {seat.index + 1})" if seat.copies > 1 else "")
        link = Link(name, connection.program, connection.port, connection.patience)
        return Instance(link, seat, self._stats, connection.screen)

    def _greet(self, instance: Instance) -> None:
        instance.link.shake_hands(_seed_of_copy(self._connection.seed, instance.seat))
        instance.send_reset(self._connection.frames)

    def _next_steps(self) -> list[Step]:
        steps = []
        for instance in self._instances:
            try:
                steps.append(instance.next_step())
            except GameLostError as loss:
                steps.append(self._replace(instance, loss))
        return steps

    def _replace(self, lost: Instance, loss: GameLostError) -> Step:
        """The first step of the copy that takes its seat. The others wait, as Unity can."""
        process, most = lost.link.process, self._connection.restarts
        if process is None or not most or isinstance(loss, GameGarbledError):
            raise loss
        if lost.seat.restarts == most:
            given_up = f"It has been lost {most + 1} times, so it is not started again."
            raise type(loss)(f"{loss.summary} {given_up}", loss.log) from loss
        seat = replace(lost.seat, restarts=lost.seat.restarts + 1)
        logger.warning(
            "%s Starting it again (%d of at most %d times). Its log is %s",
            *(loss.summary, seat.restarts, most, process.log),
        )
        lost.link.close()
        try:
            step = self._start_again(seat)
        except PlayalikeError as error:
            message = f"{loss.summary} It could not be started again: {error}"
            raise GameCrashedError(message) from error
        dropped = [Event("dropped", agent) for agent in sorted(lost.playing)]
        return replace(step, endings=no_endings(self.spec), events=[*dropped, *step.events])

    def _start_again(self, seat: Seat) -> Step:
        self._instances[seat.index] = instance = self._launch(seat)
        self._greet(instance)
        step = instance.find(Wanted(self.spec.behaviour))
        if (instance.spec.sensors, instance.spec.actions) != (self.spec.sensors, self.spec.actions):
            raise GameCrashedError("its sensors or actions have changed. Was it built anew?")
        if step is None:
            instance.send_reset()
            step = instance.next_step()
        return step

    def _joined(self, parts: Sequence[Step]) -> Step:
        self._counts = [len(part.decisions) for part in parts]
        step = join_steps(parts)
        self._cameras.look(step.decisions)
        return step

    def _require_open(self) -> None:
        if not self._close.alive:
            raise ValueError("the game is closed")


def _seed_of_copy(seed: int, seat: Seat) -> int:
    """Not `seed + index`, which would replay a copy's episodes in the run with the next seed."""
    launch = seat.index + seat.restarts * seat.copies
    return int(np.random.SeedSequence([seed, launch]).generate_state(1)[0]) if launch else seed


def _close_all(instances: Sequence[Instance]) -> None:
    with ExitStack() as closing:
        for instance in instances:
            closing.callback(instance.link.close)
            instance.link.hang_up()
