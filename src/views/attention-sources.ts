import { waitingApprovals } from "./approvals.js";
import type { AttentionSource } from "./attention-source.js";
import { waitingEffects } from "./effects.js";
import { waitingProposals } from "./proposals.js";
import { waitingQuestions } from "./questions.js";
import { waitingHandoffs } from "./tasks/handoffs.js";

/** Every kind of record that `GET /v1/attention` lists. Each is in its own view. */
export const attentionSources: readonly AttentionSource[] = [
  waitingApprovals,
  waitingProposals,
  waitingHandoffs,
  waitingQuestions,
  waitingEffects,
];
