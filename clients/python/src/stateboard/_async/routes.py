# Generated from the routes by `npm run openapi`. Do not edit.
# fmt: off
# mypy: disable-error-code="no-any-return"
from collections.abc import AsyncIterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, Literal

from typing_extensions import Unpack

from .. import arguments, replies
from .caller import AsyncCaller, AsyncListing, AsyncSection


class AsyncArtifactRoutes(AsyncSection):
    def list(self, **options: Unpack[arguments.ListArtifacts]) -> AsyncListing[replies.Artifact]:
        """List the current version of each artifact that you may read."""
        return self._caller._pages("GET W/artifacts", options)

    async def get(self, name: str, **options: Unpack[arguments.GetArtifact]) -> replies.Artifact:
        """Describe a version of an artifact."""
        return await self._caller._query("GET W/artifacts/{name}", options, params={"name": name})

    def versions(self, name: str, **options: Unpack[arguments.ListArtifactVersions]) -> AsyncListing[replies.Artifact]:
        """List an artifact's versions, oldest first."""
        return self._caller._pages("GET W/artifacts/{name}/versions", options, params={"name": name})

    async def lineage(self, name: str, **options: Unpack[arguments.GetArtifactLineage]) -> replies.Lineage:
        """Show what a version was made from, and what was made from it."""
        return await self._caller._query("GET W/artifacts/{name}/lineage", options, params={"name": name})

    async def validate(self, name: str, version: int, status: Literal["valid", "invalid"], **options: Unpack[arguments.ValidateArtifact]) -> replies.ValidateArtifactReply:
        """Mark a version valid or invalid."""
        return await self._caller._write("POST W/artifacts/{name}/validation", options, params={"name": name}, exact={"version": version, "status": status})


