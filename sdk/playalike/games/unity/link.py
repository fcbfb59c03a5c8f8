"""The conversation with one running game, and the ways in which it breaks off."""

import logging
import math
from dataclasses import dataclass
from enum import Enum, auto

from playalike.errors import (
    GameCrashedError,
    GameFrozenError,
    GameGarbledError,
    InputError,
    PlayalikeError,
)
from playalike.games.unity import protocol
from playalike.games.unity.listener import Listener
from playalike.games.unity.process import GameProcess, Program, describe_status
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.batches import LimitError, WireError, parse

# Waiting in slices lets Ctrl-C through on Windows, and does not count time spent suspended.
_SLICE = 0.1
_SECONDS_TO_EXIT = 5.0

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Patience:
    """Seconds of silence to bear before the first decision, and between later ones."""

    start: float
    step: float


class Stage(Enum):
    DIALLING = auto()
    CONNECTED = auto()
    PLAYING = auto()


class Link:
    """Starts `program` on a free port, or without one waits at `port` for the editor."""

    def __init__(
        self, name: str, program: Program | None, port: int | None, patience: Patience
    ) -> None:
        self.name = name
        self.stage = Stage.DIALLING
        self.package_version = ""
        self.is_our_turn = False
        self._patience = patience
        self._listener = Listener(port)
        try:
            self.process = GameProcess(program, self._listener.port) if program else None
        except BaseException:
            self._listener.close()
            raise

    @property
    def timeout(self) -> float:
        return self._patience.step if self.stage is Stage.PLAYING else self._patience.start

    def shake_hands(self, seed: int) -> None:
        if self.process is None:
            logger.info("Waiting on port %d: press Play in the Unity editor.", self._listener.port)
        greeting = self.receive().greeting
        self.stage, self.package_version = Stage.CONNECTED, greeting.package_version
        if greeting.protocol_version.split(".")[0] != protocol.VERSION.split(".")[0]:
            raise InputError(
                f"{self.name} speaks version {greeting.protocol_version or 'unknown'} of the "
                f"ML-Agents protocol, and Playalike speaks {protocol.VERSION}. Build it with a "
                "release of com.unity.ml-agents from 1.0 to 4."
            )
        welcome = pb.Welcome(
            seed=seed % protocol.SEEDS,
            protocol_version=protocol.VERSION,
            package_version=protocol.PACKAGE,
            capabilities=protocol.CAPABILITIES,
            areas=1,
        )
        self._answer(pb.Envelope(header=protocol.OK, to_game=pb.ToGame(welcome=welcome)))
        self.receive()

    def order(
        self, command: pb.Orders.Command.ValueType, actions: dict[str, bytes], frames: bytes = b""
    ) -> None:
        envelope = pb.Envelope()
        envelope.header.status = protocol.OK.status
        orders = envelope.to_game.orders
        orders.SetInParent()
        orders.command, orders.side_channels = command, frames
        for key, batch in actions.items():
            orders.actions[key] = batch
        self._answer(envelope)

    def receive(self) -> pb.FromGame:
        call = self._next_call()
        self.is_our_turn = True
        try:
            envelope = parse(pb.Envelope, call)
        except WireError as error:
            raise self.garbled(error) from error
        if envelope.header.status != protocol.OK.status:
            self.hang_up()
            raise self._gone()
        return envelope.from_game

    def hang_up(self) -> None:
        self._listener.hang_up()

    def close(self) -> None:
        """Closing twice is harmless."""
        self.hang_up()
        try:
            if self.process:
                # Only a game that is waiting for our answer can be expected to leave by itself.
                self.process.stop(_SECONDS_TO_EXIT if self.is_our_turn else 0)
        finally:
            self._listener.close()

    def garbled(self, error: WireError) -> GameGarbledError:
        remedy = (
            "Use fewer agents in one scene, or smaller sensors."
            if isinstance(error, LimitError)
            else "All agents with one Behavior Name need the same sensors and actions, and must "
            "keep them while playing."
        )
        return GameGarbledError(
            f"{self.name} sent a message that cannot be used: {error}. {remedy}", self._log_end()
        )

    def silent(self) -> GameFrozenError:
        within = f"within {self.timeout:g} s"
        if self.stage is Stage.PLAYING:
            cause = (
                f"stopped asking for decisions: none came {within}. It is frozen or paused, or "
                "all its agents are disabled."
            )
        elif self.stage is Stage.CONNECTED:
            cause = (
                f"connected but asked for no decision {within}. Give the agent a Decision "
                "Requester, and set its Behavior Type to Default."
            )
        elif self.process:
            cause = (
                f"started but did not connect {within}. Its first scene needs an active "
                "ML-Agents Agent, and it must be a desktop build."
            )
        else:
            cause = (
                f"did not connect to port {self._listener.port} {within}. Play a scene "
                "with an active Agent, after starting Playalike. If Unity was started with "
                "HTTP_PROXY or HTTPS_PROXY set, add localhost to no_proxy."
            )
        return GameFrozenError(f"{self.name} {cause}", self._log_end())

    def _answer(self, envelope: pb.Envelope) -> None:
        message = envelope.SerializeToString()
        self.is_our_turn = False
        self._listener.answer(message)

    def _next_call(self) -> bytes:
        for _ in range(math.ceil(self.timeout / _SLICE)):
            if (call := self._listener.next_call(_SLICE)) is not None:
                return call
            if not self._is_there():
                raise self._gone()
        raise self.silent()

    def _is_there(self) -> bool:
        if self._listener.has_lost_a_call:
            # Unity quits on any call that fails.
            return False
        if self.process:
            return self.process.status() is None
        return self.stage is Stage.DIALLING or self._listener.is_connected()

    def _gone(self) -> PlayalikeError:
        why = ""
        if self._listener.has_lost_a_call:
            why = (
                " Its last message was cut short, or was over the limit of "
                f"{protocol.MAX_MESSAGE_BYTES // 2**20} MiB: use fewer agents or smaller sensors."
            )
        if self.process is None:
            return GameCrashedError(f"{self.name} left Play mode or closed.{why}")
        status = self.process.status(_SECONDS_TO_EXIT)
        how = "hung up" if status is None else describe_status(status)
        # A served game that refuses its options has logged just the reason.
        if self.package_version == protocol.PACKAGE and status == InputError.exit_status:
            return InputError(self.process.log.read_text(encoding="utf-8").strip())
        when = {
            Stage.DIALLING: "before it connected. Check that it runs when started by hand",
            Stage.CONNECTED: "before its first decision",
            Stage.PLAYING: "during play",
        }
        return GameCrashedError(f"{self.name} {how} {when[self.stage]}.{why}", self._log_end())

    def _log_end(self) -> str:
        return self.process.log_end() if self.process else ""
