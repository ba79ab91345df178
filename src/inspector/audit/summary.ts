import type { Schemas } from "../../client/index.js";
import { amount } from "../ui/format.js";

type Operation = Schemas["AuditOperation"];

const NAMED_OPERATIONS = 3;

/** `%` is the subject. After a colon stands the outcome, where the operation's name alone does not tell it. */
const PHRASES = new Map(
  Object.entries({
    write: "wrote %",
    patch: "changed %",
    delete: "deleted %",
    erase: "erased %",
    compact: "compacted %",
    restore: "restored %",
    expire: "% expired",
    "expire.items": "items of % expired",
    "approval.request": "asked for approval %",
    "approval.decide:approve": "approved %",
    "approval.decide:reject": "rejected %",
    "approval.use": "used approval %",
    "approval.expire": "approval % expired",
    "approval.stale": "approval % went stale",
    "artifact.put": "stored %",
    "artifact.validate": "checked %",
    "artifact.stale": "% went stale",
    "budget.spend": "spent %",
    "budget.reserve": "reserved %",
    "budget.settle": "settled a reservation at %",
    "budget.release": "released %",
    "budget.limit": "set a limit on %",
    "checkpoint.create": "made checkpoint %",
    "effect.begin": "began effect %",
    "effect.finish": "reported on effect %",
    "effect.resolve:succeeded": "found that % happened",
    "effect.resolve:failed": "found that % did not happen",
    "effect.unknown": "the outcome of % became unknown",
    grant: "granted access",
    "grant.revoke": "revoked a grant",
    "grant.expire": "a grant expired",
    "message.send": "sent a message",
    "message.ack": "acknowledged a message",
    "proposal.create": "proposed a change %",
    "proposal.accept": "accepted a proposal",
    "proposal.reject": "rejected a proposal",
    "proposal.validate": "checked a proposal",
    "proposal.withdraw": "withdrew a proposal",
    "proposal.expire": "a proposal expired",
    "question.ask": "asked question %",
    "question.answer": "answered question %",
    "question.withdraw": "withdrew question %",
    "question.expire": "question % expired",
    "spec.update": "changed the spec",
    "task.create": "created task %",
    "task.edit": "edited task %",
    "task.claim": "claimed task %",
    "task.resume": "resumed task %",
    "task.lock": "took locks for task %",
    "task.release": "released task %",
    "task.complete": "completed task %",
    "task.fail": "failed at task %",
    "task.cancel": "cancelled task %",
    "task.reopen": "reopened task %",
    "task.sendBack": "sent back task %",
    "task.escalate": "escalated task %",
    "task.handoff": "offered task %",
    "task.handoff.accept": "took over task %",
    "task.handoff.decline": "declined task %",
    "task.expire": "the lease on task % ran out",
    "task.ready": "task % became ready",
    "task.block": "task % became blocked",
    "task.stale": "task % went stale",
    "workflow.create": "created the workflow",
    "workflow.fork": "forked the workflow",
    "workflow.import": "imported the workflow",
    "workflow.migrate": "migrated the workflow",
    "workflow.restore": "restored an earlier state",
    "workflow.status:running": "resumed the workflow",
    "workflow.status:paused": "paused the workflow",
    "workflow.status:completed": "completed the workflow",
    "workflow.status:cancelled": "cancelled the workflow",
    "workflow.status:failed": "ended the workflow as failed",
  }),
);

/** What an operation acted on. */
export function subjectOf(operation: Operation): string {
  const { op, path, approval, effect, question, name, task, ops } = operation;
  const proposed = Array.isArray(ops) ? (ops[0] as Operation | undefined)?.path : undefined;
  return (
    [path, op.startsWith("effect.") ? effect : approval, question, proposed, name, task].find(
      (member) => typeof member === "string",
    ) ?? ""
  );
}

/** An operation without a phrase goes by its name. */
function phraseOf(operation: Operation): string {
  const { op, decision, status } = operation;
  const phrase = PHRASES.get(`${op}:${String(decision ?? status)}`) ?? PHRASES.get(op) ?? `${op} %`;
  const subject = subjectOf(operation);
  const lead =
    operation.amount !== undefined ? `${amount(operation.amount)} ` : op === "proposal.create" ? "to " : "";
  return phrase.replace("%", () => subject && lead + subject).trim();
}

/** A commit in a person's words. Its costs, and what it only set off, come last. */
export function summarize(ops: readonly Operation[]): string {
  const rank = ({ op, automatic }: Operation): number => (automatic ? 2 : op.startsWith("budget.") ? 1 : 0);
  const named = ops
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, NAMED_OPERATIONS)
    .map(phraseOf);
  return named.join(", ") + (ops.length > named.length ? ` and ${ops.length - named.length} more` : "");
}