class AsyncWorkflowRoutes(AsyncCaller):
    async def status(self) -> replies.Workflow:
        """Sum up a workflow."""
        return await self._query("GET W", {})

    async def purge(self, **options: Unpack[arguments.PurgeWorkflow]) -> replies.Purged:
        """Purge a workflow with all its history."""
        return await self._query("DELETE W", options)

    async def set_status(self, status: Literal["running", "paused", "completed", "failed", "cancelled", "archived"], **options: Unpack[arguments.SetWorkflowStatus]) -> replies.SetWorkflowStatusReply:
        """Set a workflow's status."""
        return await self._write("POST W/status", options, exact={"status": status})

    async def spec(self, **options: Unpack[arguments.GetSpec]) -> replies.VersionedSpec:
        """Read a workflow's spec."""
        return await self._query("GET W/spec", options)

    async def put_spec(self, **options: Unpack[arguments.PutSpec]) -> replies.SpecWritten:
        """Replace a workflow's spec."""
        return await self._write("PUT W/spec", options)

    async def rights(self) -> replies.Rights:
        """Read your roles in a workflow, and what they let you do."""
        return await self._query("GET W/rights", {})

    async def access_table(self, **options: Unpack[arguments.GetAccessTable]) -> replies.AccessTable:
        """List what each member may do at each field pattern."""
        return await self._query("GET W/access", options)

    async def field_rule(self, path: str) -> replies.RuleInForce:
        """Read the rule in force at a path: who reads it, and who writes it."""
        return await self._query("GET W/rules/{path}", {}, params={"path": path})

    async def migrate_workflow(self, **options: Unpack[arguments.MigrateWorkflow]) -> replies.MigrateWorkflowReply:
        """Move a workflow to a later version of its template."""
        return await self._write("POST W/migrate", options)

    async def put(self, path: str, value: Any, **options: Unpack[arguments.PutField]) -> replies.FieldWritten:
        """Set a field."""
        return await self._write("PUT W/fields/{path}", options, params={"path": path}, exact={"value": value})

    async def write(self, path: str, value: Any, **options: Unpack[arguments.WriteField]) -> replies.FieldWritten:
        """Feed a value to a field's reducer."""
        return await self._write("POST W/fields/{path}", options, params={"path": path}, exact={"value": value})

    async def delete(self, path: str, **options: Unpack[arguments.DeleteField]) -> replies.FieldWritten:
        """Delete a field."""
        return await self._query("DELETE W/fields/{path}", options, params={"path": path})

    def fields(self, **options: Unpack[arguments.ListFields]) -> AsyncListing[replies.Field]:
        """List the fields that you may read, by path."""
        return self._pages("GET W/fields", options)

    async def state(self, **options: Unpack[arguments.GetState]) -> replies.State:
        """Read every field that you may, as one consistent snapshot."""
        return await self._query("GET W/state", options)

    def history(self, path: str, **options: Unpack[arguments.ListHistory]) -> AsyncListing[replies.HistoryEntry]:
        """List a field's versions."""
        return self._pages("GET W/history/{path}", options, params={"path": path})

    def items(self, path: str, **options: Unpack[arguments.ListItems]) -> AsyncListing[replies.Item]:
        """List the items of a list field, each with its author."""
        return self._pages("GET W/items/{path}", options, params={"path": path})

    async def commit(self, ops: Sequence[Mapping[str, Any]], **options: Unpack[arguments.Commit]) -> replies.Commit:
        """Apply operations as one atomic commit."""
        return await self._write("POST W/commits", options, exact={"ops": ops})

    def audit(self, **options: Unpack[arguments.ListAudit]) -> AsyncListing[replies.AuditEntry]:
        """List a workflow's commits, as you may see them."""
        return self._pages("GET W/audit", options)

    async def verify_audit(self, **options: Unpack[arguments.VerifyAudit]) -> replies.Verdict:
        """Verify the audit log, history and current state."""
        return await self._query("GET W/audit/verify", options)

    def refusals(self, **options: Unpack[arguments.ListRefusals]) -> AsyncListing[replies.Refusal]:
        """List the latest refused attempts, oldest first."""
        return self._pages("GET W/refusals", options)

    async def create_task(self, id: str, **options: Unpack[arguments.CreateTask]) -> replies.CreateTaskReply:
        """Create a task."""
        return await self._write("POST W/tasks", options, exact={"id": id})

    def tasks(self, **options: Unpack[arguments.ListTasks]) -> AsyncListing[replies.ListedTask]:
        """List tasks, by id."""
        return self._pages("GET W/tasks", options)

    async def task(self, id: str, **options: Unpack[arguments.GetTask]) -> replies.Task:
        """Read a task."""
        return await self._query("GET W/tasks/{task}", options, params={"task": id})

    async def edit_task(self, id: str, **options: Unpack[arguments.EditTask]) -> replies.EditTaskReply:
        """Replan a task."""
        return await self._write("PATCH W/tasks/{task}", options, params={"task": id})

    def task_errors(self, id: str, **options: Unpack[arguments.ListTaskErrors]) -> AsyncListing[replies.TaskError]:
        """List every error of a task, oldest first."""
        return self._pages("GET W/tasks/{task}/errors", options, params={"task": id})

    async def cancel_task(self, id: str, **options: Unpack[arguments.CancelTask]) -> replies.CancelTaskReply:
        """Cancel a task."""
        return await self._write("POST W/tasks/{task}/cancel", options, params={"task": id})

    async def reopen_task(self, id: str, **options: Unpack[arguments.ReopenTask]) -> replies.ReopenTaskReply:
        """Reopen a finished task."""
        return await self._write("POST W/tasks/{task}/reopen", options, params={"task": id})

    async def claim(self, id: str, **options: Unpack[arguments.ClaimTask]) -> replies.ClaimTaskReply:
        """Claim a task."""
        return await self._write("POST W/tasks/{task}/claim", options, params={"task": id})

    async def heartbeat_task(self, id: str, **options: Unpack[arguments.HeartbeatTask]) -> replies.HeartbeatTaskReply:
        """Extend a lease."""
        return await self._write("POST W/tasks/{task}/heartbeat", options, params={"task": id})

    async def complete_task(self, id: str, **options: Unpack[arguments.CompleteTask]) -> replies.CompleteTaskReply:
        """Complete a task, and write its outputs."""
        return await self._write("POST W/tasks/{task}/complete", options, params={"task": id})

    async def fail_task(self, id: str, error: Mapping[str, Any], **options: Unpack[arguments.FailTask]) -> replies.FailTaskReply:
        """Report a failed attempt."""
        return await self._write("POST W/tasks/{task}/fail", options, params={"task": id}, exact={"error": error})

    async def release_task(self, id: str, **options: Unpack[arguments.ReleaseTask]) -> replies.ReleaseTaskReply:
        """Give a task back."""
        return await self._write("POST W/tasks/{task}/release", options, params={"task": id})

    async def send_back(self, id: str, feedback: Any, **options: Unpack[arguments.SendBack]) -> replies.SendBackReply:
        """Send reviewed work back."""
        return await self._write("POST W/tasks/{task}/send-back", options, params={"task": id}, exact={"feedback": feedback})

    async def lock_resources(self, id: str, resources: Sequence[str], **options: Unpack[arguments.LockResources]) -> replies.LockResourcesReply:
        """Lock more resources."""
        return await self._write("POST W/tasks/{task}/lock", options, params={"task": id}, exact={"resources": resources})

    def locks(self, **options: Unpack[arguments.ListLocks]) -> AsyncListing[replies.Lock]:
        """List the resources that running tasks hold, by task."""
        return self._pages("GET W/locks", options)

    async def offer_handoff(self, id: str, to: Sequence[str], summary: str, **options: Unpack[arguments.OfferHandoff]) -> replies.OfferHandoffReply:
        """Offer a task to another agent."""
        return await self._write("POST W/tasks/{task}/handoff", options, params={"task": id}, exact={"to": to, "summary": summary})

    async def accept_handoff(self, id: str, **options: Unpack[arguments.AcceptHandoff]) -> replies.AcceptHandoffReply:
        """Accept a handoff."""
        return await self._write("POST W/tasks/{task}/handoff/accept", options, params={"task": id})

    async def decline_handoff(self, id: str, **options: Unpack[arguments.DeclineHandoff]) -> replies.DeclineHandoffReply:
        """Decline a handoff."""
        return await self._write("POST W/tasks/{task}/handoff/decline", options, params={"task": id})

    def budgets(self, **options: Unpack[arguments.ListBudgets]) -> AsyncListing[replies.Budget]:
        """List the budgets of the workflow or of a task."""
        return self._pages("GET W/budgets", options)

    async def budget(self, name: str, **options: Unpack[arguments.GetBudget]) -> replies.Budget:
        """Read a budget."""
        return await self._query("GET W/budgets/{name}", options, params={"name": name})

    async def spend_budget(self, name: str, amount: float | Decimal, **options: Unpack[arguments.SpendBudget]) -> replies.SpendBudgetReply:
        """Spend from a budget."""
        return await self._write("POST W/budgets/{name}/spend", options, params={"name": name}, exact={"amount": amount})

    async def reserve_budget(self, name: str, amount: float | Decimal, **options: Unpack[arguments.ReserveBudget]) -> replies.ReserveBudgetReply:
        """Reserve from a budget."""
        return await self._write("POST W/budgets/{name}/reserve", options, params={"name": name}, exact={"amount": amount})

    async def settle_budget(self, name: str, amount: float | Decimal, reservation: str, **options: Unpack[arguments.SettleBudget]) -> replies.SettleBudgetReply:
        """Settle a reservation."""
        return await self._write("POST W/budgets/{name}/settle", options, params={"name": name}, exact={"amount": amount, "reservation": reservation})

    def reservations(self, name: str, **options: Unpack[arguments.ListReservations]) -> AsyncListing[replies.Reservation]:
        """List a budget's reservations, oldest first."""
        return self._pages("GET W/budgets/{name}/reservations", options, params={"name": name})

    def costs(self, **options: Unpack[arguments.ListCosts]) -> AsyncListing[replies.Cost]:
        """List what each task or agent has spent."""
        return self._pages("GET W/costs", options)

    async def request_approval(self, id: str, title: str, approvers: Sequence[str], **options: Unpack[arguments.RequestApproval]) -> replies.RequestApprovalReply:
        """Ask for an approval."""
        return await self._write("POST W/approvals", options, exact={"id": id, "title": title, "approvers": approvers})

    def approvals(self, **options: Unpack[arguments.ListApprovals]) -> AsyncListing[replies.Approval]:
        """List approvals, by id."""
        return self._pages("GET W/approvals", options)

    async def approval(self, id: str, **options: Unpack[arguments.GetApproval]) -> replies.Approval:
        """Read an approval."""
        return await self._query("GET W/approvals/{approval}", options, params={"approval": id})

    async def decide(self, id: str, decision: Literal["approve", "reject"], **options: Unpack[arguments.DecideApproval]) -> replies.DecideApprovalReply:
        """Approve or reject."""
        return await self._write("POST W/approvals/{approval}/decision", options, params={"approval": id}, exact={"decision": decision})

    async def begin_effect(self, id: str, **options: Unpack[arguments.BeginEffect]) -> replies.BeginEffectReply:
        """Record an effect before you do it."""
        return await self._write("POST W/effects", options, exact={"id": id})

    def effects(self, **options: Unpack[arguments.ListEffects]) -> AsyncListing[replies.Effect]:
        """List the effects that you may read, by id."""
        return self._pages("GET W/effects", options)

    async def finish_effect(self, id: str, status: Literal["succeeded", "failed", "unknown"], token: str, **options: Unpack[arguments.FinishEffect]) -> replies.FinishEffectReply:
        """Report how an effect ended."""
        return await self._write("POST W/effects/{effect}/finish", options, params={"effect": id}, exact={"status": status, "token": token})

    async def resolve_effect(self, id: str, status: Literal["succeeded", "failed"], reason: str, **options: Unpack[arguments.ResolveEffect]) -> replies.ResolveEffectReply:
        """Say whether a doubtful effect happened."""
        return await self._write("POST W/effects/{effect}/resolve", options, params={"effect": id}, exact={"status": status, "reason": reason})

    async def effect(self, id: str, **options: Unpack[arguments.GetEffect]) -> replies.Effect:
        """Read an effect, with its reports."""
        return await self._query("GET W/effects/{effect}", options, params={"effect": id})

    async def ask_question(self, id: str, to: Sequence[str], title: str, **options: Unpack[arguments.AskQuestion]) -> replies.AskQuestionReply:
        """Ask a question."""
        return await self._write("POST W/questions", options, exact={"id": id, "to": to, "title": title})

    def questions(self, **options: Unpack[arguments.ListQuestions]) -> AsyncListing[replies.Question]:
        """List questions, by id."""
        return self._pages("GET W/questions", options)

    async def answer(self, id: str, value: Any, **options: Unpack[arguments.AnswerQuestion]) -> replies.AnswerQuestionReply:
        """Answer a question."""
        return await self._write("POST W/questions/{question}/answer", options, params={"question": id}, exact={"value": value})

    async def withdraw_question(self, id: str, **options: Unpack[arguments.WithdrawQuestion]) -> replies.WithdrawQuestionReply:
        """Withdraw a question."""
        return await self._write("POST W/questions/{question}/withdraw", options, params={"question": id})

    async def question(self, id: str, **options: Unpack[arguments.GetQuestion]) -> replies.Question:
        """Read a question, or wait for its answer."""
        return await self._query("GET W/questions/{question}", options, params={"question": id})

    async def send_message(self, to: Sequence[str], type: str, body: Any, **options: Unpack[arguments.SendMessage]) -> replies.SendMessageReply:
        """Send a message."""
        return await self._write("POST W/messages", options, exact={"to": to, "type": type, "body": body})

    def messages(self, **options: Unpack[arguments.ListMessages]) -> AsyncListing[replies.Message]:
        """List the messages that you sent or were sent, oldest first."""
        return self._pages("GET W/messages", options)

    def inbox(self, **options: Unpack[arguments.ListInbox]) -> AsyncListing[replies.Message]:
        """List the messages that you have not acknowledged, oldest first."""
        return self._pages("GET W/inbox", options)

    async def acknowledge_message(self, id: str, **options: Unpack[arguments.AcknowledgeMessage]) -> replies.AcknowledgeMessageReply:
        """Acknowledge a message."""
        return await self._write("POST W/messages/{message}/ack", options, params={"message": id})

    async def message(self, id: str, **options: Unpack[arguments.GetMessage]) -> replies.TrackedMessage:
        """Read a message, and who has acknowledged it."""
        return await self._query("GET W/messages/{message}", options, params={"message": id})

    async def context(self, max_tokens: int, **options: Unpack[arguments.GetContext]) -> replies.Context:
        """Get prompt-ready text for your task, within a token budget."""
        return await self._write("POST W/context", options, exact={"maxTokens": max_tokens})

    async def receipt(self, id: str) -> replies.Receipt:
        """Read which versions a context view showed."""
        return await self._query("GET W/receipts/{receipt}", {}, params={"receipt": id})

    async def explain_commit(self, seq: int, **options: Unpack[arguments.ExplainCommit]) -> replies.Explanation:
        """Explain a commit: its reason, what the agent saw, and who wrote that."""
        return await self._query("GET W/explain/{seq}", options, params={"seq": seq})

    def trace(self, **options: Unpack[arguments.ListTrace]) -> AsyncListing[replies.Step]:
        """List the commits of a task, an agent or a correlation id, each with its evidence."""
        return self._pages("GET W/trace", options)

    async def promote_field(self, path: str, scope: str, **options: Unpack[arguments.PromoteField]) -> replies.MemoryWritten:
        """Make a memory of a field."""
        return await self._write("POST W/promote", options, exact={"path": path, "scope": scope})

    async def create_proposal(self, ops: Sequence[Mapping[str, Any]], **options: Unpack[arguments.CreateProposal]) -> replies.CreateProposalReply:
        """Propose a change, or ask for access."""
        return await self._write("POST W/proposals", options, exact={"ops": ops})

    def proposals(self, **options: Unpack[arguments.ListProposals]) -> AsyncListing[replies.Proposal]:
        """List proposals and the writes that lost a conflict, oldest first."""
        return self._pages("GET W/proposals", options)

    async def proposal(self, id: str, **options: Unpack[arguments.GetProposal]) -> replies.Proposal:
        """Read a proposal beside the current values."""
        return await self._query("GET W/proposals/{proposal}", options, params={"proposal": id})

    async def validate_proposal(self, id: str, **options: Unpack[arguments.ValidateProposal]) -> replies.ValidateProposalReply:
        """Check a proposal and record the verdict."""
        return await self._write("POST W/proposals/{proposal}/validate", options, params={"proposal": id})

    async def accept_proposal(self, id: str, **options: Unpack[arguments.AcceptProposal]) -> replies.AcceptProposalReply:
        """Accept a proposal, as it is or merged."""
        return await self._write("POST W/proposals/{proposal}/accept", options, params={"proposal": id})

    async def reject_proposal(self, id: str, **options: Unpack[arguments.RejectProposal]) -> replies.RejectProposalReply:
        """Reject a proposal."""
        return await self._write("POST W/proposals/{proposal}/reject", options, params={"proposal": id})

    async def withdraw_proposal(self, id: str, **options: Unpack[arguments.WithdrawProposal]) -> replies.WithdrawProposalReply:
        """Withdraw your proposal."""
        return await self._write("POST W/proposals/{proposal}/withdraw", options, params={"proposal": id})

    async def grant_access(self, agent: str, pattern: str, access: Literal["read", "write"], ttl_seconds: float, **options: Unpack[arguments.GrantAccess]) -> replies.GrantAccessReply:
        """Grant access for a time."""
        return await self._write("POST W/grants", options, exact={"agent": agent, "pattern": pattern, "access": access, "ttlSeconds": ttl_seconds})

    def grants(self, **options: Unpack[arguments.ListGrants]) -> AsyncListing[replies.Grant]:
        """List the live grants."""
        return self._pages("GET W/grants", options)

    async def revoke_grant(self, agent: str, pattern: str, access: Literal["read", "write"], **options: Unpack[arguments.RevokeGrant]) -> replies.RevokeGrantReply:
        """End a grant early."""
        return await self._write("POST W/grants/revoke", options, exact={"agent": agent, "pattern": pattern, "access": access})

    async def create_checkpoint(self, name: str, **options: Unpack[arguments.CreateCheckpoint]) -> replies.CreateCheckpointReply:
        """Name the present state."""
        return await self._write("POST W/checkpoints", options, exact={"name": name})

    def checkpoints(self, **options: Unpack[arguments.ListCheckpoints]) -> AsyncListing[replies.Checkpoint]:
        """List the checkpoints, oldest first."""
        return self._pages("GET W/checkpoints", options)

    def diff(self, **options: Unpack[arguments.GetDiff]) -> AsyncListing[replies.Difference]:
        """List the readable fields that differ between two points, by path."""
        return self._pages("GET W/diff", options)

    async def restore_workflow(self, **options: Unpack[arguments.RestoreWorkflow]) -> replies.RestoreWorkflowReply:
        """Put the fields back as they were."""
        return await self._write("POST W/restore", options)

    async def compact_list(self, path: str, through_seq: int, summary: Any, **options: Unpack[arguments.CompactList]) -> replies.CompactListReply:
        """Replace a list's older items with a summary."""
        return await self._write("POST W/compact", options, exact={"path": path, "throughSeq": through_seq, "summary": summary})

    async def fork(self, **options: Unpack[arguments.ForkWorkflow]) -> replies.Fork:
        """Start a new workflow from a point of this one."""
        return await self._write("POST W/fork", options)

    def forks(self, **options: Unpack[arguments.ListForks]) -> AsyncListing[replies.Fork]:
        """List the workflow's forks and theirs, oldest first."""
        return self._pages("GET W/forks", options)

    async def erase_field(self, path: str, **options: Unpack[arguments.EraseField]) -> replies.EraseFieldReply:
        """Forget every value that a field has held."""
        return await self._write("POST W/erase", options, exact={"path": path})

    def export(self) -> AsyncIterator[bytes]:
        """Export a whole workflow, with its history and artifacts."""
        return self._download("GET W/export", {})


