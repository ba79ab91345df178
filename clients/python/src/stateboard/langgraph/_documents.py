"""JSON documents of any size, as the fields of one workflow."""

import json
from collections.abc import Awaitable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .. import AsyncStateboard, errors
from ..adapter import iterate_blocking, run_blocking
from ._names import random_segment

Operation = dict[str, Any]

# In characters of ASCII JSON, which quoting at most doubles. So a part fits a value, and a commit a request.
_PART_CHARACTERS = 256 * 1024
_COMMIT_CHARACTERS = 2 * 1024 * 1024
_COMMIT_OPERATIONS = 500


class Entry(NamedTuple):
    path: str
    version: int
    document: Any
    part_paths: list[str]
    """The further fields that hold a large document."""


@dataclass
class Changes:
    """What one write does. It takes several commits only if it is large."""

    leading: list[tuple[Operation, int]] = field(default_factory=list)
    """In order, each with its size."""
    final: list[Operation] = field(default_factory=list)
    """These share the last commit."""
    reads: dict[str, int] = field(default_factory=dict)

    def put(self, path: str, document: Mapping[str, Any], *, final: bool = False) -> None:
        text = json.dumps(document, separators=(",", ":"))
        if len(text) > _PART_CHARACTERS:
            folder = f"parts/{random_segment()}"
            for number, start in enumerate(range(0, len(text), _PART_CHARACTERS)):
                part = text[start : start + _PART_CHARACTERS]
                self.leading.append((write(f"{folder}/{number:06}", part), len(part)))
            # The server knows this form: erasing the field erases the parts.
            document, text = {"$parts": folder}, folder
        if final:
            self.final.append(write(path, document))
        else:
            self.leading.append((write(path, document), len(text)))

    def delete(self, entry: Entry) -> None:
        self.delete_paths([entry.path, *entry.part_paths])

    def delete_paths(self, paths: list[str]) -> None:
        self.leading += [({"op": "delete", "path": path}, len(path)) for path in paths]

    def commits(self) -> Iterator[list[Operation]]:
        operations: list[Operation] = []
        size = 0
        for operation, characters in self.leading:
            if size + characters > _COMMIT_CHARACTERS or len(operations) == _COMMIT_OPERATIONS:
                yield operations
                operations, size = [], 0
            operations.append(operation)
            size += characters
        if operations or self.final:
            yield operations + self.final


def write(path: str, value: object) -> Operation:
    return {"op": "write", "path": path, "value": value}


def _seq_unless_refused(commit: Awaitable[Any]) -> int | None:
    try:
        return int(run_blocking(commit)["seq"])
    except errors.StateboardError as error:
        if error.transient:
            raise
        return None


class Documents:
    """Every call blocks. A workflow that is not there reads as empty."""

    def __init__(self, board: AsyncStateboard, workflow_id: str) -> None:
        self.id = workflow_id
        self._board = board
        self._workflow = board.workflow(workflow_id)

    def call(self, route: str, **request: Any) -> Any:
        return run_blocking(self._workflow.call(route, **request))

    def items(self, route: str, **query: Any) -> Iterator[Any]:
        with suppress(errors.NotFound):
            yield from iterate_blocking(self._workflow.list(route, query=query))

    def get(self, path: str) -> Entry | None:
        try:
            return self._entry(run_blocking(self._workflow.get(path)))
        except errors.NotFound:
            return None

    def under(self, prefix: str, limit: int = 1000, **query: Any) -> Iterator[Entry]:
        return map(self._entry, self.items("GET W/fields", prefix=prefix, limit=limit, **query))

    def create(self, spec: Mapping[str, Any]) -> bool:
        """False if it was there already."""
        try:
            run_blocking(self._board.call("POST /v1/workflows", body={"id": self.id, **spec}))
        except errors.AlreadyExists:
            return False
        return True

    def create_with(
        self, spec: Mapping[str, Any], changes: Changes, reason: str | None
    ) -> dict[str, int] | None:
        """Creates the workflow in the same commit, and gives each path's version. None if it cannot."""
        operations, *further = changes.commits()
        if further or any(changes.reads.values()):
            return None
        body = {"id": self.id, **spec, "ops": operations, **({"reason": reason} if reason else {})}
        seq = _seq_unless_refused(self._board.call("POST /v1/workflows", body=body))
        return None if seq is None else {each["path"]: seq for each in operations if "path" in each}

    def dry_run(self, operation: Operation, reads: Mapping[str, int]) -> int | None:
        """The `seq` that the commit would have. It costs the server less than a list does."""
        body = {"ops": [operation], "reads": reads, "dryRun": True}
        return _seq_unless_refused(self._workflow.call("POST W/commits", body=body))

    def write(
        self, changes: Changes, *, agent: str | None = None, reason: str | None = None
    ) -> dict[str, int]:
        """Gives each path's version."""
        workflow = self._workflow if agent is None else self._board.as_agent(agent).workflow(self.id)
        versions: dict[str, int] = {}
        for operations in changes.commits():
            body = {"ops": operations, "reads": changes.reads, **({"reason": reason} if reason else {})}
            while operations:
                try:
                    seq = run_blocking(workflow.call("POST W/commits", body=body))["seq"]
                except errors.NotFound as error:
                    index = error.problem.get("opIndex")
                    if index is None or operations[index]["op"] != "delete":
                        raise
                    # Another writer has deleted it. Starting over would strand the parts written so far.
                    del operations[index]
                else:
                    versions.update((each["path"], seq) for each in operations if "path" in each)
                    break
        return versions

    def belongs_to_another(self) -> errors.Forbidden:
        return errors.Forbidden(
            f"The workflow {self.id} belongs to another agent. "
            "Have it list this one in `members`, or choose another `name`."
        )

    def _entry(self, stored: Mapping[str, Any]) -> Entry:
        path, version, value = stored["path"], stored["version"], stored["value"]
        if "$parts" not in value:
            return Entry(path, version, value, [])
        # As of the pointer's version, since a newer write may have removed the parts.
        parts = list(self.items("GET W/fields", prefix=value["$parts"], at=version))
        document = json.loads("".join(part["value"] for part in parts))
        return Entry(path, version, document, [part["path"] for part in parts])
