from collections.abc import Callable, Iterator, Mapping
from http.client import IncompleteRead
from typing import Any, Generic, TypeVar

from ._pool import BLOCK_BYTES
from ._request import Content, Members, members
from ._transport import Transport
from .errors import BadReply

Item = TypeVar("Item")


class Listing(Generic[Item]):
    """Fetches pages as they are needed. Each loop over it starts from the first."""

    def __init__(self, fetch: Callable[[Members], Any]) -> None:
        self._fetch = fetch

    def __iter__(self) -> Iterator[Item]:
        page = self._fetch({})
        yield from page["items"]
        while page["next"] is not None:
            page = self._fetch({"cursor": page["next"]})
            yield from page["items"]

    def all(self) -> list[Item]:
        return list(self)


class Caller:
    """Calls any route by the name that the OpenAPI document gives it."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def _resolve(self, route: str, params: Members | None) -> tuple[str, Members | None]:
        return route, params

    def call(
        self,
        route: str,
        *,
        params: Members | None = None,
        query: Members | None = None,
        body: Any = None,
        content: Content | None = None,
        headers: Mapping[str, str] | None = None,
        idempotency_key: str | None = None,
    ) -> Any:
        """The JSON reply, or None for a 204. `body` is sent as JSON and `content` as it is."""
        route, params = self._resolve(route, params)
        return self._transport.json(
            route,
            params=params,
            query=query,
            body=body,
            content=content,
            headers=headers,
            idempotency_key=idempotency_key,
        )

    def list(
        self, route: str, *, params: Members | None = None, query: Members | None = None
    ) -> Listing[Any]:
        """Every item of a list. `limit` is the size of a page."""

        def fetch(cursor: Members) -> Any:
            page = self.call(route, params=params, query={**(query or {}), **cursor})
            if isinstance(page, dict) and page.keys() >= {"items", "next"}:
                return page
            url = self._transport.settings.url
            raise BadReply(f"{url} did not answer {route} with a list. Check the URL and the route.")

        return Listing(fetch)

    def stream(
        self,
        route: str,
        *,
        params: Members | None = None,
        query: Members | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Iterator[bytes]:
        """The reply's bytes as they come. One that breaks off raises `Unreachable`."""
        route, params = self._resolve(route, params)
        with self._transport.open(route, params=params, query=query, headers=headers) as response:
            while piece := response.read(BLOCK_BYTES):
                yield piece
            # Reading in pieces, http.client takes a cut reply for a whole one.
            if response.length:
                raise IncompleteRead(b"", response.length)

    def _write(self, route: str, options: Members, params: Members | None = None, /, **exact: Any) -> Any:
        """In `exact`, None is a value."""
        body = {**members(options), **exact}
        key = body.pop("idempotencyKey", None)
        return self.call(route, params=params, body=body, idempotency_key=key)