class AsyncMemoryRoutes(AsyncSection):
    def list(self, scope: str, **options: Unpack[arguments.ListMemories]) -> AsyncListing[replies.Memory]:
        """List a scope's memories, oldest first."""
        return self._caller._pages("GET /v1/memories", options, exact={"scope": scope})

    async def forget_scope(self, scope: str, **options: Unpack[arguments.ForgetScope]) -> replies.MemoriesForgotten:
        """Forget every memory of a scope."""
        return await self._caller._query("DELETE /v1/memories", options, exact={"scope": scope})

    async def remember_many(self, scope: str, items: Sequence[Mapping[str, Any]], **options: Unpack[arguments.CreateMemories]) -> replies.MemoriesWritten:
        """Remember many things in one scope, all or none."""
        return await self._caller._write("POST /v1/memories/batch", options, exact={"scope": scope, "items": items})

    async def update(self, memory_id: str, **options: Unpack[arguments.UpdateMemory]) -> replies.MemoryWritten:
        """Correct a memory."""
        return await self._caller._write("PUT /v1/memories/{memoryId}", options, params={"memoryId": memory_id})

    async def get(self, memory_id: str) -> replies.Memory:
        """Read a memory."""
        return await self._caller._query("GET /v1/memories/{memoryId}", {}, params={"memoryId": memory_id})

    def export(self, scope: str) -> AsyncIterator[bytes]:
        """Export a scope, one memory a line."""
        return self._caller._download("GET /v1/memories/export", {}, exact={"scope": scope})


