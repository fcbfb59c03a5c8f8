"""Rolls a player out in a game, and gathers what happens into episodes."""

import itertools
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playalike.arrays import Bools, Ints
from playalike.games.game import Actions, Decisions, Event, Game, Player, Sightings, Step
from playalike.recordings.episode import Ending, Episode
from playalike.runtime.seats import Seats, grown

STEPS_BETWEEN_ROLL_CALLS = 5000


@dataclass
class _Running:
    number: int
    seed: int | None = None
    outcome: bool | None = None
    events: list[tuple[int, Event]] = field(default_factory=list)
    length_at_roll_call: int = 0


class Rollout:
    """Resets the game and yields (agent id, episode) as episodes end.

    The first `count` episodes to *begin* are the ones that count, numbered in `Episode.index`;
    taking the first to end would favour short ones. `count` may be None, or changed on the way.
    `keep` names the sensors to store (default: all). An episode is cut off after `longest`
    decisions, and with that set, also when its agent falls silent. `on_begin(agent, number)` runs
    before an episode's first decision. Events that name no agent belong to no episode and are
    passed over. An episode that is `dropped` with its copy of the game is begun again.
    """

    def __init__(
        self,
        game: Game,
        player: Player,
        count: int | None,
        *,
        keep: Collection[str] | None = None,
        longest: int | None = None,
        on_begin: Callable[[int, int], None] | None = None,
    ) -> None:
        self.count = count
        self.begun = 0
        self._game = game
        self._player = player
        self._longest = longest
        self._on_begin = on_begin
        self._tape = _Tape(game, keep)
        self._playing: set[int] = set()
        self._running: dict[int, _Running] = {}
        self._early_seeds: dict[int, int | None] = {}
        self._dropped: list[int] = []

    def __iter__(self) -> Iterator[tuple[int, Episode]]:
        step = self._game.reset()
        for steps in itertools.count(1):
            yield from self._end_episodes(step)
            if self._longest is not None and steps % STEPS_BETWEEN_ROLL_CALLS == 0:
                yield from self._cut_silent()
            starting = self._begin_episodes(step.decisions)
            counted, decisions = self._counted(step.decisions)
            rows = self._tape.write_sightings(decisions)
            yield from self._cut_overdue(decisions.ids, rows)
            if not self._running and not self._wants_more:
                return
            if not self._running and self._playing:
                # Only episodes that were cut off are left, and they may never end.
                self._playing.clear()
                step = self._game.reset()
                continue
            actions = Actions.zeros(self._game.spec.actions, 0)
            if len(step.decisions):
                actions = self._player.act(step.decisions, starting)
                self._tape.write_actions(rows, actions[counted], decisions.allowed)
            step = self._game.step(actions)

    def unfinished(self) -> list[tuple[int, Episode]]:
        """Cut off the episodes under way, each at its last observation."""
        return [self._finish(agent, "cut_off") for agent in list(self._running)]

    @property
    def _wants_more(self) -> bool:
        return self.count is None or self.begun < self.count or bool(self._dropped)

    def _end_episodes(self, step: Step) -> Iterator[tuple[int, Episode]]:
        ended = step.endings.ids.tolist()
        for event in step.events:
            self._note(event)
        if not ended:
            return
        self._playing.difference_update(ended)
        for row, agent in enumerate(ended):
            if agent in self._running:
                self._tape.write_sightings(step.endings[row : row + 1])
                yield self._finish(agent, "step_limit" if step.endings.interrupted[row] else "game")

    def _note(self, event: Event) -> None:
        if event.agent is None:
            return
        running = self._running.get(event.agent)
        if event.kind == "begin":
            self._early_seeds[event.agent] = event.seed
        elif event.kind == "dropped":
            self._playing.discard(event.agent)
            if running is not None:
                self._dropped.append(self._finish(event.agent, "cut_off")[1].index)
        elif running is not None:
            running.events.append((self._tape.length(event.agent), event))
            if event.kind == "outcome":
                running.outcome = event.completed

    def _begin_episodes(self, decisions: Decisions) -> Bools:
        ids = decisions.ids.tolist()
        if self._playing.issuperset(ids):
            return np.zeros(len(ids), bool)
        starting = np.array([agent not in self._playing for agent in ids])
        self._playing.update(ids)
        for agent in decisions.ids[starting].tolist():
            seed = self._early_seeds.pop(agent, None)
            if self._wants_more:
                self._running[agent] = running = _Running(self._next_number(), seed)
                if self._on_begin is not None:
                    self._on_begin(agent, running.number)
        return starting

    def _next_number(self) -> int:
        if self._dropped:
            return self._dropped.pop()
        self.begun += 1
        return self.begun - 1

    def _counted(self, decisions: Decisions) -> tuple[slice | Bools, Decisions]:
        if len(self._running) == len(self._playing):
            return slice(None), decisions
        counted = np.array([agent in self._running for agent in decisions.ids.tolist()], bool)
        return counted, decisions[counted]

    def _cut_overdue(self, ids: Ints, rows: tuple[Ints, Ints]) -> Iterator[tuple[int, Episode]]:
        if self._longest is not None:
            for agent in ids[rows[1] >= self._longest].tolist():
                yield self._finish(agent, "cut_off")

    def _cut_silent(self) -> Iterator[tuple[int, Episode]]:
        """An agent may stop asking for decisions without ending, while the others play on."""
        for agent, running in list(self._running.items()):
            length = self._tape.length(agent)
            if length == running.length_at_roll_call:
                _, episode = self._finish(agent, "cut_off")
                if len(episode):
                    yield agent, episode
            running.length_at_roll_call = length

    def _finish(self, agent: int, ending: Ending) -> tuple[int, Episode]:
        running = self._running.pop(agent)
        episode = self._tape.take(agent, ending)
        events = [(min(row, len(episode)), event) for row, event in running.events]
        return agent, replace(
            episode, index=running.number, outcome=running.outcome, events=events, seed=running.seed
        )


