import { z } from "zod";
import type { Draft } from "../commit/draft.js";
import { defineOperation } from "../commit/operation.js";
import { removeField } from "../fields/expiry.js";
import { itemsOf } from "../fields/list.js";
import { Field, type FieldMeta } from "../fields/records.js";
import { checkedText } from "../fields/reducers.js";
import { rebuildUnionIndex } from "../fields/union.js";
import { putWholeField } from "../fields/whole-field.js";
import { parseJson } from "../json/index.js";
import { Refusal, quote } from "../refusal.js";
import * as schemas from "../schemas.js";
import { ONLY, type RecordKind, type StateRecord } from "../state/records.js";
import { collect } from "../state/snapshot.js";
import { recordMoves, stepsAfter } from "../templates/records.js";
import type { FieldRule } from "../workflow/field-rules.js";
import { Workflow } from "../workflow/records.js";
import { isListReducer } from "../workflow/spec-schema.js";
import { type ChangedField, changedFields } from "./changed-fields.js";
import { pointShape, seqOfPoint } from "./checkpoints.js";
import { wasErased } from "./erase.js";
import { type FieldToRestore, changesSinceMigrated } from "./restore-migrated.js";

/** Tells the audit log where a commit went back to. */
export const Restoration: RecordKind<{ at: number; checkpoint?: string | undefined }> = {
  name: "restoration",
  keep: "history",
};

export const restore = defineOperation({
  name: "restore",
  description:
    "Puts the fields back as they were, in a new commit. `once` fields, erased values, tasks, artifacts and budgets stay as they are.",
  input: { ...pointShape, prefix: schemas.prefix.optional() },
  result: z.object({
    at: schemas.seq.describe("The commit whose state was restored."),
    changed: z.int().describe("How many fields were rewritten or removed."),
    skipped: z.array(z.object({ path: z.string(), why: z.enum(["once", "erased"]) })),
  }),
  async apply(draft, { prefix, ...point }) {
    draft.access.requireCreator("restore the workflow");
    const at = await seqOfPoint(draft.before, point);
    if (at === undefined)
      throw new Refusal("invalid_request", "Say where to go back to: send `checkpoint` or `at`.");
    const skipped: { path: string; why: string }[] = [];
    let changed = 0;
    const past = draft.before.at(at);
    const then = (await past.get(Workflow, ONLY))?.meta.templateVersion;
    const changes: FieldToRestore[] =
      then === draft.access.workflow.templateVersion
        ? await collect(changedFields(draft.state, past, { prefix }))
        : await changesSinceMigrated(draft, past, await stepsAfter(draft.state, then), prefix);
    for (const change of changes) {
      const why = await reasonToSkip(draft, change);
      if (why) {
        if (await draft.access.canRead(change.path)) skipped.push({ path: change.path, why });
      } else if (change.migrated ?? !holdsTheSame(change)) {
        await putBack(draft, change);
        changed++;
      }
    }
    await draft.put(
      Restoration,
      prefix ?? "",
      { meta: { at, checkpoint: point.checkpoint } },
      "workflow.restore",
    );
    return { at, changed, skipped };
  },
});

async function reasonToSkip(draft: Draft, { path, after: old }: ChangedField): Promise<string | undefined> {
  if (old && (await wasErased(draft.state, old.key, old.version))) return "erased";
  return draft.access.spec.fields.ruleFor(path)?.reducer === "once" ? "once" : undefined;
}

/** Rewriting an equal value would only make what depends on it stale. */
function holdsTheSame({ before, after }: ChangedField): boolean {
  if (!before || !after) return false;
  return before.value === after.value && String(before.meta.list?.spans) === String(after.meta.list?.spans);
}

async function putBack(
  draft: Draft,
  { path, before: present, after: old, migrated }: FieldToRestore,
): Promise<void> {
  if (!old) return present && removeField(draft, present, "restore");
  if (migrated) {
    await putWholeField(draft, withRenewedExpiry(draft, migrated.field), migrated.items, "restore");
    return recordMoves(draft, migrated.moves);
  }
  const rule = draft.access.spec.fields.requireRule(path);
  requireSameShape(rule, old);
  const { list, priority } = old.meta;
  if (old.value !== undefined)
    await checkedText({ draft, path, rule }, parseJson(old.value), "The old value");
  if (list && rule.schemaText !== undefined) {
    for await (const { text } of itemsOf(draft.state, path, list))
      await checkedText({ draft, path, rule }, parseJson(text), "An old item");
  }
  const meta = {
    priority,
    expiresAt: renewedExpiry(draft, old),
    list: list && { ...list, epoch: draft.seq, itemTtlSeconds: rule.source.itemTtlSeconds },
  };
  await draft.put(Field, path, { meta, value: old.value }, "restore");
  if (list) await rebuildUnionIndex(draft, path, meta.list);
}

export function requireSameShape({ reducer }: FieldRule, { key: path, meta }: StateRecord<FieldMeta>): void {
  if (isListReducer(reducer) === (meta.list !== undefined)) return;
  throw new Refusal(
    "reducer_mismatch",
    `${quote(path)} held ${meta.list ? "a list" : "a single value"} then, which the reducer "${reducer}" cannot continue. Use a spec that fits it, or a later point.`,
    { path },
  );
}

/** A value that is brought back gets the lifetime that it was written with. */
function renewedExpiry({ now }: Draft, { meta, at }: StateRecord<FieldMeta>): number | undefined {
  return meta.expiresAt === undefined ? undefined : now + meta.expiresAt - at;
}

export function withRenewedExpiry(draft: Draft, field: StateRecord<FieldMeta>): StateRecord<FieldMeta> {
  return { ...field, meta: { ...field.meta, expiresAt: renewedExpiry(draft, field) } };
}
