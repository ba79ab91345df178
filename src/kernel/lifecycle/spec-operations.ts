import { z } from "zod";
import type { Access } from "../access/access.js";
import type { Draft } from "../commit/draft.js";
import { defineOperation } from "../commit/operation.js";
import { schemaProblem } from "../commit/schema-checks.js";
import { digest } from "../digest.js";
import { Field } from "../fields/records.js";
import { stringifyJson } from "../json/index.js";
import { describeBytes, limits } from "../limits.js";
import { Refusal, quote } from "../refusal.js";
import * as schemas from "../schemas.js";
import { ONLY } from "../state/records.js";
import { versionHolds } from "../state/versions.js";
import { invalidRule } from "../workflow/compile-rule.js";
import { Spec, type TemplateRef, Workflow, type WorkflowMeta } from "../workflow/records.js";
import { type SpecSource, isListReducer, specSchema, flattenLabels } from "../workflow/spec-schema.js";
import { type CompiledSpec, compileSpec } from "../workflow/spec.js";

export function encodeSpec(source: SpecSource): string {
  const text = stringifyJson(source);
  if (Buffer.byteLength(text) > limits.specBytes) {
    throw new Refusal(
      "too_large",
      `The spec is over ${describeBytes(limits.specBytes)}. Cover many fields with one pattern.`,
    );
  }
  return text;
}

/** What the workflow's record notes of a spec that this commit stores. */
export function specSummary(
  text: string,
  seq: number,
): Pick<WorkflowMeta, "labels" | "memoryScopes" | "specVersion" | "specDigest"> {
  const { labels, memoryScopes } = compileSpec(text).source;

  return {
    labels: [...new Set(flattenLabels(labels))],
    memoryScopes: memoryScopes && [...new Set(memoryScopes)],
    specVersion: seq,
    specDigest: digest(text),
  };
}

export const updateSpec = defineOperation({
  name: "spec.update",
  description: "Replaces the workflow's spec. New read rules cover history too.",
  input: { spec: specSchema, ifVersion: schemas.version.optional() },
  result: z.object({ version: schemas.version }),
  async apply(draft, { spec, ...condition }) {
    draft.access.requireCreator("change the spec");
    const before = await draft.before.get(Spec, ONLY);
    const version = before?.version ?? 0;
    if (!versionHolds(condition, version)) {
      throw new Refusal(
        "version_conflict",
        `The spec is at version ${version} now. Read it again and retry.`,
        {
          current: { version, updatedBy: before?.agent, value: draft.access.spec.source },
        },
      );
    }
    const { access } = draft;
    await storeSpec(draft, spec);
    await refuseReshapedFields(draft, access);
    return { version: draft.seq };
  },
});

export async function storeSpec(draft: Draft, spec: SpecSource, template?: TemplateRef): Promise<void> {
  const text = encodeSpec(spec);
  await requireValidSchemas(draft, compileSpec(text), draft.access.spec);
  await draft.put(Spec, ONLY, { meta: {}, value: text }, "spec.update");
  await draft.put(Workflow, ONLY, {
    meta: { ...draft.access.workflow, ...specSummary(text, draft.seq), ...template },
  });
}

/** A schema that `stored` has is not judged again. */
export async function requireValidSchemas(
  draft: Draft,
  spec: CompiledSpec,
  stored?: CompiledSpec,
): Promise<void> {
  const accepted = new Set(stored?.fields.rules.map(({ schemaText }) => schemaText));
  for (const { pattern, schemaText } of spec.fields.rules) {
    if (schemaText === undefined || accepted.has(schemaText)) continue;
    const problem = await schemaProblem(draft, schemaText);
    if (problem !== undefined) throw invalidRule("fields", pattern.text, problem);
    accepted.add(schemaText);
  }
}

async function refuseReshapedFields(draft: Draft, before: Access): Promise<void> {
  for await (const { key: path, meta } of draft.state.scan(Field)) {
    const rule = draft.access.spec.fields.ruleFor(path);
    if (!rule || isListReducer(rule.reducer) === (meta.list !== undefined)) continue;
    const field = (await before.canRead(path)) ? quote(path) : "a field";
    throw new Refusal(
      "invalid_spec",
      `fields[${quote(rule.pattern)}]: ${field} holds ${meta.list ? "a list" : "a single value"}, ` +
        `which the reducer "${rule.reducer}" cannot continue. Delete the field first, or use another path.`,
    );
  }
}
