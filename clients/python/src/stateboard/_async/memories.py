from typing import cast

from typing_extensions import Unpack

from .. import arguments
from .._request import Content
from ..replies import MemoriesImported, MemoryHit, MemoryWritten
from .routes import AsyncMemoryRoutes


class AsyncMemories(AsyncMemoryRoutes):
    async def remember(
        self, scope: str, text: str, **options: Unpack[arguments.CreateMemory]
    ) -> MemoryWritten:
        """With a `key`, it replaces the scope's memory of that key."""
        exact = {"scope": scope, "text": text}
        return cast(MemoryWritten, await self._caller._write("POST /v1/memories", options, exact=exact))

    async def search(
        self, query: str | None = None, **options: Unpack[arguments.SearchMemories]
    ) -> list[MemoryHit]:
        """The best matches first."""
        page = await self._caller._write("POST /v1/memories/search", {**options, "query": query})
        return cast(list[MemoryHit], page["items"])

    async def import_memories(
        self, scope: str, content: Content, **options: Unpack[arguments.ImportMemories]
    ) -> MemoriesImported:
        """`content` is what `export` gave. It stores all or none."""
        headers = {"Content-Type": "application/x-ndjson"}
        reply = await self._caller._query(
            "POST /v1/memories/import", {**options, "scope": scope}, content=content, headers=headers
        )
        return cast(MemoriesImported, reply)

    async def forget(self, memory_id: str, **options: Unpack[arguments.ForgetMemory]) -> None:
        await self._caller._query("DELETE /v1/memories/{memoryId}", options, {"memoryId": memory_id})
