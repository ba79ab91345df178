import type { messages } from "@electric-sql/pglite";
import type { Result } from "../driver.js";
import { parserFor } from "../values.js";

/** The last statement's result as pg would give it. Throws the first error. */
export function readResult(replies: readonly messages.BackendMessage[]): Result {
  let result: Result = { rows: [], command: "", rowCount: null };
  let columns: { name: string; parse: (text: string) => unknown }[] = [];
  let rows: unknown[] = [];
  for (const reply of replies) {
    if (reply instanceof Error) throw reply;
    if (reply.name === "dataRow") {
      const { fields } = reply as messages.DataRowMessage;
      const row: Record<string, unknown> = {};
      columns.forEach(({ name, parse }, index) => {
        const text = fields[index] ?? null;
        row[name] = text === null ? null : parse(text);
      });
      rows.push(row);
    } else if (reply.name === "rowDescription") {
      const { fields } = reply as messages.RowDescriptionMessage;
      columns = fields.map(({ name, dataTypeID }) => ({ name, parse: parserFor(dataTypeID) }));
    } else if (reply.name === "commandComplete") {
      const words = (reply as messages.CommandCompleteMessage).text.split(" ");
      const count = Number(words.at(-1));
      result = { rows, command: words[0] ?? "", rowCount: Number.isNaN(count) ? null : count };
      rows = [];
    }
  }
  return result;
}
