# Generated from the routes by `npm run openapi`. Do not edit.
# fmt: off
"""The shapes of replies, which are plain dicts with the API's own member names."""

from typing import Any, Generic, Literal

from typing_extensions import NotRequired, TypedDict, TypeVar

_Value = TypeVar("_Value", default=Any)


class CreatedWorkflow(TypedDict):
    id: str
    seq: int
    status: Literal["running", "paused", "completed", "failed", "cancelled", "archived"]
    goal: NotRequired[str]
    labels: NotRequired[list[str] | dict[str, str]]
    creator: str
    template: NotRequired[str]
    templateVersion: NotRequired[int]
    results: list[dict[str, Any]]


class Origin(TypedDict):
    workflow: str
    seq: int
    hash: str
    checkpoint: NotRequired[str]


class Progress(TypedDict):
    total: int
    blocked: int
    ready: int
    running: int
    completed: int
    failed: int
    cancelled: int
    stale: int


class Budget(TypedDict):
    name: str
    task: NotRequired[str]
    limit: NotRequired[float]
    spent: float
    reserved: float
    remaining: NotRequired[float]


class TaskBlocker(TypedDict):
    reason: Literal["dependency", "approval", "condition", "retry", "question", "effect", "failedDependency", "refusedApproval"]
    detail: str
    task: NotRequired[str]
    approval: NotRequired[str]
    question: NotRequired[str]
    effect: NotRequired[str]
    status: NotRequired[Literal["blocked", "ready", "running", "completed", "failed", "cancelled", "pending", "approved", "rejected", "expired", "stale"]]
    path: NotRequired[str]
    retryAt: NotRequired[str]
    hidden: NotRequired[bool]


class BlockedTask(TypedDict):
    task: str
    blockers: list[TaskBlocker]


class Workflow(TypedDict):
    id: str
    seq: int
    status: Literal["running", "paused", "completed", "failed", "cancelled", "archived"]
    goal: NotRequired[str]
    labels: NotRequired[list[str] | dict[str, str]]
    creator: str
    createdAt: str
    updatedAt: str
    closedAt: NotRequired[str]
    specVersion: int
    template: NotRequired[str]
    templateVersion: NotRequired[int]
    origin: NotRequired[Origin]
    purgeAt: NotRequired[str]
    outcome: NotRequired[Any]
    reason: NotRequired[str]
    progress: Progress
    steps: int
    maxSteps: NotRequired[int]
    deadline: NotRequired[str]
    pausedBy: NotRequired[Literal["maxSteps", "deadline", "stallAfterSteps", "neverRunnable", "budget"]]
    budgets: list[Budget]
    needsAttention: bool
    attention: list[Literal["guardRail", "approvals", "proposals", "handoffs", "failedTasks", "stuckTasks", "escalatedTasks", "staleTasks", "questions", "effects"]]
    blockers: NotRequired[list[BlockedTask]]


class PurgedWorkflow(TypedDict):
    id: str
    forkOf: NotRequired[str]


class PurgedMemory(TypedDict):
    id: str
    scope: str


class PurgeRemainder(TypedDict):
    kind: Literal["workflow", "memory", "scope"]
    id: str
    reason: Literal["fork", "promoted", "origin", "lent", "failed"]
    detail: str


class Purged(TypedDict):
    purged: int
    forgotten: NotRequired[int]
    workflows: NotRequired[list[PurgedWorkflow]]
    memories: NotRequired[list[PurgedMemory]]
    remaining: NotRequired[list[PurgeRemainder]]
    truncated: NotRequired[bool]
    dryRun: NotRequired[bool]


class SetWorkflowStatusReply(TypedDict):
    status: Literal["running", "paused", "completed", "failed", "cancelled", "archived"]
    seq: int


class VersionedSpec(TypedDict):
    goal: NotRequired[str]
    labels: NotRequired[list[str] | dict[str, str]]
    agents: NotRequired[dict[str, dict[str, Any]]]
    fields: NotRequired[dict[str, dict[str, Any]]]
    defaultFields: NotRequired[bool]
    artifacts: NotRequired[dict[str, dict[str, Any]]]
    effects: NotRequired[dict[str, dict[str, Any]]]
    taskManagers: NotRequired[list[str]]
    budgets: NotRequired[dict[str, dict[str, Any]]]
    memoryScopes: NotRequired[list[str]]
    maxSteps: NotRequired[int]
    stallAfterSteps: NotRequired[int]
    deadline: NotRequired[str]
    onDeadEnd: NotRequired[Literal["pause", "fail"]]
    autoComplete: NotRequired[bool]
    retentionSeconds: NotRequired[float]
    version: int


class SpecWritten(TypedDict):
    version: int
    seq: int


class Rights(TypedDict):
    agent: str
    roles: list[str]
    coordinator: bool
    creator: bool
    taskManager: bool


class AccessTable(TypedDict):
    patterns: list[dict[str, Any]]
    items: list[dict[str, Any]]
    next: str | None


