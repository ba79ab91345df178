"""One thread, as a saver reads and writes it.

Its commits go one at a time. What is remembered between them saves reads; the server checks it in each
commit, and after a refusal the commit is made again from what is stored.
"""

import logging
import threading
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from langgraph.checkpoint.base import ChannelVersions, Checkpoint, CheckpointMetadata, CheckpointTuple
from langgraph.checkpoint.serde.types import TASKS

from .. import errors
from . import _questions
from ._access import Access
from ._codec import Codec
from ._documents import Changes, Documents, Entry, write
from ._head import Head
from ._layout import STATUS_PATH, Status, StoredCheckpoint, change_status, checkpoint_path, status_at
from ._nodes import next_nodes, sent_nodes, triggered_nodes
from ._reader import Reader
from ._step import Step, TaskWrites
from ._values import Base, ValueWriter, inline

logger = logging.getLogger("stateboard")

_ROOT_STEPS_KEPT = 4
_SUBGRAPH_STEPS_KEPT = 32
_BRANCH_POINTS_KEPT = 64
_ATTEMPTS = 10
_WRITES_WAIT_SECONDS = 60
# For a step's last writes and its checkpoint to meet. LangGraph hands them to two threads at once.
_SHARING_WAIT_SECONDS = 0.02
# The last is a question that was answered just before it was withdrawn.
_OUT_OF_DATE = (errors.StaleRead, errors.NotFound, errors.InvalidTransition)


class Put(NamedTuple):
    """One call of `put`."""

    codec: Codec
    namespace: str
    parent: str | None
    checkpoint: Checkpoint
    metadata: CheckpointMetadata
    new_versions: ChannelVersions
    is_copy: bool
    """It comes from another checkpointer, so it may arrive in any order."""


