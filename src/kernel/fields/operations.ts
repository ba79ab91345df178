import { z } from "zod";
import { redact } from "../access/redaction.js";
import type { Draft } from "../commit/draft.js";
import { defineOperation } from "../commit/operation.js";
import { type Json, applyJsonPatch, applyMergePatch } from "../json/index.js";
import { limits } from "../limits.js";
import { Refusal, asRefusal, quote } from "../refusal.js";
import * as schemas from "../schemas.js";
import type { RecordKind } from "../state/records.js";
import type { VersionCondition } from "../state/versions.js";
import { encodeValue } from "../values.js";
import { checkVersion, priorityToKeep } from "./conflicts.js";
import { removeField } from "./expiry.js";
import { Erasure, Field } from "./records.js";
import { type Target, checkedText, reduce } from "./reducers.js";

const result = z.object({ path: z.string(), version: schemas.version });
const addressed = { path: schemas.path, ifVersion: schemas.version.optional() };
const written = { ...addressed, value: schemas.jsonValue, ttlSeconds: schemas.seconds.optional() };
const needs = ({ path }: { path: string }): [RecordKind, string][] => [[Field, path]];

type Written = z.infer<z.ZodObject<typeof written>> & VersionCondition;

export const writeField = defineOperation({
  name: "write",
  description: "Feeds a value to the field's reducer.",
  input: written,
  result,
  needs,
  apply: async (draft, input) => write(await openTarget(draft, input.path), input),
});

export const setField = defineOperation({
  name: "set",
  description: "Like `write`, but refused on a field that accumulates, so that it can never double a list.",
  input: written,
  result,
  needs,
  async apply(draft, input) {
    const target = await openTarget(draft, input.path);
    refuseIfAccumulating(target);
    return write(target, input);
  },
});

export const patchField = defineOperation({
  name: "patch",
  description: "Applies a JSON Patch (an array) or a merge patch (anything else) to the field's value.",
  input: {
    ...addressed,
    patch: schemas.jsonValue,
    format: z
      .enum(["json-patch", "merge-patch"])
      .optional()
      .describe("Overrides the choice by the patch's shape."),
  },
  result,
  needs,
  async apply(draft, input) {
    const { path, patch, format = Array.isArray(patch) ? "json-patch" : "merge-patch" } = input;
    const target = await openTarget(draft, path);
    await draft.access.requireRead(path);
    refuseIfAccumulating(target);
    // Even a failed `test` would tell about a masked part.
    if (!(await draft.access.canReadWhole(path))) throw seenRedacted(path);
    await checkVersion(target, input, false);
    const stored = target.current?.value;
    if (stored === undefined) throw fieldNotFound(path);
    const value = await checkedText(
      target,
      await patched(target, stored, patch, format),
      "The patched value",
    );
    const meta = { expiresAt: expiryOf(target, undefined, true), priority: priorityToKeep(target) };
    await draft.put(Field, path, { meta, value }, "patch");
    return { path, version: draft.seq };
  },
});

export const deleteField = defineOperation({
  name: "delete",
  description: "Removes the field. Its history stays.",
  input: addressed,
  result,
  needs,
  async apply(draft, input) {
    const target = await openTarget(draft, input.path);
    await refuseIfSeenRedacted(target);
    await checkVersion(target, input, false);
    if (!target.current) throw fieldNotFound(input.path);
    await removeField(draft, target.current, "delete");
    return { path: input.path, version: 0 };
  },
});

export const fieldOperationSchema = z
  .discriminatedUnion("op", [writeField.schema, setField.schema, patchField.schema, deleteField.schema])
  .meta({ id: "FieldOperation" });

export function fieldNotFound(path: string): Refusal {
  return new Refusal(
    "not_found",
    `The field ${quote(path)} has no value: it was never written, or was deleted or has expired.`,
    { path },
  );
}

