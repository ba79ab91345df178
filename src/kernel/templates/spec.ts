import type { z } from "zod";
import { nestedOperations } from "../commit/nested-operations.js";
import type { OperationInput } from "../commit/request.js";
import { digest } from "../digest.js";
import { canonicalJson, parseJson } from "../json/index.js";
import { limits } from "../limits.js";
import { Refusal } from "../refusal.js";
import {
  type Labels,
  type SpecSource,
  flattenLabels,
  specObject,
  specShape,
} from "../workflow/spec-schema.js";

const DIGEST_CHARACTERS = 16;

export const templateSpecSchema = specObject({
  ...specShape,
  ops: nestedOperations
    .optional()
    .describe("They apply when a workflow is created, and not when one is migrated."),
}).meta({ id: "TemplateSpec", description: "A workflow's creation body, without `id`." });

export type TemplateSpec = z.infer<typeof templateSpecSchema>;

/** For text that was checked when it was stored. */
export function parseTemplate(text: string): { spec: SpecSource; ops: OperationInput[] } {
  const { ops = [], ...spec } = parseJson(text) as TemplateSpec;
  return { spec, ops };
}

export function templateDigest(text: string): string {
  return digest(canonicalJson(parseJson(text))).slice(0, DIGEST_CHARACTERS);
}

/** A run's own goal replaces the template's, and its labels are added to the template's. */
export function withOverrides(spec: SpecSource, own: Pick<SpecSource, "goal" | "labels">): SpecSource {
  const labels =
    spec.labels && own.labels ? mergeLabels(spec.labels, own.labels) : (own.labels ?? spec.labels);
  if (Object.keys(labels ?? []).length > limits.labelsPerWorkflow)
    throw new Refusal(
      "too_large",
      `With the template's, the workflow would have more than ${limits.labelsPerWorkflow} labels. Use fewer.`,
    );
  return { ...spec, goal: own.goal ?? spec.goal, labels };
}

function mergeLabels(base: Labels, own: Labels): Labels {
  if (!Array.isArray(base) && !Array.isArray(own)) return { ...base, ...own };
  return [...new Set([...flattenLabels(base), ...flattenLabels(own)])];
}
