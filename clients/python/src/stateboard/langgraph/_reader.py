"""Turns a thread's fields back into LangGraph's tuples."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import CheckpointTuple

from ._codec import Codec
from ._documents import Documents, Entry
from ._layout import StoredCheckpoint, checkpoint_path, checkpoints_prefix, writes_prefix
from ._values import Base, Reference, ValueReader

_ANCESTORS_READ_SINGLY = 8


def config_of(thread_id: str, namespace: str, checkpoint_id: str) -> RunnableConfig:
    return {
        "configurable": {"thread_id": thread_id, "checkpoint_ns": namespace, "checkpoint_id": checkpoint_id}
    }


class Reader:
    def __init__(self, documents: Documents, codec: Codec, at_hand: Iterable[Base] = ()) -> None:
        self.bases: dict[str, Base] = {}
        """By channel, the large values that were read last."""
        self._documents = documents
        self._codec = codec
        self._values = ValueReader(documents, at_hand)
        self._all_writes: dict[str, list[Entry]] | None = None

    def get(self, namespace: str, checkpoint_id: str) -> Entry | None:
        return self._documents.get(checkpoint_path(namespace, checkpoint_id))

    def newest(self, namespace: str) -> Entry | None:
        return next(self._documents.under(checkpoints_prefix(namespace), limit=1), None)

    def checkpoints(self, namespace: str | None, checkpoint_id: str | None = None) -> Iterator[Entry]:
        """Newest first."""
        if checkpoint_id and namespace is not None:
            return filter(None, [self.get(namespace, checkpoint_id)])
        entries = self._documents.under(checkpoints_prefix(namespace), limit=100)
        if namespace is not None:
            return entries
        chosen = (entry for entry in entries if not checkpoint_id or entry.document["id"] == checkpoint_id)
        return iter(sorted(chosen, key=lambda entry: entry.document["id"], reverse=True))

    def writes(self, stored: StoredCheckpoint) -> list[Entry]:
        """Oldest first."""
        prefix = writes_prefix(stored["namespace"], stored["id"])
        entries = self._documents.under(prefix) if self._all_writes is None else self._all_writes[prefix]
        return sorted(entries, key=lambda entry: (entry.version, entry.path))

    def load(self, reference: Reference) -> Any:
        return self._codec.load(self._values.read(reference)[0])

    def read_base(self, channel: str, reference: Reference) -> Any:
        value, base = self._values.read(reference)
        if base:
            self.bases[channel] = base
        return value

    def checkpoint_tuple(self, stored: StoredCheckpoint, writes: list[Entry]) -> CheckpointTuple:
        thread_id, namespace, parent = stored["thread"], stored["namespace"], stored.get("parent")
        values = {name: self._codec.load(self.read_base(name, each)) for name, each in stored["channels"]}
        checkpoint = self.load(stored["checkpoint"])
        checkpoint["channel_values"] = values
        return CheckpointTuple(
            config_of(thread_id, namespace, stored["id"]),
            checkpoint,
            self.load(stored["metadata"]),
            config_of(thread_id, namespace, parent) if parent else None,
            [(task, channel, self.load(value)) for task, channel, value in _pending(writes)],
        )

    def ancestors(self, stored: StoredCheckpoint) -> Iterator[StoredCheckpoint]:
        """Nearest first. A long walk fetches the whole thread in pages, and not two requests a step."""
        namespace, seen = stored["namespace"], {stored["id"]}
        fetched: dict[str, Entry] = {}
        while (parent := stored.get("parent")) and parent not in seen:
            if len(seen) == _ANCESTORS_READ_SINGLY:
                fetched = {each.document["id"]: each for each in self.checkpoints(namespace)}
                self._all_writes = defaultdict(list)
                for each in self._documents.under("writes"):
                    self._all_writes[each.path.rpartition("/")[0]].append(each)
            entry = fetched.get(parent) or self.get(namespace, parent)
            if entry is None:
                return
            seen.add(parent)
            stored = entry.document
            yield stored

    def delta_history(self, stored: StoredCheckpoint, channels: Sequence[str]) -> dict[str, Any]:
        """For each channel, the nearest ancestor's value as `seed`, and the `writes` since."""
        history: dict[str, Any] = {channel: {"writes": []} for channel in channels}
        remaining = set(channels)
        for ancestor in self.ancestors(stored):
            for task, channel, value in reversed(_pending(self.writes(ancestor))):
                if channel in remaining:
                    history[channel]["writes"].insert(0, (task, channel, self.load(value)))
            for channel, value in ancestor["channels"]:
                if channel in remaining:
                    history[channel]["seed"] = self.load(value)
                    remaining.remove(channel)
            if not remaining:
                break
        return history


def _pending(writes: list[Entry]) -> list[tuple[str, str, Reference]]:
    """By task path, task and index. The first write at an index stands, but those below 0 are replaced."""
    kept: dict[tuple[str, int], tuple[str, str, int, str, Reference]] = {}
    for entry in writes:
        task, task_path = entry.document["task"], entry.document["taskPath"]
        for index, channel, value in entry.document["writes"]:
            if index < 0 or (task, index) not in kept:
                kept[task, index] = (task_path, task, index, channel, value)
    ordered = sorted(kept.values(), key=lambda write: write[:3])
    return [(task, channel, value) for _, task, _, channel, value in ordered]
