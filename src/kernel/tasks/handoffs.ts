import { z } from "zod";
import type { Access } from "../access/access.js";
import type { Draft } from "../commit/draft.js";
import { defineOperation } from "../commit/operation.js";
import { requireSeenTime, seenTime } from "../commit/seen-time.js";
import type { Json } from "../json/index.js";
import { taskLimits } from "../limits.js";
import { Refusal, quote } from "../refusal.js";
import * as schemas from "../schemas.js";
import { leaseInput, requireRunning } from "./claim.js";
import { taskReply } from "./describe.js";
import { grantLease } from "./grant.js";
import { heldShape, requireHolder } from "./holder.js";
import { invalidTransition, metaOf } from "./lookup.js";
import { assignees } from "./plan.js";
import { Handoff, type HandoffMeta, type TaskMeta, namesOneAgent } from "./records.js";
import { claimSchema, taskSchema } from "./reply-schemas.js";
import { withText } from "./texts.js";
import { saveTask } from "./transitions.js";

const entries = z.array(schemas.prose).max(taskLimits.handoffEntries).optional();

export function isOfferedTo(access: Access, { from, to }: HandoffMeta): boolean {
  return access.agent !== from && access.isNamedBy(to);
}

export const offerHandoff = defineOperation({
  name: "task.handoff",
  description:
    "Offers the task to others, in place of any earlier offer. The sender holds it until one accepts.",
  input: {
    ...heldShape,
    to: assignees,
    summary: z.string().min(1, "must say where the work stands"),
    openQuestions: entries,
    references: entries.describe("Field paths, `artifact:NAME`, or anything else worth reading."),
    context: schemas.jsonValue.optional(),
  },
  result: taskSchema,
  allowedWhile: "paused",
  async apply(draft, { task: id, token, to, summary, openQuestions = [], references = [], context }) {
    const { meta } = await requireHolder(draft, { task: id, token });
    requireRecipients(draft.access, to);
    const note: Json = { summary, openQuestions, references, ...(context === undefined ? {} : { context }) };
    await draft.put(Handoff, id, {
      meta: { status: "pending", from: draft.actor.agent, to, offeredAt: draft.now },
    });
    await saveTask(
      draft,
      id,
      { ...(await withText(draft, id, meta, "handoff", note)), handoff: "pending" },
      "task.handoff",
    );
    return taskReply(draft, id);
  },
});

export const acceptHandoff = defineOperation({
  name: "task.handoff.accept",
  description: "Takes over the task with a new lease. The sender's token dies in the same commit.",
  input: { task: schemas.name, ...leaseInput },
  result: claimSchema,
  async apply(draft, { task: id, leaseSeconds }) {
    requireRunning(draft);
    return grantLease(draft, id, await answer(draft, id, "accepted"), {
      op: "task.handoff.accept",
      leaseSeconds,
    });
  },
});

export const declineHandoff = defineOperation({
  name: "task.handoff.decline",
  description: "Ends the offer. The sender keeps the task, and may itself decline to withdraw the offer.",
  input: { task: schemas.name, reason: schemas.prose.optional(), ifOfferedAt: seenTime("offeredAt") },
  result: taskSchema,
  allowedWhile: "paused",
  async apply(draft, { task: id, reason, ifOfferedAt }) {
    await saveTask(
      draft,
      id,
      await answer(draft, id, "declined", reason, ifOfferedAt),
      "task.handoff.decline",
    );
    return taskReply(draft, id);
  },
});

function requireRecipients(access: Access, to: readonly string[]): void {
  for (const name of to.filter(namesOneAgent)) {
    if (name !== access.agent && access.of(name).isMember) continue;
    const problem = name === access.agent ? "holds the task already" : "is no member of this workflow";
    throw new Refusal("invalid_request", `to: ${quote(name)} ${problem}. Name another agent, or a role.`);
  }
}

async function answer(
  draft: Draft,
  id: string,
  decision: "accepted" | "declined",
  reason?: string,
  ifOfferedAt?: string,
): Promise<TaskMeta> {
  const { access } = draft;
  const meta = await metaOf(draft, id);
  const offer = (await draft.state.get(Handoff, id))?.meta;
  if (offer?.status !== "pending")
    throw invalidTransition(
      id,
      meta,
      offer ? `and its handoff was ${offer.status}` : "and no handoff is on offer",
    );
  const withdraws = decision === "declined" && access.agent === offer.from;
  if (!withdraws && !isOfferedTo(access, offer)) {
    throw new Refusal(
      "forbidden",
      `${quote(offer.from)} offered task ${quote(id)} to ${offer.to.join(", ")}, not to you.`,
      { task: id },
    );
  }
  requireSeenTime(ifOfferedAt, offer.offeredAt, `The handoff of task ${quote(id)}`);
  const status = withdraws ? "withdrawn" : decision;
  await draft.put(Handoff, id, {
    meta: { ...offer, status, decidedBy: access.agent, actedBy: draft.actor.actedBy },
    value: reason === undefined ? undefined : JSON.stringify(reason),
  });
  return { ...meta, handoff: status };
}
