from collections.abc import Sequence
from typing import Any, cast

from ._caller import Caller, Listing
from ._request import members
from .replies import Memory, MemoryHit, MemoryWritten


class Memories:
    def __init__(self, board: Caller) -> None:
        self._board = board

    def remember(self, scope: str, text: str, *, key: str | None = None, **options: Any) -> MemoryWritten:
        body = {**options, "scope": scope, "text": text, "key": key}
        return cast(MemoryWritten, self._board._write("POST /v1/memories", body))

    def search(
        self, query: str, *, scope: str | Sequence[str] | None = None, **options: Any
    ) -> list[MemoryHit]:
        """The best matches first."""
        page = self._board._write("POST /v1/memories/search", {**options, "query": query, "scope": scope})
        return cast(list[MemoryHit], page["items"])

    def get(self, memory_id: str) -> Memory:
        return cast(Memory, self._board.call("GET /v1/memories/{id}", params={"id": memory_id}))

    def forget(self, memory_id: str) -> None:
        self._board.call("DELETE /v1/memories/{id}", params={"id": memory_id})

    def list(self, scope: str, **query: Any) -> Listing[Memory]:
        return self._board.list("GET /v1/memories", query=members({**query, "scope": scope}))
