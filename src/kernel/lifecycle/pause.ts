import type { Draft } from "../commit/draft.js";
import { SYSTEM_AGENT } from "../names.js";
import { ONLY, type RecordKind, joinKey } from "../state/records.js";
import type { WorkflowStatus } from "../workflow/records.js";
import { changeStatus } from "./status.js";

export const guardRails = ["maxSteps", "deadline", "stallAfterSteps", "neverRunnable", "budget"] as const;

export type GuardRail = (typeof guardRails)[number];

export const pausedByTopic = (rail: GuardRail): string => joinKey("workflows", "paused-by", rail);

/** There while a guard rail holds the workflow paused. */
export const GuardPause: RecordKind<{ readonly rail: GuardRail }> = {
  name: "guard-pause",
  keep: "both",
  links: ({ meta }) => [{ topic: pausedByTopic(meta.rail), sort: "", projectWide: true }],
};

/** The change is the server's own, whoever's commit brought it about. */
export function setStatusAsSystem(draft: Draft, status: WorkflowStatus, reason: string): Promise<void> {
  return changeStatus(draft.as(SYSTEM_AGENT, true), status, { reason });
}

export async function pause(draft: Draft, rail: GuardRail, reason: string): Promise<void> {
  await draft.put(GuardPause, ONLY, { meta: { rail } });
  await setStatusAsSystem(draft, "paused", reason);
}