class AsyncBoardRoutes(AsyncCaller):
    def workflows(self, **options: Unpack[arguments.ListWorkflows]) -> AsyncListing[replies.Workflow]:
        """List your workflows, newest first."""
        return self._pages("GET /v1/workflows", options)

    async def purge_workflows(self, label: str, **options: Unpack[arguments.PurgeWorkflows]) -> replies.Purged:
        """Purge every workflow with a label."""
        return await self._query("DELETE /v1/workflows", options, exact={"label": label})

    def purges(self, **options: Unpack[arguments.ListPurges]) -> AsyncListing[replies.Purge]:
        """List the project's purged workflows, each with its last audit hash."""
        return self._pages("GET /v1/purges", options)

    async def put_template(self, name: str, spec: Mapping[str, Any], **options: Unpack[arguments.PutTemplate]) -> replies.TemplateWritten:
        """Add a version of a template."""
        return await self._write("PUT /v1/templates/{name}", options, params={"name": name}, exact={"spec": spec})

    async def template(self, name: str, **options: Unpack[arguments.GetTemplate]) -> replies.Template:
        """Read a version of a template."""
        return await self._query("GET /v1/templates/{name}", options, params={"name": name})

    def templates(self, **options: Unpack[arguments.ListTemplates]) -> AsyncListing[replies.TemplateSummary]:
        """List the project's templates, each with its latest version."""
        return self._pages("GET /v1/templates", options)

    async def migrate_workflows(self, name: str, **options: Unpack[arguments.MigrateWorkflows]) -> replies.StartedJob:
        """Start a job that migrates every open workflow of a template."""
        return await self._write("POST /v1/templates/{name}/migrate", options, params={"name": name})

    async def job(self, job: str, **options: Unpack[arguments.GetJob]) -> replies.MigrationJob:
        """Read how far a migration of many workflows has come."""
        return await self._query("GET /v1/jobs/{job}", options, params={"job": job})

    def tasks(self, **options: Unpack[arguments.ListProjectTasks]) -> AsyncListing[replies.ProjectTask]:
        """List the tasks of all your workflows."""
        return self._pages("GET /v1/tasks", options)

    def stats(self, **options: Unpack[arguments.ListStats]) -> AsyncListing[replies.Stats]:
        """Sum up the outcomes, costs and durations of your workflows."""
        return self._pages("GET /v1/stats", options)

    def attention(self, **options: Unpack[arguments.ListAttention]) -> AsyncListing[replies.AttentionItem]:
        """List the approvals, questions, doubtful effects, proposals and handoffs that wait for you, oldest first."""
        return self._pages("GET /v1/attention", options)

    async def claim(self, **options: Unpack[arguments.ClaimNextTask]) -> replies.ClaimNextReply | None:
        """Claim your best ready task, in any workflow."""
        return await self._write("POST /v1/claims", options)

    def quotas(self, **options: Unpack[arguments.ListQuotas]) -> AsyncListing[replies.Quota]:
        """List the project's quotas, by name."""
        return self._pages("GET /v1/quotas", options)

    async def quota(self, name: str) -> replies.Quota:
        """Read a quota."""
        return await self._query("GET /v1/quotas/{name}", {}, params={"name": name})

    async def put_quota(self, name: str, limit: float | Decimal, window_seconds: float, **options: Unpack[arguments.PutQuota]) -> replies.Quota:
        """Create or change a quota."""
        return await self._write("PUT /v1/quotas/{name}", options, params={"name": name}, exact={"limit": limit, "windowSeconds": window_seconds})

    async def delete_quota(self, name: str, **options: Unpack[arguments.DeleteQuota]) -> replies.Ok:
        """Delete a quota."""
        return await self._query("DELETE /v1/quotas/{name}", options, params={"name": name})

    async def take_quota(self, name: str, **options: Unpack[arguments.TakeQuota]) -> replies.Quota:
        """Take from a quota."""
        return await self._write("POST /v1/quotas/{name}/take", options, params={"name": name})

    async def block_quota(self, name: str, seconds: float, **options: Unpack[arguments.BlockQuota]) -> replies.Quota:
        """Pass on a provider's own 429."""
        return await self._write("POST /v1/quotas/{name}/block", options, params={"name": name}, exact={"seconds": seconds})

    async def unblock_quota(self, name: str, **options: Unpack[arguments.UnblockQuota]) -> replies.Quota:
        """End a quota's block."""
        return await self._query("DELETE /v1/quotas/{name}/block", options, params={"name": name})

    async def create_webhook(self, url: str, events: Sequence[Literal["*", "workflow.*", "task.*", "approval.*", "question.*", "proposal.*", "effect.*", "workflow.completed", "workflow.failed", "workflow.paused", "task.ready", "task.failed", "approval.requested", "approval.decided", "question.asked", "question.answered", "proposal.created", "effect.unknown"]], **options: Unpack[arguments.CreateWebhook]) -> replies.WebhookWithSecret:
        """Create a webhook."""
        return await self._write("POST /v1/webhooks", options, exact={"url": url, "events": events})

    def webhooks(self, **options: Unpack[arguments.ListWebhooks]) -> AsyncListing[replies.Webhook]:
        """List a project's webhooks."""
        return self._pages("GET /v1/webhooks", options)

    async def webhook(self, webhook_id: str) -> replies.Webhook:
        """Read a webhook."""
        return await self._query("GET /v1/webhooks/{webhookId}", {}, params={"webhookId": webhook_id})

    async def update_webhook(self, webhook_id: str, **options: Unpack[arguments.UpdateWebhook]) -> replies.Webhook:
        """Change, enable or disable a webhook."""
        return await self._write("PATCH /v1/webhooks/{webhookId}", options, params={"webhookId": webhook_id})

    async def delete_webhook(self, webhook_id: str, **options: Unpack[arguments.DeleteWebhook]) -> replies.Webhook:
        """Delete a webhook and its deliveries."""
        return await self._query("DELETE /v1/webhooks/{webhookId}", options, params={"webhookId": webhook_id})

    async def rotate_webhook_secret(self, webhook_id: str, **options: Unpack[arguments.RotateWebhookSecret]) -> replies.WebhookWithSecret:
        """Give a webhook a new secret."""
        return await self._write("POST /v1/webhooks/{webhookId}/rotate", options, params={"webhookId": webhook_id})

    def webhook_deliveries(self, webhook_id: str, **options: Unpack[arguments.ListWebhookDeliveries]) -> AsyncListing[replies.WebhookDelivery]:
        """List a webhook's deliveries, newest first."""
        return self._pages("GET /v1/webhooks/{webhookId}/deliveries", options, params={"webhookId": webhook_id})

    async def retry_webhook_delivery(self, webhook_id: str, delivery: str, **options: Unpack[arguments.RetryWebhookDelivery]) -> replies.WebhookDelivery:
        """Send a delivery again."""
        return await self._query("POST /v1/webhooks/{webhookId}/deliveries/{delivery}/retry", options, params={"webhookId": webhook_id, "delivery": delivery})

    async def create_token(self, agent: str, **options: Unpack[arguments.CreateToken]) -> replies.NewToken:
        """Mint a token."""
        return await self._write("POST /v1/tokens", options, exact={"agent": agent})

    def tokens(self, **options: Unpack[arguments.ListTokens]) -> AsyncListing[replies.Token]:
        """List a project's tokens that are not revoked."""
        return self._pages("GET /v1/tokens", options)

    async def revoke_token(self, token_id: str, **options: Unpack[arguments.RevokeToken]) -> replies.Token:
        """Revoke a token."""
        return await self._query("DELETE /v1/tokens/{tokenId}", options, params={"tokenId": token_id})

    async def whoami(self) -> replies.Identity:
        """Say who the request acts as."""
        return await self._query("GET /v1/whoami", {})

    async def health(self) -> replies.Ok:
        """Say that the process is alive."""
        return await self._query("GET /healthz", {})

    async def readiness(self) -> replies.Ok:
        """Say whether the database answers."""
        return await self._query("GET /readyz", {})
