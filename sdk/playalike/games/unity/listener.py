"""The gRPC server, turned inside out: the game calls, and we answer when we are ready."""

import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from queue import Empty, SimpleQueue
from typing import Any

import grpc
import psutil

from playalike.errors import InputError
from playalike.games.unity import protocol

_OPTIONS = (
    # Otherwise two trainers could share a port, and each would get half of the game's calls.
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", protocol.MAX_MESSAGE_BYTES),
)
_SECONDS_TO_SAY_GOODBYE = 1.0


class Listener:
    """Listens on loopback, at `port` or at a free one. Each call waits until it is answered."""

    def __init__(self, port: int | None = None) -> None:
        self._calls: SimpleQueue[bytes] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._worker = _DaemonWorker()
        handler: grpc.RpcMethodHandler[bytes, bytes]
        handler = grpc.unary_unary_rpc_method_handler(self._exchange)
        self._server = grpc.server(
            self._worker,
            [grpc.method_handlers_generic_handler(protocol.SERVICE, {protocol.METHOD: handler})],
            options=_OPTIONS,
        )
        if port is not None and not port_is_free(port):
            raise InputError(
                f"Port {port} is in use, probably by another trainer. Stop that one, or choose "
                "another port in Project Settings > ML-Agents and use editor:PORT."
            )
        self.port = port or _free_port()
        # Unity dials "localhost", which may mean either address.
        for family, host in _loopbacks():
            bracketed = f"[{host}]" if family == socket.AF_INET6 else host
            self._server.add_insecure_port(f"{bracketed}:{self.port}")
        self._server.start()
        self._worker.thread.start()

    def next_call(self, seconds: float) -> bytes | None:
        try:
            return self._calls.get(timeout=seconds)
        except Empty:
            return None

    def answer(self, message: bytes) -> None:
        self._answers.put(message)

    def is_connected(self) -> bool:
        return any(
            connection.status == psutil.CONN_ESTABLISHED and connection.laddr[1:] == (self.port,)
            for connection in psutil.Process().net_connections("tcp")
        )

    def close(self) -> None:
        self.answer(protocol.GOODBYE)
        self._server.stop(_SECONDS_TO_SAY_GOODBYE).wait(2 * _SECONDS_TO_SAY_GOODBYE)
        self._worker.shutdown()

    def _exchange(self, call: bytes, context: object) -> bytes:
        self._calls.put(call)
        answer = self._answers.get()
        if answer is protocol.GOODBYE:
            self._answers.put(answer)
        return answer


class _DaemonWorker(ThreadPoolExecutor):
    """Python joins a stock pool's threads as it exits, and would hang on an unanswered call."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self.thread = threading.Thread(target=self._work, name="playalike-listener", daemon=True)

    def submit(self, job: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        result: Future[Any] = Future()
        self._jobs.put((result, partial(job, *arguments, **named)))
        return result

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._jobs.put(None)

    def _work(self) -> None:
        for result, job in iter(self._jobs.get, None):
            result.set_result(job())


def port_is_free(port: int) -> bool:
    return all(_can_bind(family, host, port) for family, host in _loopbacks())


def _free_port() -> int:
    while True:
        with socket.create_server(("127.0.0.1", 0)) as taken:
            port: int = taken.getsockname()[1]
        if port_is_free(port):
            return port


@cache
def _loopbacks() -> list[tuple[socket.AddressFamily, str]]:
    ipv6 = [(socket.AF_INET6, "::1")] if _can_bind(socket.AF_INET6, "::1", 0) else []
    return [(socket.AF_INET, "127.0.0.1"), *ipv6]


def _can_bind(family: socket.AddressFamily, host: str, port: int) -> bool:
    try:
        socket.create_server((host, port), family=family).close()
    except OSError:
        return False
    return True