async function openTarget(draft: Draft, path: string): Promise<Target> {
  const rule = await draft.access.requireWrite(path, draft.lease);
  const current = await draft.state.get(Field, path);
  if (current && rule.reducer === "once") {
    throw new Refusal(
      "immutable",
      `${quote(path)} can be set only once, and was at version ${current.version}.`,
      { path },
    );
  }
  if (rule.reducer === "once" && (await draft.state.get(Erasure, path))?.meta.wasSet)
    throw new Refusal("immutable", `${quote(path)} can be set only once, and its value was erased.`, {
      path,
    });
  return { draft, path, rule, current };
}

async function write(target: Target, input: Written): Promise<z.infer<typeof result>> {
  const { draft, path, rule } = target;
  const replaces = rule.reducer === "replace";
  // A TTL deletes the whole field, only later.
  if (replaces || rule.reducer === "merge" || input.ttlSeconds !== undefined)
    await refuseIfSeenRedacted(target);
  if (rule.schemaText !== undefined && (await combinesUnseen(target))) {
    throw new Refusal(
      "forbidden",
      `${quote(path)} checks the combined value against a schema, which would tell you about it. Writing needs read access too.`,
      { path },
    );
  }
  await checkVersion(target, input, replaces);
  const content = await reduce(target, input.value);
  const meta = {
    ...content.meta,
    expiresAt: expiryOf(target, input.ttlSeconds, !replaces),
    priority: priorityToKeep(target),
  };
  await draft.put(Field, path, { ...content, meta }, "write");
  return { path, version: draft.seq };
}

async function combinesUnseen({ draft: { access }, path, rule }: Target): Promise<boolean> {
  if (rule.reducer === "merge") return !(await access.canRead(path));
  if (!["sum", "min", "max"].includes(rule.reducer)) return false;
  // A number has no parts, so only the empty pointer masks it.
  return !(await access.canRead(path)) || (await access.redactions(path)).some(({ length }) => length === 0);
}

export async function patched(
  { draft, path }: Pick<Target, "draft" | "path">,
  stored: string,
  patch: Json,
  format: "json-patch" | "merge-patch",
): Promise<Json> {
  const { work } = draft.ledger;
  try {
    work.spend("patchedBytes", stored.length);
    if (format === "json-patch") {
      return await applyJsonPatch(stored, patch, {
        maxBytes: limits.valueBytes,
        maxDepth: limits.valueDepth,
        spend: work.spend.bind(work),
        yieldIfBusy: () => draft.yieldIfBusy(),
      });
    }
    encodeValue(patch, "The patch");
    await draft.yieldIfBusy();
    return applyMergePatch(stored, patch);
  } catch (error) {
    // The detail may quote the value's keys, and only its path lets the read check and an erase find it.
    throw asRefusal(error)?.with({ path }) ?? error;
  }
}

/** A write restarts the clock. One that builds on the value, and has no TTL of its own, keeps the old expiry. */
function expiryOf(
  { draft, rule, current }: Target,
  ttlSeconds: number | undefined,
  buildsOnValue: boolean,
): number | undefined {
  const ttl = ttlSeconds ?? rule.source.ttlSeconds;
  if (ttl !== undefined) return schemas.secondsAfter(draft.now, ttl);
  return buildsOnValue ? current?.meta.expiresAt : undefined;
}

function refuseIfAccumulating({ path, rule: { reducer } }: Target): void {
  if (reducer === "replace" || reducer === "once") return;
  throw new Refusal(
    "reducer_mismatch",
    `${quote(path)} accumulates with the reducer "${reducer}". POST only what is new (in a commit, the op "write").`,
    { path },
  );
}

async function refuseIfSeenRedacted({ draft: { access }, path, current }: Target): Promise<void> {
  if (!current) return;
  const pointers = await access.redactions(path);
  if (pointers.length === 0) return;
  // An agent that cannot read the field gets the same answer whatever it holds.
  const seesAll =
    current.value !== undefined &&
    (await access.canRead(path)) &&
    redact(current.value, pointers) === current.value;
  if (!seesAll) throw seenRedacted(path);
}

function seenRedacted(path: string): Refusal {
  return new Refusal(
    "forbidden",
    `Parts of ${quote(path)} are redacted for you, so you may not replace, patch or delete it. Ask an agent who sees all of it.`,
    { path },
  );
}
