import { Lease } from "../access/lease.js";
import type { Amount } from "../amounts.js";
import { erasablePath, readErasable } from "../fields/erasable.js";
import { type Json, jsonEqual } from "../json/index.js";
import { awaitsAttention } from "../state/attention.js";
import { dependsOn } from "../state/dependents.js";
import { type RecordKind, joinKey, sortable } from "../state/records.js";
import type { Records } from "../state/snapshot.js";

export const effectStatuses = ["running", "succeeded", "failed", "unknown"] as const;
export type EffectStatus = (typeof effectStatuses)[number];
export type EffectOutcome = "succeeded" | "failed";

export interface EffectMeta {
  readonly status: EffectStatus;
  readonly attempt: number;
  readonly idempotencyKey: string;
  /** A report said that nothing happened under this key, so the next attempt gets another. */
  readonly keyRetired?: true | undefined;
  /** The attempts up to this one were held to have failed when a later one began. */
  readonly failedThrough?: number | undefined;
  readonly idempotent: boolean;
  /** These describe the latest attempt. */
  readonly agent: string;
  readonly task?: string | undefined;
  readonly approval?: string | undefined;
  readonly reads?: Readonly<Record<string, number>> | undefined;
  readonly startedAt: number;
  readonly expiresAt: number;
  /** The paths that any attempt read. Its texts may quote them, so they go when one is erased. */
  readonly paths: readonly string[];
  /** The erasable part that says how it ended. */
  readonly outcomePart?: string | undefined;
  readonly resolvedBy?: string | undefined;
  /** Since when it has waited for a resolution. */
  readonly doubtedAt?: number | undefined;
  /** A report contradicts what is recorded, and nobody has resolved that yet. */
  readonly contested?: true | undefined;
  readonly reports: number;
}

export function isSettled({ status }: EffectMeta): boolean {
  return status === "succeeded" || status === "failed";
}

/** An idempotent effect needs nobody's word: it is begun again under its key. */
export function needsResolution({ status, idempotent, contested }: EffectMeta): boolean {
  return contested === true || (status === "unknown" && !idempotent);
}

export const TASK_EFFECTS_TOPIC = "task-effects";

/** Keyed by id. */
export const Effect: RecordKind<EffectMeta> = {
  name: "effect",
  keep: "both",
  links({ meta }) {
    const { status, task, doubtedAt = 0 } = meta;
    const links = needsResolution(meta) ? awaitsAttention(Effect, doubtedAt) : [];
    if (task === undefined) return links;
    links.push({
      topic: TASK_EFFECTS_TOPIC,
      sort: joinKey(task, isSettled(meta) && !meta.contested ? "1" : "0"),
    });
    return status === "running" ? [...links, dependsOn(Lease.name, task)] : links;
  },
  dueAt: ({ meta }) => (meta.status === "running" ? meta.expiresAt : undefined),
};

export interface AttemptMeta extends Pick<EffectMeta, "agent" | "task" | "approval"> {
  readonly tokenDigest: string;
  /** What it is held to have come to, by its own report or by a resolution. */
  readonly outcome?: EffectOutcome | undefined;
  readonly reported: readonly EffectOutcome[];
  /** By budget, the cost that is recorded for it. */
  readonly charged?: readonly (readonly [string, Amount])[] | undefined;
}

/** Keyed by `numbered(effect, attempt)`. Each is kept, since its report may come at any time. */
export const EffectAttempt: RecordKind<AttemptMeta> = { name: "effect-attempt", keep: "both" };

export interface ReportMeta {
  readonly status: EffectOutcome;
  readonly attempt: number;
  readonly agent: string;
  readonly actedBy?: string | undefined;
  readonly at: number;
  readonly resolution?: true | undefined;
  readonly contradicts?: true | undefined;
}

/** Keyed by `numbered(effect, report)`: a performer's report or a resolution. Its text is the part `reportPart`. */
export const EffectReport: RecordKind<ReportMeta> = { name: "effect-report", keep: "both" };

export const numbered = (id: string, count: number): string => joinKey(id, sortable(count));
export const effectPath = (id: string): string => erasablePath("effect", id);
export const requestPart = (attempt: number): string => `request ${attempt}`;
export const reportPart = (report: number): string => `report ${report}`;

export interface Begun {
  readonly title?: string | undefined;
  readonly request?: Json | undefined;
}

export interface Reported {
  readonly result?: Json | undefined;
  readonly error?: Json | undefined;
  readonly reason?: string | undefined;
}

export function requestOf(state: Records, id: string, attempt: number): Promise<Begun | undefined> {
  return readErasable(state, effectPath(id), requestPart(attempt));
}

/** An absent request and a null one are the same. */
export function isSameRequest(a: Begun, b: Begun): boolean {
  return jsonEqual(a.request ?? null, b.request ?? null);
}
