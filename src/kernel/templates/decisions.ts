import { endApproval } from "../approvals/endings.js";
import { Approval, canGoStale } from "../approvals/records.js";
import type { Draft } from "../commit/draft.js";
import { type HeldOperation, Proposal, type ProposalMeta, pathsOf } from "../fields/proposal-record.js";
import { closeProposal } from "../proposals/decisions.js";
import { Refusal } from "../refusal.js";
import type { StateRecord } from "../state/records.js";
import type { References } from "./references.js";
import { requireRuleAt } from "./values.js";

/** Approvers vouch for exactly what they were shown, so an approval is never rewritten. Gives those that went stale. */
export async function endApprovals(draft: Draft, references: References): Promise<string[]> {
  const ids: string[] = [];
  for await (const approval of draft.state.scan(Approval)) {
    const { reads, ops } = approval.meta;
    const path =
      Object.keys(reads).find((read) => references.rewritten.has(read) || references.pathOf(read) !== read) ??
      ops.find((input) => references.changeOf(input.path))?.path;
    if (path === undefined || !canGoStale(approval.meta)) continue;
    await endApproval(
      draft,
      approval,
      { status: "stale", staleCause: { code: "stale_read", path } },
      "approval.stale",
    );
    ids.push(approval.key);
  }
  return ids;
}

/** Applies the steps to pending proposals. Gives those that expired because it could not. */
export async function migrateProposals(
  draft: Draft,
  references: References,
): Promise<StateRecord<ProposalMeta>[]> {
  const expired: StateRecord<ProposalMeta>[] = [];
  for await (const proposal of draft.state.scan(Proposal)) {
    const { key, meta } = proposal;
    const cited = [...pathsOf(meta), ...meta.base.map(([path]) => path)];
    if (meta.status !== "pending" || !cited.some((path) => references.changeOf(path))) continue;
    try {
      const ops: HeldOperation[] = [];
      for (const input of meta.ops) ops.push(await migrateOperation(draft, references, input));
      const base = meta.base.map((read) => references.cite(read));
      const lost = meta.lost && { ...meta.lost, path: references.pathOf(meta.lost.path) };
      await draft.put(Proposal, key, { meta: { ...meta, ops, base, lost, validation: undefined } });
    } catch (error) {
      if (!(error instanceof Refusal) || draft.ledger.work.isOverLimit) throw error;
      await closeProposal(draft, proposal, "expired");
      expired.push(proposal);
    }
  }
  return expired;
}

async function migrateOperation(
  draft: Draft,
  references: References,
  input: HeldOperation,
): Promise<HeldOperation> {
  const change = input.op === "grant" ? undefined : references.changeOf(input.path);
  if (!change || input.op === "grant") return input;
  const { to: path, patches } = change;
  const isPartial = input.op === "patch" || (path && requireRuleAt(draft, path).reducer === "merge");
  if (path === undefined || (isPartial && patches.length > 0))
    throw new Refusal("schema_violation", "Its field is gone, or it holds no whole value to patch.");
  return {
    ...input,
    path,
    ifVersion: input.ifVersion && references.cite([input.path, input.ifVersion])[1],
    ...(input.copy !== undefined && { copy: await references.migrateCopy(input.copy) }),
  };
}