class Thread:
    def __init__(self, thread_id: str, documents: Documents, access: Access) -> None:
        self.bases: dict[str, Base] = {}
        """Each channel's last large value. The saver may drop them at any time."""
        self._id = thread_id
        self._documents = documents
        self._access = access
        self._lock = threading.Condition()
        self._root_steps: OrderedDict[tuple[str, str], Step] = OrderedDict()
        self._subgraph_steps: OrderedDict[tuple[str, str], Step] = OrderedDict()
        self._highest_id = ""
        self._head = Head()
        self._early_writes: dict[tuple[str, str], list[TaskWrites]] = defaultdict(list)
        self._branch_points: OrderedDict[str, str] = OrderedDict()
        """For each checkpoint that was asked for by its id, the newest one at that time."""
        self._was_empty = False
        self._existed = False
        """If the workflow is gone now, it was deleted, and only a new run may create it."""
        self._spec_is_current = False

    def read(self, codec: Codec, namespace: str, checkpoint_id: str | None) -> CheckpointTuple | None:
        reader = Reader(self._documents, codec)
        wants_head = not namespace and not checkpoint_id
        with self._lock:
            if wants_head and (head := self._head.current(self._documents)):
                return Reader(self._documents, codec, self.bases.values()).checkpoint_tuple(head, [])
            entry = reader.get(namespace, checkpoint_id) if checkpoint_id else reader.newest(namespace)
            if wants_head:
                self._head = Head(entry.version if entry else 0)
            if entry is None:
                if wants_head:
                    self._was_empty, self._existed, self.bases = True, False, {}
                return None
            if checkpoint_id and not namespace:
                newest = reader.newest("") or entry
                _keep(self._branch_points, checkpoint_id, newest.document["id"], _BRANCH_POINTS_KEPT)
            writes = reader.writes(entry.document)
            found = reader.checkpoint_tuple(entry.document, writes)
            self._remember_stored(reader, entry, writes)
            self.bases = self.bases | reader.bases
            return found

    def forget(self) -> None:
        """Before the thread is deleted."""
        with self._lock:
            self._root_steps.clear()
            self._subgraph_steps.clear()
            self._early_writes.clear()
            self._head = Head()
            self._was_empty, self._existed, self.bases = False, True, {}

    def newest_step(self, codec: Codec) -> Step | None:
        reader = Reader(self._documents, codec)
        with self._lock:
            entry = reader.newest("")
            return entry and self._remember_stored(reader, entry, reader.writes(entry.document))

    def set_status(self, step: Step, status: Status) -> None:
        """Does nothing if the thread has moved on."""
        with suppress(errors.StaleRead, errors.NotFound):
            self._documents.write(Changes(final=[change_status(step.stored["id"], status)]))

    def put(self, put: Put) -> None:
        key = (put.namespace, put.checkpoint["id"])
        # The first checkpoint of a subgraph has no parent, but belongs to a run that has begun.
        begins = not put.parent and not (put.namespace and put.metadata.get("parents", {}).get(""))
        with self._lock:
            for again in _attempts():
                parent = self._step(put.codec, put.namespace, put.parent, again) if put.parent else None
                if parent:
                    self._meet_last_writes(parent, put)
                elif put.parent and not put.is_copy:
                    raise self._deleted()
                may_create = begins or put.is_copy or not self._existed
                creates = parent is None and may_create and (again or not self._existed)
                # A new run on an empty thread, which is the usual case, creates it in its first commit.
                is_first = creates and self._was_empty and not again and not put.is_copy
                if creates and not is_first:
                    self._create()
                elif parent and not put.namespace and not put.is_copy and not again:
                    self._require_accepted_writes(parent, put)
                try:
                    step = self._commit_checkpoint(put, parent, again, is_first)
                    break
                except _OUT_OF_DATE as error:
                    self.bases = {}
                    if again and parent is None and _is_missing_workflow(error):
                        raise (
                            self._documents.belongs_to_another() if may_create else self._deleted()
                        ) from None
            for writes in self._early_writes.pop(key, []):
                self._store_writes(put.codec, step, writes)

    def put_writes(
        self, codec: Codec, namespace: str, checkpoint_id: str, writes: TaskWrites, may_wait: bool
    ) -> None:
        """A graph runs ahead of its checkpoints. Early writes wait for theirs, and are no use before."""
        key = (namespace, checkpoint_id)
        with self._lock:
            is_ahead = writes.task_path.startswith("~") and checkpoint_id > self._highest_id > ""
            step = None if is_ahead else self._step(codec, namespace, checkpoint_id, again=False)
            if step is None:
                self._early_writes[key].append(writes)
            elif not (may_wait and self._is_stored_with_child(step, writes)):
                self._store_writes(codec, step, writes)

    def _is_stored_with_child(self, step: Step, writes: TaskWrites) -> bool:
        """Waits briefly for the next checkpoint, whose commit then takes these writes along."""
        if not step.ends_with(writes):
            return False
        step.held = writes
        self._lock.notify_all()
        try:
            self._lock.wait_for(lambda: not step.expects_child, _SHARING_WAIT_SECONDS)
            return step.held is None
        finally:
            step.held = None

    def _meet_last_writes(self, parent: Step, put: Put) -> None:
        if parent.expects_child and put.metadata.get("source") == "loop":
            self._lock.wait_for(lambda: parent.held or parent.tasks_left() <= 0, _SHARING_WAIT_SECONDS)
        # Their caller goes on once the lock is free, and stores them itself if the checkpoint has failed.
        parent.expects_child = False
        self._lock.notify_all()

    def _step(self, codec: Codec, namespace: str, checkpoint_id: str, again: bool) -> Step | None:
        if not again and (step := self._steps(namespace).get((namespace, checkpoint_id))):
            return step
        reader = Reader(self._documents, codec)
        entry = reader.get(namespace, checkpoint_id)
        return entry and self._remember_stored(reader, entry, reader.writes(entry.document))

    def _steps(self, namespace: str) -> OrderedDict[tuple[str, str], Step]:
        return self._subgraph_steps if namespace else self._root_steps

    def _remember_stored(self, reader: Reader, entry: Entry, writes: list[Entry]) -> Step:
        stored: StoredCheckpoint = entry.document
        step = self._steps(stored["namespace"]).get((stored["namespace"], stored["id"]))
        if step is None or step.version != entry.version:
            step = Step(stored, reader.load(stored["checkpoint"]), entry.version)
        # The reader may be `update_state`, which puts writes and a checkpoint one after the other.
        step.expects_child = False
        for each in writes:
            step.record(each.document)
        self._remember(step)
        return step

    def _remember(self, step: Step) -> None:
        namespace, checkpoint_id = step.stored["namespace"], step.stored["id"]
        most = _SUBGRAPH_STEPS_KEPT if namespace else _ROOT_STEPS_KEPT
        _keep(self._steps(namespace), (namespace, checkpoint_id), step, most)
        self._highest_id = max(self._highest_id, checkpoint_id)
        self._existed = True

    def _require_accepted_writes(self, parent: Step, put: Put) -> None:
        """LangGraph does not wait for a node's writes before it puts the checkpoint with their values."""
        if put.metadata.get("source") != "loop":
            return
        ran: Counter[str] = Counter()
        if not self._access.owners.keys().isdisjoint(put.new_versions):
            ran.update(triggered_nodes(parent.outline["versions_seen"], put.checkpoint["versions_seen"]))
            ran.update(parent.stored.get("sends", []))
        if not self._lock.wait_for(
            lambda: parent.refusals or ran <= Counter(parent.finished.values()), _WRITES_WAIT_SECONDS
        ):
            raise errors.Forbidden(
                f"Nothing was saved: a channel with owners changed, and the writes of {', '.join(ran)} never "
                "came, so the server could not check them. Pass each node's writes to put_writes."
            )
        if parent.refusals:
            refusal = next(iter(parent.refusals.values()))
            parent.refusals.clear()
            raise refusal

    def _commit_checkpoint(self, put: Put, parent: Step | None, again: bool, is_first: bool) -> Step:
        changes = Changes(reads=_unchanged(parent))
        kept = self._kept_values(put, parent)
        writer = ValueWriter(changes, self.bases)
        # One task's writes share the commit: those that led to the checkpoint, or else some that follow it.
        held = parent and parent.held and parent.held.add_to(changes, writer, parent, {})
        checkpoint, values = put.checkpoint, put.checkpoint["channel_values"]
        outline = {key: value for key, value in checkpoint.items() if key != "channel_values"}
        stored: StoredCheckpoint = {
            "thread": self._id,
            "namespace": put.namespace,
            "id": checkpoint["id"],
            "parent": put.parent,
            "checkpoint": inline(put.codec.dump(outline)),
            "metadata": inline(put.codec.dump(put.metadata)),
            "channels": [
                (channel, kept.get(channel) or writer.add(channel, put.codec.dump(value)))
                for channel, value in values.items()
            ],
            "next": next_nodes(values),
            "sends": sent_nodes(values.get(TASKS, ())),
        }
        step = Step(stored, outline, is_copy=put.is_copy)
        step.expects_child = bool(stored["next"]) and self._may_share(put)
        path = checkpoint_path(put.namespace, stored["id"])
        changes.put(path, stored, final=True)
        if not put.namespace:
            self._make_newest(changes, put, parent, stored, again)
        early = None if held else self._early_writes.get((put.namespace, stored["id"]))
        along = early[0] if early and not early[0].status and not self._access.acts_as_nodes else None
        shared = held or (along and along.add_to(changes, writer, step, {}))
        step.version = self._commit(changes, writer, None, shared["node"] if shared else None, is_first)[path]
        if parent and held:
            parent.held = None
            parent.record(held)
        elif early and shared:
            del early[0]
            step.record(shared)
        if not put.namespace:
            self._branch_points.pop(put.parent or "", None)
            if not (stored["next"] or along) and stored["id"] > self._highest_id:
                self._head.keep(stored)
        self._remember(step)
        return step

    def _may_share(self, put: Put) -> bool:
        # With a DeltaChannel, LangGraph puts a checkpoint only after the writes before it have returned.
        has_delta = "counters_since_delta_snapshot" in put.metadata
        return not (has_delta or put.is_copy or self._access.acts_as_nodes)

    def _kept_values(self, put: Put, parent: Step | None) -> dict[str, Any]:
        """The parent's values that have not changed. Those that have are fetched as bases, if not at hand."""
        if parent is None:
            return {}
        kept, reader = {}, Reader(self._documents, put.codec)
        before, after = parent.outline["channel_versions"], put.checkpoint["channel_versions"]
        for channel, reference in parent.stored["channels"]:
            if channel not in put.new_versions and channel in after and before.get(channel) == after[channel]:
                kept[channel] = reference
            elif "link" in reference and channel not in self.bases:
                reader.read_base(channel, reference)
        self.bases = self.bases | reader.bases
        return kept

    def _make_newest(
        self, changes: Changes, put: Put, parent: Step | None, stored: StoredCheckpoint, again: bool
    ) -> None:
        """Has the server refuse the checkpoint if another run has saved one since this run's parent."""
        status = status_at(stored, put.metadata.get("step"))
        expected = put.parent and self._branch_points.get(put.parent, put.parent)
        if again or put.is_copy:
            # In this order, so that a checkpoint which comes in between makes the version stale.
            current = self._documents.get(STATUS_PATH)
            entry = Reader(self._documents, put.codec).newest("")
            newest = entry.document["id"] if entry else ""
            may_branch = put.is_copy or put.metadata.get("source") == "fork"
            is_checked = not may_branch and (put.parent or self._was_empty)
            if is_checked and newest not in ("", expected, put.parent, stored["id"]):
                raise self._conflict()
            changes.reads[STATUS_PATH] = current.version if current else 0
            if stored["id"] < newest:
                return
            changes.final.append(write(STATUS_PATH, status))
        elif expected:
            changes.final.append(change_status(expected, status))
        else:
            changes.reads[STATUS_PATH] = 0
            changes.final.append(write(STATUS_PATH, status))
        if again or expected != put.parent or (parent and parent.questions):
            changes.final += _questions.withdrawals(self._documents)

    def _store_writes(self, codec: Codec, step: Step, writes: TaskWrites) -> None:
        try:
            for again in _attempts():
                found = (
                    self._step(codec, step.stored["namespace"], step.stored["id"], again) if again else step
                )
                if found is None:
                    raise self._deleted()
                try:
                    self._commit_writes(found, writes, again)
                    break
                except _OUT_OF_DATE:
                    self.bases = {}
                except (errors.InvalidRequest, errors.TooLarge) as refusal:
                    # A graph that works with another checkpointer must not lose its interrupt here.
                    if not writes.take_any_answer():
                        raise
                    logger.warning("The question of an interrupt takes any answer. %s", refusal)
        except Exception as error:
            if self._access.owners:
                step.refusals[writes.task] = error
            if isinstance(error, errors.Forbidden):
                self.set_status(step, "failed")
            raise
        finally:
            self._lock.notify_all()

    def _commit_writes(self, step: Step, writes: TaskWrites, again: bool) -> None:
        changes, node, asked = Changes(reads=_unchanged(step)), writes.node(step), {}
        if writes.status and not step.stored["namespace"] and self._is_newest(step, writes, again):
            changes.final.append(change_status(step.stored["id"], writes.status))
            for interrupt, wording in writes.interrupts.items():
                changes.final.append(
                    _questions.ask(interrupt, writes.resumes, wording, node, self._access.asked)
                )
                asked[changes.final[-1]["id"]] = interrupt
        outdated = step.questions.get(writes.task, {}).keys() - asked.keys()
        if outdated and (asked or writes.finishes):
            changes.final += _questions.withdrawals(self._documents, outdated)
        writer = ValueWriter(changes, self.bases)
        stored = writes.add_to(changes, writer, step, asked)
        self._commit(changes, writer, self._access.agent_of(node), node)
        step.record(stored)
        step.refusals.pop(writes.task, None)
        if writes.sends:
            step.stored["sends"] = writes.sends

    def _is_newest(self, step: Step, writes: TaskWrites, again: bool) -> bool:
        """Assumed at first, since the commit checks it."""
        if not again:
            return True
        current = self._documents.get(STATUS_PATH)
        if current and current.document["checkpoint"] == step.stored["id"]:
            return True
        newest = current and current.document["checkpoint"]
        if writes.interrupts and not step.is_copy and self._branch_points.get(step.stored["id"]) != newest:
            raise self._conflict()
        return False

    def _commit(
        self,
        changes: Changes,
        writer: ValueWriter,
        agent: str | None,
        reason: str | None,
        is_first: bool = False,
    ) -> dict[str, int]:
        versions = self._documents.create_with(self._access.spec(), changes, reason) if is_first else None
        if versions is None:
            if is_first:
                self._create()
            if not self._spec_is_current:
                self._access.update_spec(self._documents)
            versions = self._documents.write(changes, agent=agent, reason=reason)
        self._spec_is_current = True
        self._head.count(versions.values())
        self.bases = writer.bases(versions)
        return versions

    def _create(self) -> None:
        self._spec_is_current = self._documents.create(self._access.spec())

    def _deleted(self) -> errors.NotFound:
        return errors.NotFound(
            f"Nothing was saved: the checkpoint that this run builds on is not in {self._documents.id}. The "
            "thread was deleted, or is another agent's. Start a new run without checkpoint_id."
        )

    def _conflict(self) -> errors.VersionConflict:
        return errors.VersionConflict(
            f"This step was not saved: another run has moved the thread {self._id!r} on. Run the graph again "
            "to go on from there, or pass a checkpoint_id to branch from an earlier checkpoint."
        )


def _attempts() -> Iterator[bool]:
    """Whether each is a repeat."""
    for attempt in range(_ATTEMPTS):
        yield attempt > 0
    raise errors.VersionConflict("Nothing was saved: the thread keeps changing. Stop its other runs.")


def _unchanged(step: Step | None) -> dict[str, int]:
    """As `reads`, this keeps a late write out of a thread that was deleted and begun anew."""
    return {checkpoint_path(step.stored["namespace"], step.stored["id"]): step.version} if step else {}


def _is_missing_workflow(error: errors.StateboardError) -> bool:
    return isinstance(error, errors.NotFound) and "opIndex" not in error.problem


def _keep(recent: "OrderedDict[Any, Any]", key: object, value: object, most: int) -> None:
    recent[key] = value
    recent.move_to_end(key)
    if len(recent) > most:
        recent.popitem(last=False)
