"""The shapes of replies, which are plain dicts with the API's own member names."""

from typing import Any, Literal, TypedDict


class Identity(TypedDict):
    agent: str
    project: str
    workflow: str | None
    admin: bool
    actAs: list[str]
    user: list[str]
    expiresAt: str | None
    tokenId: str | None


class _FieldOptional(TypedDict, total=False):
    value: Any
    expiresAt: str
    itemCount: int
    needsCompaction: bool
    tooLarge: bool
    erased: bool


class Field(_FieldOptional):
    path: str
    version: int
    updatedBy: str
    updatedAt: str


class FieldWritten(TypedDict):
    path: str
    version: int
    seq: int


class FieldUpdated(FieldWritten):
    value: Any


class _ItemOptional(TypedDict, total=False):
    summary: dict[str, int]
    erased: bool
    value: Any


class Item(_ItemOptional):
    agent: str
    seq: int
    at: str


class Commit(TypedDict):
    seq: int
    results: list[dict[str, Any]]


class State(TypedDict):
    seq: int
    fields: dict[str, Any]
    versions: dict[str, int]


class _AuditEntryOptional(TypedDict, total=False):
    agent: str
    actedBy: str
    at: str
    reason: str | None
    correlationId: str | None
    task: str
    reads: dict[str, int]
    fence: int
    priority: int
    receipt: str
    traceparent: str
    ops: list[dict[str, Any]]
    hash: str


class AuditEntry(_AuditEntryOptional):
    """A commit that the agent may not read is its `seq` alone."""

    seq: int


class _TaskOptional(TypedDict, total=False):
    title: str
    blockedOn: str
    blockers: list[dict[str, Any]]
    parent: str
    deadline: str
    retryAt: str
    startedAt: str
    finishedBy: str
    finishedAt: str
    input: Any
    inputs: list[str]
    when: list[dict[str, Any]]
    approval: str
    outputSchema: Any
    onDependencyFailure: str
    retryDelaySeconds: float
    escalateTo: list[str]
    staleBecause: list[dict[str, Any]]
    fence: int
    leaseExpiresAt: str
    result: Any
    errors: list[dict[str, Any]]
    feedback: Any
    handoff: dict[str, Any]


class Task(_TaskOptional):
    id: str
    status: Literal["blocked", "ready", "running", "completed", "failed", "cancelled"]
    version: int
    priority: int
    assignee: list[str]
    dependsOn: list[str]
    holder: str | None
    attempt: int
    maxAttempts: int
    errorCount: int
    stale: bool
    escalated: bool
    createdBy: str
    createdAt: str
    updatedAt: str


class Lease(TypedDict):
    token: str
    fence: int
    expiresAt: str


class StoredArtifact(TypedDict):
    name: str
    version: int
    sha256: str
    size: int
    seq: int


Artifact = TypedDict(
    "Artifact",
    {
        "name": str,
        "version": int,
        "sha256": str,
        "size": int,
        "contentType": str,
        "producer": str,
        "createdAt": str,
        "task": str | None,
        "from": list[str],
        "validation": dict[str, Any] | None,
        "stale": bool,
        "staleBecause": list[str],
    },
)


class _ContextOptional(TypedDict, total=False):
    entries: list[dict[str, Any]]


class Context(_ContextOptional):
    text: str
    tokens: int
    seq: int
    items: list[dict[str, Any]]
    omitted: dict[str, Any]
    receipt: str


class MemoryWritten(TypedDict):
    id: str
    version: int


class _MemoryOptional(TypedDict, total=False):
    data: Any


class Memory(MemoryWritten, _MemoryOptional):
    scope: str
    key: str | None
    text: str
    tags: list[str]
    source: dict[str, Any] | None
    createdBy: str
    createdAt: str
    updatedBy: str
    updatedAt: str
    expiresAt: str | None


class MemoryHit(Memory):
    score: float
