import { z } from "zod";
import { hasEffectRight, requireEffectRight } from "../access/effect-rights.js";
import { Lease } from "../access/lease.js";
import { ZERO, exceeds, minus, toAmount, toNumber } from "../amounts.js";
import { type Cost, costInput, recordCost } from "../budgets/costs.js";
import { Draft } from "../commit/draft.js";
import type { FanOut } from "../commit/fan-out.js";
import { defineOperation } from "../commit/operation.js";
import { requireSeenTime, seenTime } from "../commit/seen-time.js";
import { digest } from "../digest.js";
import { putErasable } from "../fields/erasable.js";
import { Refusal, quote } from "../refusal.js";
import * as schemas from "../schemas.js";
import { dependentsOf } from "../state/dependents.js";
import type { StateRecord } from "../state/records.js";
import { effectOutcome, effectOutlineSchema, requireEffect, outlineEffect } from "./present.js";
import {
  Effect,
  EffectAttempt,
  numbered,
  type EffectMeta,
  type ReportMeta,
  type AttemptMeta,
  type Reported,
  isSettled,
  reportPart,
  effectPath,
  EffectReport,
} from "./records.js";

const addressed = { effect: schemas.effectId, status: effectOutcome };
const result = schemas.jsonValue.optional().describe("What the outside service gave. A later begin gets it.");

export const finishEffect = defineOperation({
  name: "effect.finish",
  description:
    "Reports how an attempt ended, however late. `failed` means that it certainly did not happen: if in doubt, say `unknown`.",
  input: {
    ...addressed,
    status: z
      .enum([...effectOutcome.options, "unknown"])
      .describe("`unknown` gives up on a running attempt at once, as its timeout would."),
    token: z.string().max(512).describe("The one that its begin gave."),
    result,
    error: schemas.jsonValue.optional(),
    ...costInput,
  },
  result: effectOutlineSchema,
  isFact: () => true,
  needs: ({ effect }) => [[Effect, effect]],
  async apply(draft, { effect: id, status, token, result, error, cost }) {
    const number = Number(/^\d{1,15}(?=\.)/.exec(token)?.[0] ?? 0);
    const attempt = (await draft.state.get(EffectAttempt, numbered(id, number)))?.meta;
    if (attempt?.tokenDigest !== digest(token) || attempt.agent !== draft.actor.agent) {
      if (await hasEffectRight(draft.access, "read", id)) await requireEffect(draft.state, id);
      throw new Refusal(
        "forbidden",
        `The token is not one that you got by beginning the effect ${quote(id)}. Send the begin's token, and not the lease's.`,
      );
    }
    const effect = await requireEffect(draft.state, id);
    draft.ledger.task ??= attempt.task;
    if (status === "unknown") {
      if (effect.meta.status === "running" && effect.meta.attempt === number)
        await markUnknown(draft, effect);
    } else if (!attempt.reported.includes(status)) {
      const reported = [...attempt.reported, status];
      await draft.put(EffectAttempt, numbered(id, number), {
        meta: { ...attempt, reported, outcome: attempt.outcome ?? status },
      });
      await takeReport(draft, effect, { status, attempt: number }, attempt, { result, error });
    }
    await chargeAttempt(draft, numbered(id, number), cost);
    return outlineEffect(id, (await requireEffect(draft.state, id)).meta);
  },
});

/** A report's cost is the attempt's whole cost, so only what earlier reports left out is added. */
async function chargeAttempt(draft: Draft, key: string, cost: Cost): Promise<void> {
  const attempt = cost && (await draft.state.get(EffectAttempt, key))?.meta;
  if (!attempt) return;
  const charged = new Map(attempt.charged);
  for (const [name, given] of Object.entries(cost)) {
    const [whole, before] = [toAmount(given), charged.get(name)];
    if (before !== undefined && !exceeds(whole, before)) continue;
    await draft.put(EffectAttempt, key, { meta: { ...attempt, charged: [...charged.set(name, whole)] } });
    await recordCost(draft, { [name]: toNumber(minus(whole, before ?? ZERO)) }, attempt.task);
  }
}

