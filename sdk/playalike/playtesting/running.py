"""Plays one run of a game, and keeps a trace of every episode."""

import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from playalike.arrays import Floats
from playalike.errors import GameFrozenError, GameLostError
from playalike.games.game import Game
from playalike.games.limits import MAX_EPISODE_DECISIONS
from playalike.games.wrapper import StoppableGame, StoppedError
from playalike.playtesting.nudging import Nudger
from playalike.playtesting.play import Fault, FaultKind, Play, Run, Trace
from playalike.playtesting.witness import READINGS, Witness, trace_of
from playalike.recordings.episode import Episode
from playalike.runtime.model import Model
from playalike.runtime.model_player import ModelPlayer
from playalike.runtime.rollout import Rollout


@dataclass(frozen=True)
class Bot:
    """A mix, and the seconds that it may stay in one place before it has stalled."""

    weights: Floats
    patience: float


@dataclass(frozen=True)
class Limits:
    """Game seconds after which an episode is cut off, and the `time.time()` to finish by."""

    episode_seconds: float
    deadline: float = math.inf


@dataclass(frozen=True)
class Runner:
    model: Model
    bots: Mapping[str, Bot]
    limits: Limits
    on_episode: Callable[[], None]
    stop: threading.Event

    @property
    def must_stop(self) -> bool:
        return self.stop.is_set() or time.time() > self.limits.deadline

    def play(self, game: Game, run: Run, schedule: Sequence[str], source: str) -> Play:
        """Play until the scheduled episodes are over, time is up, or the game is lost."""
        known = self.model.metadata.experience if self.model.metadata else None
        witness = Witness(game, self.model.ranges_in(game.spec, source))
        run.tape, run.faults = witness.tape, witness.faults
        player = ModelPlayer(self.model, game.spec, source)
        nudger = Nudger(player, game.spec, known.near if known else None, run.seed or 0)
        quota = _Quota(len(schedule), len(self.bots), self.limits.deadline)
        play = Play(game.spec, [run])

        def begin(agent: int, number: int) -> None:
            bot = self.bots[schedule[number % len(schedule)]]
            player.set_mix(agent, bot.weights)
            nudger.begin(agent, bot.patience)
            quota.begin(number)

        def finish(agent: int, episode: Episode) -> Trace:
            player.forget(agent)
            stalls = nudger.finish(agent, len(episode) + 1)
            mix = schedule[episode.index % len(schedule)]
            return trace_of(run, agent, mix, episode, stalls)

        longest = self.limits.episode_seconds / game.spec.seconds_per_decision
        # Agents beyond the quota play on and are watched: any of them may crash the game.
        rollout = Rollout(
            StoppableGame(witness, lambda: self.must_stop),
            nudger,
            None,
            keep=[READINGS.name],
            longest=math.ceil(min(longest, MAX_EPISODE_DECISIONS)),
            on_begin=begin,
        )
        try:
            for agent, episode in rollout:
                counted = quota.finish(episode.index)
                play.traces.append(replace(finish(agent, episode), counted=counted))
                if counted:
                    self.on_episode()
                if quota.is_met:
                    break
        except StoppedError:
            pass
        except GameLostError as error:
            # Ctrl-C in a terminal may reach the game as well.
            if not self.stop.is_set():
                run.faults.append(loss_of(error, witness.tick))
        play.traces += [replace(finish(*cut), ending=None) for cut in rollout.unfinished()]
        return play


def loss_of(error: GameLostError, tick: int) -> Fault:
    kind: FaultKind = "freeze" if isinstance(error, GameFrozenError) else "crash"
    return Fault(kind, error.summary, error.log, tick)


class _Quota:
    """The first episodes to begin are the ones that count.

    Near the deadline no more are taken on, since only the short ones would finish.
    """

    def __init__(self, count: int, fewest: int, deadline: float) -> None:
        self._count = count
        self._fewest = fewest
        self._deadline = deadline
        self._began: dict[int, float] = {}
        self._longest = 0.0
        self._finished = 0

    @property
    def is_met(self) -> bool:
        return self._finished >= self._count

    def begin(self, number: int) -> None:
        now = time.time()
        if now + 1.5 * self._longest > self._deadline and number >= self._fewest:
            self._count = min(self._count, number)
        if number < self._count:
            self._began[number] = now

    def finish(self, number: int) -> bool:
        if number not in self._began:
            return False
        self._longest = max(self._longest, time.time() - self._began.pop(number))
        self._finished += 1
        return True
