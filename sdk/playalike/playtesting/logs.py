"""Reads the JSON Lines logs of a build that played by itself. A line's number is its tick."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from playalike.errors import InputError
from playalike.games import probe
from playalike.games.game import Actions, Event
from playalike.games.spec import PROBE, ActionSpec, GameSpec, Sensor
from playalike.measures.space import nearness, stays
from playalike.playtesting.bots import logged_patience
from playalike.playtesting.play import UNNAMED_MIX, Fault, Play, Run, Stall, Trace
from playalike.playtesting.results import printable
from playalike.playtesting.witness import PLACE, READINGS, TICK, trace_of
from playalike.recordings.episode import Ending, Episode
from playalike.runtime.metadata import ModelMetadata
from playalike.runtime.mix import name_mix, parse_mix

REMEDY = "Give a .jsonl file written by the Playtest Probe, or a folder of them."
LINES_OF_CONTEXT = 12


def read_logs(path: Path, metadata: ModelMetadata | None, patience: float | None) -> Play:
    """`metadata` is that of the model that played, if known; `patience` overrides its waits."""
    files = sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]
    if not files or not files[0].is_file():
        raise InputError(f"There is no log at {path}. {REMEDY}")
    play = Play()
    for file in files:
        play.extend(_Reader(file).read())
    assert play.spec is not None
    seconds = play.spec.seconds_per_decision
    near = metadata.experience.near if metadata and metadata.experience else None
    near = near or nearness((trace.places for trace in play.traces), seconds)
    for index, trace in enumerate(play.traces):
        decisions = round((patience or logged_patience(metadata, trace.mix)) / seconds)
        play.traces[index] = replace(trace, stalls=_stalls(trace, near, decisions))
    return play


def _stalls(trace: Trace, near: float, patience: int) -> list[Stall]:
    """Nobody nudged these bots, so only one that hardly moves at all has stalled."""
    if not near:
        return []
    arrivals = stays(trace.places, near / 4)
    long = np.flatnonzero(np.diff(arrivals) > patience + 1)
    return [Stall(int(arrivals[i]) + patience + 1, int(arrivals[i + 1])) for i in long]


@dataclass
class _Draft:
    mix: str = UNNAMED_MIX
    seed: int | None = None
    outcome: bool | None = None
    ending: Ending | None = None
    reward: float = 0.0
    places: list[probe.Point] = field(default_factory=list)
    ticks: list[int] = field(default_factory=list)
    events: list[tuple[int, Event]] = field(default_factory=list)

    def episode(self) -> Episode:
        readings = np.zeros((len(self.ticks), READINGS.size), np.float32)
        readings[:, PLACE], readings[:, TICK] = np.array(self.places, np.float32), self.ticks
        spec = GameSpec("", (READINGS,), ActionSpec())
        rewards = np.zeros(len(self.ticks) - 1, np.float32)
        rewards[-1:] = self.reward
        return Episode(
            spec,
            [readings],
            Actions.zeros(spec.actions, len(rewards)),
            rewards,
            self.ending or "cut_off",
            outcome=self.outcome,
            events=self.events,
            seed=self.seed,
        )


class _Reader:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._run = Run()
        self._play = Play(runs=[self._run])
        self._drafts: dict[int, _Draft] = {}
        self._has_quit = False

    def read(self) -> Play:
        lines = self._file.read_text(encoding="utf-8-sig", errors="replace").rstrip().split("\n")
        for tick, line in enumerate(lines):
            try:
                message = probe.parse_message(line) if line.strip() else None
            except ValueError as error:
                # A crash may cut the last line short.
                if tick < len(lines) - 1 or self._play.spec is None:
                    raise InputError(f"{self._file}, line {tick + 1}: {error}. {REMEDY}") from error
                break
            if message is not None:
                self._take(message, tick)
        if self._play.spec is None:
            raise InputError(f"{self._file} has no session line. {REMEDY}")
        # In an endless game, what was under way when the build quit is all that there is.
        endless = not self._play.traces and not any(d.ending for d in self._drafts.values())
        for agent in list(self._drafts):
            self._close(agent, "cut_off" if endless and self._has_quit else None)
        if not self._has_quit:
            cause = f"{self._file.name} stops without the line that a build writes as it quits."
            context = "\n".join(lines[-LINES_OF_CONTEXT:])
            self._run.faults.append(Fault("crash", cause, context, len(lines)))
        return self._play

    def _take(self, message: probe.Message, tick: int) -> None:
        match message:
            case probe.Session():
                spec = GameSpec(message.behaviour or "", (Sensor(PROBE, (5,)),), ActionSpec())
                self._play.spec = self._play.spec or message.complete(spec)
            case probe.Begin(agent=agent):
                self._close(agent, "cut_off")
                self._drafts[agent] = _Draft(_name_of(message.mix), message.seed)
            case probe.Position(agent=agent):
                if agent not in self._drafts or self._drafts[agent].ending:
                    mix = self._drafts.get(agent, _Draft()).mix
                    self._close(agent)
                    self._drafts[agent] = _Draft(mix)
                self._drafts[agent].places.append(message.position)
                self._drafts[agent].ticks.append(tick)
            case probe.End(agent=agent) if agent in self._drafts:
                self._drafts[agent].ending = "step_limit" if message.interrupted else "game"
                self._drafts[agent].reward = message.reward or 0.0
            case probe.Outcome(agent=agent) if agent in self._drafts:
                self._drafts[agent].outcome = message.completed
            case probe.Happening(agent=int(agent)) if agent in self._drafts:
                draft = self._drafts[agent]
                draft.events.append((len(draft.ticks), probe.to_event(message, agent)))
            case probe.Thrown():
                self._run.faults.append(self._fault_of(message, tick))
            case probe.Quit():
                self._has_quit = True

    def _fault_of(self, message: probe.Thrown, tick: int) -> Fault:
        event = probe.to_event(message, message.agent)
        if event.agent in self._drafts and self._drafts[event.agent].ticks:
            tick = self._drafts[event.agent].ticks[-1]
        return Fault("exception", event.name, event.detail, tick, event.agent, event.position)

    def _close(self, agent: int, ending: Ending | None = None) -> None:
        """`ending` stands in where the log gave none."""
        draft = self._drafts.pop(agent, None)
        if draft is None or not draft.places:
            return
        draft.ending = draft.ending or ending
        trace = trace_of(self._run, agent, draft.mix, draft.episode())
        self._play.traces.append(replace(trace, ending=draft.ending, counted=bool(draft.ending)))


def _name_of(mix: Mapping[str, float] | None) -> str:
    if not mix:
        return UNNAMED_MIX
    return printable(name_mix(parse_mix(mix, sorted(mix)), sorted(mix)))