async function takeReport(
  draft: Draft,
  { key: id, meta }: StateRecord<EffectMeta>,
  report: Pick<ReportMeta, "status" | "attempt">,
  attempt: AttemptMeta,
  text: Reported,
): Promise<void> {
  const { status } = report;
  const isLatest = report.attempt === meta.attempt;
  const present = isSettled(meta) ? meta.status : undefined;
  const held = report.attempt <= (meta.failedThrough ?? 0) ? "failed" : present;
  const contradicts = (attempt.outcome ?? held ?? status) !== status || undefined;
  const number = await keepReport(draft, id, meta, { ...report, contradicts }, text);
  let next: EffectMeta = { ...meta, reports: number };
  if (contradicts) next = { ...next, contested: true, doubtedAt: draft.now };
  else if (isLatest || (status === "succeeded" && !isSettled(meta))) {
    // A performer knows more than whoever resolved it, but a success that is recorded keeps its result.
    const keepsResult =
      meta.status === "succeeded" && (meta.resolvedBy === undefined || text.result === undefined);
    const outcomePart = keepsResult ? meta.outcomePart : reportPart(number);
    next = { ...next, status, outcomePart, keyRetired: status === "failed" || undefined };
  }
  await draft.put(Effect, id, { meta: next }, "effect.finish");
}

export const resolveEffect = defineOperation({
  name: "effect.resolve",
  description:
    "Says whether an `unknown` or contested effect happened, after checking outside. `failed` lets it be begun again.",
  input: {
    ...addressed,
    result,
    reason: schemas.prose.min(1, "must say what was checked"),
    attempt: schemas
      .integer(1, Number.MAX_SAFE_INTEGER)
      .optional()
      .describe("The attempt that you checked. The resolution is refused if another has begun since."),
    ifUpdatedAt: seenTime("updatedAt"),
  },
  result: effectOutlineSchema,
  allowedWhile: "closed",
  needs: ({ effect }) => [[Effect, effect]],
  async apply(draft, { effect: id, status, result, reason, attempt: checked, ifUpdatedAt }) {
    await requireEffectRight(draft.access, "resolve", id);
    const { meta, at } = await requireEffect(draft.state, id);
    if (checked !== undefined && checked !== meta.attempt) {
      throw new Refusal(
        "invalid_transition",
        `The effect ${quote(id)} is at attempt ${meta.attempt}, and you checked attempt ${checked}. Read it, and check outside again.`,
        { currentStatus: meta.status, allowed: [] },
      );
    }
    if (meta.status === "running" || (meta.status !== "unknown" && !meta.contested)) {
      throw new Refusal(
        "invalid_transition",
        `The effect ${quote(id)} is ${meta.status}. Only one that is unknown, or that has ended and is contested, is resolved.`,
        { currentStatus: meta.status, allowed: [] },
      );
    }
    requireSeenTime(ifUpdatedAt, at, `The effect ${quote(id)}`);
    const key = numbered(id, meta.attempt);
    const attempt = (await draft.state.get(EffectAttempt, key))?.meta;
    if (attempt) await draft.put(EffectAttempt, key, { meta: { ...attempt, outcome: status } });
    const reports = await keepReport(
      draft,
      id,
      meta,
      { status, attempt: meta.attempt, resolution: true },
      { result, reason },
    );
    const keepsResult = meta.status === "succeeded" && status === "succeeded" && result === undefined;
    const outcomePart = keepsResult ? meta.outcomePart : reportPart(reports);
    const resolved = {
      ...meta,
      status,
      reports,
      outcomePart,
      resolvedBy: draft.actor.agent,
      contested: undefined,
    };
    await draft.put(Effect, id, { meta: resolved }, "effect.resolve");
    draft.ledger.task ??= meta.task;
    return outlineEffect(id, resolved);
  },
});

async function keepReport(
  draft: Draft,
  id: string,
  { reports }: EffectMeta,
  report: Omit<ReportMeta, "agent" | "at">,
  text: Reported,
): Promise<number> {
  const number = reports + 1;
  await putErasable(draft, effectPath(id), reportPart(number), text, `effect ${quote(id)}`);
  await draft.put(EffectReport, numbered(id, number), {
    meta: { ...report, agent: draft.actor.agent, actedBy: draft.actor.actedBy, at: draft.now },
  });
  return number;
}

export function markUnknown(draft: Draft, { key, meta }: StateRecord<EffectMeta>): Promise<void> {
  return draft.put(
    Effect,
    key,
    { meta: { ...meta, status: "unknown", doubtedAt: draft.now } },
    "effect.unknown",
  );
}

/** Whoever began them under the lease may be dead. */
export const doubtLeasedEffects: FanOut<string> = {
  name: "effects.unknown",
  targets: (state, task, after) => dependentsOf(state, { kind: Lease.name, key: task }, Effect, after),
  reads: [Effect],
  apply: async (draft, id) => markUnknown(draft, await requireEffect(draft.state, id)),
};
