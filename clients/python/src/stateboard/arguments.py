# Generated from the routes by `npm run openapi`. Do not edit.
# fmt: off
"""The keyword arguments of each route's method, under the route's operationId. None leaves one out."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from typing_extensions import TypedDict

from ._values import Null


class Commit(TypedDict, total=False):
    reads: Mapping[str, int] | None
    unchanged_since: Mapping[str, Any] | None
    lease: str | None
    priority: int | None
    reason: str | None
    correlation_id: str | None
    receipt: str | None
    dry_run: bool | None
    idempotency_key: str | None


class CreateWorkflow(TypedDict, total=False):
    template: str | None
    template_version: int | None
    goal: str | None
    labels: Sequence[str] | Mapping[str, str] | None
    agents: Mapping[str, Mapping[str, Any]] | None
    fields: Mapping[str, Mapping[str, Any]] | None
    default_fields: bool | None
    artifacts: Mapping[str, Mapping[str, Any]] | None
    effects: Mapping[str, Mapping[str, Any]] | None
    task_managers: Sequence[str] | None
    budgets: Mapping[str, Mapping[str, Any]] | None
    memory_scopes: Sequence[str] | None
    max_steps: int | None
    stall_after_steps: int | None
    deadline: str | datetime | None
    on_dead_end: Literal["pause", "fail"] | None
    auto_complete: bool | None
    retention_seconds: float | None
    ops: Sequence[Mapping[str, Any]] | None
    reason: str | None
    correlation_id: str | None
    receipt: str | None
    idempotency_key: str | None


class ListWorkflows(TypedDict, total=False):
    status: Literal["running", "paused", "completed", "failed", "cancelled", "archived"] | None
    paused_by: Literal["maxSteps", "deadline", "stallAfterSteps", "neverRunnable", "budget"] | None
    label: str | None
    template: str | None
    template_version: int | None
    since: str | datetime | None
    until: str | datetime | None
    search: str | None
    limit: int | None
    cursor: str | None


class PurgeWorkflows(TypedDict, total=False):
    cascade: bool | None
    dry_run: bool | None
    idempotency_key: str | None


class PurgeWorkflow(TypedDict, total=False):
    cascade: bool | None
    dry_run: bool | None
    idempotency_key: str | None


class SetWorkflowStatus(Commit, total=False):
    outcome: Any


class GetSpec(TypedDict, total=False):
    at: int | None


class PutSpec(TypedDict, total=False):
    id: str | None
    goal: str | None
    labels: Sequence[str] | Mapping[str, str] | None
    agents: Mapping[str, Mapping[str, Any]] | None
    fields: Mapping[str, Mapping[str, Any]] | None
    default_fields: bool | None
    artifacts: Mapping[str, Mapping[str, Any]] | None
    effects: Mapping[str, Mapping[str, Any]] | None
    task_managers: Sequence[str] | None
    budgets: Mapping[str, Mapping[str, Any]] | None
    memory_scopes: Sequence[str] | None
    max_steps: int | None
    stall_after_steps: int | None
    deadline: str | datetime | None
    on_dead_end: Literal["pause", "fail"] | None
    auto_complete: bool | None
    retention_seconds: float | None
    version: int | None
    if_version: int | None
    reason: str | None
    correlation_id: str | None
    receipt: str | None
    idempotency_key: str | None


class GetAccessTable(TypedDict, total=False):
    limit: int | None
    cursor: str | None


class ListPurges(TypedDict, total=False):
    limit: int | None
    cursor: str | None


class PutTemplate(TypedDict, total=False):
    migration: Sequence[Mapping[str, Any]] | None
    version: int | None
    created_at: str | datetime | None
    created_by: str | None
    idempotency_key: str | None


class GetTemplate(TypedDict, total=False):
    version: int | None


class ListTemplates(TypedDict, total=False):
    limit: int | None
    cursor: str | None


class MigrateWorkflow(Commit, total=False):
    template_version: int | None


class MigrateWorkflows(TypedDict, total=False):
    template_version: int | None
    labels: Sequence[str] | Mapping[str, str] | None
    dry_run: bool | None
    idempotency_key: str | None


class GetJob(TypedDict, total=False):
    after: str | None


class ListProjectTasks(TypedDict, total=False):
    status: Literal["blocked", "ready", "running", "completed", "failed", "cancelled"] | None
    task: str | None
    label: str | None
    template: str | None
    template_version: int | None
    since: str | datetime | None
    until: str | datetime | None
    details: bool | None
    limit: int | None
    cursor: str | None


class ListStats(TypedDict, total=False):
    by: str | None
    interval: Literal["hour", "day"] | None
    status: Literal["running", "paused", "completed", "failed", "cancelled", "archived"] | None
    paused_by: Literal["maxSteps", "deadline", "stallAfterSteps", "neverRunnable", "budget"] | None
    label: str | None
    template: str | None
    template_version: int | None
    since: str | datetime | None
    until: str | datetime | None
    search: str | None
    limit: int | None
    cursor: str | None


class ListAttention(TypedDict, total=False):
    workflow: str | None
    kind: Literal["approval", "proposal", "handoff", "question", "effect"] | None
    all: bool | None
    wait_seconds: float | None
    changed_from: str | None
    limit: int | None
    cursor: str | None


class GetField(TypedDict, total=False):
    at: int | None


class PutField(Commit, total=False):
    if_version: int | None
    ttl_seconds: float | None


class WriteField(Commit, total=False):
    if_version: int | None
    ttl_seconds: float | None


class PatchField(TypedDict, total=False):
    if_version: int | None
    reason: str | None
    correlation_id: str | None
    receipt: str | None
    idempotency_key: str | None


class DeleteField(TypedDict, total=False):
    if_version: int | None
    reason: str | None
    correlation_id: str | None
    receipt: str | None
    idempotency_key: str | None


class ListFields(TypedDict, total=False):
    prefix: str | None
    search: str | None
    values: bool | None
    at: int | None
    limit: int | None
    cursor: str | None


class GetState(TypedDict, total=False):
    prefix: str | None
    at: int | None


class ListHistory(TypedDict, total=False):
    at: int | None
    order: Literal["asc", "desc"] | None
    limit: int | None
    cursor: str | None


class ListItems(TypedDict, total=False):
    at: int | None
    order: Literal["asc", "desc"] | None
    limit: int | None
    cursor: str | None


class ListAudit(TypedDict, total=False):
    after: int | Literal["now"] | None
    prefix: str | None
    before: int | None
    since: str | datetime | None
    agent: str | None
    path: str | None
    task: str | None
    correlation_id: str | None
    wait_seconds: float | None
    order: Literal["asc", "desc"] | None
    limit: int | None
    cursor: str | None


class VerifyAudit(TypedDict, total=False):
    seq: int | None
    hash: str | None
    artifacts: bool | None


class ListRefusals(TypedDict, total=False):
    limit: int | None
    cursor: str | None


class CreateTask(Commit, total=False):
    title: str | Null | None
    input: Any
    assignee: Sequence[str] | Null | None
    depends_on: Sequence[str] | Null | None
    on_dependency_failure: Literal["block", "cancel", "fail", "proceed"] | None
    when: Sequence[Mapping[str, Any]] | Null | None
    approval: str | Null | None
    inputs: Sequence[str] | Null | None
    output_schema: Any
    max_attempts: int | None
    retry_delay_seconds: float | None
    deadline: str | datetime | Null | None
    escalate_to: Sequence[str] | Null | None
    budgets: Mapping[str, Mapping[str, Any]] | None
    resources: Sequence[str] | Null | None
    reviews: Sequence[str] | Null | None
    max_rounds: int | None
    parent: str | None


class ListTasks(TypedDict, total=False):
    status: Literal["blocked", "ready", "running", "completed", "failed", "cancelled"] | None
    parent: str | None
    holder: str | None
    assignee: str | None
    stale: bool | None
    escalated: bool | None
    task: Sequence[str] | None
    search: str | None
    details: bool | None
    at: int | None
    limit: int | None
    cursor: str | None


class GetTask(TypedDict, total=False):
    at: int | None


class EditTask(Commit, total=False):
    title: str | Null | None
    input: Any
    assignee: Sequence[str] | Null | None
    depends_on: Sequence[str] | Null | None
    on_dependency_failure: Literal["block", "cancel", "fail", "proceed"] | None
    when: Sequence[Mapping[str, Any]] | Null | None
    approval: str | Null | None
    inputs: Sequence[str] | Null | None
    output_schema: Any
    max_attempts: int | None
    retry_delay_seconds: float | None
    deadline: str | datetime | Null | None
    escalate_to: Sequence[str] | Null | None
    budgets: Mapping[str, Mapping[str, Any]] | None
    resources: Sequence[str] | Null | None
    reviews: Sequence[str] | Null | None
    max_rounds: int | None
    if_version: int | None


class ListTaskErrors(TypedDict, total=False):
    at: int | None
    limit: int | None
    cursor: str | None


class CancelTask(Commit, total=False):
    if_version: int | None


class ReopenTask(Commit, total=False):
    if_version: int | None
    feedback: Any


class ClaimNextTask(TypedDict, total=False):
    workflow: str | None
    agents: Sequence[str] | None
    labels: Sequence[str] | Mapping[str, str] | None
    template: str | None
    template_version: int | None
    lease_seconds: float | None
    resume: bool | None
    wait_seconds: float | None
    reason: str | None
    correlation_id: str | None
    idempotency_key: str | None


class ClaimTask(Commit, total=False):
    lease_seconds: float | None
    resume: bool | None


class HeartbeatTask(Commit, total=False):
    token: str | None
    lease_seconds: float | None


class CompleteTask(Commit, total=False):
    token: str | None
    result: Any
    ops: Sequence[Mapping[str, Any]] | None
    cost: Mapping[str, float | Decimal] | None
    accept_stale: bool | None
    next: Mapping[str, Any] | None


class FailTask(Commit, total=False):
    token: str | None
    cost: Mapping[str, float | Decimal] | None


class ReleaseTask(Commit, total=False):
    token: str | None
    wait_for: Sequence[str | Mapping[str, Any]] | None
    note: str | None
    cost: Mapping[str, float | Decimal] | None


class SendBack(Commit, total=False):
    token: str | None
    to: str | None
    cost: Mapping[str, float | Decimal] | None


class LockResources(Commit, total=False):
    token: str | None


class ListLocks(TypedDict, total=False):
    at: int | None
    limit: int | None
    cursor: str | None


class OfferHandoff(Commit, total=False):
    token: str | None
    open_questions: Sequence[str] | None
    references: Sequence[str] | None
    context: Any


class AcceptHandoff(Commit, total=False):
    lease_seconds: float | None


class DeclineHandoff(Commit, total=False):
    if_offered_at: str | datetime | None


class WatchWorkflow(TypedDict, total=False):
    after: int | Literal["now"] | None
    prefix: str | None


class ListBudgets(TypedDict, total=False):
    task: str | None
    at: int | None
    limit: int | None
    cursor: str | None


class GetBudget(TypedDict, total=False):
    task: str | None
    at: int | None


class SpendBudget(Commit, total=False):
    task: str | None
    incurred: bool | None


class ReserveBudget(Commit, total=False):
    task: str | None
    ttl_seconds: float | None


class SettleBudget(Commit, total=False):
    incurred: bool | None


class ListReservations(TypedDict, total=False):
    status: Literal["held", "settled", "expired"] | None
    at: int | None
    limit: int | None
    cursor: str | None


class ListCosts(TypedDict, total=False):
    by: Literal["task", "agent"] | None
    at: int | None
    limit: int | None
    cursor: str | None


class ListQuotas(TypedDict, total=False):
    limit: int | None
    cursor: str | None


class PutQuota(TypedDict, total=False):
    idempotency_key: str | None


class DeleteQuota(TypedDict, total=False):
    idempotency_key: str | None


class TakeQuota(TypedDict, total=False):
    amount: float | Decimal | None
    idempotency_key: str | None


class BlockQuota(TypedDict, total=False):
    idempotency_key: str | None


class UnblockQuota(TypedDict, total=False):
    idempotency_key: str | None


class RequestApproval(Commit, total=False):
    description: str | None
    quorum: int | None
    ops: Sequence[Mapping[str, Any]] | None
    effect: Mapping[str, Any] | None
    ttl_seconds: float | None


class ListApprovals(TypedDict, total=False):
    status: Literal["pending", "approved", "rejected", "expired", "stale"] | None
    at: int | None
    limit: int | None
    cursor: str | None


class GetApproval(TypedDict, total=False):
    at: int | None
    current: bool | None


class DecideApproval(Commit, total=False):
    if_created_at: str | datetime | None


class BeginEffect(Commit, total=False):
    title: str | None
    request: Any
    idempotent: bool | None
    approval: str | None
    timeout_seconds: float | None


class ListEffects(TypedDict, total=False):
    status: Literal["running", "succeeded", "failed", "unknown"] | None
    task: str | None
    at: int | None
    limit: int | None
    cursor: str | None


class FinishEffect(Commit, total=False):
    result: Any
    error: Any
    cost: Mapping[str, float | Decimal] | None


class ResolveEffect(TypedDict, total=False):
    reads: Mapping[str, int] | None
    unchanged_since: Mapping[str, Any] | None
    lease: str | None
    priority: int | None
    correlation_id: str | None
    receipt: str | None
    dry_run: bool | None
    result: Any
    attempt: int | None
    if_updated_at: str | datetime | None
    idempotency_key: str | None


class GetEffect(TypedDict, total=False):
    at: int | None


class AskQuestion(Commit, total=False):
    description: str | None
    choices: Sequence[Any] | None
    schema: Any
    ttl_seconds: float | None
    default: Any


class ListQuestions(TypedDict, total=False):
    status: Literal["pending", "answered", "expired", "withdrawn"] | None
    task: str | None
    at: int | None
    limit: int | None
    cursor: str | None


class AnswerQuestion(Commit, total=False):
    if_created_at: str | datetime | None


class WithdrawQuestion(Commit, total=False):
    pass


class GetQuestion(TypedDict, total=False):
    wait_seconds: float | None
    at: int | None


class SendMessage(Commit, total=False):
    task: str | None


class ListMessages(TypedDict, total=False):
    from_: str | None
    type: str | None
    task: str | None
    correlation_id: str | None
    at: int | None
    limit: int | None
    cursor: str | None


class ListInbox(TypedDict, total=False):
    wait_seconds: float | None
    at: int | None
    limit: int | None
    cursor: str | None


class AcknowledgeMessage(Commit, total=False):
    pass


class GetMessage(TypedDict, total=False):
    at: int | None


class GetContext(TypedDict, total=False):
    task: str | None
    include: Sequence[str] | None
    exclude: Sequence[str] | None
    since: int | None
    query: str | None
    encoding: Literal["o200k_base", "cl100k_base"] | None
    fit: Literal["whole", "passages"] | None
    structured: bool | None


class ExplainCommit(TypedDict, total=False):
    depth: int | None


class ListTrace(TypedDict, total=False):
    task: str | None
    agent: str | None
    correlation_id: str | None
    after: int | None
    order: Literal["asc", "desc"] | None
    limit: int | None
    cursor: str | None


class CreateMemory(TypedDict, total=False):
    key: str | None
    data: Any
    tags: Sequence[str] | None
    occurred_at: str | str | datetime | None
    episode: str | None
    embedding: Sequence[float] | None
    ttl_seconds: float | None
    if_version: int | None
    supersedes: str | None
    dedupe: bool | None
    idempotency_key: str | None


class ListMemories(TypedDict, total=False):
    key: str | None
    tag: str | None
    include_superseded: bool | None
    limit: int | None
    cursor: str | None


class ForgetScope(TypedDict, total=False):
    idempotency_key: str | None


class CreateMemories(TypedDict, total=False):
    idempotency_key: str | None


class UpdateMemory(TypedDict, total=False):
    key: str | Null | None
    data: Any
    tags: Sequence[str] | None
    occurred_at: str | str | datetime | Null | None
    episode: str | Null | None
    embedding: Sequence[float] | Null | None
    ttl_seconds: float | Null | None
    if_version: int | None
    text: str | None
    scope: str | None
    idempotency_key: str | None


class ForgetMemory(TypedDict, total=False):
    if_version: int | None
    idempotency_key: str | None


class PromoteField(TypedDict, total=False):
    text: str | None
    key: str | None
    data: Any
    tags: Sequence[str] | None
    occurred_at: str | str | datetime | None
    episode: str | None
    embedding: Sequence[float] | None
    ttl_seconds: float | None
    if_version: int | None
    supersedes: str | None
    dedupe: bool | None
    idempotency_key: str | None


class SearchMemories(TypedDict, total=False):
    scope: str | Sequence[str] | None
    embedding: Sequence[float] | None
    tags: Sequence[str] | None
    since: str | str | datetime | None
    until: str | str | datetime | None
    include_superseded: bool | None
    limit: int | None


class CreateProposal(Commit, total=False):
    ttl_seconds: float | None


class ListProposals(TypedDict, total=False):
    status: Literal["pending", "accepted", "rejected", "withdrawn", "expired"] | None
    agent: str | None
    path: str | None
    at: int | None
    limit: int | None
    cursor: str | None


class GetProposal(TypedDict, total=False):
    at: int | None


class ValidateProposal(Commit, total=False):
    valid: bool | None


class AcceptProposal(Commit, total=False):
    ops: Sequence[Mapping[str, Any]] | None
    if_versions: Mapping[str, int] | None


class RejectProposal(Commit, total=False):
    pass


class WithdrawProposal(Commit, total=False):
    pass


class GrantAccess(Commit, total=False):
    pass


class ListGrants(TypedDict, total=False):
    at: int | None
    limit: int | None
    cursor: str | None


class RevokeGrant(Commit, total=False):
    pass


class CreateCheckpoint(Commit, total=False):
    pass


class ListCheckpoints(TypedDict, total=False):
    limit: int | None
    cursor: str | None


class GetDiff(TypedDict, total=False):
    from_: str | None
    to: str | None
    prefix: str | None
    limit: int | None
    cursor: str | None


class RestoreWorkflow(Commit, total=False):
    checkpoint: str | None
    at: int | None
    prefix: str | None


class CompactList(Commit, total=False):
    if_version: int | None


class ForkWorkflow(TypedDict, total=False):
    id: str | None
    checkpoint: str | None
    at: int | None
    spec: Mapping[str, Any] | None
    effects: Literal["copy", "none"] | None
    reason: str | None
    correlation_id: str | None
    receipt: str | None
    idempotency_key: str | None


class ListForks(TypedDict, total=False):
    limit: int | None
    cursor: str | None


class EraseField(TypedDict, total=False):
    keep_forks: bool | None
    reason: str | None
    correlation_id: str | None
    receipt: str | None
    idempotency_key: str | None


class ListArtifacts(TypedDict, total=False):
    prefix: str | None
    task: str | None
    producer: str | None
    stale: bool | None
    validation: Literal["valid", "invalid", "none"] | None
    at: int | None
    limit: int | None
    cursor: str | None


class GetArtifact(TypedDict, total=False):
    version: int | None
    at: int | None


class PutArtifact(TypedDict, total=False):
    task: str | None
    from_: Sequence[str] | None
    if_version: int | None
    reason: str | None
    correlation_id: str | None
    receipt: str | None
    idempotency_key: str | None


class GetArtifactContent(TypedDict, total=False):
    version: int | None
    at: int | None


class ListArtifactVersions(TypedDict, total=False):
    limit: int | None
    cursor: str | None


class GetArtifactLineage(TypedDict, total=False):
    version: int | None
    depth: int | None


class ValidateArtifact(Commit, total=False):
    note: str | None


class CreateWebhook(TypedDict, total=False):
    labels: Sequence[str] | Mapping[str, str] | None
    idempotency_key: str | None


class ListWebhooks(TypedDict, total=False):
    limit: int | None
    cursor: str | None


class UpdateWebhook(TypedDict, total=False):
    url: str | None
    events: Sequence[Literal["*", "workflow.*", "task.*", "approval.*", "question.*", "proposal.*", "effect.*", "workflow.completed", "workflow.failed", "workflow.paused", "task.ready", "task.failed", "approval.requested", "approval.decided", "question.asked", "question.answered", "proposal.created", "effect.unknown"]] | None
    labels: Sequence[str] | Mapping[str, str] | None
    enabled: bool | None
    idempotency_key: str | None


class DeleteWebhook(TypedDict, total=False):
    idempotency_key: str | None


class RotateWebhookSecret(TypedDict, total=False):
    overlap_seconds: int | None
    idempotency_key: str | None


class ListWebhookDeliveries(TypedDict, total=False):
    status: Literal["pending", "delivered", "failed"] | None
    limit: int | None
    cursor: str | None


class RetryWebhookDelivery(TypedDict, total=False):
    idempotency_key: str | None


class CreateToken(TypedDict, total=False):
    project: str | None
    workflow: str | None
    act_as: str | Sequence[str] | None
    user: str | Sequence[str] | None
    project_memory: Literal["read", "write"] | None
    admin: bool | None
    ttl_seconds: float | None
    idempotency_key: str | None


class ListTokens(TypedDict, total=False):
    project: str | None
    limit: int | None
    cursor: str | None


class RevokeToken(TypedDict, total=False):
    idempotency_key: str | None


class ImportMemories(TypedDict, total=False):
    idempotency_key: str | None


class ImportWorkflow(TypedDict, total=False):
    id: str | None
    idempotency_key: str | None
