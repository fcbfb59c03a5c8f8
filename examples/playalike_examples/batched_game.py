"""The episode bookkeeping that every example game shares."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike.games.game import Actions, Decisions, Endings, Event, Player, Step
from playalike.games.python_game import Launch, PythonGame
from playalike.games.spec import PROBE, SCREEN, GameSpec, Sensor
from playalike_examples.options import SEED_LIMIT, one_of, seed_option

SCREEN_SIZE = 64


@dataclass(frozen=True)
class Turn:
    """What one decision led to. Each array has a flag for every agent.

    `happened` holds the named events, and `reports` any others, ready made.
    """

    won: Bools
    lost: Bools
    happened: Mapping[str, Bools] = field(default_factory=dict)
    reports: Sequence[Event] = ()


class BatchedGame(PythonGame):
    """Agents that each play their own copy of a level, and all decide at every step.

    A subclass gives the rules. This class seeds, ends and restarts the episodes, pays 1 for a win
    and -1 for a loss, and adds the bridge's sensors and events.
    """

    options: ClassVar[Mapping[str, str]] = {
        "level": "play this one level, from varied starts, instead of a new one each episode",
        "episode": "give every agent's first episode this seed, to replay it",
    }

    step_limit: ClassVar[int]
    """The number of decisions after which an episode is interrupted."""

    level_names: ClassVar[tuple[str, ...]] = ()
    """The names of set levels, if any. A level is then an index, and the first by default."""

    def __init__(self, launch: Launch, spec: GameSpec) -> None:
        """`spec` lists the game's own sensors only."""
        self.launch = launch
        self.level = self._chosen_level(launch.options)
        self._first_seed = seed_option(launch.options, "episode")
        sensors = [*spec.sensors, Sensor(PROBE, (5,))]
        if launch.screen:
            sensors.append(Sensor(SCREEN, (3, SCREEN_SIZE, SCREEN_SIZE), compressed=True))
        self.spec = replace(spec, sensors=tuple(sensors))
        self._ids = np.arange(launch.agents)
        self._ages = np.zeros(launch.agents, int)
        # With a stream each, an agent's levels do not depend on when the others finish.
        self._seeders = [
            np.random.default_rng([launch.seed % 2**64, i]) for i in range(launch.agents)
        ]
        self._no_endings = Endings(
            self._ids[:0],
            [np.zeros((0, *sensor.shape), np.float32) for sensor in sensors],
            np.zeros(0, np.float32),
            np.zeros(0, bool),
        )

    @abstractmethod
    def begin(self, agent: int, level: int, seed: int) -> None:
        """Start an episode: the layout comes from `level`, and all other chance from `seed`."""

    @abstractmethod
    def advance(self, actions: Actions) -> Turn:
        """Play one decision of every agent."""

    @abstractmethod
    def sense(self, agents: Ints) -> list[Floats]:
        """A new float32 array for each of the game's own sensors."""

    @abstractmethod
    def poses(self) -> Floats:
        """Every agent's x, y (up), z and heading in degrees clockwise from z, as (agents, 4)."""

    @abstractmethod
    def script(self, persona: str, rng: np.random.Generator) -> Player:
        """The scripted player of one of `personas`."""

    def outcome_name(self, agent: int) -> str:
        """How this agent's episode has just ended, where a game has several endings."""
        return ""

    def screens(self, agents: Ints) -> Floats:
        """The `zz_screen` sensor."""
        screens = np.stack([self.draw(agent, SCREEN_SIZE) for agent in agents.tolist()])
        return screens.transpose(0, 3, 1, 2).astype(np.float32, order="C") / 255

    def scripted_player(self, persona: str, seed: int) -> Player:
        one_of(persona, self.personas, "scripted player")
        return self.script(persona, np.random.default_rng([seed % 2**64, *persona.encode()]))

    def reset(self) -> Step:
        events = [self._restart(agent, self._first_seed) for agent in range(len(self._ids))]
        return Step(self._decisions(self.poses()), self._no_endings, events)

    def step(self, actions: Actions) -> Step:
        turn = self.advance(actions)
        self._ages += 1
        poses = self.poses()
        events = [
            Event("event", agent, name, position=_position(poses, agent))
            for name, flags in turn.happened.items()
            for agent in flags.nonzero()[0].tolist()
        ]
        events += turn.reports
        ended = (turn.won | turn.lost | (self._ages >= self.step_limit)).nonzero()[0]
        if not len(ended):
            return Step(self._decisions(poses), self._no_endings, events)

        won, lost = turn.won[ended], turn.lost[ended]
        rewards = np.where(won, 1, -1 * lost).astype(np.float32)
        endings = Endings(ended, self._observe(ended, poses), rewards, ~(won | lost))
        for agent, completed in zip(ended.tolist(), won.tolist(), strict=True):
            name, position = self.outcome_name(agent), _position(poses, agent)
            events.append(Event("outcome", agent, name, position=position, completed=completed))
            events.append(self._restart(agent))
        return Step(self._decisions(self.poses()), endings, events)

    def _chosen_level(self, options: Mapping[str, str]) -> int | None:
        if not self.level_names:
            return seed_option(options, "level")
        name = options.get("level", self.level_names[0])
        return self.level_names.index(one_of(name, self.level_names, "level"))

    def _restart(self, agent: int, seed: int | None = None) -> Event:
        if seed is None:
            seed = int(self._seeders[agent].integers(SEED_LIMIT))
        self._ages[agent] = 0
        self.begin(agent, seed if self.level is None else self.level, seed)
        return Event("begin", agent, seed=seed)

    def _decisions(self, poses: Floats) -> Decisions:
        rewards = np.zeros(len(self._ids), np.float32)
        return Decisions(self._ids, self._observe(self._ids, poses), rewards)

    def _observe(self, agents: Ints, poses: Floats) -> list[Floats]:
        probe = np.empty((len(agents), 5), np.float32)
        probe[:, :4] = poses[agents]
        probe[:, 4] = agents
        observations = [*self.sense(agents), probe]
        if self.launch.screen:
            observations.append(self.screens(agents))
        return observations


def _position(poses: Floats, agent: int) -> tuple[float, float, float]:
    x, y, z, _ = poses[agent].tolist()
    return x, y, z
