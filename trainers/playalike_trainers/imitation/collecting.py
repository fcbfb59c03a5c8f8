"""Plays the policy in the live game, and gathers batches for PPO."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from playalike.arrays import Bools, Floats, Ints
from playalike.games.game import Actions, Game, Sightings, Step
from playalike.games.spec import VIEW
from playalike.recordings.episode import is_completion
from playalike.runtime.seats import Seats, grown
from playalike_trainers.imitation.exploring import Explorer
from playalike_trainers.imitation.samples import Samples
from playalike_trainers.imitation.streaming import stored
from playalike_trainers.networks.actor import Actor
from playalike_trainers.networks.blueprint import Blending, BlendingKind
from playalike_trainers.networks.policy import Policy
from playalike_trainers.networks.slider import normalised

SPAN = 32


@dataclass(frozen=True)
class Batch:
    """A row for each observation, last ones included, in the order in which they came.

    `following` is the row of the same agent's next observation, or -1 where there is none here;
    only rows that have one are whole transitions. `rewards` came with a row's observation, as
    did `completions`. `last` rows end an episode, and `final` ones among them were ended by the
    game. `ticks` has the rows of each step. A seat holds one agent from a 0 in `ages` to a last
    row, across batches too. `views` has no columns unless the game is a `ViewedGame`. The actions
    of `explored` rows are an explorer's.
    """

    samples: Samples
    following: Ints
    rewards: Floats
    completions: Bools
    last: Bools
    final: Bools
    ages: Ints
    seats: Ints
    views: Floats
    explored: Bools
    ticks: list[slice]

    @property
    def decisions(self) -> int:
        return int((~self.last).sum())

    @property
    def transitions(self) -> Tensor:
        return torch.from_numpy(np.flatnonzero(self.following >= 0))


class Collector:
    """`draw_mix` gives the weights for a new episode. One over `longest` decisions is overdue.

    `step_seconds` is the median time that the game took for a step of the last batch.
    """

    def __init__(
        self,
        game: Game,
        policy: Policy,
        draw_mix: Callable[[], Floats],
        longest: int,
        explorer: Explorer | None = None,
    ) -> None:
        self._game = game
        self._explorer = explorer
        self._view = game.spec.index_of(VIEW)
        self._draw_mix = draw_mix
        self._longest = longest
        # Under any other blending, an action would not be a sample of the head that it is put to.
        kind: BlendingKind = "hold" if policy.blueprint.blending.kind == "hold" else "turns"
        period = policy.blueprint.blending.decisions_per_round
        self._actor = Actor(policy, Blending(kind=kind, decisions_per_round=period))
        self._step: Step | None = None
        self.step_seconds = 0.0
        self.restart()

    def play_with(self, policy: Policy) -> None:
        """Go on with other weights of the same blueprint."""
        self._actor.policy = policy

    def restart(self) -> None:
        """Begin the next batch with a reset, as is needed once someone else has used the game."""
        policy = self._actor.policy
        self._step = None
        self._seats = Seats()
        self._memory = np.zeros((0, self._actor.memory_size), np.float32)
        self._weights = np.zeros((0, len(policy.blueprint.personas)), np.float32)
        self._playing = np.zeros(0, np.int64)
        self._ages = np.zeros(0, np.int64)
        self._last_rows = np.zeros(0, np.int64)

    @torch.inference_mode()
    def collect(self, size: int, interrupted: Callable[[], bool], span: int = SPAN) -> Batch | None:
        """At least `size` rows, and `span` for each agent; None if `interrupted` came first."""
        if self._step is not None and np.mean(self._ages > self._longest) > 0.25:
            # In a game with no step limit, stuck agents would come to fill every batch.
            self.restart()
        step = self._game.reset() if self._step is None else self._step
        self._last_rows[:] = -1
        log, seconds = _Log(), []
        while log.count < max(size, span * self._seats.count):
            if interrupted():
                self._step = step
                return None
            if len(step.endings):
                self._end(step, log)
            actions, sent = self._decide(step, log), time.perf_counter()
            step = self._game.step(actions)
            seconds.append(time.perf_counter() - sent)
        self._step, self.step_seconds = step, float(np.median(seconds))
        return log.batch(self._actor)

    def _end(self, step: Step, log: "_Log") -> None:
        endings, spec = step.endings, self._game.spec.actions
        seats = self._seat(endings.ids)
        said = {event.agent: event.completed for event in step.events if event.kind == "outcome"}
        outcomes = map(said.get, endings.ids.tolist())
        won = list(map(is_completion, outcomes, ~endings.interrupted, endings.rewards))
        log.last.extend(range(log.count, log.count + len(seats)))
        log.final.extend(log.count + np.flatnonzero(~endings.interrupted))
        log.completions.extend(log.count + np.flatnonzero(np.array(won, bool)))
        allowed = np.ones((len(seats), sum(spec.branches)), np.float32)
        actions = np.zeros((len(seats), spec.continuous + len(spec.branches)), np.float32)
        self._write(log, endings, seats, self._memory[seats], allowed, actions)
        self._ages[seats] = 0
        for agent in endings.ids.tolist():
            self._seats.release(agent)

    def _decide(self, step: Step, log: "_Log") -> Actions:
        decisions, spec = step.decisions, self._game.spec.actions
        if not len(decisions):
            return Actions.zeros(spec, 0)
        seats = self._seat(decisions.ids)
        memory = self._memory[seats]
        allowed = np.ones((len(seats), sum(spec.branches)), np.float32)
        if decisions.allowed is not None:
            allowed[:] = decisions.allowed
        device = self._actor.policy.device
        given = [*self._own(decisions), self._weights[seats], allowed, memory]
        *observations, weights, mask, state = (torch.tensor(part, device=device) for part in given)
        choice = self._actor(
            [part.nan_to_num_(0, 0, 0) for part in observations], weights, mask, state
        )
        actions = choice.actions.cpu().numpy()
        if choice.memory is not None:
            self._memory[seats] = choice.memory.cpu().numpy()
        if choice.playing is not None:
            self._playing[seats] = choice.playing.cpu().numpy().argmax(axis=1)
        if self._explorer is not None:
            personas, starting = self._weights[seats].argmax(axis=1), self._ages[seats] == 0
            taken = self._explorer.override(decisions, seats, personas, starting, actions)
            log.explored.extend(log.count + np.flatnonzero(taken))
        self._write(log, decisions, seats, memory, allowed, actions)
        self._ages[seats] += 1
        return Actions(
            actions[:, : spec.continuous], actions[:, spec.continuous :].astype(np.int32)
        )

    def _seat(self, ids: Ints) -> Ints:
        seats = self._seats.of(ids)
        if self._seats.count > len(self._ages):
            self._memory, self._weights, self._playing, self._ages, self._last_rows = (
                grown(array, self._seats.count)
                for array in (
                    self._memory,
                    self._weights,
                    self._playing,
                    self._ages,
                    self._last_rows,
                )
            )
        for seat in seats[self._ages[seats] == 0].tolist():
            self._memory[seat], self._weights[seat], self._last_rows[seat] = 0, self._draw_mix(), -1
        return seats

    def _own(self, sightings: Sightings) -> list[Floats]:
        return [sightings.observations[index] for index in self._game.spec.own_indices]

    def _write(
        self,
        log: "_Log",
        seen: Sightings,
        seats: Ints,
        memory: Floats,
        allowed: Floats,
        actions: Floats,
    ) -> None:
        before = self._last_rows[seats]
        self._last_rows[seats] = log.count + np.arange(len(seats))
        mixes = self._playing[seats], self._weights[seats]
        views = memory[:, :0] if self._view is None else seen.observations[self._view]
        course = before, seen.rewards, self._ages[seats], seats, views
        kept = map(stored, self._game.spec.own_sensors, self._own(seen))
        log.add(*course, *mixes, memory, allowed, actions, *(rows.numpy() for rows in kept))


class _Log:
    def __init__(self) -> None:
        self.count = 0
        self.last: list[int] = []
        self.final: list[int] = []
        self.completions: list[int] = []
        self.explored: list[int] = []
        self._ticks: list[slice] = []
        self._parts: list[tuple[np.ndarray, ...]] = []

    def add(self, *columns: np.ndarray) -> None:
        self._parts.append(columns)
        self._ticks.append(slice(self.count, self.count + len(columns[0])))
        self.count += len(columns[0])

    def batch(self, actor: Actor) -> Batch:
        before, rewards, ages, seats, views, *others = (
            np.concatenate(part) for part in zip(*self._parts, strict=True)
        )
        with torch.inference_mode(False):
            playing, weights, memory, allowed, actions, *observations = map(
                torch.from_numpy, others
            )
            recall, rows = actor.recall(memory), torch.arange(self.count)
            samples = Samples(
                [observation.nan_to_num_(0, 0, 0) for observation in observations],
                playing,
                normalised(weights),
                allowed,
                history=memory[:, :0] if recall.history is None else recall.history[playing, rows],
                frames=memory[:, :0] if recall.frames is None else recall.frames,
                actions=actions,
            )
        following = np.full(self.count, -1)
        following[before[before >= 0]] = np.flatnonzero(before >= 0)
        completions, last, final, explored = (
            np.isin(rows, marked)
            for marked in (self.completions, self.last, self.final, self.explored)
        )
        rewards = np.nan_to_num(rewards, posinf=0, neginf=0)
        return Batch(
            samples,
            following,
            rewards,
            completions,
            last,
            final,
            ages,
            seats,
            views,
            explored,
            self._ticks,
        )
