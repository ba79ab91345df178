import type { z } from "zod";
import type { Session } from "../database/index.js";
import type { Head } from "../reading/head.js";

/** A table outside `records` whose rows belong to a workflow, by its column `workflow`, and travel with it. */
export interface CarriedTable {
  readonly name: string;
  /** Every column but `workflow`, as JSON. It checks what a file holds. */
  readonly row: z.ZodType<Record<string, unknown>>;
  /** The rows as of `head.seq`. There is no transaction: load them a page at a time, as `pagedRows` does. */
  rows(session: Session, head: Head): AsyncIterable<object>;
}

export const carriedTables: CarriedTable[] = [];
