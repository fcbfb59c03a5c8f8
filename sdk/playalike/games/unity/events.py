"""Turns the probe's messages into the events of a step."""

import logging
from collections.abc import Callable, Container

from playalike.arrays import Ints
from playalike.games import probe
from playalike.games.game import Event, Sightings, Step
from playalike.games.spec import PROBE, GameSpec

logger = logging.getLogger(__name__)


class ProbeInbox:
    """The probe cannot see ML-Agents' ids, so its own are looked up in the `zz_probe` sensor.

    `own_ids` turns the ids of a step back into those that this copy of the game uses.
    """

    def __init__(self, source: str, own_ids: Callable[[Ints], Ints]) -> None:
        self._source, self._own_ids = source, own_ids
        self._sessions: dict[str | None, probe.Session] = {}
        self._messages: list[probe.EventMessage] = []
        self._agents: dict[float, int] = {}
        self._has_warned = False

    def add(self, payload: bytes) -> None:
        try:
            message = probe.parse_message(payload)
        except ValueError as error:
            if not self._has_warned:
                logger.warning("Ignoring a probe message from %s: %s.", self._source, error)
            self._has_warned = True
            return
        if isinstance(message, probe.Session):
            self._sessions[message.behaviour] = message
        elif isinstance(message, probe.EventMessage):
            self._messages.append(message)

    def complete(self, spec: GameSpec) -> GameSpec:
        session = self._sessions.get(spec.behaviour) or self._sessions.get(None)
        return session.complete(spec) if session else spec

    def drop_episodes(self) -> None:
        self._messages = [one for one in self._messages if isinstance(one, probe.Thrown)]

    def events(self, step: Step, spec: GameSpec) -> list[Event]:
        """What has been said of the chosen behaviour's agents since the last step."""
        if not self._sessions and not self._messages:
            return []
        deciding = self._ids(step.decisions, spec)
        self._agents.update(self._ids(step.endings, spec))
        self._agents.update(deciding)
        return self._release(deciding) if self._messages else []

    def _ids(self, agents: Sightings, spec: GameSpec) -> dict[float, int]:
        """Without the sensor, the probe's ids are taken to be the game's own."""
        if not len(agents):
            return {}
        index = spec.index_of(PROBE)
        if index is None or not probe.holds_ids(spec.sensors[index]):
            probe_ids = self._own_ids(agents.ids).tolist()
        else:
            probe_ids = agents.observations[index][:, probe.ID_COLUMN].tolist()
        return dict(zip(probe_ids, agents.ids.tolist(), strict=True))

    def _release(self, deciding: Container[float]) -> list[Event]:
        events = []
        early: dict[int, probe.EventMessage] = {}
        for message in self._messages:
            agent = None if message.agent is None else self._agents.get(message.agent)
            # Unity begins an episode some ticks before the agent's first decision in it.
            if isinstance(message, probe.Begin) and message.agent not in deciding:
                early[message.agent] = message
            elif agent is not None or message.agent is None or isinstance(message, probe.Thrown):
                events.append(probe.to_event(message, agent))
        self._messages = list(early.values())
        return events