class RuleInForce(TypedDict):
    pattern: str
    description: NotRequired[str]
    reducer: str
    onConflict: str
    read: list[str]
    write: list[str]
    propose: list[str]


class Purge(TypedDict):
    id: str
    seq: int
    hash: str
    agent: str
    at: str


class TemplateWritten(TypedDict):
    name: str
    version: int
    warnings: NotRequired[list[str]]


class MigrationStep(TypedDict):
    pattern: str
    patch: NotRequired[list[dict[str, Any]]]
    moveTo: NotRequired[str]
    delete: NotRequired[bool]


class Template(TypedDict):
    name: str
    version: int
    createdAt: str
    createdBy: str
    spec: dict[str, Any]
    migration: list[MigrationStep]


class TemplateSummary(TypedDict):
    name: str
    version: int
    createdAt: str
    createdBy: str


class Widening(TypedDict):
    path: str
    movedTo: NotRequired[str]
    agents: list[str]


MigrateWorkflowReply = TypedDict("MigrateWorkflowReply", {
    "template": str,
    "from": int,
    "templateVersion": int,
    "changed": int,
    "staleTasks": list[str],
    "staleApprovals": list[str],
    "expiredProposals": list[str],
    "keptEdits": list[str],
    "replacedEdits": list[str],
    "warnings": NotRequired[list[str]],
    "widens": NotRequired[list[Widening]],
    "mayWidenMore": NotRequired[bool],
    "newMembers": NotRequired[list[str]],
    "seq": int,
})


class StartedJob(TypedDict):
    job: str


class RefusedMigration(TypedDict):
    workflow: str
    code: str
    detail: str
    paths: NotRequired[list[str]]


class AffectedWorkflow(TypedDict):
    staleTasks: NotRequired[list[str]]
    staleApprovals: NotRequired[list[str]]
    expiredProposals: NotRequired[list[str]]
    keptEdits: NotRequired[list[str]]
    replacedEdits: NotRequired[list[str]]
    warnings: NotRequired[list[str]]
    widens: NotRequired[list[Widening]]
    mayWidenMore: NotRequired[bool]
    newMembers: NotRequired[list[str]]
    workflow: str


class MigrationJob(TypedDict):
    job: str
    status: Literal["running", "done"]
    template: str
    templateVersion: int
    dryRun: bool
    migrated: int
    refusedCount: int
    refused: list[RefusedMigration]
    affected: list[AffectedWorkflow]
    next: str | None
    createdAt: str
    finishedAt: NotRequired[str]


class ShownTaskCondition(TypedDict):
    path: str
    exists: NotRequired[bool]
    equals: NotRequired[Any]
    minItems: NotRequired[int]
    needsCompaction: NotRequired[bool]
    erased: NotRequired[bool]


class TaskError(TypedDict):
    attempt: int
    agent: NotRequired[str]
    cause: Literal["failed", "leaseExpired", "deadline", "dependency", "budget"]
    retryable: bool
    message: str
    code: NotRequired[str]
    tried: NotRequired[Any]
    details: NotRequired[Any]
    seq: int
    at: str


Handoff = TypedDict("Handoff", {
    "status": Literal["pending", "accepted", "declined", "withdrawn"],
    "from": str,
    "to": list[str],
    "offeredAt": str,
    "summary": NotRequired[str],
    "openQuestions": NotRequired[list[str]],
    "references": NotRequired[list[str]],
    "context": NotRequired[Any],
    "decidedBy": NotRequired[str],
    "actedBy": NotRequired[str],
    "reason": NotRequired[str],
})


class ProjectTask(TypedDict):
    id: str
    title: NotRequired[str]
    status: Literal["blocked", "ready", "running", "completed", "failed", "cancelled"]
    blockedOn: NotRequired[Literal["dependency", "approval", "condition", "retry", "question", "effect", "failedDependency", "refusedApproval"]]
    version: int
    priority: int
    assignee: list[str]
    dependsOn: list[str]
    parent: NotRequired[str]
    holder: str | None
    attempt: int
    failures: int
    maxAttempts: int
    errorCount: int
    stale: bool
    escalated: bool
    deadline: NotRequired[str]
    retryAt: NotRequired[str]
    createdBy: str
    createdAt: str
    updatedAt: str
    startedAt: NotRequired[str]
    finishedBy: NotRequired[str]
    finishedAt: NotRequired[str]
    input: NotRequired[Any]
    inputs: NotRequired[list[str]]
    when: NotRequired[list[ShownTaskCondition]]
    approval: NotRequired[str]
    outputSchema: NotRequired[Any]
    onDependencyFailure: NotRequired[Literal["block", "cancel", "fail", "proceed"]]
    retryDelaySeconds: NotRequired[float]
    escalateTo: NotRequired[list[str]]
    resources: NotRequired[list[str]]
    reviews: NotRequired[list[str]]
    maxRounds: NotRequired[int]
    rounds: NotRequired[int]
    blockers: NotRequired[list[TaskBlocker]]
    staleBecause: NotRequired[list[dict[str, Any]]]
    fence: NotRequired[int]
    leaseExpiresAt: NotRequired[str]
    result: NotRequired[Any]
    errors: NotRequired[list[TaskError]]
    feedback: NotRequired[Any]
    note: NotRequired[str]
    handoff: NotRequired[Handoff]
    workflow: str


