import { z } from "zod";
import { sizeOfField, visibleValue } from "../../kernel/fields/reading.js";
import type { FieldMeta } from "../../kernel/fields/records.js";
import { explainLimits, limits } from "../../kernel/limits.js";
import { artifactNamedBy } from "../../kernel/references/artifact.js";
import { Refusal } from "../../kernel/refusal.js";
import * as schemas from "../../kernel/schemas.js";
import type { StateRecord } from "../../kernel/state/records.js";
import { rawValue } from "../../kernel/values.js";
import { shownPassagesSchema } from "../../store/receipts.js";
import type { Reading } from "../../store/store.js";
import { auditEntrySchema } from "../audit-entry.js";
import { receiptSchema } from "../context/receipts.js";
import type { ViewOf } from "../view.js";
import { type Evidence, attemptSchema, evidenceOf, seenSchema } from "./evidence.js";
import { passagesSeen } from "./passages.js";
import { type Step, commitAt, stepExample, stepOf, stepSchema } from "./steps.js";

const explanationExample = {
  commit: { seq: 4, agent: "lead", reason: "Merge the findings" },
  saw: stepExample.saw.map((seen) => ({ ...seen, value: ["The moon pulls the sea"] })),
  causes: [],
  moreCauses: false,
};

export const explanationSchema = z
  .object({
    commit: auditEntrySchema,
    task: attemptSchema.optional(),
    receipt: receiptSchema.optional(),
    saw: z.array(
      seenSchema.extend({
        value: schemas.jsonValue
          .optional()
          .describe(
            "All of it as it was then, even if the view showed a part; for an artifact, its hash, size and type.",
          ),
        passages: z
          .array(shownPassagesSchema.extend({ value: schemas.jsonValue }))
          .optional()
          .describe("What the view showed of a `partial` value, exactly as it showed it."),
        erased: z.literal(true).optional(),
        tooLarge: z.literal(true).optional().describe("Left out for the reply's size; read it with `?at=`."),
      }),
    ),
    causes: z.array(stepSchema.extend({ depth: z.int() })).describe("The commits behind it, nearest first."),
    moreCauses: z.boolean().describe("The chain goes further back."),
  })
  .meta({ id: "Explanation", examples: [explanationExample] });

export async function explain(
  reading: Reading,
  { seq, depth }: { seq: number; depth: number },
): Promise<ViewOf<typeof explanationSchema>> {
  const commit = await commitAt(reading, seq);
  if (!commit)
    throw new Refusal(
      "not_found",
      `There is no commit ${seq}: the workflow's run from 1 to ${reading.head.seq}.`,
    );
  if (commit.agent === undefined) return { commit, saw: [], causes: [], moreCauses: false };
  const evidence = await evidenceOf(reading, commit);
  const { task, receipt } = evidence;
  const saw = await withValues(reading, evidence);
  return { commit, task, receipt, saw, ...(await chainOfCauses(reading, evidence.causes, depth)) };
}

async function withValues({ state, access }: Reading, { saw }: Evidence): Promise<object[]> {
  const shown: object[] = [];
  let bytes = 0;
  for (const { seen, record, cut } of saw) {
    if (!record || artifactNamedBy(seen.path) !== undefined) {
      shown.push({ ...seen, value: rawValue(record?.value) });
      continue;
    }
    const field = record as StateRecord<FieldMeta>;
    const fits = bytes + sizeOfField(field) <= limits.pageBytes;
    const value = fits ? await visibleValue(state, access, field) : undefined;
    if (fits) bytes += sizeOfField(field);
    const passages = cut && (await passagesSeen(state, field, cut));
    shown.push({
      ...seen,
      value,
      passages,
      erased: (fits && !value) || undefined,
      tooLarge: !fits || undefined,
    });
  }
  return shown;
}

/** Breadth first. A commit that the reader may not see ends its branch. */
async function chainOfCauses(
  reading: Reading,
  direct: readonly number[],
  deepest: number,
): Promise<{ causes: Step[]; moreCauses: boolean }> {
  const causes: (Step & { depth: number })[] = [];
  const depths = new Map(direct.toSorted((a, b) => b - a).map((seq) => [seq, 1]));
  // A Map's iterator also visits entries that are added while it runs.
  for (const [seq, depth] of depths) {
    if (depth > deepest || causes.length === explainLimits.causes) return { causes, moreCauses: true };
    const commit = await commitAt(reading, seq);
    if (commit?.agent === undefined) continue;
    const step = await stepOf(reading, commit);
    causes.push({ ...step, depth });
    for (const earlier of step.causes) if (!depths.has(earlier)) depths.set(earlier, depth + 1);
  }
  return { causes, moreCauses: false };
}
