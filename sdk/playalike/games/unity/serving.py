"""Plays a Python game as a Unity build would: it dials the trainer and reports each step."""

import logging
import traceback
from collections.abc import Callable
from pathlib import Path

import grpc
import numpy as np
from pydantic import BaseModel

from playalike.errors import PlayalikeError, RunError
from playalike.games import probe
from playalike.games.game import Actions, Game, Step
from playalike.games.limits import MAX_AGENTS, require_within
from playalike.games.python_games import find_python_game
from playalike.games.spec import GameSpec
from playalike.games.steps import join_sightings
from playalike.games.unity import protocol
from playalike.games.unity.side_channels import frame
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.actions import decode_actions, describe_behaviour
from playalike.wire.agents import AgentEncoder, AgentRecords
from playalike.wire.batches import batch, parse

_OPTIONS = (
    ("grpc.enable_http_proxy", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    ("grpc.max_receive_message_length", protocol.MAX_MESSAGE_BYTES),
)

logger = logging.getLogger(__name__)


class Served(BaseModel):
    game: str
    decisions: int = 0
    episodes: int = 0

    def describe(self) -> str:
        return f"Served {self.game}: {self.decisions:,} decisions, {self.episodes:,} episodes."


def serve(
    game: str,
    mlagents_port: int = protocol.EDITOR_PORT,
    *,
    agents: int = 64,
    seed: int | None = None,
    screen: bool = False,
    bridge: bool = True,
    log_file: str | Path | None = None,
    timeout: float = 60.0,
) -> Served:
    """Play for the trainer at this port of this machine until it hangs up.

    The trainer seeds the game unless `seed` is given. Without `bridge`, the `zz_` sensors and the
    probe's messages are left out. `timeout` is how long to wait for a trainer to listen.
    """
    served = Served(game=game)
    try:
        require_within("agents", agents, 1, MAX_AGENTS)
        start = find_python_game(game)
        with grpc.insecure_channel(f"localhost:{mlagents_port}", _OPTIONS) as channel:
            trainer = _Trainer(channel)
            their_seed = trainer.greet(mlagents_port, timeout) % protocol.SEEDS
            with start(agents, their_seed if seed is None else seed, screen) as started:
                _play(started, _Reporter(started.spec, bridge), trainer.exchange, served)
    except Exception as error:
        if log_file is None:
            raise
        # The stock trainer discards a build's console and keeps only this file.
        if isinstance(error, PlayalikeError):
            Path(log_file).write_text(f"{error}\n", encoding="utf-8")
            raise
        Path(log_file).write_text(traceback.format_exc(), encoding="utf-8")
        raise RunError(f"{game} failed. The traceback is in its log.") from error
    return served


class _Trainer:
    def __init__(self, channel: grpc.Channel) -> None:
        self._call: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(
            protocol.METHOD
        )

    def greet(self, port: int, timeout: float) -> int:
        """Gives the trainer's seed."""
        greeting = pb.Greeting(
            name="Playalike",
            protocol_version=protocol.VERSION,
            package_version=protocol.PACKAGE,
            capabilities=protocol.CAPABILITIES,
        )
        envelope = pb.Envelope(header=protocol.OK, from_game=pb.FromGame(greeting=greeting))
        try:
            reply = self._call(envelope.SerializeToString(), timeout, wait_for_ready=True)
        except grpc.RpcError as error:
            raise RunError(
                f"No trainer answered on port {port} within {timeout:g} s. "
                "Start the trainer first, and give its port as --mlagents-port."
            ) from error
        return parse(pb.Envelope, reply).to_game.welcome.seed

    def exchange(self, envelope: pb.Envelope) -> pb.Orders | None:
        """None when the trainer is done or gone."""
        envelope.header.status = protocol.OK.status
        try:
            reply = parse(pb.Envelope, self._call(envelope.SerializeToString()))
        except grpc.RpcError as error:
            if error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED:
                raise RunError(
                    f"The trainer refused a step of {envelope.ByteSize():,} bytes as too large. "
                    "Serve fewer agents."
                ) from error
            logger.info("The trainer has gone.")
            return None
        orders = reply.to_game.orders
        is_over = reply.header.status != protocol.OK.status or orders.command == pb.Orders.QUIT
        return None if is_over else orders


class _Reporter:
    def __init__(self, spec: GameSpec, bridge: bool) -> None:
        self._bridge = bridge
        self._kept = range(len(spec.sensors)) if bridge else spec.own_indices
        self._encoder = AgentEncoder([spec.sensors[index] for index in self._kept])
        behaviour = describe_behaviour(spec.behaviour, spec.actions)
        self.key = behaviour.name
        self._unsent: tuple[pb.Behaviour, probe.Session] | None = behaviour, probe.Session.of(spec)

    def report(self, step: Step) -> pb.Envelope:
        envelope = pb.Envelope()
        report = envelope.from_game.report
        messages = [probe.from_event(event) for event in step.events if self._bridge]
        # As in Unity, a behaviour is described once, beside its first agents.
        if self._unsent and len(step.decisions) + len(step.endings):
            behaviour, session = self._unsent
            envelope.from_game.greeting.behaviours.append(behaviour)
            messages = [session, *messages] if self._bridge else []
            self._unsent = None
        report.agents[self.key] = batch(self._encoder.encode(self._records(step)))
        report.side_channels = b"".join(frame(probe.CHANNEL, one.encode()) for one in messages)
        return envelope

    def _records(self, step: Step) -> AgentRecords:
        """Endings come first, since one id may end an episode and then start the next."""
        decisions, ended = step.decisions, len(step.endings)
        ids, observations, rewards = decisions.ids, decisions.observations, decisions.rewards
        allowed = decisions.allowed
        done, interrupted = np.zeros((2, ended + len(decisions)), np.bool_)
        if ended:
            ids, observations, rewards = join_sightings([step.endings, decisions])
            done[:ended], interrupted[:ended] = True, step.endings.interrupted
            if allowed is not None:
                allowed = np.concatenate([np.ones((ended, allowed.shape[1]), np.bool_), allowed])
        kept = [observations[index] for index in self._kept]
        return AgentRecords(ids, rewards, done, interrupted, kept, allowed)


def _play(
    game: Game,
    reporter: _Reporter,
    exchange: Callable[[pb.Envelope], pb.Orders | None],
    served: Served,
) -> None:
    step = None
    orders = exchange(pb.Envelope())
    while orders is not None:
        if step is None or orders.command == pb.Orders.RESET:
            step = game.reset()
        else:
            waiting, sent = len(step.decisions), orders.actions.get(reporter.key)
            spec = game.spec.actions
            actions = decode_actions(sent, spec, waiting) if sent else Actions.zeros(spec, waiting)
            step = game.step(actions)
            served.decisions += waiting
            served.episodes += len(step.endings)
        orders = exchange(reporter.report(step))
