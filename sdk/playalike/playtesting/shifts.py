"""A shift: one copy of the game plays its share of the episodes, and is restarted when lost."""

import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from playalike.errors import PlayalikeError
from playalike.games.address import BUILD_TIMEOUT, open_game
from playalike.games.game import Game
from playalike.games.python_games import PREFIXES
from playalike.playtesting.benching import Benched
from playalike.playtesting.play import INTERRUPTED, Play, Run, Trace
from playalike.playtesting.running import Bot, Limits, Runner
from playalike.runtime.model import Model

# A shift gives up when its losses cost more than this, and a little for each episode played.
LOSS_ALLOWANCE, ALLOWANCE_PER_EPISODE = 20, 0.02
LOSS_COSTS = {"crash": 1, "freeze": 4}

PYTHON_GAME_TIMEOUT = 20.0
"""Shorter than a build's, which may be loading a scene."""

_loading = threading.Lock()


@dataclass(frozen=True)
class Target:
    """A game and how to reach it. Without a `timeout`, it may be silent for the usual time."""

    address: str
    behaviour: str | None = None
    served: bool = True
    timeout: float | None = None

    @property
    def is_editor(self) -> bool:
        return self.address.partition("?")[0].partition(":")[0] == "editor"

    @property
    def is_python(self) -> bool:
        return self.address.startswith(PREFIXES)

    def impatient(self) -> "Target":
        """After a freeze the verdict is settled, and a long wait only makes the night longer."""
        usual = PYTHON_GAME_TIMEOUT if self.is_python else BUILD_TIMEOUT
        return self if self.timeout is not None else replace(self, timeout=usual / 5)

    def open(self, run: Run, model: Model | None = None, watch: bool = False) -> Game:
        usual = PYTHON_GAME_TIMEOUT if self.is_python else None
        game = open_game(
            self.address,
            seed=run.seed or 0,
            agents=run.agents,
            behaviour=self.behaviour,
            served=self.served,
            like=model.spec if model else None,
            timeout=usual if self.timeout is None else self.timeout,
            watch=watch,
        )
        return Benched(game, run.agents) if run.limited else game


@dataclass(frozen=True)
class Shift:
    """`schedule` names the mix of each episode. `restarts`, if given, replaces the allowance."""

    model: Path
    target: Target
    bots: Mapping[str, Bot]
    schedule: Sequence[str]
    seed: int
    agents: int
    limits: Limits
    restarts: int | None = None

    def gives_up(self, play: Play) -> bool:
        """After a loss. Every run so far has ended in one."""
        if self.restarts is not None:
            return len(play.runs) > self.restarts
        cost = sum(LOSS_COSTS[run.faults[-1].kind] for run in play.runs)
        played = sum(trace.counted for trace in play.traces)
        return cost >= LOSS_ALLOWANCE + ALLOWANCE_PER_EPISODE * played


def play_shift(
    shift: Shift, on_episode: Callable[[], None] = lambda: None, stop: threading.Event | None = None
) -> Play:
    """A game that cannot be started at all is an error; one that is lost in play is a finding."""
    with _loading:  # onnxruntime has one seed for the whole process
        model = Model(shift.model, shift.seed)
    runner = Runner(model, shift.bots, shift.limits, on_episode, stop or threading.Event())
    play, waiting, target = Play(), list(shift.schedule), shift.target
    run = Run(shift.seed, min(shift.agents, len(waiting)))
    while waiting and not runner.must_stop:
        try:
            game = target.open(run, model)
        except PlayalikeError as error:
            if not play.runs:
                raise
            play.warnings.append(f"The game could not be started again: {error}")
            break
        with game:
            played = runner.play(game, run, waiting, target.address)
        play.extend(played)
        loss = run.faults[-1].kind if run.faults else None
        if loss == "crash" and target.is_editor:
            run.faults.pop()  # Somebody left Play mode.
            play.warnings.append(INTERRUPTED)
        if loss not in LOSS_COSTS or target.is_editor:
            break
        done = Counter(trace.mix for trace in played.traces if trace.counted)
        waiting = _without(waiting, done)
        if shift.gives_up(play):
            play.warnings.append("The game was lost so often that it was not started again.")
            break
        if loss == "freeze":
            target = target.impatient()
        run = _next_run(run, played.traces)
    return play


def _next_run(lost: Run, traces: Sequence[Trace]) -> Run:
    """A new seed, or the same loss would come again.

    Where a loss takes more episodes than were finished, fewer agents play from then on: that lets
    episodes finish, and leaves fewer suspects.
    """
    seed = int(np.random.default_rng(lost.seed).integers(2**31))
    dropped = sum(trace.ending is None for trace in traces)
    if 2 * dropped <= len(traces):
        return Run(seed, lost.agents, lost.limited)
    return Run(seed, max(dropped // 4, 1), limited=True)


def _without(schedule: Sequence[str], done: Counter[str]) -> list[str]:
    seen: Counter[str] = Counter()
    left = []
    for mix in schedule:
        seen[mix] += 1
        if seen[mix] > done[mix]:
            left.append(mix)
    return left
