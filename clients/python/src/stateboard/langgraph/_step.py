"""A checkpoint, and the tasks that run from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from langgraph.checkpoint.base import WRITES_IDX_MAP
from langgraph.checkpoint.serde.types import ERROR, INTERRUPT, RESUME, TASKS
from langgraph.types import Interrupt

from . import _questions
from ._codec import Codec
from ._documents import Changes, write
from ._layout import Status, StoredCheckpoint, StoredWrites, writes_prefix
from ._names import random_segment
from ._nodes import NULL_TASK, is_call, node_of, sent_nodes
from ._readable import channel_path, is_shown, shown_value
from ._values import ValueWriter, inline


@dataclass
class Step:
    """What a saver remembers of a stored checkpoint."""

    stored: StoredCheckpoint
    outline: Mapping[str, Any]
    """The checkpoint without its values."""
    version: int = 0
    is_copy: bool = False
    expects_child: bool = False
    """A run is under way, which puts the next checkpoint without waiting for this one's writes."""
    held: "TaskWrites | None" = None
    """Writes whose caller waits, so that they can share that checkpoint's commit."""
    finished: dict[str, str] = field(default_factory=dict)
    """By task, the nodes whose writes the server has taken."""
    refusals: dict[str, Exception] = field(default_factory=dict)
    """By task."""
    questions: dict[str, dict[str, str]] = field(default_factory=dict)
    """By task, as in `StoredWrites`."""

    def tasks_left(self) -> int:
        sends = self.stored.get("sends", [])
        return len(sends) + len(set(self.stored["next"]).difference(sends)) - len(self.finished)

    def ends_with(self, writes: "TaskWrites") -> bool:
        """Whether these are the last task's writes, so that the next checkpoint is about to come."""
        is_result = writes.is_of_node and not writes.status and not self.questions
        return self.expects_child and is_result and not self.held and self.tasks_left() <= 1

    def record(self, writes: StoredWrites) -> None:
        task = writes["task"]
        if writes.get("questions"):
            self.questions[task] = writes["questions"]
        elif _finishes([channel for _, channel, _ in writes["writes"]]):
            self.finished[task] = writes.get("node", "")
            self.questions.pop(task, None)


class TaskWrites:
    """One call of `put_writes`. It is serialized at once, since the graph may change the values."""

    def __init__(self, codec: Codec, writes: Sequence[tuple[str, Any]], task: str, task_path: str) -> None:
        self.task = task
        self.task_path = task_path
        self.values = [(channel, codec.dump(value)) for channel, value in writes]
        self.finishes = _finishes([channel for channel, _ in writes])
        self.is_of_node = task_path.startswith("~") and not is_call(task_path)
        self.status: Status | None = None
        self.interrupts: dict[str, dict[str, Any]] = {}
        """The wording of each, by its id."""
        self.sends = sent_nodes(value for channel, value in writes if channel == TASKS and task == NULL_TASK)
        special = {} if is_call(task_path) else dict(writes)
        resumes = special.get(RESUME)
        self.resumes = len(resumes) if isinstance(resumes, list) else 0
        if INTERRUPT in special:
            self.status = "waiting"
            self.interrupts = {
                each.id: _questions.wording(codec, each)
                for each in special[INTERRUPT]
                if isinstance(each, Interrupt)
            }
        elif ERROR in special:
            self.status = "failed"
        elif RESUME in special and task == NULL_TASK:
            self.status = "running"

    def node(self, step: Step) -> str:
        return node_of(self.task_path, step.stored.get("sends", []))

    def take_any_answer(self) -> bool:
        """Drops the questions' schemas and choices. False if they had none."""
        dropped = [
            asked.pop(rule, None) for asked in self.interrupts.values() for rule in ("schema", "choices")
        ]
        return any(dropped)

    def add_to(
        self, changes: Changes, writer: ValueWriter, step: Step, asked: dict[str, str]
    ) -> StoredWrites:
        namespace, node = step.stored["namespace"], self.node(step)
        stored: StoredWrites = {
            "task": self.task,
            "taskPath": self.task_path,
            "node": node,
            "writes": [],
            "questions": asked,
        }
        shown: dict[str, list[Any]] = {}
        for index, (channel, value) in enumerate(self.values):
            edit = writer.edit_of(channel, value)
            reference = writer.add(channel, value) if edit else inline(value)
            stored["writes"].append((WRITES_IDX_MAP.get(channel, index), channel, reference))
            if is_shown(channel):
                shown.setdefault(channel, []).append((value, edit))
        for channel, values in shown.items():
            changes.final.append(write(channel_path(namespace, channel, node), shown_value(values)))
        changes.put(f"{writes_prefix(namespace, step.stored['id'])}/{random_segment()}", stored, final=True)
        return stored


def _finishes(channels: list[str]) -> bool:
    return not channels or not {INTERRUPT, RESUME, ERROR}.issuperset(channels)
