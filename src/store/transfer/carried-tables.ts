import { z } from "zod";
import { LAST_TIME } from "../../kernel/schemas.js";
import type { Session } from "../database/index.js";
import type { Head } from "../reading/head.js";
import { pagedRows } from "../reading/pages.js";
import { shownSchema } from "../receipts.js";
import type { ReceiptRow } from "../tables.js";
import { count, text } from "./format.js";

/** A table outside `records` whose rows belong to a workflow, by its column `workflow`, and travel with it. */
export interface CarriedTable {
  readonly name: string;
  /** Every column but `workflow`, as JSON. It checks what a file holds. */
  readonly row: z.ZodType<Record<string, unknown>>;
  /** The rows as of `head.seq`. There is no transaction: load them a page at a time, as `pagedRows` does. */
  rows(session: Session, head: Head): AsyncIterable<object>;
}

/** A receipt's paths and ids are looked up when it is read, so each must be text that the database takes. */
function checkShown(json: string): boolean {
  const { items, others } = shownSchema.parse(JSON.parse(json));
  const keys = [...items.map(({ path }) => path), ...others.map(({ id }) => id)];
  return keys.every((key) => text.safeParse(key).success);
}

const receipts: CarriedTable = {
  name: "receipts",
  row: z.object({
    id: text,
    seq: count,
    at: count.max(LAST_TIME),
    tokens: z.int32(),
    agent: text,
    task: text.nullable(),
    encoding: text,
    items: text.refine(checkShown),
  }),
  rows: (session, { pk, seq }) =>
    pagedRows<ReceiptRow>(session, {
      page: (last, size) =>
        session.kysely
          .selectFrom("receipts")
          .selectAll()
          .where("workflow", "=", pk)
          .where("seq", "<=", seq)
          .where("id", ">", last?.id ?? "")
          .orderBy("id")
          .limit(size),
      order: "id",
      sizedBy: ["items"],
    }),
};

export const carriedTables: CarriedTable[] = [receipts];