class Stats(TypedDict):
    key: str | None
    start: NotRequired[str]
    workflows: dict[str, int]
    tasks: dict[str, int]
    spent: dict[str, float]
    durationSeconds: dict[str, Any]


AttentionItem = TypedDict("AttentionItem", {
    "kind": Literal["approval", "proposal", "handoff", "question", "effect"],
    "workflow": str,
    "id": str,
    "from": str,
    "title": NotRequired[str],
    "since": str,
    "to": NotRequired[list[str]],
    "forYou": NotRequired[bool],
})


class Field(TypedDict):
    path: str
    value: NotRequired[Any]
    version: int
    updatedBy: str
    updatedAt: str
    expiresAt: NotRequired[str]
    itemCount: NotRequired[int]
    needsCompaction: NotRequired[bool]
    tooLarge: NotRequired[bool]
    erased: NotRequired[bool]


class FieldWritten(TypedDict):
    path: str
    version: int
    seq: int
    dryRun: NotRequired[bool]


class State(TypedDict):
    seq: int
    fields: dict[str, Any]
    versions: dict[str, int]


class HistoryEntry(TypedDict):
    version: int
    agent: str
    at: str
    reason: str | None
    op: str
    value: NotRequired[Any]
    added: NotRequired[list[Any]]
    erased: NotRequired[bool]


class Item(TypedDict):
    value: NotRequired[Any]
    agent: str
    seq: int
    at: str
    summary: NotRequired[dict[str, Any]]
    erased: NotRequired[bool]


class Commit(TypedDict):
    seq: int
    results: list[dict[str, Any]]
    dryRun: NotRequired[bool]


class AuditOperation(TypedDict):
    op: str
    path: NotRequired[str]
    value: NotRequired[Any]
    added: NotRequired[list[Any]]
    erased: NotRequired[bool]
    agent: NotRequired[str]


class AuditEntry(TypedDict):
    seq: int
    agent: NotRequired[str]
    actedBy: NotRequired[str]
    at: NotRequired[str]
    reason: NotRequired[str | None]
    correlationId: NotRequired[str | None]
    task: NotRequired[str]
    reads: NotRequired[dict[str, int]]
    fence: NotRequired[int]
    priority: NotRequired[int]
    receipt: NotRequired[str]
    traceparent: NotRequired[str]
    ops: NotRequired[list[AuditOperation]]
    hash: NotRequired[str]


class Verdict(TypedDict):
    ok: bool
    seq: NotRequired[int]
    hash: NotRequired[str]
    brokenAt: NotRequired[int]
    problem: NotRequired[str]
    importedThrough: NotRequired[int]


class Refusal(TypedDict):
    agent: str
    actedBy: NotRequired[str]
    at: str
    seq: int
    code: str
    detail: str
    path: str | None
    requestId: str


class Task(TypedDict):
    id: str
    title: NotRequired[str]
    status: Literal["blocked", "ready", "running", "completed", "failed", "cancelled"]
    blockedOn: NotRequired[Literal["dependency", "approval", "condition", "retry", "question", "effect", "failedDependency", "refusedApproval"]]
    version: int
    priority: int
    assignee: list[str]
    dependsOn: list[str]
    parent: NotRequired[str]
    holder: str | None
    attempt: int
    failures: int
    maxAttempts: int
    errorCount: int
    stale: bool
    escalated: bool
    deadline: NotRequired[str]
    retryAt: NotRequired[str]
    createdBy: str
    createdAt: str
    updatedAt: str
    startedAt: NotRequired[str]
    finishedBy: NotRequired[str]
    finishedAt: NotRequired[str]
    input: NotRequired[Any]
    inputs: list[str]
    when: list[ShownTaskCondition]
    approval: NotRequired[str]
    outputSchema: NotRequired[Any]
    onDependencyFailure: Literal["block", "cancel", "fail", "proceed"]
    retryDelaySeconds: float
    escalateTo: NotRequired[list[str]]
    resources: NotRequired[list[str]]
    reviews: NotRequired[list[str]]
    maxRounds: NotRequired[int]
    rounds: NotRequired[int]
    blockers: list[TaskBlocker]
    staleBecause: list[dict[str, Any]]
    fence: NotRequired[int]
    leaseExpiresAt: NotRequired[str]
    result: Any
    errors: list[TaskError]
    feedback: NotRequired[Any]
    note: NotRequired[str]
    handoff: NotRequired[Handoff]


class CreateTaskReply(Task):
    seq: int