def roll_out(
    game: Game, player: Player, count: int | None, *, keep: Collection[str] | None = None
) -> Iterator[Episode]:
    """The episodes of a `Rollout`, for callers that need not know who played them."""
    return (episode for _, episode in Rollout(game, player, count, keep=keep))


class _Tape:
    """Arrays of (seat, decision, ...), so that one step of all agents is one write to each."""

    def __init__(self, game: Game, keep: Collection[str] | None) -> None:
        sensors, actions = game.spec.sensors, game.spec.actions
        self._kept = [i for i, sensor in enumerate(sensors) if keep is None or sensor.name in keep]
        self._spec = replace(game.spec, sensors=tuple(sensors[index] for index in self._kept))
        self._seats = Seats()
        self._lengths = np.zeros(0, np.intp)
        self._columns: list[NDArray[Any]] = [
            np.zeros((0, 0, actions.continuous), np.float32),
            np.zeros((0, 0, len(actions.branches)), np.int32),
            np.zeros((0, 0, sum(actions.branches)), bool),
            np.zeros((0, 0), np.float32),
            *(np.zeros((0, 0, *sensor.shape), np.float32) for sensor in self._spec.sensors),
        ]
        self._masked = False

    def length(self, agent: int) -> int:
        return int(self._lengths[self._seats.of(np.array([agent]))[0]])

    def write_sightings(self, sightings: Sightings) -> tuple[Ints, Ints]:
        seats = self._seats.of(sightings.ids)
        self._lengths = grown(self._lengths, self._seats.count)
        times = self._lengths[seats]
        self._lengths[seats] += 1
        needed = self._seats.count, int(times.max(initial=0)) + 1
        if needed[0] > self._columns[0].shape[0] or needed[1] > self._columns[0].shape[1]:
            self._columns = [grown(column, *needed) for column in self._columns]
        _, _, _, rewards, *observations = self._columns
        rewards[seats, times] = sightings.rewards
        for column, index in zip(observations, self._kept, strict=True):
            column[seats, times] = sightings.observations[index]
        return seats, times

    def write_actions(
        self, rows: tuple[Ints, Ints], actions: Actions, allowed: Bools | None
    ) -> None:
        continuous, discrete, forbidden, *_ = self._columns
        continuous[rows] = actions.continuous
        discrete[rows] = actions.discrete
        self._masked |= allowed is not None
        if self._masked:
            forbidden[rows] = False if allowed is None else ~allowed

    def take(self, agent: int, ending: Ending) -> Episode:
        seat = self._seats.of(np.array([agent]))[0]
        continuous, discrete, forbidden, rewards, *observations = (
            column[seat, : self._lengths[seat]].copy() for column in self._columns
        )
        self._lengths[seat] = 0
        self._seats.release(agent)
        actions = Actions(continuous[:-1], discrete[:-1])
        allowed = ~forbidden[:-1] if forbidden[:-1].any() else None
        return Episode(self._spec, observations, actions, rewards[1:], ending, allowed)
