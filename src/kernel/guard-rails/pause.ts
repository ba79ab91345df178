import type { Draft } from "../commit/draft.js";
import { SYSTEM_AGENT } from "../names.js";
import { ONLY } from "../state/records.js";
import type { WorkflowStatus } from "../workflow/records.js";
import { changeStatus } from "../workflow/status.js";
import { GuardPause, type GuardRail } from "./records.js";

/** The change is the server's own, whoever's commit brought it about. */
export function setStatusAsSystem(draft: Draft, status: WorkflowStatus, reason: string): Promise<void> {
  return changeStatus(draft.as(SYSTEM_AGENT, true), status, { reason });
}

export async function pause(draft: Draft, rail: GuardRail, reason: string): Promise<void> {
  await draft.put(GuardPause, ONLY, { meta: { rail } });
  await setStatusAsSystem(draft, "paused", reason);
}