class ListedTask(TypedDict):
    id: str
    title: NotRequired[str]
    status: Literal["blocked", "ready", "running", "completed", "failed", "cancelled"]
    blockedOn: NotRequired[Literal["dependency", "approval", "condition", "retry", "question", "effect", "failedDependency", "refusedApproval"]]
    version: int
    priority: int
    assignee: list[str]
    dependsOn: list[str]
    parent: NotRequired[str]
    holder: str | None
    attempt: int
    failures: int
    maxAttempts: int
    errorCount: int
    stale: bool
    escalated: bool
    deadline: NotRequired[str]
    retryAt: NotRequired[str]
    createdBy: str
    createdAt: str
    updatedAt: str
    startedAt: NotRequired[str]
    finishedBy: NotRequired[str]
    finishedAt: NotRequired[str]
    input: NotRequired[Any]
    inputs: NotRequired[list[str]]
    when: NotRequired[list[ShownTaskCondition]]
    approval: NotRequired[str]
    outputSchema: NotRequired[Any]
    onDependencyFailure: NotRequired[Literal["block", "cancel", "fail", "proceed"]]
    retryDelaySeconds: NotRequired[float]
    escalateTo: NotRequired[list[str]]
    resources: NotRequired[list[str]]
    reviews: NotRequired[list[str]]
    maxRounds: NotRequired[int]
    rounds: NotRequired[int]
    blockers: NotRequired[list[TaskBlocker]]
    staleBecause: NotRequired[list[dict[str, Any]]]
    fence: NotRequired[int]
    leaseExpiresAt: NotRequired[str]
    result: NotRequired[Any]
    errors: NotRequired[list[TaskError]]
    feedback: NotRequired[Any]
    note: NotRequired[str]
    handoff: NotRequired[Handoff]


class EditTaskReply(Task):
    seq: int


class AffectedTasks(TypedDict):
    items: list[dict[str, Any]]
    more: bool


class CancelTaskReply(Task):
    affected: NotRequired[AffectedTasks]
    seq: int


class ReopenTaskReply(Task):
    seq: int


class Lease(TypedDict):
    token: str
    fence: int
    expiresAt: str


class PinnedInput(TypedDict):
    version: int
    value: NotRequired[Any]
    tooLarge: NotRequired[bool]


class ClaimNextReply(TypedDict):
    task: Task
    lease: Lease
    inputs: dict[str, PinnedInput]
    dependencies: dict[str, Any]
    answers: dict[str, Any]
    effects: list[dict[str, Any]]
    locks: list[str]
    omittedDependencies: NotRequired[list[str]]
    agent: str
    workflow: str
    seq: int


class ClaimTaskReply(TypedDict):
    task: Task
    lease: Lease
    inputs: dict[str, PinnedInput]
    dependencies: dict[str, Any]
    answers: dict[str, Any]
    effects: list[dict[str, Any]]
    locks: list[str]
    omittedDependencies: NotRequired[list[str]]
    seq: int


class RenewedLease(TypedDict):
    fence: int
    expiresAt: str


class HeartbeatTaskReply(TypedDict):
    lease: RenewedLease
    leaseSeconds: float
    stale: bool
    seq: int


class CompleteTaskReply(Task):
    results: list[dict[str, Any]]
    seq: int
    next: NotRequired[ClaimNextReply | None]


class FailTaskReply(Task):
    seq: int


class ReleaseTaskReply(Task):
    seq: int


class SendBackReply(TypedDict):
    id: str
    title: NotRequired[str]
    status: Literal["blocked", "ready", "running", "completed", "failed", "cancelled"]
    blockedOn: NotRequired[Literal["dependency", "approval", "condition", "retry", "question", "effect", "failedDependency", "refusedApproval"]]
    version: int
    priority: int
    assignee: list[str]
    dependsOn: list[str]
    parent: NotRequired[str]
    holder: str | None
    attempt: int
    failures: int
    maxAttempts: int
    errorCount: int
    stale: bool
    escalated: bool
    deadline: NotRequired[str]
    retryAt: NotRequired[str]
    createdBy: str
    createdAt: str
    updatedAt: str
    startedAt: NotRequired[str]
    finishedBy: NotRequired[str]
    finishedAt: NotRequired[str]
    input: NotRequired[Any]
    inputs: list[str]
    when: list[ShownTaskCondition]
    approval: NotRequired[str]
    outputSchema: NotRequired[Any]
    onDependencyFailure: Literal["block", "cancel", "fail", "proceed"]
    retryDelaySeconds: float
    escalateTo: NotRequired[list[str]]
    resources: NotRequired[list[str]]
    reviews: NotRequired[list[str]]
    maxRounds: NotRequired[int]
    rounds: NotRequired[int]
    blockers: list[TaskBlocker]
    staleBecause: list[dict[str, Any]]
    fence: NotRequired[int]
    leaseExpiresAt: NotRequired[str]
    result: Any
    errors: list[TaskError]
    feedback: NotRequired[Any]
    note: NotRequired[str]
    handoff: NotRequired[Handoff]
    seq: int


class LockResourcesReply(TypedDict):
    task: str
    locks: list[str]
    seq: int


class Lock(TypedDict):
    resource: str
    task: str
    holder: str


