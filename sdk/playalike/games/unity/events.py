"""Turns the probe's messages into the events of a step."""

import logging

from playalike.games import probe
from playalike.games.game import Event, Step
from playalike.games.spec import PROBE, GameSpec

logger = logging.getLogger(__name__)


class ProbeInbox:
    """The probe cannot see ML-Agents' ids, so its own are looked up in the `zz_probe` sensor."""

    def __init__(self, source: str) -> None:
        self._source = source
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

    def events(self, step: Step, spec: GameSpec, own_ids: list[int]) -> list[Event]:
        """`own_ids` stand in, row for row of endings and decisions, for a missing probe sensor."""
        column = spec.index_of(PROBE)
        probe_ids: list[float] = list(own_ids)
        if column is not None and spec.sensors[column].size > probe.ID_COLUMN:
            probe_ids = [
                *step.endings.observations[column][:, probe.ID_COLUMN].tolist(),
                *step.decisions.observations[column][:, probe.ID_COLUMN].tolist(),
            ]
        ids = step.endings.ids.tolist() + step.decisions.ids.tolist()
        self._agents.update(zip(probe_ids, ids, strict=True))
        return self._release(set(probe_ids[len(step.endings) :])) if self._messages else []

    def _release(self, deciding: set[float]) -> list[Event]:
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
