"""Agent-steps a second over gRPC: Playalike against mlagents-envs 1.1.0, with the same client.

    PLAYALIKE_STOCK_MLAGENTS=PREFIX python -m benchmarks.connection

PREFIX is that of a Python with mlagents 1.1.0. The client stands in for Unity and does no work of
its own: it replays messages that were serialised beforehand, and does not read the replies.
"""

import os
import socket
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import grpc
import numpy as np

from benchmarks.tables import measured, write_table
from playalike.games.address import open_game
from playalike.games.game import Actions
from playalike.games.spec import ActionSpec, Sensor
from playalike.games.unity import protocol
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.actions import describe_behaviour
from playalike.wire.batches import batch
from playalike.wire.sensors import describe_sensor

AGENTS = (1, 16, 64, 256)
SENSORS = (Sensor("Goal", (5,)), Sensor("Map", (125,)), Sensor("State", (11,)))
BEHAVIOUR = describe_behaviour("Walker", ActionSpec(branches=(9,)))
EPISODE = 100
ROUNDS = 5
SECONDS = 1.5

STOCK = """
import sys, time
from mlagents_envs.environment import UnityEnvironment

env = UnityEnvironment(base_port=int(sys.argv[1]))
env.reset()
((name, spec),) = env.behavior_specs.items()
decided, started = 0, time.perf_counter()
while (seconds := time.perf_counter() - started) < float(sys.argv[2]):
    waiting = len(env.get_steps(name)[0])
    env.set_actions(name, spec.action_spec.empty_action(waiting))
    env.step()
    decided += waiting
env.close()
print(decided / seconds)
"""


def time_ours(port: int) -> float:
    with open_game(f"editor:{port}") as game:
        step = game.reset()
        decided, started = 0, time.perf_counter()
        while (seconds := time.perf_counter() - started) < SECONDS:
            decided += len(step.decisions)
            step = game.step(Actions.zeros(game.spec.actions, len(step.decisions)))
    return decided / seconds


def time_stock(port: int) -> float:
    prefix = Path(os.environ["PLAYALIKE_STOCK_MLAGENTS"])
    python = prefix / ("python.exe" if sys.platform == "win32" else "bin/python")
    output = subprocess.check_output([python, "-c", STOCK, str(port), str(SECONDS)], text=True)
    return float(output.split()[-1])


def compare(agents: int) -> dict[str, float]:
    """The two sides take turns, so that a change in the machine's load falls on both."""
    rates: dict[str, list[float]] = {"stock": [], "ours": []}
    for _ in range(ROUNDS):
        for side, measure in (("stock", time_stock), ("ours", time_ours)):
            with socket.create_server(("127.0.0.1", 0)) as taken:
                port = taken.getsockname()[1]
            command = [sys.executable, "-m", "benchmarks.connection", str(port), str(agents)]
            with subprocess.Popen(command):
                rates[side].append(measure(port))
    return {side: statistics.median(values) for side, values in rates.items()}


def agent_info(agent: int, done: bool, rng: np.random.Generator) -> bytes:
    info = pb.AgentInfo(id=agent, done=done, reward=float(done))
    for sensor in SENSORS:
        info.observations.append(describe_sensor(sensor))
        info.observations[-1].floats.data = rng.random(sensor.size, np.float32).tobytes()
    return info.SerializeToString()


def report(agents: int, tick: int, rng: np.random.Generator) -> pb.FromGame:
    ended = [agent for agent in range(agents) if tick and agent % EPISODE == tick - 1]
    infos = [agent_info(agent, True, rng) for agent in ended]
    infos += [agent_info(agent, False, rng) for agent in range(agents)]
    greeting = None if tick else pb.Greeting(behaviours=[BEHAVIOUR])
    return pb.FromGame(report=pb.Report(agents={BEHAVIOUR.name: batch(infos)}), greeting=greeting)


def act_as_unity(port: int, agents: int) -> None:
    rng = np.random.default_rng(0)
    greeting = pb.Greeting(
        protocol_version=protocol.VERSION,
        package_version="4.0.0",
        capabilities=protocol.CAPABILITIES,
    )
    bodies = [pb.FromGame(greeting=greeting), None]
    bodies += [report(agents, tick, rng) for tick in range(EPISODE + 1)]
    sent = [pb.Envelope(header=protocol.OK, from_game=body).SerializeToString() for body in bodies]
    options = [("grpc.enable_http_proxy", 0), ("grpc.max_reconnect_backoff_ms", 200)]
    with grpc.insecure_channel(f"localhost:{port}", options) as channel:
        call: grpc.UnaryUnaryMultiCallable[bytes, bytes]
        call = channel.unary_unary(protocol.METHOD)
        for message in sent[:-EPISODE]:
            call(message, timeout=60, wait_for_ready=True)
        while all(call(message) != protocol.GOODBYE for message in sent[-EPISODE:]):
            pass


def main() -> None:
    if "PLAYALIKE_STOCK_MLAGENTS" not in os.environ:
        sys.exit("Set PLAYALIKE_STOCK_MLAGENTS to the prefix of a Python with mlagents 1.1.0.")
    rows = []
    for agents in AGENTS:
        rates = measured("connection", f"{agents}-agents", partial(compare, agents))
        stock, ours = rates["stock"], rates["ours"]
        rows.append([str(agents), f"{stock:,.0f}", f"{ours:,.0f}", f"{ours / stock:.1f}×"])
    header = ["Agents", "mlagents-envs 1.1.0", "Playalike", "Ratio"]
    write_table("connection.md", "connection", header, rows)


if __name__ == "__main__":
    if sys.argv[1:]:
        act_as_unity(*map(int, sys.argv[1:]))
    else:
        main()