class OfferHandoffReply(TypedDict):
    id: str
    title: NotRequired[str]
    status: Literal["blocked", "ready", "running", "completed", "failed", "cancelled"]
    blockedOn: NotRequired[Literal["dependency", "approval", "condition", "retry", "question", "effect", "failedDependency", "refusedApproval"]]
    version: int
    priority: int
    assignee: list[str]
    dependsOn: list[str]
    parent: NotRequired[str]
    holder: str | None
    attempt: int
    failures: int
    maxAttempts: int
    errorCount: int
    stale: bool
    escalated: bool
    deadline: NotRequired[str]
    retryAt: NotRequired[str]
    createdBy: str
    createdAt: str
    updatedAt: str
    startedAt: NotRequired[str]
    finishedBy: NotRequired[str]
    finishedAt: NotRequired[str]
    input: NotRequired[Any]
    inputs: list[str]
    when: list[ShownTaskCondition]
    approval: NotRequired[str]
    outputSchema: NotRequired[Any]
    onDependencyFailure: Literal["block", "cancel", "fail", "proceed"]
    retryDelaySeconds: float
    escalateTo: NotRequired[list[str]]
    resources: NotRequired[list[str]]
    reviews: NotRequired[list[str]]
    maxRounds: NotRequired[int]
    rounds: NotRequired[int]
    blockers: list[TaskBlocker]
    staleBecause: list[dict[str, Any]]
    fence: NotRequired[int]
    leaseExpiresAt: NotRequired[str]
    result: Any
    errors: list[TaskError]
    feedback: NotRequired[Any]
    note: NotRequired[str]
    handoff: NotRequired[Handoff]
    seq: int


class AcceptHandoffReply(TypedDict):
    task: Task
    lease: Lease
    inputs: dict[str, PinnedInput]
    dependencies: dict[str, Any]
    answers: dict[str, Any]
    effects: list[dict[str, Any]]
    locks: list[str]
    omittedDependencies: NotRequired[list[str]]
    seq: int


class DeclineHandoffReply(TypedDict):
    id: str
    title: NotRequired[str]
    status: Literal["blocked", "ready", "running", "completed", "failed", "cancelled"]
    blockedOn: NotRequired[Literal["dependency", "approval", "condition", "retry", "question", "effect", "failedDependency", "refusedApproval"]]
    version: int
    priority: int
    assignee: list[str]
    dependsOn: list[str]
    parent: NotRequired[str]
    holder: str | None
    attempt: int
    failures: int
    maxAttempts: int
    errorCount: int
    stale: bool
    escalated: bool
    deadline: NotRequired[str]
    retryAt: NotRequired[str]
    createdBy: str
    createdAt: str
    updatedAt: str
    startedAt: NotRequired[str]
    finishedBy: NotRequired[str]
    finishedAt: NotRequired[str]
    input: NotRequired[Any]
    inputs: list[str]
    when: list[ShownTaskCondition]
    approval: NotRequired[str]
    outputSchema: NotRequired[Any]
    onDependencyFailure: Literal["block", "cancel", "fail", "proceed"]
    retryDelaySeconds: float
    escalateTo: NotRequired[list[str]]
    resources: NotRequired[list[str]]
    reviews: NotRequired[list[str]]
    maxRounds: NotRequired[int]
    rounds: NotRequired[int]
    blockers: list[TaskBlocker]
    staleBecause: list[dict[str, Any]]
    fence: NotRequired[int]
    leaseExpiresAt: NotRequired[str]
    result: Any
    errors: list[TaskError]
    feedback: NotRequired[Any]
    note: NotRequired[str]
    handoff: NotRequired[Handoff]
    seq: int


class SpendBudgetReply(Budget):
    seq: int


class ReserveBudgetReply(Budget):
    reservation: str
    expiresAt: str
    seq: int


class SettleBudgetReply(Budget):
    seq: int


class Reservation(TypedDict):
    id: str
    name: str
    status: Literal["held", "settled", "expired"]
    amount: float
    holder: str
    task: NotRequired[str]
    expiresAt: str


class Cost(TypedDict):
    task: NotRequired[str | None]
    agent: NotRequired[str | None]
    spent: dict[str, float]


class Quota(TypedDict):
    name: str
    limit: float
    windowSeconds: float
    used: float
    remaining: float
    blockedUntil: str | None


class Ok(TypedDict):
    ok: bool


class RequestApprovalReply(TypedDict):
    id: str
    status: Literal["pending", "approved", "rejected", "expired", "stale"]
    version: int
    title: NotRequired[str]
    description: NotRequired[str]
    requester: str
    approvers: list[str]
    quorum: int
    reads: dict[str, int]
    ops: list[dict[str, Any]]
    effect: NotRequired[dict[str, Any]]
    usedBy: NotRequired[str]
    withheld: bool
    decisions: list[dict[str, Any]]
    createdAt: str
    expiresAt: NotRequired[str]
    staleBecause: NotRequired[dict[str, Any]]
    seq: int


