"""For a framework's interface that has a blocking and an asyncio form of each method.

Write the logic once, as an `async def` that takes a client. Await it with `Clients.asyncio`, or give it
`Clients.blocking` and pass the coroutine to `run_blocking`.
"""

import time
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Iterator
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import httpx

from . import AsyncStateboard, AsyncWorkflow, Stateboard, Workflow
from ._async.pool import Pool
from ._async.runtime import Signal
from ._async.transport import Transport
from ._async.workflow import make_job
from ._blocking.pool import Pool as BlockingPool
from ._request import Request
from ._settings import Settings

__all__ = ["Clients", "WorkflowClients", "iterate_blocking", "run_blocking", "sleep"]

Result = TypeVar("Result")


class _InlinePool(Pool):
    def __init__(self, blocking: BlockingPool) -> None:
        self._blocking = blocking
        self.has_answered = blocking.has_answered

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._blocking,)

    async def close(self) -> None:
        self._blocking.close()

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    @asynccontextmanager
    async def exchange(self, request: Request, signal: Signal | None) -> AsyncIterator[httpx.Response]:
        with self._blocking.exchange(request, None) as response:
            # Once it has been read, a reply's asyncio methods work too.
            response.read()
        yield response


class Clients:
    """Two clients with the settings of the one that is given, which shares its connections with them."""

    _inline_pool = _InlinePool

    def __init__(self, given: Stateboard | AsyncStateboard | Workflow | AsyncWorkflow | None = None) -> None:
        if not isinstance(given, Stateboard | AsyncStateboard | Workflow | AsyncWorkflow | None):
            raise TypeError(f"Pass a client, such as Stateboard(url, token), not a {type(given).__name__}.")
        transport = (given or Stateboard())._transport
        settings, pool = transport.settings, transport.pool
        self.asyncio = _board(settings, pool if isinstance(pool, Pool) else Pool(settings))
        self.blocking = _board(
            settings, self._inline_pool(pool if isinstance(pool, BlockingPool) else BlockingPool(settings))
        )
        """Blocks the calling thread, and never suspends. It has no `watch` and no `work`."""


class WorkflowClients:
    """The same for one workflow."""

    def __init__(self, workflow: Workflow | AsyncWorkflow) -> None:
        if not isinstance(workflow, Workflow | AsyncWorkflow):
            raise TypeError(
                "The first argument must be a workflow, such as board.workflow(id), and not of the type "
                f"{type(workflow).__name__}."
            )
        clients = Clients(workflow)
        self.asyncio = clients.asyncio.workflow(workflow.id)
        self.blocking = clients.blocking.workflow(workflow.id)


def run_blocking(call: Awaitable[Result]) -> Result:
    """Runs a coroutine that awaits only `Clients.blocking`. It needs no event loop."""
    steps = call.__await__()
    try:
        next(steps)
    except StopIteration as end:
        result: Result = end.value
        return result
    steps.close()
    raise RuntimeError("run_blocking() got a coroutine that awaits something other than Clients.blocking.")


def iterate_blocking(items: AsyncIterable[Result]) -> Iterator[Result]:
    """`run_blocking` for a loop."""
    iterator = aiter(items)
    while True:
        try:
            yield run_blocking(anext(iterator))
        except StopAsyncIteration:
            return


async def sleep(client: AsyncStateboard | AsyncWorkflow, seconds: float) -> None:
    """Waits in the way that suits the client."""
    await client._transport.pool.sleep(seconds)


def _board(settings: Settings, pool: Pool) -> AsyncStateboard:
    board = AsyncStateboard.__new__(AsyncStateboard)
    super(AsyncStateboard, board).__init__(Transport(settings, pool), None, make_job)
    return board
