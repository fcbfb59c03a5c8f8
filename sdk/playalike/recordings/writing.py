"""Writes a take: a .demo file as Unity would write it, and the JSON beside it."""

import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import BinaryIO, Literal, Self

import numpy as np

from playalike.games.game import Actions
from playalike.games.spec import GameSpec
from playalike.recordings.demo.framing import HEADER_BYTES
from playalike.recordings.episode import Episode
from playalike.recordings.notes import Notes, notes_path
from playalike.storage import require_writable, write_whole, writing
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.actions import describe_behaviour, encode_actions
from playalike.wire.agents import AgentEncoder, AgentRecords
from playalike.wire.batches import varint

Recorder = Literal["human", "scripted", "correction"]

_NAME_LENGTH = 16


class TakeWriter:
    """Writes to the first free `take-NNN.demo` in `folder`, from the first episode on.

    Each episode is on disk when `add` returns, so a crash loses only the one under way.
    """

    def __init__(self, folder: Path, player: Recorder) -> None:
        # A person should learn that nothing can be saved before they play.
        require_writable(folder)
        folder.mkdir(parents=True, exist_ok=True)
        self.path: Path | None = None
        self._folder = folder
        self._player = player
        self._take: _Take | None = None

    def add(self, episode: Episode) -> None:
        with writing(self._folder):
            if self._take is None:
                self.path, file = _create_take(self._folder)
                self._take = _Take(self.path, file, episode.spec, self._player)
            self._take.add(episode)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._take is not None:
            with writing(self._folder):
                self._take.close()


def write_take(folder: Path, episodes: Iterable[Episode], player: Recorder = "scripted") -> Path:
    with TakeWriter(folder, player) as writer:
        for episode in episodes:
            writer.add(episode)
    if writer.path is None:
        raise ValueError("a take needs at least one episode")
    return writer.path


def next_take_number(folder: Path) -> int:
    """One more than the highest there, so that no take inherits a deleted one's JSON."""
    names = (re.match(r"take-(\d+)\.", path.name, re.IGNORECASE) for path in folder.glob("*"))
    return 1 + max((int(name[1]) for name in names if name), default=0)


def _create_take(folder: Path) -> tuple[Path, BinaryIO]:
    numbers = count(next_take_number(folder))
    while True:
        path = folder / f"take-{next(numbers):03}.demo"
        try:
            return path, path.open("xb")
        except FileExistsError:
            continue


class _Take:
    def __init__(self, path: Path, file: BinaryIO, spec: GameSpec, player: Recorder) -> None:
        self._path, self._file, self._spec = path, file, spec
        self._encoder = AgentEncoder(spec.sensors)
        self._notes = _notes_for(spec, player)
        self._name = re.sub(r"[^A-Za-z0-9 -]", "", path.parent.name)[:_NAME_LENGTH]
        self._episodes = self._endings = self._records = 0
        self._reward = 0.0
        self._write_header(pb.DemoHeader(api_version=1, name=self._name))
        behaviour = describe_behaviour(spec.behaviour, spec.actions, is_training=False)
        file.write(_delimited(behaviour.SerializeToString()))
        self._write_notes()

    def add(self, episode: Episode) -> None:
        if episode.spec != self._spec:
            raise ValueError("the episodes of one take must have one spec")
        # No done record follows an episode that was cut off, so the next one gets another id.
        agents = self._encoder.encode(_as_records(episode, agent=self._episodes - self._endings))
        before = Actions.joined([Actions.zeros(self._spec.actions, 1), episode.actions])
        records = (
            _delimited(pb.DemoRecord(agent=agent, action=action).SerializeToString())
            for agent, action in zip(agents, encode_actions(before), strict=True)
        )
        self._file.write(b"".join(records))
        self._file.flush()
        self._note(episode)

    def close(self) -> None:
        with self._file:
            # Unity counts one more episode than it has done records.
            header = pb.DemoHeader(
                api_version=1,
                name=self._name,
                steps=self._records,
                episodes=self._endings + 1,
                mean_reward=self._reward / (self._endings + 1),
            )
            while header.ByteSize() >= HEADER_BYTES:
                header.name = header.name[:-1]
            self._file.write(header.SerializeToString())
            self._write_header(header)
        self._write_notes()

    def _note(self, episode: Episode) -> None:
        if episode.outcome is not None:
            self._notes.outcomes[self._episodes] = episode.outcome
        if episode.seed is not None:
            self._notes.seeds[self._episodes] = episode.seed
        self._episodes += 1
        self._endings += episode.ending != "cut_off"
        self._records += len(episode) + 1
        self._reward += float(episode.rewards.sum())
        # A script can play again, and is too quick to wait for the disk after each episode.
        if self._notes.player != "scripted":
            self._write_notes()

    def _write_header(self, header: pb.DemoHeader) -> None:
        self._file.seek(0)
        self._file.write(_delimited(header.SerializeToString()).ljust(HEADER_BYTES, b"\0"))

    def _write_notes(self) -> None:
        text = self._notes.model_dump_json(indent=1, exclude_defaults=True)
        write_whole(notes_path(self._path), text + "\n")


def _delimited(message: bytes) -> bytes:
    return varint(len(message)) + message


def _notes_for(spec: GameSpec, player: Recorder) -> Notes:
    return Notes(
        format=1,
        scene=spec.scene,
        time_step=spec.timing.time_step if spec.timing else None,
        decision_period=spec.timing.decision_period if spec.timing else None,
        player=player,
        action_names=list(spec.actions.names),
    )


def _as_records(episode: Episode, agent: int) -> AgentRecords:
    last = np.arange(len(episode) + 1) == len(episode)
    allowed = episode.allowed
    return AgentRecords(
        ids=np.full(len(last), agent),
        rewards=np.concatenate([np.zeros(1, np.float32), episode.rewards]),
        done=last & (episode.ending != "cut_off"),
        interrupted=last & (episode.ending == "step_limit"),
        observations=list(episode.observations),
        allowed=None
        if allowed is None
        else np.pad(allowed, [(0, 1), (0, 0)], constant_values=True),
    )