class Approval(TypedDict):
    id: str
    status: Literal["pending", "approved", "rejected", "expired", "stale"]
    version: int
    title: NotRequired[str]
    description: NotRequired[str]
    requester: str
    approvers: list[str]
    quorum: int
    reads: dict[str, int]
    ops: list[dict[str, Any]]
    effect: NotRequired[dict[str, Any]]
    usedBy: NotRequired[str]
    withheld: bool
    decisions: list[dict[str, Any]]
    createdAt: str
    expiresAt: NotRequired[str]
    staleBecause: NotRequired[dict[str, Any]]
    current: NotRequired[dict[str, dict[str, Any]]]


class DecideApprovalReply(TypedDict):
    id: str
    status: Literal["pending", "approved", "rejected", "expired", "stale"]
    version: int
    title: NotRequired[str]
    description: NotRequired[str]
    requester: str
    approvers: list[str]
    quorum: int
    reads: dict[str, int]
    ops: list[dict[str, Any]]
    effect: NotRequired[dict[str, Any]]
    usedBy: NotRequired[str]
    withheld: bool
    decisions: list[dict[str, Any]]
    createdAt: str
    expiresAt: NotRequired[str]
    staleBecause: NotRequired[dict[str, Any]]
    seq: int


class BeginEffectReply(TypedDict):
    id: str
    status: Literal["running", "succeeded", "failed", "unknown"]
    attempt: int
    idempotent: bool
    idempotencyKey: str
    contested: NotRequired[bool]
    token: NotRequired[str]
    expiresAt: NotRequired[str]
    result: NotRequired[Any]
    erased: NotRequired[bool]
    seq: int


class Effect(TypedDict):
    id: str
    status: Literal["running", "succeeded", "failed", "unknown"]
    attempt: int
    idempotent: bool
    idempotencyKey: str
    contested: NotRequired[bool]
    version: int
    title: NotRequired[str]
    request: NotRequired[Any]
    result: NotRequired[Any]
    error: NotRequired[Any]
    reason: NotRequired[str]
    erased: NotRequired[bool]
    agent: str
    task: NotRequired[str]
    approval: NotRequired[str]
    reads: NotRequired[dict[str, int]]
    resolvedBy: NotRequired[str]
    startedAt: str
    expiresAt: NotRequired[str]
    updatedAt: str
    reports: NotRequired[list[dict[str, Any]]]


class FinishEffectReply(TypedDict):
    id: str
    status: Literal["running", "succeeded", "failed", "unknown"]
    attempt: int
    idempotent: bool
    idempotencyKey: str
    contested: NotRequired[bool]
    seq: int


class ResolveEffectReply(TypedDict):
    id: str
    status: Literal["running", "succeeded", "failed", "unknown"]
    attempt: int
    idempotent: bool
    idempotencyKey: str
    contested: NotRequired[bool]
    seq: int


class Question(TypedDict):
    id: str
    status: Literal["pending", "answered", "expired", "withdrawn"]
    version: int
    title: NotRequired[str]
    description: NotRequired[str]
    choices: NotRequired[list[Any]]
    schema: NotRequired[Any]
    default: NotRequired[Any]
    value: NotRequired[Any]
    erased: NotRequired[bool]
    askedBy: str
    to: list[str]
    task: NotRequired[str]
    answeredBy: NotRequired[str]
    actedBy: NotRequired[str]
    createdAt: str
    expiresAt: NotRequired[str]
    answeredAt: NotRequired[str]


class AskQuestionReply(Question):
    created: bool
    seq: int


class AnswerQuestionReply(Question):
    seq: int


class WithdrawQuestionReply(Question):
    seq: int


class SendMessageReply(TypedDict):
    id: str
    unreached: NotRequired[list[str]]
    warning: NotRequired[str]
    seq: int


Message = TypedDict("Message", {
    "id": str,
    "from": str,
    "to": list[str],
    "type": str,
    "body": Any,
    "task": str | None,
    "correlationId": str | None,
    "seq": int,
    "at": str,
})


class AcknowledgeMessageReply(TypedDict):
    id: str
    seq: int


TrackedMessage = TypedDict("TrackedMessage", {
    "id": str,
    "from": str,
    "to": list[str],
    "type": str,
    "body": Any,
    "task": str | None,
    "correlationId": str | None,
    "seq": int,
    "at": str,
    "acknowledgedBy": list[str],
})


class ShownPassages(TypedDict):
    item: NotRequired[int]
    version: int
    updatedBy: str
    spans: list[list[int]]


class ShownItem(TypedDict):
    path: str
    version: int
    updatedBy: str
    stale: bool
    itemsLeftOut: NotRequired[int]
    partial: NotRequired[bool]
    passages: NotRequired[list[ShownPassages]]
    wholeItems: NotRequired[list[int]]


