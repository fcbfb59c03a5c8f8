"""Stands between a game and its player, and notes what a playtest will need."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from playalike.arrays import Floats
from playalike.games.game import Actions, Event, Game, Sightings, Step
from playalike.games.spec import PROBE, Sensor
from playalike.games.wrapper import Wrapper
from playalike.playtesting.play import Fault, Run, Stall, Trace
from playalike.playtesting.tape import Tape
from playalike.recordings.episode import Episode
from playalike.runtime.experience import SensorRange

READINGS = Sensor("zz_witness", (6,))
"""Added as the last sensor. Its columns become the arrays of a `Trace`."""

PLACE, TICK, BROKEN, STRANGE = slice(3), 3, 4, 5

# A prime, so that agents that take turns to decide are all looked at.
TICKS_BETWEEN_RANGE_CHECKS = 7
LAST_ACTIONS = 20

Seen = TypeVar("Seen", bound=Sightings)


class Witness(Wrapper):
    """Values that are not numbers are noted and then zeroed, so that the bot can play on.

    `ranges` has what the recordings showed of a sensor, by its index in the game.
    """

    def __init__(self, game: Game, ranges: Mapping[int, SensorRange] | None = None) -> None:
        super().__init__(game)
        self.spec = replace(game.spec, sensors=(*game.spec.sensors, READINGS))
        self.tape = Tape(game.spec.actions)
        self.faults: list[Fault] = []
        self.tick = -1
        self._ranges = ranges or {}
        self._own = game.spec.own_indices
        self._probe = game.spec.index_of(PROBE)
        self._last_thrown: dict[tuple[str, int | None], int] = {}
        rng = np.random.default_rng(0)
        self._fingerprints = [rng.random(s.size, np.float32) + 1 for s in game.spec.own_sensors]

    def reset(self) -> Step:
        self.tape.add(None)
        return super().reset()

    def step(self, actions: Actions) -> Step:
        self.tape.add(actions)
        return super().step(actions)

    def present(self, step: Step) -> Step:
        self.tick += 1
        for event in step.events:
            if event.kind == "exception":
                self._note(event)
        endings = self._read(step.endings) if len(step.endings) else step.endings
        decisions = self._read(step.decisions)
        if self._ranges and len(decisions) and self.tick % TICKS_BETWEEN_RANGE_CHECKS == 0:
            self._mark_strange(decisions.observations)
        return Step(decisions, endings, step.events)

    def _note(self, event: Event) -> None:
        """Of an exception that is thrown at every frame, only the onset tells where it is."""
        key = event.name, event.agent
        if self._last_thrown.get(key, -2) < self.tick - 1:
            details = event.name, event.detail, self.tick, event.agent, event.position
            self.faults.append(Fault("exception", *details))
        self._last_thrown[key] = self.tick

    def _read(self, seen: Seen) -> Seen:
        readings = np.zeros((len(seen), READINGS.size), np.float32)
        readings[:, TICK] = self.tick
        observations = [*seen.observations, readings]
        for number, index in enumerate(self._own, 1):
            finite = np.isfinite(observations[index])
            if not finite.all():
                readings[~finite.reshape(len(seen), -1).all(axis=1), BROKEN] = number
                observations[index] = np.where(finite, observations[index], np.float32(0))
        if self._probe is not None:
            readings[:, PLACE] = observations[self._probe][:, :3]
        else:
            for index, weights in zip(self._own, self._fingerprints, strict=True):
                flat = observations[index].reshape(len(seen), len(weights))
                # Unlike a matrix product, einsum rounds a row the same wherever it stands.
                readings[:, 0] += np.einsum("ij,j->i", flat, weights)
        return replace(seen, observations=observations)

    def _mark_strange(self, observations: Sequence[Floats]) -> None:
        for index, known in self._ranges.items():
            outside = known.excludes(self.spec.sensors[index], observations[index])
            observations[-1][outside, STRANGE] = self._own.index(index) + 1


def trace_of(
    run: Run, agent: int, mix: str, episode: Episode, stalls: Sequence[Stall] = ()
) -> Trace:
    """From an episode that holds the readings alone. It does not count yet."""
    readings = episode.observations[0]
    events = (
        event.name
        for row, event in episode.events
        # What a nudge brings about is not the persona's doing.
        if event.kind == "event" and not any(s.start < row <= s.stop for s in stalls)
    )
    return Trace(
        run=run,
        agent=agent,
        mix=mix,
        seed=episode.seed,
        ending=episode.ending,
        completed=episode.completed,
        counted=False,
        places=readings[:, PLACE].copy(),
        ticks=readings[:, TICK].astype(np.int32),
        broken=readings[:, BROKEN].astype(np.uint8),
        strange=readings[:, STRANGE].astype(np.uint8),
        stalls=stalls,
        events=Counter(events),
        last_actions=episode.actions[np.arange(len(episode))[-LAST_ACTIONS:]],
    )
