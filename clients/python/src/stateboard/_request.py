import functools
import io
import json
import re
import uuid
from collections.abc import AsyncIterable, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from typing import IO, Any
from urllib.parse import quote

import httpx

from ._settings import Settings, ascii_only
from ._values import json_bytes
from .errors import InvalidRequest

Members = Mapping[str, Any]
Content = bytes | bytearray | str | IO[bytes]

BLOCK_BYTES = 256 * 1024
CONNECT_SECONDS = 10
LONGEST_TIMEOUT_SECONDS = 1_000_000
_HEADER_NAME = re.compile(r"[!-9;-~]+")

# Parsing takes longer than all else that prepares a request, and most URLs come again.
_parse_url = functools.lru_cache(maxsize=256)(httpx.URL)


@dataclass(frozen=True)
class Request:
    method: str
    url: httpx.URL
    headers: dict[str, str]
    body: bytes | IO[bytes] | None
    file_start: int | None
    timeout_seconds: float
    """The longest silence, with the time for which the server may hold the request on purpose."""

    @property
    def repeatable(self) -> bool:
        return self.file_start is not None or isinstance(self.body, bytes | None)

    def for_httpx(
        self, stream: Callable[[Iterator[bytes]], Iterable[bytes] | AsyncIterable[bytes]]
    ) -> httpx.Request:
        """For one attempt. `stream` gives a file's blocks the form that the client needs."""
        content = self.body if isinstance(self.body, bytes | None) else stream(self._blocks(self.body))
        seconds = min(self.timeout_seconds, LONGEST_TIMEOUT_SECONDS)
        timeout = httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)).as_dict()
        return httpx.Request(
            self.method, self.url, headers=self.headers, content=content, extensions={"timeout": timeout}
        )

    def _blocks(self, file: IO[bytes]) -> Iterator[bytes]:
        if self.file_start is None:
            yield from iter(lambda: file.read(BLOCK_BYTES), b"")
            return
        file.seek(self.file_start)
        left = int(self.headers["Content-Length"])
        while left:
            block = file.read(min(left, BLOCK_BYTES))
            if not block:
                raise InvalidRequest("The file became shorter while it was sent. Send it again.")
            left -= len(block)
            yield block


def members(options: Members, exact: Members | None = None) -> dict[str, Any]:
    """Keyword arguments as the API names them: `if_version` is `ifVersion`, and None is left out."""
    return {
        re.sub(r"_([a-z]?)", lambda found: found[1].upper(), name): value
        for name, value in options.items()
        if value is not None
    } | dict(exact or {})


def prepare(
    settings: Settings,
    route: str,
    params: Members | None = None,
    query: Members | None = None,
    body: Any = None,
    content: Content | None = None,
    headers: Mapping[str, str] | None = None,
    idempotency_key: str | None = None,
) -> Request:
    found = re.fullmatch(r"([A-Z]+) (/[!-~]*)", route)
    if not found:
        raise InvalidRequest(
            f'{json.dumps(route)} is no route. Write it as "GET /v1/memories/{{id}}", with names in `params`.'
        )
    method, template = found.groups()
    path = re.sub(r"\{(\w+)\}", lambda name: _segment(name[1], params or {}), template)

    payload, content_type = _payload(body, content)
    given = {**content_type, **settings.headers, **(headers or {})}
    sent = {name.title(): value.strip(" ") for name, value in given.items()}
    if method not in ("GET", "HEAD"):
        key = sent.get("Idempotency-Key", str(uuid.uuid4())) if idempotency_key is None else idempotency_key
        sent["Idempotency-Key"] = ascii_only(key).strip()
    for name, value in sent.items():
        if not (_HEADER_NAME.fullmatch(name) and value.isascii() and value.isprintable()):
            raise InvalidRequest(f"The header {json.dumps(name)} must be one line of ASCII.")

    start = None
    if not isinstance(payload, bytes | None) and payload.seekable():
        start = payload.tell()
        payload.seek(0, io.SEEK_END)
        sent["Content-Length"] = str(payload.tell() - start)
    try:
        url = _parse_url(settings.url + path + _query_string(query or {}, "&" if "?" in path else "?"))
    except httpx.InvalidURL as cause:
        raise InvalidRequest(f"The request has no valid URL ({cause}).") from None
    timeout_seconds = settings.timeout_seconds + max(_wait_seconds_in(body), _wait_seconds_in(query))
    return Request(method, url, sent, payload, start, timeout_seconds)


def _payload(body: Any, content: Content | None) -> tuple[bytes | IO[bytes] | None, dict[str, str]]:
    if content is None:
        return (None, {}) if body is None else (json_bytes(body), {"Content-Type": "application/json"})
    kind = "application/octet-stream"
    if isinstance(content, str):
        content, kind = _utf8("content", content), "text/plain; charset=utf-8"
    if isinstance(content, bytes | bytearray):
        # In one piece, httpx would copy the rest after each partial write.
        return io.BytesIO(content) if len(content) > BLOCK_BYTES else bytes(content), {"Content-Type": kind}
    if not _is_binary_file(content):
        raise InvalidRequest('The content must be bytes, a string, or a file opened with "rb".')
    return content, {"Content-Type": kind}


def _is_binary_file(content: object) -> bool:
    return hasattr(content, "read") and isinstance(content.read(0), bytes)


def _utf8(name: str, text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise InvalidRequest(f"`{name}` must not contain half of a surrogate pair.") from None


def _encode(name: str, value: object) -> str:
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, bool):
        return json.dumps(value)
    return quote(_utf8(name, value.isoformat() if isinstance(value, datetime) else str(value)), safe="")


def _segment(name: str, params: Members) -> str:
    # A proxy resolves dots away, which would send the request to another route.
    segment = "" if params.get(name) is None else _encode(name, params[name])
    if segment in ("", ".", ".."):
        raise InvalidRequest(f'`{name}` must not be missing, empty, "." or "..".')
    return segment


def _query_string(query: Members, lead: str) -> str:
    pairs = [
        f"{_encode(name, name)}={_encode(name, value)}"
        for name, values in query.items()
        for value in (values if isinstance(values, list | tuple) else [values])
        if value is not None
    ]
    return lead + "&".join(pairs) if pairs else ""


def _wait_seconds_in(holder: object) -> float:
    seconds = holder.get("waitSeconds") if isinstance(holder, Mapping) else None
    return seconds if isinstance(seconds, int | float) and seconds > 0 else 0