class ContextEntry(TypedDict):
    section: Literal["goal", "task", "inputs", "handoff", "attempts", "effects", "questions", "memories", "decisions", "state", "artifacts", "proposals", "messages"]
    kind: Literal["goal", "task", "field", "item", "artifact", "message", "proposal", "memory", "effect", "question"]
    path: NotRequired[str]
    id: NotRequired[str]
    part: NotRequired[str]
    version: int
    updatedBy: str
    stale: bool
    proposed: bool
    note: NotRequired[str]
    value: NotRequired[Any]
    partial: NotRequired[bool]
    rest: NotRequired[str]


class Context(TypedDict):
    text: str
    tokens: int
    seq: int
    items: list[ShownItem]
    omitted: dict[str, Any]
    receipt: str
    entries: NotRequired[list[ContextEntry]]


class ShownOther(TypedDict):
    kind: Literal["goal", "task", "field", "item", "artifact", "message", "proposal", "memory", "effect", "question"]
    id: str
    part: NotRequired[str]
    version: int
    updatedBy: str
    partial: NotRequired[bool]
    spans: NotRequired[list[list[int]]]


class Receipt(TypedDict):
    id: str
    agent: str
    task: str | None
    seq: int
    at: str
    encoding: str
    tokens: NotRequired[int]
    items: list[ShownItem]
    others: list[ShownOther]


class Attempt(TypedDict):
    id: str
    title: NotRequired[str]
    attempt: int
    dependsOn: list[str]


class Explanation(TypedDict):
    commit: AuditEntry
    task: NotRequired[Attempt]
    receipt: NotRequired[Receipt]
    saw: list[dict[str, Any]]
    causes: list[dict[str, Any]]
    moreCauses: bool


class Seen(TypedDict):
    path: str
    version: int
    updatedBy: str | None
    via: list[Literal["receipt", "reads", "input"]]
    currentVersion: int
    changedSince: bool
    itemsLeftOut: NotRequired[int]
    wholeItems: NotRequired[list[int]]
    partial: NotRequired[bool]


class Step(TypedDict):
    seq: int
    agent: str
    at: str
    reason: str | None
    correlationId: str | None
    task: NotRequired[Attempt]
    ops: list[dict[str, Any]]
    saw: list[Seen]
    causes: list[int]


class MemoryWritten(TypedDict):
    id: str
    version: int
    created: NotRequired[bool]


class Memory(TypedDict):
    id: str
    scope: str
    key: str | None
    text: str
    data: NotRequired[Any]
    tags: list[str]
    version: int
    occurredAt: str | None
    episode: str | None
    supersedes: str | None
    supersededBy: str | None
    source: dict[str, Any] | None
    createdBy: str
    createdAt: str
    updatedBy: str
    updatedAt: str
    expiresAt: str | None


class MemoriesForgotten(TypedDict):
    forgotten: int


class MemoriesWritten(TypedDict):
    items: list[MemoryWritten]


class MemoryHit(TypedDict):
    id: str
    scope: str
    key: str | None
    text: str
    data: NotRequired[Any]
    tags: list[str]
    version: int
    occurredAt: str | None
    episode: str | None
    supersedes: str | None
    supersededBy: str | None
    source: dict[str, Any] | None
    createdBy: str
    createdAt: str
    updatedBy: str
    updatedAt: str
    expiresAt: str | None
    score: float
    similarity: NotRequired[float]


class CreateProposalReply(TypedDict):
    id: str
    status: Literal["pending", "accepted", "rejected", "withdrawn", "expired"]
    seq: int


class Proposal(TypedDict):
    id: str
    status: Literal["pending", "accepted", "rejected", "withdrawn", "expired"]
    version: int
    agent: str
    actedBy: NotRequired[str]
    seq: int
    at: str
    reason: str | None
    priority: int
    expiresAt: NotRequired[str]
    ops: list[dict[str, Any]]
    current: dict[str, dict[str, Any]]
    base: dict[str, int]
    moved: NotRequired[dict[str, int]]
    canDecide: bool
    lost: NotRequired[dict[str, Any]]
    validation: NotRequired[dict[str, Any]]
    decision: NotRequired[dict[str, Any]]


class ValidateProposalReply(TypedDict):
    id: str
    status: Literal["pending", "accepted", "rejected", "withdrawn", "expired"]
    valid: bool
    problem: NotRequired[dict[str, Any]]
    seq: int


class AcceptProposalReply(TypedDict):
    id: str
    status: Literal["pending", "accepted", "rejected", "withdrawn", "expired"]
    results: list[dict[str, Any]]
    seq: int


class RejectProposalReply(TypedDict):
    id: str
    status: Literal["pending", "accepted", "rejected", "withdrawn", "expired"]
    seq: int


class WithdrawProposalReply(TypedDict):
    id: str
    status: Literal["pending", "accepted", "rejected", "withdrawn", "expired"]
    seq: int


class Grant(TypedDict):
    agent: str
    pattern: str
    access: Literal["read", "write"]
    expiresAt: str


class GrantAccessReply(Grant):
    seq: int


class RevokeGrantReply(TypedDict):
    agent: str
    pattern: str
    access: Literal["read", "write"]
    seq: int


