import { parseJson } from "../json/index.js";
import { nearest } from "../nearest.js";
import { quote } from "../refusal.js";
import { FieldRules } from "../workflow/field-rules.js";
import { Pattern } from "../workflow/pattern.js";
import type { SpecSource } from "../workflow/spec-schema.js";
import type { StepSource } from "./steps.js";

/**
 * Names each of a version's steps that can match no field of the spec before it. That is no refusal, since a
 * workflow whose own spec was edited may have such a field.
 */
export function stepWarnings(
  before: SpecSource,
  { version, migration }: { version: number; migration: string },
): string[] {
  const known = new FieldRules(before).rules.map(({ pattern }) => pattern);
  const warnings: string[] = [];
  for (const [index, step] of (parseJson(migration) as StepSource[]).entries()) {
    const pattern = new Pattern(step.pattern);
    if (!known.some((other) => other.overlaps(pattern))) {
      const meant = nearest(step.pattern, known, ({ text }) => text);
      warnings.push(
        `migration[${index}] of version ${version} matches nothing: no rule or step before it covers ${quote(step.pattern)}.` +
          (meant ? ` The nearest pattern is ${quote(meant.text)}.` : ""),
      );
    }
    if (step.moveTo !== undefined) known.push(new Pattern(step.moveTo));
  }
  return warnings;
}
