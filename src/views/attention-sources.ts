import { waitingApprovals } from "./approvals.js";
import type { AttentionSource } from "./attention-source.js";
import { waitingHandoffs } from "./tasks/handoffs.js";
import { waitingProposals } from "./proposals.js";

/** Every kind of record that `GET /v1/attention` lists. Make each with `attentionSource`, in its own view. */
export const attentionSources: readonly AttentionSource[] = [
  waitingApprovals,
  waitingProposals,
  waitingHandoffs,
];
