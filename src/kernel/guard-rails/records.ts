import type { RecordKind } from "../state/records.js";

export const guardRails = ["maxSteps", "deadline", "stallAfterSteps", "neverRunnable"] as const;
export type GuardRail = (typeof guardRails)[number];

/** There while a guard rail holds the workflow paused. */
export const GuardPause: RecordKind<{ readonly rail: GuardRail }> = { name: "guard-pause", keep: "both" };

/** The spec's deadline as a timer. It fires once, so that a coordinator can resume past it. */
export const Deadline: RecordKind<{ readonly at: number; readonly passed: boolean }> = {
  name: "deadline",
  keep: "both",
  dueAt: ({ meta }) => (meta.passed ? undefined : meta.at),
};
