"""Sends a graph's requests on a connection that httpx has opened, without httpx.

A request through httpx takes as much CPU as all the rest of a step. httpx still does whatever is not plain:
connecting, the TLS handshake, proxies and large bodies.
"""

import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httptools
import httpx

from .._async.runtime import Signal
from .._request import BLOCK_BYTES, LONGEST_TIMEOUT_SECONDS, Request
from ..adapter import Clients, _InlinePool

_RECEIVE_BYTES = 64 * 1024

# So that its log lacks no request.
_logger = logging.getLogger("httpx")


class _DirectPool(_InlinePool):
    @asynccontextmanager
    async def exchange(self, request: Request, signal: Signal | None) -> AsyncIterator[httpx.Response]:
        body, response = request.body or b"", None
        if isinstance(body, bytes) and len(body) <= BLOCK_BYTES:
            with self._blocking.idle_socket(request.url) as line:
                response = line and _send(line, request, body)
        if response:
            yield response
        else:
            async with super().exchange(request, signal) as response:
                yield response


class DirectClients(Clients):
    _inline_pool = _DirectPool


def _send(line: socket.socket, request: Request, body: bytes) -> httpx.Response:
    """`prepare` has checked that the URL and each header are one line of ASCII."""
    headers = {"Host": request.url.netloc.decode(), **request.headers}
    if request.method != "GET":
        headers["Content-Length"] = str(len(body))
    lines = "".join([f"{name}: {value}\r\n" for name, value in headers.items()])
    head = f"{request.method} {request.url.raw_path.decode()} HTTP/1.1\r\n{lines}\r\n"
    seconds = min(request.timeout_seconds, LONGEST_TIMEOUT_SECONDS)
    reply = _Reply()
    parser = httptools.HttpResponseParser(reply)
    try:
        # Each system call hands the interpreter to another thread.
        if line.gettimeout() != seconds:
            line.settimeout(seconds)
        line.sendall(head.encode() + body)
        # A status below 200 comes before the reply itself.
        while not reply.is_complete or parser.get_status_code() < 200:
            received = line.recv(_RECEIVE_BYTES)
            if not received:
                raise httpx.RemoteProtocolError("Server disconnected before the end of its reply.")
            parser.feed_data(received)
    except OSError as cause:
        raise httpx.NetworkError(str(cause)) from cause
    except (httptools.HttpParserError, httptools.HttpParserUpgrade) as cause:
        raise httpx.RemoteProtocolError(str(cause)) from cause
    if b"close" in reply.headers.get(b"connection", b"").lower():
        line.close()
    status = parser.get_status_code()
    reason = httpx.codes.get_reason_phrase(status)
    _logger.info('HTTP Request: %s %s "HTTP/1.1 %d %s"', request.method, request.url, status, reason)
    return reply.response(status)


class _Reply:
    """What the parser has found so far."""

    is_complete = False

    def on_message_begin(self) -> None:
        self.is_complete = False
        self.headers: dict[bytes, bytes] = {}
        self._pieces: list[bytes] = []

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers[name.lower()] = value

    def on_body(self, piece: bytes) -> None:
        self._pieces.append(piece)

    def on_message_complete(self) -> None:
        self.is_complete = True

    def response(self, status: int) -> httpx.Response:
        content = b"".join(self._pieces)
        if b"content-encoding" in self.headers:
            return httpx.Response(status, headers=self.headers, content=content)
        return _PlainResponse(status, self.headers, content)


class _PlainResponse(httpx.Response):
    """Skips httpx's decoders, which take longer than the request."""

    def __init__(self, status: int, headers: dict[bytes, bytes], content: bytes) -> None:
        super().__init__(status, headers=headers, stream=httpx.ByteStream(content))
        self._plain = content

    @property
    def content(self) -> bytes:
        return self._plain

    async def aread(self) -> bytes:
        return self.content
