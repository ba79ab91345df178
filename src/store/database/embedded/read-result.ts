import { messages } from "@electric-sql/pglite";
import type { Result } from "../driver.js";
import { parserFor } from "../values.js";

/** The last statement's result as pg would give it. Throws the first error. */
export function readResult(replies: readonly messages.BackendMessage[]): Result {
  let result: Result = { rows: [], command: "", rowCount: null };
  let columns: { name: string; parse: (text: string) => unknown }[] = [];
  let rows: unknown[] = [];
  for (const reply of replies) {
    if (reply instanceof Error) throw reply;
    if (reply instanceof messages.DataRowMessage) {
      const { fields } = reply;
      const row: Record<string, unknown> = {};
      columns.forEach(({ name, parse }, index) => {
        const text = fields[index] ?? null;
        row[name] = text === null ? null : parse(text);
      });
      rows.push(row);
    } else if (reply instanceof messages.RowDescriptionMessage) {
      const { fields } = reply;
      columns = fields.map(({ name, dataTypeID }) => ({ name, parse: parserFor(dataTypeID) }));
    } else if (reply instanceof messages.CommandCompleteMessage) {
      const words = reply.text.split(" ");
      const count = Number(words.at(-1));
      result = { rows, command: words[0] ?? "", rowCount: Number.isNaN(count) ? null : count };
      rows = [];
    }
  }
  return result;
}
