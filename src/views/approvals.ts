import { awaitsDecisionOf } from "../kernel/approvals/decide.js";
import {
  type ApprovalView,
  describeApproval,
  requireApproval,
  wordingOf,
} from "../kernel/approvals/present.js";
import { Approval, type ApprovalMeta, type ApprovalStatus } from "../kernel/approvals/records.js";
import { artifactNamedBy } from "../kernel/references/artifact.js";
import { formatTime } from "../kernel/schemas.js";
import type { Reading } from "../store/store.js";
import type { AttentionSource } from "./attention-source.js";
import { currentValues } from "./current-values.js";
import { type Page, pageOfRecords } from "./page.js";
import { type Options, stateAt, type Listing, passes } from "./view.js";

export async function readApproval(
  reading: Reading,
  id: string,
  { at, current }: Options<{ at: number; current: boolean }>,
): Promise<ApprovalView & { current?: object }> {
  const state = stateAt(reading, at);
  const approval = await describeApproval(state, reading.access, await requireApproval(state, id));
  if (!current) return approval;
  const { ops, reads } = approval as Pick<ApprovalMeta, "ops" | "reads">;
  const fields = Object.keys(reads).filter((reference) => artifactNamedBy(reference) === undefined);
  const paths = [...ops.map(({ path }) => path), ...fields];
  return { ...approval, current: await currentValues(state, reading.access, paths) };
}

export function listApprovals(
  reading: Reading,
  listing: Listing<{ status: ApprovalStatus }>,
): Promise<Page<ApprovalView>> {
  const state = stateAt(reading, listing.at);
  return pageOfRecords(state, Approval, listing, (approval) =>
    passes(approval.meta, listing, ["status"])
      ? describeApproval(state, reading.access, approval)
      : undefined,
  );
}

export const waitingApprovals: AttentionSource<ApprovalMeta> = {
  name: "approval",
  kind: Approval,
  addressees: ({ approvers }) => approvers,
  waitsFor: (access, { meta }) => awaitsDecisionOf(access, meta),
  describe: async ({ key, meta, value }, { state }) => ({
    from: meta.requester.agent,
    title: (await wordingOf(state, { key, value })).title,
    expiresAt: meta.expiresAt && formatTime(meta.expiresAt),
  }),
};
