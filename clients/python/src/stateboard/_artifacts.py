from collections.abc import Iterator, Sequence
from http.client import HTTPResponse
from typing import Any

from ._caller import Caller, Listing
from ._request import Content, members
from .replies import Artifact, StoredArtifact

_CONTENT = "GET W/artifacts/{name}/content"


class Artifacts:
    def __init__(self, workflow: Caller) -> None:
        self._workflow = workflow

    def put(
        self,
        name: str,
        content: Content,
        *,
        content_type: str | None = None,
        from_: Sequence[str] | None = None,
        idempotency_key: str | None = None,
        **query: Any,
    ) -> StoredArtifact:
        """A file is sent in pieces from its present position, and again after a failure if it can seek."""
        stored: StoredArtifact = self._workflow.call(
            "PUT W/artifacts/{name}",
            params={"name": name},
            query=members({**query, "from": from_}),
            content=content,
            headers={"Content-Type": content_type} if content_type else None,
            idempotency_key=idempotency_key,
        )
        return stored

    def get(self, name: str, *, version: int | None = None, at: int | None = None) -> Artifact:
        """What is known about it, without its content."""
        query = {"version": version, "at": at}
        artifact: Artifact = self._workflow.call("GET W/artifacts/{name}", params={"name": name}, query=query)
        return artifact

    def content(self, name: str, *, version: int | None = None) -> bytes:
        route, params = self._workflow._resolve(_CONTENT, {"name": name})
        return self._workflow._transport.read(
            route, HTTPResponse.read, params=params, query={"version": version}
        )

    def stream(self, name: str, *, version: int | None = None) -> Iterator[bytes]:
        return self._workflow.stream(_CONTENT, params={"name": name}, query={"version": version})

    def list(self, **query: Any) -> Listing[Artifact]:
        return self._workflow.list("GET W/artifacts", query=members(query))
