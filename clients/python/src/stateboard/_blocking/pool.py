import os
import socket
import time
import weakref
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import httpx

from .._request import Request
from .._settings import IDLE_CONNECTIONS, IDLE_SECONDS, Settings, httpx_options
from .runtime import Signal


class Connection:
    """An httpx client that serves one request at a time, so that its one socket is known."""

    def __init__(self, options: dict[str, Any]) -> None:
        self.client = httpx.Client(**options)
        self.process = os.getpid()
        self._used_at = time.monotonic()
        self._peer: tuple[str, int] | None = None
        self._stream: Any = None
        self._socket: socket.socket | None = None
        self._is_interrupted = False

    def trace(self, event: str, details: dict[str, Any]) -> None:
        self._used_at = time.monotonic()
        if event.endswith(".connect_tcp.started"):
            self._peer = details["host"], details["port"]
        elif event.endswith((".connect_tcp.complete", ".start_tls.complete")):
            self._stream = details["return_value"]
            self._socket = self._stream.get_extra_info("socket")
            if self._is_interrupted:
                self.interrupt()

    def socket_to(self, url: httpx.URL) -> socket.socket | None:
        """None if it leads to a proxy, or is no longer fit for a request."""
        server = url.raw_host.decode(), url.port or (443 if url.scheme == "https" else 80)
        if self._peer != server or not self._socket or time.monotonic() - self._used_at > IDLE_SECONDS:
            return None
        self._used_at = time.monotonic()
        # An idle socket is readable once either side has closed it.
        return None if self._stream.get_extra_info("is_readable") else self._socket

    def interrupt(self) -> None:
        """Wakes the thread that waits for a reply."""
        self._is_interrupted = True
        if self._socket:
            # Beneath TLS, whose state belongs to the thread that is reading.
            with suppress(OSError):
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)


class Pool:
    """Kept-alive connections. A deque's ends are safe across threads."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._options = httpx_options(settings)
        self._idle: deque[Connection] = deque()
        self.has_answered = False
        """Until it has, a failure to connect more likely means a wrong URL than a restart."""
        weakref.finalize(self, _close_all, self._idle)

    def __reduce__(self) -> tuple[Any, ...]:
        """A client that is pickled or copied leaves its connections behind."""
        return Pool, (self._settings,)

    def close(self) -> None:
        _close_all(self._idle)

    def sleep(self, seconds: float) -> None:
        Signal().wait(seconds)

    @contextmanager
    def exchange(self, request: Request, signal: Signal | None) -> Iterator[httpx.Response]:
        signal = signal or Signal()
        connection = self._take_idle() or Connection(self._options)
        reusable = False
        try:
            sent = request.for_httpx(iter)
            sent.extensions["trace"] = connection.trace
            with (
                signal.triggers(connection.interrupt),
                closing(connection.client.send(sent, stream=True)) as response,
            ):
                yield response
            reusable = not signal.is_set()
        finally:
            self._release(connection, reusable)

    @contextmanager
    def idle_socket(self, url: httpx.URL) -> Iterator[socket.socket | None]:
        """Lends a socket that is open to the server itself, if there is one, for one exchange."""
        connection, reusable = self._take_idle(), False
        try:
            yield connection.socket_to(url) if connection else None
            reusable = True
        finally:
            if connection:
                self._release(connection, reusable)

    def _release(self, connection: Connection, reusable: bool) -> None:
        if reusable and len(self._idle) < IDLE_CONNECTIONS:
            self._idle.append(connection)
        else:
            connection.client.close()

    def _take_idle(self) -> Connection | None:
        for connection in _drain(self._idle):
            # A forked child that shared its parent's socket would read its parent's replies.
            if connection.process == os.getpid():
                return connection
            connection.client.close()
        return None


def _drain(idle: deque[Connection]) -> Iterator[Connection]:
    with suppress(IndexError):
        while True:
            yield idle.pop()


def _close_all(idle: deque[Connection]) -> None:
    for connection in _drain(idle):
        connection.client.close()