class CreateCheckpointReply(TypedDict):
    name: str
    seq: int
    specVersion: int


class Checkpoint(TypedDict):
    name: str
    seq: int
    specVersion: int
    agent: str
    at: str


class Difference(TypedDict):
    path: str
    change: Literal["added", "changed", "removed"]
    before: NotRequired[Any]
    after: NotRequired[Any]
    beforeVersion: int
    afterVersion: int
    erased: NotRequired[bool]
    tooLarge: NotRequired[bool]


class RestoreWorkflowReply(TypedDict):
    at: int
    changed: int
    skipped: list[dict[str, Any]]
    seq: int


class CompactListReply(TypedDict):
    path: str
    version: int
    compacted: int
    itemCount: int
    seq: int


class Fork(TypedDict):
    id: str
    seq: int
    status: Literal["running", "paused", "completed", "failed", "cancelled", "archived"]
    origin: Origin


class MovedCopy(TypedDict):
    path: str
    beforeSeq: NotRequired[int]


class EraseFieldReply(TypedDict):
    path: str
    moved: NotRequired[list[MovedCopy]]
    seq: int
    forks: list[str]
    surviving: list[str]


Artifact = TypedDict("Artifact", {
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
})


class StoredArtifact(TypedDict):
    name: str
    version: int
    sha256: str
    size: int
    seq: int


LineageNode = TypedDict("LineageNode", {
    "ref": str,
    "depth": int,
    "path": NotRequired[str],
    "name": NotRequired[str],
    "version": int,
    "sha256": NotRequired[str],
    "size": NotRequired[int],
    "contentType": NotRequired[str],
    "producer": NotRequired[str],
    "createdAt": NotRequired[str],
    "task": NotRequired[str | None],
    "from": NotRequired[list[str]],
    "validation": NotRequired[dict[str, Any] | None],
    "stale": NotRequired[bool],
    "staleBecause": NotRequired[list[str]],
})


Lineage = TypedDict("Lineage", {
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
    "upstream": list[LineageNode],
    "downstream": list[LineageNode],
    "truncated": bool,
})


class ValidateArtifactReply(TypedDict):
    name: str
    version: int
    status: Literal["valid", "invalid"]
    seq: int


class WebhookWithSecret(TypedDict):
    id: str
    url: str
    events: list[str]
    labels: list[str]
    enabled: bool
    disabledBy: NotRequired[Literal["admin", "receiver"]]
    oldSecretExpiresAt: NotRequired[str]
    createdBy: str
    createdAt: str
    secret: str


class Webhook(TypedDict):
    id: str
    url: str
    events: list[str]
    labels: list[str]
    enabled: bool
    disabledBy: NotRequired[Literal["admin", "receiver"]]
    oldSecretExpiresAt: NotRequired[str]
    createdBy: str
    createdAt: str


class WebhookEventData(TypedDict):
    project: str
    workflow: str
    seq: int
    id: NotRequired[str]


class WebhookDelivery(TypedDict):
    id: str
    type: Literal["workflow.completed", "workflow.failed", "workflow.paused", "task.ready", "task.failed", "approval.requested", "approval.decided", "question.asked", "question.answered", "proposal.created", "effect.unknown"]
    timestamp: str
    data: WebhookEventData
    status: Literal["pending", "delivered", "failed"]
    attempts: int
    lastAttemptAt: NotRequired[str]
    nextAttemptAt: NotRequired[str]
    responseStatus: NotRequired[int]
    error: NotRequired[str]


class NewToken(TypedDict):
    id: str
    agent: str
    project: str
    workflow: str | None
    admin: bool
    actAs: list[str]
    user: list[str]
    projectMemory: Literal["read", "write"]
    expiresAt: str | None
    createdBy: str
    createdAt: str
    revokedAt: NotRequired[str]
    token: str


class Token(TypedDict):
    id: str
    agent: str
    project: str
    workflow: str | None
    admin: bool
    actAs: list[str]
    user: list[str]
    projectMemory: Literal["read", "write"]
    expiresAt: str | None
    createdBy: str
    createdAt: str
    revokedAt: NotRequired[str]


class Identity(TypedDict):
    agent: str
    project: str
    workflow: str | None
    admin: bool
    actAs: list[str]
    user: list[str]
    projectMemory: Literal["read", "write"]
    expiresAt: str | None
    actedBy: NotRequired[str]
    tokenId: str | None
    signedIn: NotRequired[bool]


class MemoriesImported(TypedDict):
    imported: int
    skipped: int


class ImportedWorkflow(TypedDict):
    id: str
    seq: int
    hash: str
    importedThrough: int


class FieldOf(TypedDict, Generic[_Value]):
    path: str
    value: _Value
    version: int
    updatedBy: str
    updatedAt: str
    expiresAt: NotRequired[str]
    itemCount: NotRequired[int]
    needsCompaction: NotRequired[bool]
    tooLarge: NotRequired[bool]
    erased: NotRequired[bool]


class FieldUpdated(FieldWritten, Generic[_Value]):
    value: _Value
