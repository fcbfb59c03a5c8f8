"""Stand-ins for Unity: a client that says what a test tells it to, and builds made of scripts."""

import shlex
import socket
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import grpc
import numpy as np
import psutil
import pytest

from playalike.games.address import open_game
from playalike.games.spec import ActionSpec
from playalike.games.unity import protocol
from playalike.games.unity.link import Link, Patience
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.actions import describe_behaviour
from playalike.wire.batches import batch

ROOT = Path(__file__).parents[4]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def floats(values, name="Vector", **fields):
    values = np.asarray(values, np.float32)
    data = pb.FloatData(data=values.tobytes())
    return pb.Observation(**{"shape": values.shape, "name": name, "floats": data, **fields})


def agent(id, *observations, **fields):
    info = pb.AgentInfo(id=id, observations=observations or [floats([id, 0])], **fields)
    return info.SerializeToString()


def report(agents, frames=b""):
    """Behaviours are described each time, which is harmless. All have one continuous action."""
    behaviours = [describe_behaviour("", ActionSpec(1)) for _ in agents]
    for behaviour, key in zip(behaviours, agents, strict=True):
        behaviour.name = key
    batches = {key: batch(infos) for key, infos in agents.items()}
    return pb.FromGame(
        report=pb.Report(agents=batches, side_channels=frames),
        greeting=pb.Greeting(behaviours=behaviours),
    )


def act_as_unity(port, reports, replies, host="localhost", version="4.0.0", speaks="1.5.0"):
    """Sends each report, and keeps each reply. A threading.Event is waited for instead."""
    greeting = pb.FromGame(greeting=pb.Greeting(protocol_version=speaks, package_version=version))
    options = [("grpc.enable_http_proxy", 0), ("grpc.initial_reconnect_backoff_ms", 100)]
    with grpc.insecure_channel(f"{host}:{port}", options) as channel, suppress(grpc.RpcError):
        call = channel.unary_unary(protocol.METHOD)
        for body in [greeting, None, *reports]:
            if isinstance(body, threading.Event):
                body.wait()
                continue
            if not isinstance(body, bytes):
                body = pb.Envelope(header=protocol.OK, from_game=body).SerializeToString()
            reply = call(body, timeout=120, wait_for_ready=not replies)
            replies.append(pb.Envelope.FromString(reply))
            if replies[-1].header.status != 200:
                return


@contextmanager
def editor(reports, query="", client=None, **options):
    """Gives the open game, and the replies that the stand-in has had."""
    port, replies = free_port(), []
    thread = threading.Thread(
        target=act_as_unity, args=(port, reports, replies), kwargs=client, daemon=True
    )
    thread.start()
    with open_game(f"editor:{port}{query}", **options) as game:
        yield game, replies
    thread.join()


def script(path, *command):
    """An executable that runs `command` with the arguments it is given."""
    if sys.platform == "win32":
        pytest.skip("the stand-in builds are shell scripts")
    path.parent.mkdir(parents=True, exist_ok=True)
    line = shlex.join(map(str, command))
    path.write_text(f'#!/bin/sh\nPYTHONPATH={shlex.quote(str(ROOT))} {line} "$@"\n')
    path.chmod(0o755)
    return path


def python_build(path, code):
    """A build that runs `code`, with `port` and `log` (an open file) set from its arguments."""
    start = (
        "import os, sys, time\n"
        "port = int(sys.argv[sys.argv.index('--mlagents-port') + 1])\n"
        "log = open(sys.argv[sys.argv.index('-logFile') + 1], 'w', buffering=1)\n"
    )
    return script(path, sys.executable, "-c", start + code)


def replaying_build(path, reports):
    """A build that starts quickly, sends these reports and then exits."""
    greeting = pb.FromGame(greeting=pb.Greeting(protocol_version="1.5.0", package_version="4.0.0"))
    envelopes = (pb.Envelope(header=protocol.OK, from_game=b) for b in [greeting, None, *reports])
    return python_build(
        path,
        "import grpc\n"
        f"call = grpc.insecure_channel(f'localhost:{{port}}').unary_unary({protocol.METHOD!r})\n"
        f"for message in {[envelope.SerializeToString() for envelope in envelopes]}:\n"
        "    call(message)",
    )


def served_build(path, *arguments):
    return script(path, sys.executable, "-m", "playalike_cli", "serve", *arguments)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_gone(processes):
    assert processes
    deadline = time.monotonic() + 60
    while any(map(is_alive, processes)):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def freezer(monkeypatch):
    """Gives a function that freezes a game. Only that one is timed out, so load does not matter."""
    frozen = set()

    def freeze(pid):
        psutil.Process(pid).suspend()
        frozen.add(pid)

    def next_call(link):
        if link.process and link.process.pid in frozen:
            link._patience = Patience(0.2, 0.2)
        return usual(link)

    usual = Link._next_call
    monkeypatch.setattr(Link, "_next_call", next_call)
    return freeze
