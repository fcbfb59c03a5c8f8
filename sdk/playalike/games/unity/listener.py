"""The gRPC server, turned inside out: the game calls, and we answer when we are ready.

`grpc.server` hands each call between three threads, which costs more than everything else in a
step. So this module, alone in Playalike, drives grpcio's completion queue from the caller's thread.
"""

import signal
import socket
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import psutil
from grpc._cython import cygrpc  # type: ignore[attr-defined]

from playalike.errors import InputError, RunError
from playalike.games.unity import protocol

_OPTIONS = (
    # Otherwise two trainers could share a port, and each would get half of the game's calls.
    (b"grpc.so_reuseport", 0),
    (b"grpc.max_receive_message_length", protocol.MAX_MESSAGE_BYTES),
)
_NO_FLAGS = 0
_PORTS_TO_TRY = 10
_SECONDS_AWAKE = 0.0006
"""A quick game answers within this, and waking from sleep would add a tenth to its step."""

_SECONDS_TO_SAY_GOODBYE = 1.0


class Listener:
    """Listens on loopback, at `port` or at a free one. Each call waits until it is answered.

    `has_lost_a_call` once a message has failed to arrive. gRPC does not say whether it was too
    large or its sender died.
    """

    def __init__(self, port: int | None = None) -> None:
        self.has_lost_a_call = False
        self._queue = cygrpc.CompletionQueue()
        self._server = cygrpc.Server(_OPTIONS, False)
        self._server.register_completion_queue(self._queue)
        self._call: Any = None
        self._message: bytes | None = None
        self._unsent = 0
        self._is_open = True
        self._undisturbed = _Undisturbed()
        self.port = self._bind(port)
        self._server.start()
        self._accept()

    def next_call(self, seconds: float) -> bytes | None:
        """The message that waits for an answer, or None if there is none after `seconds`."""
        with self._undisturbed:
            self._work_until(lambda: self._message is not None, seconds)
            return self._message

    def answer(self, message: bytes) -> None:
        with self._undisturbed:
            if self._message is not None:
                self._finish(cygrpc.StatusCode.ok, cygrpc.SendMessageOperation(message, _NO_FLAGS))

    def is_connected(self) -> bool:
        return any(
            connection.status == psutil.CONN_ESTABLISHED and connection.laddr[1:] == (self.port,)
            for connection in psutil.Process().net_connections("tcp")
        )

    def hang_up(self) -> None:
        self.answer(protocol.GOODBYE)
        with self._undisturbed:
            self._work_until(lambda: not self._unsent, _SECONDS_TO_SAY_GOODBYE)

    def close(self) -> None:
        self.hang_up()
        with self._undisturbed:
            if self._is_open:
                self._is_open, self._call, self._message = False, None, None
                self._shut_down()

    def _shut_down(self) -> None:
        self._server.shutdown(self._queue, "closed")
        deadline: float | None = time.time() + _SECONDS_TO_SAY_GOODBYE
        while (event := self._queue.poll(deadline)).tag != "closed":
            if event.completion_type == cygrpc.CompletionType.queue_timeout:
                self._server.cancel_all_calls()
                deadline = None
        self._server.destroy()

    def _bind(self, wanted: int | None) -> int:
        """Unity dials "localhost", which may mean either loopback address, so both are taken."""
        if wanted is not None and not port_is_free(wanted):
            raise _busy(wanted)
        for _ in range(1 if wanted else _PORTS_TO_TRY):
            port: int = self._server.add_http2_port(b"127.0.0.1:%d" % (wanted or 0))
            if port and (not _has_ipv6() or self._server.add_http2_port(b"[::1]:%d" % port)):
                return port
        raise _busy(wanted) if wanted else RunError("No port on this machine can be listened on.")

    def _accept(self) -> None:
        self._server.request_call(self._queue, self._queue, "called")

    def _finish(self, status: int, *content: Any) -> None:
        operations = [
            cygrpc.SendInitialMetadataOperation(None, _NO_FLAGS),
            *content,
            cygrpc.SendStatusFromServerOperation(None, status, b"", _NO_FLAGS),
            cygrpc.ReceiveCloseOnServerOperation(_NO_FLAGS),
        ]
        call, self._call, self._message = self._call, None, None
        self._unsent += 1
        call.start_server_batch(operations, "sent")
        self._accept()

    def _work_until(self, is_done: Callable[[], bool], seconds: float) -> None:
        # gRPC takes deadlines on the wall clock, which on Windows ticks only every 16 ms.
        deadline, eager_until = time.time() + seconds, time.perf_counter() + _SECONDS_AWAKE
        while self._is_open and not is_done():
            is_eager = time.perf_counter() < eager_until
            event = self._queue.poll(0 if is_eager else deadline)
            if event.completion_type != cygrpc.CompletionType.queue_timeout:
                self._handle(event)
            elif not is_eager:
                return

    def _handle(self, event: Any) -> None:
        if event.tag == "sent":
            self._unsent -= 1
        elif event.tag == "received":
            self._message = event.batch_operations[0].message()
            if self._message is None:
                self.has_lost_a_call = True
                self._finish(cygrpc.StatusCode.cancelled)
        elif event.call_details.method == protocol.METHOD.encode():
            self._call = event.call
            self._call.start_server_batch([cygrpc.ReceiveMessageOperation(_NO_FLAGS)], "received")
        else:
            self._call = event.call
            self._finish(cygrpc.StatusCode.unimplemented)


class _Undisturbed:
    """Keeps out other threads, and holds back Ctrl-C, which would drop the call under way."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._handler: Any = None
        self._was_interrupted = False

    def __enter__(self) -> None:
        is_main = threading.current_thread() is threading.main_thread()
        handler = signal.signal(signal.SIGINT, self._note) if is_main else None
        self._lock.acquire()
        self._handler = handler

    def __exit__(self, *exception: object) -> None:
        handler = self._handler
        self._lock.release()
        if handler is not None:
            signal.signal(signal.SIGINT, handler)
            if self._was_interrupted:
                self._was_interrupted = False
                signal.raise_signal(signal.SIGINT)

    def _note(self, *details: object) -> None:
        self._was_interrupted = True


def port_is_free(port: int) -> bool:
    return _can_bind("127.0.0.1", port) and (not _has_ipv6() or _can_bind("::1", port))


def _busy(port: int) -> InputError:
    return InputError(
        f"Port {port} is in use, probably by another trainer. Stop that one, or choose another "
        "port in Project Settings > ML-Agents and use editor:PORT."
    )


@cache
def _has_ipv6() -> bool:
    return _can_bind("::1", 0)


def _can_bind(host: str, port: int) -> bool:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError:
        return False
    return True
