import { z } from "zod";
import { Refusal, quote } from "../kernel/refusal.js";
import * as schemas from "../kernel/schemas.js";
import { type Session, sqlState } from "./database/index.js";
import type { WorkflowRef } from "./reading/head.js";
import type { ReceiptRow } from "./tables.js";

const FOREIGN_KEY_VIOLATION = "23503";

export const entryKinds = [
  "goal",
  "task",
  "field",
  "item",
  "artifact",
  "message",
  "proposal",
  "memory",
  "effect",
  "question",
] as const;

const spansSchema = z
  .array(z.array(z.int().min(0)).length(2))
  .describe("The start and end of each passage in the value's text, as the agent was shown it.");

export const shownPassagesSchema = z
  .object({
    item: z.int().optional().describe("Of a list: the item's place, from 1."),
    version: schemas.version,
    updatedBy: z.string(),
    spans: spansSchema,
  })
  .meta({ id: "ShownPassages", description: "The passages that a view showed of one value or item." });

export const shownItemSchema = z
  .object({
    path: z.string(),
    version: schemas.version,
    updatedBy: z.string(),
    stale: z.boolean(),
    itemsLeftOut: z.int().optional().describe("Of a list that was shown in part."),
    partial: z.literal(true).optional().describe("The value, or some of the items, came as passages."),
    passages: z.array(shownPassagesSchema).optional(),
    wholeItems: z
      .array(z.int())
      .optional()
      .describe("Of a list: the places, from 1, of the items that came whole, unless all did."),
  })
  .meta({ id: "ShownItem" });

export const shownOtherSchema = z
  .object({
    kind: z.enum(entryKinds),
    id: z.string(),
    part: z.string().optional(),
    version: z.int(),
    updatedBy: z.string(),
    partial: z.literal(true).optional(),
    spans: spansSchema.optional(),
  })
  .meta({
    id: "ShownOther",
    description: "A goal, task, message, proposal, memory, effect or question that a view showed.",
  });

/** What a receipt stores. `masks` are the redactions under which a field's passages were cut. */
export const shownSchema = z.object({
  items: z.array(shownItemSchema.extend({ masks: z.array(z.array(z.string())).optional() })),
  others: z.array(shownOtherSchema),
});
export type Shown = z.infer<typeof shownSchema>;

/** The id follows from the content, so asking for the same view again stores nothing more. */
export async function saveReceipt(session: Session, row: ReceiptRow): Promise<void> {
  try {
    await session.kysely
      .insertInto("receipts")
      .values(row)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  } catch (error) {
    if (sqlState(error) !== FOREIGN_KEY_VIOLATION) throw error;
    throw new Refusal("not_found", "The workflow has just been purged.");
  }
}

export function findReceipt(session: Session, workflow: number, id: string): Promise<ReceiptRow | undefined> {
  return session.kysely
    .selectFrom("receipts")
    .selectAll()
    .where("workflow", "=", workflow)
    .where("id", "=", id)
    .executeTakeFirst();
}

/** An agent can cite only what it was shown itself. */
export async function requireOwnReceipt(
  session: Session,
  { project, id: workflow }: WorkflowRef,
  agent: string,
  id: string,
): Promise<void> {
  const found = await session.kysely
    .selectFrom("receipts as r")
    .innerJoin("workflows as w", "w.pk", "r.workflow")
    .select("r.id")
    .where((eb) => eb.and({ project, "w.id": workflow, "r.id": id, agent }))
    .executeTakeFirst();
  if (found) return;
  throw new Refusal(
    "invalid_request",
    `body.receipt: ${quote(id)} is not a receipt that you were given in this workflow. Cite the one from your last POST …/context.`,
  );
}
