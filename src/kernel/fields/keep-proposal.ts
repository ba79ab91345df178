import type { GrantRequest } from "../access/grants.js";
import type { Draft } from "../commit/draft.js";
import { Refusal, quote } from "../refusal.js";
import { secondsAfter } from "../schemas.js";
import { joinKey } from "../state/records.js";
import type { FieldRule } from "../workflow/field-rules.js";
import { isListReducer } from "../workflow/spec-schema.js";
import { storeOperations, type FieldOperation } from "./stored-operations.js";
import { type Act, type Loss, Proposal, fieldOperationsOf, pathsOf, remarkKey } from "./proposal-record.js";
import { Field } from "./records.js";
import { checkedText } from "./reducers.js";
import { putRemark } from "./remarks.js";

export type ProposedOperation = FieldOperation | GrantRequest;

export interface NewProposal {
  readonly ops: readonly ProposedOperation[];
  /** Versions that the author relied on, beyond those in `ops`. */
  readonly reads?: Readonly<Record<string, number>> | undefined;
  readonly priority: number;
  readonly reason?: string | undefined;
  readonly ttlSeconds?: number | undefined;
  readonly lost?: Loss | undefined;
}

export function actOf({ actor, seq, now }: Draft): Act {
  return { agent: actor.agent, actedBy: actor.actedBy, seq, at: now };
}

export function cappedPriority(draft: Draft, asked = draft.request.priority ?? 0): number {
  return Math.min(asked, draft.access.maxPriority);
}

/** Stores a pending proposal by the draft's agent, and gives its id. Rights are the caller's to check. */
export async function keepProposal(draft: Draft, proposal: NewProposal): Promise<string> {
  const { priority, reason, ttlSeconds, lost } = proposal;
  const id = `prop_${draft.ledger.environment.randomText().slice(0, 16)}`;
  const grants = proposal.ops.filter((input) => input.op === "grant");
  const fieldOps = fieldOperationsOf(proposal.ops);
  const meta = {
    status: "pending" as const,
    created: actOf(draft),
    position: draft.ledger.changes.size,
    priority,
    expiresAt: ttlSeconds === undefined ? undefined : secondsAfter(draft.now, ttlSeconds),
    ops: [...grants, ...(await storeOperations(draft, joinKey(Proposal.name, id), fieldOps))],
    base: await baseOf(draft, fieldOps, proposal.reads),
    lost,
  };
  await draft.put(Proposal, id, { meta }, "proposal.create");
  if (reason !== undefined) await putRemark(draft, remarkKey(id, "reason"), reason, pathsOf(meta));
  return id;
}

async function baseOf(
  draft: Draft,
  ops: readonly FieldOperation[],
  reads: NewProposal["reads"] = {},
): Promise<[string, number][]> {
  const base = new Map(Object.entries(reads));
  const fields = await Promise.all(ops.map(({ path }) => draft.state.get(Field, path)));
  for (const [index, { op, path, ifVersion }] of ops.entries()) {
    const { reducer, source } = draft.access.spec.fields.requireRule(path);
    // What is fed to a reducer fits whatever the field holds by then.
    const commutes = op === "write" && !holdsOneWrite({ reducer }) && !source.requireVersion;
    if (ifVersion !== undefined) base.set(path, ifVersion);
    else if (!commutes && !base.has(path)) base.set(path, fields[index]?.version ?? 0);
  }
  return [...base];
}

export function holdsOneWrite({ reducer }: Pick<FieldRule, "reducer">): boolean {
  return reducer === "replace" || reducer === "once";
}

/** Refuses an operation that could not apply to any value of the field. */
export async function requireWellFormed(draft: Draft, input: FieldOperation): Promise<void> {
  const { op, path } = input;
  const rule = draft.access.spec.fields.requireRule(path);
  if ((op === "set" || op === "patch") && !holdsOneWrite(rule)) {
    throw new Refusal(
      "reducer_mismatch",
      `${quote(path)} accumulates with the reducer "${rule.reducer}". Use the op "write" with only what is new.`,
      { path },
    );
  }
  // A patch could copy a masked part into the open.
  if (op === "patch" && !(await draft.access.canReadWhole(path))) {
    throw new Refusal(
      "forbidden",
      `A patch needs read access to all of ${quote(path)}. Send a whole value.`,
      {
        path,
      },
    );
  }
  if (input.op === "patch" || input.op === "delete") return;
  if (holdsOneWrite(rule)) await checkedText({ draft, path, rule }, input.value);
  if (!isListReducer(rule.reducer)) return;
  const items = Array.isArray(input.value) ? input.value : [input.value];
  for (const [index, item] of items.entries())
    await checkedText({ draft, path, rule }, item, `Item ${index}`);
}
