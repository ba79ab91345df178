import { Approval } from "../approvals/records.js";
import type { Change, Draft } from "../commit/draft.js";
import { Effect } from "../effects/records.js";
import { Proposal } from "../fields/proposal-record.js";
import { Origin } from "../history/origin.js";
import { Question } from "../questions/records.js";
import type { RecordKind } from "../state/records.js";
import { type QueueMeta, Task, type TaskMeta, TaskQueue, assigneesOf } from "../tasks/records.js";
import { Workflow } from "../workflow/records.js";

export const eventTypes = [
  "workflow.completed",
  "workflow.failed",
  "workflow.paused",
  "task.ready",
  "task.failed",
  "approval.requested",
  "approval.decided",
  "question.asked",
  "question.answered",
  "proposal.created",
  "effect.unknown",
] as const;
export type EventType = (typeof eventTypes)[number];

export interface CommitEvent {
  readonly type: EventType;
  /** The id of the task, approval, question, proposal or effect. */
  readonly subject: string | undefined;
}

/** The event that a record raises when it takes on a status. */
const eventsByStatus = new Map<RecordKind, Readonly<Record<string, EventType>>>([
  [Workflow, { completed: "workflow.completed", failed: "workflow.failed", paused: "workflow.paused" }],
  [Task, { ready: "task.ready", failed: "task.failed" }],
  [Approval, { pending: "approval.requested", approved: "approval.decided", rejected: "approval.decided" }],
  [Question, { pending: "question.asked", answered: "question.answered" }],
  [Proposal, { pending: "proposal.created" }],
  [Effect, { unknown: "effect.unknown" }],
]);

/** What webhooks are told of a decided commit. */
export function eventsOf({ ledger }: Draft): CommitEvent[] {
  const events: CommitEvent[] = [];
  let hasReopenedQueue = false;
  for (const change of ledger.changes.values()) {
    // What a fork's first commit holds has happened in its origin.
    if (change.kind === Origin && !change.before) return [];
    if (change.kind === TaskQueue) hasReopenedQueue ||= isReopened(change as Change<QueueMeta>);
    const byStatus = eventsByStatus.get(change.kind);
    if (!byStatus) continue;
    const { before, after } = change as Change<{ status: string }>;
    const type = after && byStatus[after.meta.status];
    if (!type) continue;
    if (
      before?.meta.status !== after.meta.status ||
      (type === "task.ready" && isReassigned(change as Change<TaskMeta>))
    )
      events.push({ type, subject: change.kind === Workflow ? undefined : change.key });
  }
  // A worker that was woken during the pause found nothing to claim.
  if (hasReopenedQueue) events.push({ type: "task.ready", subject: undefined });
  return events;
}

function isReopened({ before, after }: Change<QueueMeta>): boolean {
  return before?.meta.open === false && after?.meta.open === true;
}

function isReassigned({ before, after }: Change<TaskMeta>): boolean {
  return String(before && assigneesOf(before.meta)) !== String(after && assigneesOf(after.meta));
}
