import type { Access } from "../access/access.js";
import type { Draft } from "../commit/draft.js";
import { defineOperation } from "../commit/operation.js";
import { requireSeenTime, seenTime } from "../commit/seen-time.js";
import { loadOperations } from "../fields/stored-operations.js";
import { Refusal, quote } from "../refusal.js";
import * as schemas from "../schemas.js";
import { joinKey } from "../state/records.js";
import { movedCause } from "./endings.js";
import { approvalSchema, decisionSchema, requireApproval } from "./present.js";
import {
  Approval,
  type ApprovalMeta,
  type Party,
  type StaleCause,
  type Vote,
  VoteReason,
} from "./records.js";
import { applyAll, replyWith } from "./request.js";

export const decideApproval = defineOperation({
  name: "approval.decide",
  description:
    "Approves or rejects. One rejection ends the approval; the approval that reaches the quorum applies its operations.",
  input: {
    approval: schemas.name.describe("The approval's id."),
    decision: decisionSchema,
    reason: schemas.prose.optional().describe("Every member can read it."),
    ifCreatedAt: seenTime("createdAt"),
  },
  result: approvalSchema,
  allowedWhile: "paused",
  needs: ({ approval }) => [[Approval, approval]],
  async apply(draft, { approval: id, decision, reason = draft.request.reason, ifCreatedAt }) {
    const { meta, value } = await requireApproval(draft.state, id);
    requireDecider(draft.access, id, meta);
    requireSeenTime(ifCreatedAt, meta.createdAt, `The approval ${quote(id)}`);
    if (meta.status !== "pending") {
      throw new Refusal(
        "invalid_transition",
        `The approval ${quote(id)} is ${meta.status}, and only a pending one can be decided. A new request needs a new id.`,
        { currentStatus: meta.status, allowed: [] },
      );
    }
    const { agent, actedBy } = draft.actor;
    const earlier = meta.votes.filter((vote) => overlap(vote, draft.actor));
    if (decision === "approve" && earlier[0]) {
      if (earlier[0].agent === agent && earlier[0].actedBy === actedBy) return replyWith(draft, id);
      throw new Refusal(
        "already_exists",
        `${quote(earlier[0].actedBy ?? earlier[0].agent)} has approved ${quote(id)} already, as ${quote(earlier[0].agent)}. ` +
          "The quorum counts each name and each token's agent once, so another approver must use its own token.",
      );
    }
    const vote: Vote = { agent, actedBy, decision, seq: draft.seq, at: draft.now };
    const voted = { ...meta, votes: [...meta.votes.filter((other) => other.agent !== agent), vote] };
    const reasonKey = joinKey(id, agent);
    if (reason !== undefined || earlier.length > 0)
      await draft.put(VoteReason, reasonKey, {
        meta: {},
        value: reason === undefined ? undefined : JSON.stringify(reason),
      });
    const outcome = decision === "reject" ? ({ status: "rejected" } as const) : await tally(draft, voted);
    await draft.put(Approval, id, { meta: { ...voted, ...outcome }, value }, "approval.decide");
    return replyWith(draft, id);
  },
});

/** Whether this agent's approval would count. */
export function awaitsDecisionOf(access: Access, { approvers, requester, votes }: ApprovalMeta): boolean {
  return access.isNamedBy(approvers) && ![requester, ...votes].some((party) => overlap(party, access.actor));
}

/** Two parties are one if they share a name or a token's agent, so acting as another never makes a second person. */
function overlap(a: Party, b: Party): boolean {
  return [a.agent, a.actedBy].some((name) => name !== undefined && (name === b.agent || name === b.actedBy));
}

function requireDecider(access: Access, id: string, { approvers, requester }: ApprovalMeta): void {
  if (overlap(requester, access.actor)) {
    throw new Refusal(
      "forbidden",
      `The approval ${quote(id)} was requested under your name or by your token's agent. Nobody decides their ` +
        "own request, whoever they act as: an approver must decide with its own token.",
    );
  }
  if (!access.isNamedBy(approvers)) {
    throw new Refusal(
      "forbidden",
      `${quote(access.agent)} is no approver of ${quote(id)}. Approvers: ${approvers.slice(0, 20).join(", ")}.${access.caseAdvice(approvers)}`,
    );
  }
}

async function tally(draft: Draft, meta: ApprovalMeta): Promise<Pick<ApprovalMeta, "status" | "staleCause">> {
  if (meta.votes.length < meta.quorum) return { status: "pending" };
  // An earlier operation of this commit may have moved a read, and reactions have not run yet.
  const staleCause = (await movedCause(draft, meta.reads)) ?? (await applyAttached(draft, meta));
  return { status: staleCause ? "stale" : "approved", staleCause };
}

async function applyAttached(draft: Draft, meta: ApprovalMeta): Promise<StaleCause | undefined> {
  const ops = await loadOperations(draft.state, meta.ops);
  if (!ops) return { code: "not_found" };
  const { agent, admin } = meta.requester;
  const refusal = await draft.as(agent, admin).attempt((trial) => applyAll(trial, ops));
  return refusal && { code: refusal.code, path: refusal.members.path };
}
