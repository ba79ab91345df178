import { stringifyJson } from "../kernel/json/index.js";
import type { RecordKind, StateRecord } from "../kernel/state/records.js";
import type { Records } from "../kernel/state/snapshot.js";
import { type Listed, type Page, type PageRequest, cursorText, decodeCursor, takePage } from "./page.js";

/** A page of one kind's records in key order, without those for which `describe` gives undefined. */
export function pageOfRecords<Meta, Item extends object>(
  state: Records,
  kind: RecordKind<Meta>,
  { cursor, limit }: PageRequest,
  describe: (record: StateRecord<Meta>) => Item | undefined | Promise<Item | undefined>,
): Promise<Page<Item>> {
  async function* listed(): AsyncIterable<Listed<Item>> {
    for await (const record of state.scan(kind, { after: decodeCursor(cursor, cursorText) })) {
      const item = await describe(record);
      if (item) yield { item, position: record.key, bytes: stringifyJson(item).length };
    }
  }
  return takePage(listed(), limit);
}
