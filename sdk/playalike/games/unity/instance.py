"""One running copy of a game: its reports become steps of one behaviour."""

import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playalike.arrays import Floats, Ints
from playalike.errors import InputError
from playalike.games import probe
from playalike.games.behaviours import Wanted
from playalike.games.game import Actions, Decisions, Endings, Step
from playalike.games.limits import MAX_BEHAVIOURS, MAX_STEP_AGENTS, MAX_STEP_VALUES
from playalike.games.spec import SCREEN, ActionSpec, GameSpec
from playalike.games.steps import join_steps, no_endings, split_actions
from playalike.games.unity import protocol, side_channels
from playalike.games.unity.events import ProbeInbox
from playalike.games.unity.link import Link, Stage
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.actions import behaviour_name, encode_actions, read_action_spec
from playalike.wire.agents import AgentDecoder
from playalike.wire.batches import LimitError, WireError, batch, parse

_IDS_IN_A_LIFE = 2**40

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Seat:
    """Which of several copies this is, and how often it has been started again.

    No two copies share an agent's id, and neither do two lives of one copy.
    """

    index: int
    copies: int
    restarts: int = 0

    def ids(self, own: Ints) -> Ints:
        return own * self.copies + self._first_id

    def own_ids(self, ids: Ints) -> Ints:
        return (ids - self._first_id) // self.copies

    @property
    def _first_id(self) -> int:
        return self.index + self.restarts * _IDS_IN_A_LIFE


