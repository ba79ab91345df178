import { z } from "zod";
import { Access } from "../access/access.js";
import { hasEffectRight } from "../access/effect-rights.js";
import { Draft } from "../commit/draft.js";
import type { Loosely } from "../commit/operation.js";
import { readErasable } from "../fields/erasable.js";
import { effectLimits, taskLimits } from "../limits.js";
import { readableReads } from "../references/references.js";
import { Refusal, quote } from "../refusal.js";
import * as schemas from "../schemas.js";
import { type StateRecord, joinKey } from "../state/records.js";
import type { Records } from "../state/snapshot.js";
import {
  effectStatuses,
  type EffectMeta,
  Effect,
  requestOf,
  type Reported,
  effectPath,
  EffectReport,
  numbered,
  reportPart,
  TASK_EFFECTS_TOPIC,
} from "./records.js";

export const effectStatus = z.enum(effectStatuses).meta({ id: "EffectStatus" });
export const effectOutcome = z.enum(["succeeded", "failed"]);

const reportedShape = {
  result: schemas.jsonValue.optional(),
  error: schemas.jsonValue.optional(),
  reason: z.string().optional().describe("Given with a resolution."),
};

export const effectOutlineSchema = z.object({
  id: z.string(),
  status: effectStatus,
  attempt: z.int(),
  idempotent: z.boolean(),
  idempotencyKey: z.string().describe("Pass it to the outside service."),
  contested: z
    .literal(true)
    .optional()
    .describe("A report contradicts this status. It waits to be resolved."),
});

export const effectSchema = effectOutlineSchema.extend({
  version: schemas.version,
  title: z.string().optional(),
  request: schemas.jsonValue.optional(),
  ...reportedShape,
  erased: z.literal(true).optional(),
  agent: z.string().describe("Who began the latest attempt."),
  task: z.string().optional(),
  approval: z.string().optional(),
  reads: z.record(z.string(), schemas.version).optional().describe("Those that you may read."),
  resolvedBy: z.string().optional(),
  startedAt: schemas.replyTime,
  expiresAt: schemas.replyTime.optional().describe("While it runs: when it turns `unknown`."),
  updatedAt: schemas.replyTime,
  reports: z
    .array(
      z.object({
        status: effectOutcome,
        attempt: z.int(),
        agent: z.string(),
        actedBy: z.string().optional().describe("The token's own agent, when it acted as `agent`."),
        at: schemas.replyTime,
        resolution: z.literal(true).optional(),
        contradicts: z.literal(true).optional(),
        ...reportedShape,
      }),
    )
    .optional()
    .describe("The latest 20 reports and resolutions, oldest first. Not in listings."),
});

export type EffectView = Loosely<z.infer<typeof effectSchema>>;

export async function requireEffect(state: Records, id: string): Promise<StateRecord<EffectMeta>> {
  const effect = await state.get(Effect, id);
  if (effect) return effect;
  throw new Refusal("not_found", `There is no effect ${quote(id)}. GET …/effects lists them.`);
}

export function outlineEffect(id: string, meta: EffectMeta): z.infer<typeof effectOutlineSchema> {
  const { status, attempt, idempotent, idempotencyKey, contested } = meta;
  return { id, status, attempt, idempotent, idempotencyKey, contested };
}

/** The caller has checked that the agent may read the effect. */
export async function describeEffect(
  state: Records,
  access: Access,
  { key: id, version, at, meta }: StateRecord<EffectMeta>,
): Promise<EffectView> {
  const { agent, task, approval, resolvedBy, outcomePart } = meta;
  const [begun, ended, reads] = await Promise.all([
    requestOf(state, id, meta.attempt),
    outcomePart === undefined ? {} : readErasable<Reported>(state, effectPath(id), outcomePart),
    meta.reads && readableReads(access, meta.reads),
  ]);
  return {
    ...outlineEffect(id, meta),
    version,
    ...begun,
    ...ended,
    erased: !begun || !ended || undefined,
    agent,
    task,
    approval,
    reads,
    resolvedBy,
    startedAt: schemas.formatTime(meta.startedAt),
    expiresAt: meta.status === "running" ? schemas.formatTime(meta.expiresAt) : undefined,
    updatedAt: schemas.formatTime(at),
  };
}

export function latestReports(state: Records, id: string, { reports }: EffectMeta): Promise<object[]> {
  const length = Math.min(reports, effectLimits.reportsShown);
  return Promise.all(
    Array.from({ length }, (_, index) => describeReport(state, id, reports - length + index + 1)),
  );
}

export async function describeReport(state: Records, id: string, number: number): Promise<object> {
  const [report, text] = await Promise.all([
    state.get(EffectReport, numbered(id, number)),
    readErasable<Reported>(state, effectPath(id), reportPart(number)),
  ]);
  return { ...report?.meta, at: schemas.formatTime(report?.meta.at ?? 0), ...text };
}

/** What a claim says of the effects begun under its task, the doubtful ones first. */
export async function effectsOfTask({ state, access }: Draft, task: string): Promise<object[]> {
  if (!state.mayHaveLinks(TASK_EFFECTS_TOPIC)) return [];
  const ids: string[] = [];
  for await (const { key } of state.links(TASK_EFFECTS_TOPIC, { prefix: joinKey(task, "") }))
    if ((await hasEffectRight(access, "read", key)) && ids.push(key) === taskLimits.effectsShown) break;
  return Promise.all(ids.map(async (id) => outlineEffect(id, (await requireEffect(state, id)).meta)));
}
