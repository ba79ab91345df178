import { Draft } from "../commit/draft.js";
import { type FanOut, fanOut } from "../commit/fan-out.js";
import { reaction, timer } from "../commit/feature.js";
import { Erasure } from "../fields/records.js";
import { movedReads } from "../references/moved-reads.js";
import { dependencyOn, referenceKinds, referenceTo } from "../references/references.js";
import { awaitingAttention } from "../state/attention.js";
import { dependentsOf, mayHaveDependents } from "../state/dependents.js";
import { type StateRecord, recordId } from "../state/records.js";
import { Workflow, isClosed } from "../workflow/records.js";
import { requireApproval } from "./present.js";
import { type ApprovalMeta, type StaleCause, Approval } from "./records.js";
import { pathsNamedBy } from "./wording.js";

export async function movedCause(
  draft: Draft,
  reads: ApprovalMeta["reads"],
): Promise<StaleCause | undefined> {
  const [moved] = await movedReads(draft.state, reads);
  return moved && { code: "stale_read", path: moved.path };
}

export const markApprovalsStale: FanOut<string> = {
  name: "approvals.stale",
  targets: (state, reference, after) => dependentsOf(state, dependencyOn(reference), Approval, after),
  reads: [Approval],
  async apply(draft, id, reference) {
    const approval = await requireApproval(draft.state, id);
    const staleCause = await movedCause(draft, { [reference]: approval.meta.reads[reference] ?? 0 });
    if (staleCause) await endApproval(draft, approval, { status: "stale", staleCause }, "approval.stale");
  },
};

export const staleOnMovedReads = referenceKinds.map((kind) =>
  reaction(
    kind,
    (draft, { key }) => fanOut(draft, markApprovalsStale, referenceTo(kind, key)),
    mayHaveDependents,
  ),
);

export const expireOnTime = timer(Approval, expire);

export const expireApprovals: FanOut<null> = {
  name: "approvals.expire",
  targets: (state, _args, after) => awaitingAttention(state, Approval, after),
  reads: [Approval],
  apply: async (draft, id) => expire(draft, await requireApproval(draft.state, id)),
};

/** Nobody can decide in a closed workflow, and the project's attention index should not keep what never leaves. */
export const expireOnClose = reaction(Workflow, async (draft, { after }) => {
  if (after && isClosed(after.meta.status)) await fanOut(draft, expireApprovals, null);
});

function expire(draft: Draft, approval: StateRecord<ApprovalMeta>): Promise<void> {
  return endApproval(draft, approval, { status: "expired" }, "approval.expire");
}

/** An erase blanks only earlier commits, so its own must not store an old approval's wording again. */
export function endApproval(
  draft: Draft,
  { key, meta, value }: StateRecord<ApprovalMeta>,
  ending: Pick<ApprovalMeta, "status" | "staleCause">,
  op: string,
): Promise<void> {
  const isErased = pathsNamedBy(meta).some((path) => draft.ledger.changes.has(recordId(Erasure.name, path)));
  return draft.put(Approval, key, { meta: { ...meta, ...ending }, value: isErased ? undefined : value }, op);
}