class Instance:
    """Teams of the chosen behaviour are merged, and other behaviours get zeros for actions.

    `playing` has the agents that have acted in an episode and not ended it.
    """

    spec: GameSpec
    _step: Step

    def __init__(self, link: Link, seat: Seat, stats: side_channels.Stats, screen: bool) -> None:
        self.link, self.seat = link, seat
        self.playing: set[int] = set()
        self._stats, self._screen = stats, screen
        self._probe = ProbeInbox(link.name, seat.own_ids)
        self._actions: dict[str, ActionSpec] = {}
        self._decoders: dict[str, AgentDecoder] = {}
        self._kept: dict[str, list[int]] = {}
        self._values_each: dict[str, int] = {}
        self._report: dict[str, Sequence[pb.StatusRows.Row]] = {}
        self._batches: Mapping[str, bytes] = {}
        self._deciding: dict[str, int] = {}

    @property
    def behaviours(self) -> dict[str, GameSpec]:
        """All that have asked for a decision so far."""
        return {behaviour_name(key): self._spec_of(key) for key in self._decoders}

    def find(self, wanted: Wanted) -> Step | None:
        """Play until the behaviour is known. Gives its first step, unless that has gone by."""
        deadline, steps = time.monotonic() + self.link.timeout, 0
        while True:
            earlier = self.behaviours
            self._receive()
            is_late = time.monotonic() > deadline
            # A served Python game has one behaviour, so there is no other to wait for.
            is_final = is_late or self.link.package_version == protocol.PACKAGE
            name = wanted.choose(self.behaviours, steps, self.link.name, is_final)
            if name is not None:
                break
            if is_late:
                raise self.link.silent()
            self._answer({})
            steps += 1
        self._adopt(self.behaviours[name])
        return None if name in earlier else self._read_step()

    def send_reset(self, frames: bytes = b"") -> None:
        if not self.link.is_our_turn:
            # Ctrl-C cut the last step short, and its report is still to come.
            self._receive()
        self._probe.drop_episodes()
        self.playing.clear()
        self.link.order(pb.Orders.RESET, {}, frames)

    def send(self, actions: Actions) -> None:
        parts = split_actions(actions, self.spec.actions, list(self._deciding.values()))
        self._answer(dict(zip(self._deciding, parts, strict=True)))
        # Only now, while the game is busy.
        self.playing.difference_update(self._step.endings.ids.tolist())
        self.playing.update(self._step.decisions.ids.tolist())

    def next_step(self) -> Step:
        deadline = time.monotonic() + self.link.timeout
        self._receive()
        while not self._own_keys():
            if time.monotonic() > deadline:
                raise self.link.silent()
            self._answer({})
            self._receive()
        return self._read_step()

    def _adopt(self, spec: GameSpec) -> None:
        self.spec, self._nobody = spec, no_endings(spec)
        self.link.stage = Stage.PLAYING

    def _own_keys(self) -> list[str]:
        return [key for key in self._report if behaviour_name(key) == self.spec.behaviour]

    def _spec_of(self, key: str) -> GameSpec:
        sensors = tuple(self._decoders[key].sensors[index] for index in self._kept[key])
        return self._probe.complete(GameSpec(behaviour_name(key), sensors, self._actions[key]))

    def _answer(self, chosen: dict[str, Actions]) -> None:
        for key in self._report.keys() - chosen.keys():
            waiting = sum(not row.done for row in self._report[key])
            chosen[key] = Actions.zeros(self._actions[key], waiting)
        batches = {key: batch(encode_actions(part)) for key, part in chosen.items() if len(part)}
        self.link.order(pb.Orders.STEP, batches)

    def _receive(self) -> None:
        message = self.link.receive()
        try:
            for behaviour in message.greeting.behaviours:
                self._actions[behaviour.name] = read_action_spec(behaviour)
                LimitError.check("behaviours and teams", len(self._actions), MAX_BEHAVIOURS)
            self._read_side_channels(message.report.side_channels)
            self._read_agents(message.report.agents)
        except WireError as error:
            raise self.link.garbled(error) from error

    def _read_agents(self, agents: Mapping[str, bytes]) -> None:
        """Counts them, before anything is unpacked."""
        self._batches = {key: records for key in sorted(agents) if (records := agents[key])}
        self._report, count, values = {}, 0, 0
        for key, records in self._batches.items():
            if key not in self._decoders:
                self._meet(key)
            self._report[key] = rows = parse(pb.StatusRows, records).rows
            count += len(rows)
            values += len(rows) * self._values_each[key]
        LimitError.check("agents in one step", count, MAX_STEP_AGENTS)
        LimitError.check("values in one step", values, MAX_STEP_VALUES)

    def _read_side_channels(self, data: bytes) -> None:
        for channel, payload in side_channels.read_frames(data):
            if channel == probe.CHANNEL:
                self._probe.add(payload)
            elif channel == side_channels.STATS:
                self._stats.add(payload)

    def _meet(self, key: str) -> None:
        records = parse(pb.Batch, self._batches[key]).records
        if key not in self._actions or not records:
            raise WireError(f"it reports agents of {key!r} without describing them")
        teammate = self.behaviours.get(behaviour_name(key))
        decoder = AgentDecoder(records[0], self.link.package_version)
        self._kept[key] = [
            i for i, sensor in enumerate(decoder.sensors) if self._screen or sensor.name != SCREEN
        ]
        self._decoders[key] = decoder
        spec = self._spec_of(key)
        sensed = sum(sensor.size for sensor in spec.sensors)
        self._values_each[key] = sensed + spec.actions.continuous + sum(spec.actions.branches)
        if teammate and (teammate.sensors, teammate.actions) != (spec.sensors, spec.actions):
            raise InputError(
                f"The teams of {spec.behaviour!r} in {self.link.name} differ in their sensors or "
                "actions. Give each kind of agent its own Behavior Name."
            )
        if not teammate and self.link.stage is Stage.PLAYING and self.seat.index == 0:
            logger.info(
                "Playing %s. Agents of %s get no input; --behaviour chooses.",
                self.spec.behaviour,
                spec.behaviour,
            )

    def _read_step(self) -> Step:
        try:
            teams = {key: self._read_team(key) for key in self._own_keys()}
        except WireError as error:
            raise self.link.garbled(error) from error
        self._deciding = {key: len(team.decisions) for key, team in teams.items()}
        step = join_steps(list(teams.values()))
        self._step = step
        events = self._probe.events(step, self.spec)
        return Step(step.decisions, step.endings, events) if events else step

    def _read_team(self, key: str) -> Step:
        records = self._decoders[key].decode(self._batches[key], self._report[key])
        ids = self.seat.ids(records.ids)
        observations = [records.observations[index] for index in self._kept[key]]
        allowed = records.allowed
        if allowed is not None and allowed.shape[1] != sum(self.spec.actions.branches):
            raise WireError(
                f"an action mask has {allowed.shape[1]} entries for the branches "
                f"{list(self.spec.actions.branches)}"
            )
        (ended,) = records.done.nonzero()
        if not len(ended):
            return Step(Decisions(ids, observations, records.rewards, allowed), self._nobody)

        def select(rows: Ints) -> tuple[Ints, list[Floats], Floats]:
            seen = [values.take(rows, axis=0) for values in observations]
            return ids[rows], seen, records.rewards[rows]

        (going,) = (~records.done).nonzero()
        return Step(
            Decisions(*select(going), None if allowed is None else allowed[going]),
            Endings(*select(ended), records.interrupted[ended]),
        )
