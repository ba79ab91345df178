"""LangGraph's checkpointer interface."""

from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from datetime import datetime, timezone
from itertools import islice
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    get_checkpoint_metadata,
)
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.types import Command

from .. import AsyncStateboard, Stateboard
from ..adapter import iterate_blocking, run_blocking
from . import _maintenance
from ._access import Access
from ._codec import Codec
from ._direct import DirectClients
from ._documents import Documents
from ._executor import in_thread
from ._layout import STATUS_PATH, ThreadStatus
from ._names import segment
from ._questions import wait_for_answers
from ._reader import Reader, config_of
from ._step import Step, TaskWrites
from ._thread import Put, Thread
from ._thread_cache import ThreadCache


class StateboardSaver(BaseCheckpointSaver[Any]):
    """Keeps each thread in a workflow of its own, for blocking and async graphs alike.

    Args:
        board: The client. By default it is made from STATEBOARD_URL and STATEBOARD_TOKEN.
        name: Keeps applications in one project apart.
        members: Other agents that may read and write the threads. A name may end in `*`.
        owners: For a channel, the only nodes that may write it. Each node then acts as the agent `NAME.NODE`.
        ask: Who answers interrupts. By default, this agent and `members`.
        serde: Your own serializer.
    """

    def __init__(
        self,
        board: Stateboard | AsyncStateboard | None = None,
        *,
        name: str = "langgraph",
        members: Sequence[str] = (),
        owners: Mapping[str, Sequence[str]] | None = None,
        ask: Sequence[str] = (),
        serde: SerializerProtocol | None = None,
    ) -> None:
        super().__init__(serde=serde)
        self._has_default_serde = serde is None
        self._clients = DirectClients(board)
        self._name = segment(name)
        self._access = Access(self._clients.blocking, self._name, members, owners, ask)
        self._threads = ThreadCache(self._access)
        self._made_at = datetime.now(timezone.utc)

    def workflow_id(self, thread_id: object) -> str:
        """The id of the workflow that holds the thread."""
        if isinstance(thread_id, Mapping):
            raise TypeError('Pass the id of a thread, not a config: config["configurable"]["thread_id"].')
        return f"{self._name}.{segment(str(thread_id))}"

    def status(self, config: RunnableConfig) -> ThreadStatus | None:
        """Whether the thread is running, waiting, failed or done. None if it has no checkpoint."""
        entry = self._documents(_required(config, "thread_id")).get(STATUS_PATH)
        return entry.document if entry else None

    def resume(self, config: RunnableConfig, *, timeout_seconds: float | None = None) -> Command[Any] | None:
        """Waits for the answers to the thread's interrupts, and gives the input that goes on with them.

        Use it as `graph.invoke(saver.resume(config), config)`. With no interrupt it gives None, which goes
        on after a crash. It raises `TimeoutError` if an answer is still missing after `timeout_seconds`.
        """
        thread = self._thread(config)
        step = thread.newest_step(self._codec)
        if step is None or not step.questions:
            return None
        answers = run_blocking(self._answers(self._clients.blocking, step, timeout_seconds))
        thread.set_status(step, "running")
        return Command(resume=answers)

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        thread = self._thread(config)
        found = thread.read(self._codec, _namespace(config), config["configurable"].get("checkpoint_id"))
        self._threads.count_bases(thread)
        return found

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        before_id = (before or {}).get("configurable", {}).get("checkpoint_id")
        return islice(self._matching((config or {}).get("configurable", {}), filter or {}, before_id), limit)

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        given, namespace, thread = config["configurable"], _namespace(config), self._thread(config)
        parent = given.get("checkpoint_id")
        # No run through this saver can have made a checkpoint that is older than the saver.
        is_copy = datetime.fromisoformat(checkpoint["ts"]).astimezone() < self._made_at
        thread.put(
            Put(
                self._codec,
                namespace,
                parent if parent != checkpoint["id"] else None,
                checkpoint,
                get_checkpoint_metadata(config, metadata),
                new_versions,
                is_copy,
            )
        )
        self._threads.count_bases(thread)
        if not namespace and not is_copy and metadata.get("source") == "loop":
            self._access.warn_of_unwritten(checkpoint)
        return config_of(_required(config, "thread_id"), namespace, checkpoint["id"])

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        task_writes = TaskWrites(self._codec, writes, task_id, task_path)
        checkpoint_id = _required(config, "checkpoint_id")
        # With one worker, LangGraph cannot call `put` until this has returned.
        may_wait = config.get("max_concurrency") != 1
        self._thread(config).put_writes(self._codec, _namespace(config), checkpoint_id, task_writes, may_wait)

    def get_delta_channel_history(
        self, *, config: RunnableConfig, channels: Sequence[str]
    ) -> Mapping[str, Any]:
        reader = Reader(self._documents(_required(config, "thread_id")), self._codec)
        found = reader.checkpoints(_namespace(config), config["configurable"].get("checkpoint_id"))
        entry = next(found, None) if channels else None
        return (
            reader.delta_history(entry.document, channels) if entry else {c: {"writes": []} for c in channels}
        )

    def get_next_version(self, current: Any, channel: None) -> Any:
        # A thread that was copied from LangGraph's own checkpointers has texts for versions.
        if isinstance(current, str):
            return f"{int(current.partition('.')[0]) + 1:032}"
        return (current or 0) + 1

    def delete_thread(self, thread_id: str) -> None:
        """Removes the thread's workflow for good, with its history."""
        self._thread({"configurable": {"thread_id": thread_id}}).forget()
        _maintenance.delete(self._documents(thread_id))

    def delete_for_runs(self, run_ids: Sequence[str]) -> None:
        """Reads every thread of this `name`."""
        for documents in self._all_documents() if run_ids else ():
            _maintenance.delete_runs(documents, Reader(documents, self._codec), [*map(str, run_ids)])

    def copy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        source, target = self._documents(source_thread_id), self._documents(target_thread_id)
        _maintenance.copy(source, target, str(target_thread_id), self._access)

    def prune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        if strategy not in ("keep_latest", "delete"):
            raise ValueError(f'There is no strategy {strategy!r}. Use "keep_latest" or "delete".')
        for thread_id in thread_ids:
            if strategy == "delete":
                self.delete_thread(thread_id)
            else:
                documents = self._documents(thread_id)
                _maintenance.keep_latest(documents, Reader(documents, self._codec))

    async def astatus(self, config: RunnableConfig) -> ThreadStatus | None:
        return await in_thread(self.status, config)

    async def aresume(
        self, config: RunnableConfig, *, timeout_seconds: float | None = None
    ) -> Command[Any] | None:
        """As `resume`. The wait holds no thread, and can be cancelled."""
        thread = self._thread(config)
        step = await in_thread(thread.newest_step, self._codec)
        if step is None or not step.questions:
            return None
        answers = await self._answers(self._clients.asyncio, step, timeout_seconds)
        await in_thread(thread.set_status, step, "running")
        return Command(resume=answers)

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await in_thread(self.get_tuple, config)

    async def alist(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[CheckpointTuple]:
        found = self.list(config, filter=filter, before=before, limit=limit)
        while each := await in_thread(lambda: next(found, None)):
            yield each

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return await in_thread(self.put, config, checkpoint, metadata, new_versions)

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        await in_thread(self.put_writes, config, writes, task_id, task_path)

    async def aget_delta_channel_history(
        self, *, config: RunnableConfig, channels: Sequence[str]
    ) -> Mapping[str, Any]:
        return await in_thread(self.get_delta_channel_history, config=config, channels=channels)

    async def adelete_thread(self, thread_id: str) -> None:
        await in_thread(self.delete_thread, thread_id)

    async def adelete_for_runs(self, run_ids: Sequence[str]) -> None:
        await in_thread(self.delete_for_runs, run_ids)

    async def acopy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        await in_thread(self.copy_thread, source_thread_id, target_thread_id)

    async def aprune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        await in_thread(self.prune, thread_ids, strategy=strategy)

    @property
    def _codec(self) -> Codec:
        # Not kept, since LangGraph copies a saver and gives the copy another `serde`.
        return Codec(self.serde, self._has_default_serde)

    def _documents(self, thread_id: object) -> Documents:
        return Documents(self._clients.blocking, self.workflow_id(thread_id))

    def _all_documents(self) -> Iterator[Documents]:
        board = self._clients.blocking
        for workflow in iterate_blocking(board.workflows(label=self._access.label)):
            yield Documents(board, workflow["id"])

    def _thread(self, config: RunnableConfig) -> Thread:
        thread_id = _required(config, "thread_id")
        self._access.require_checkable(config["configurable"])
        return self._threads.get(thread_id, self._documents)

    def _matching(
        self, given: Mapping[str, Any], wanted: Mapping[str, Any], before: str | None
    ) -> Iterator[CheckpointTuple]:
        thread_id = given.get("thread_id")
        for documents in self._all_documents() if thread_id is None else [self._documents(thread_id)]:
            reader = Reader(documents, self._codec)
            for entry in reader.checkpoints(given.get("checkpoint_ns"), given.get("checkpoint_id")):
                stored = entry.document
                if before and stored["id"] >= before:
                    continue
                metadata = reader.load(stored["metadata"]) if wanted else {}
                if all(metadata.get(key) == value for key, value in wanted.items()):
                    yield reader.checkpoint_tuple(stored, reader.writes(stored))

    async def _answers(self, board: AsyncStateboard, step: Step, seconds: float | None) -> dict[str, Any]:
        asked = {question: each for task in step.questions.values() for question, each in task.items()}
        return await wait_for_answers(board.workflow(self.workflow_id(step.stored["thread"])), asked, seconds)


def _required(config: RunnableConfig, member: str) -> str:
    value = config.get("configurable", {}).get(member) if isinstance(config, Mapping) else None
    if value is None:
        raise ValueError(f'The config has no {member}. Pass it as {{"configurable": {{"{member}": ...}}}}.')
    return str(value)


def _namespace(config: RunnableConfig) -> str:
    return config["configurable"].get("checkpoint_ns") or ""
