import { z } from "zod";
import type { Access } from "../kernel/access/access.js";
import type { Loosely } from "../kernel/commit/operation.js";
import { chunksOf } from "../kernel/fields/list.js";
import { visibleItems } from "../kernel/fields/reading.js";
import type { ListMeta } from "../kernel/fields/records.js";
import { RawJson, splitArray } from "../kernel/json/index.js";
import { Refusal, quote } from "../kernel/refusal.js";
import * as schemas from "../kernel/schemas.js";
import type { Records } from "../kernel/state/snapshot.js";
import { requireField } from "./fields.js";
import { type Listed, type Page, type PageRequest, cursorNumber, decodeCursor, takePage } from "./page.js";

export const itemSchema = z
  .object({ value: schemas.jsonValue, agent: z.string(), seq: schemas.seq, at: schemas.replyTime })
  .meta({
    id: "Item",
    examples: [
      { value: "Tides follow the moon", agent: "researcher_a", seq: 2, at: "2030-01-31T12:00:00.000Z" },
    ],
  });

type ItemView = Loosely<z.infer<typeof itemSchema>>;

export async function listItems(
  state: Records,
  access: Access,
  path: string,
  { cursor, limit }: PageRequest,
): Promise<Page<ItemView>> {
  const [afterSeq, afterIndex = -1] = decodeCursor(cursor, z.tuple([cursorNumber, cursorNumber])) ?? [];
  const { list } = (await requireField(state, access, path)).meta;
  if (!list)
    throw new Refusal("reducer_mismatch", `${quote(path)} is not a list. Read it from …/fields/${path}.`, {
      path,
    });

  async function* items(stored: ListMeta): AsyncIterable<Listed<ItemView>> {
    for await (const { added, agent, seq, at } of chunksOf(state, path, stored, afterSeq)) {
      for (const [index, text] of splitArray(await visibleItems(access, path, added)).entries()) {
        if (seq === afterSeq && index <= afterIndex) continue;
        const item = { value: new RawJson(text), agent, seq, at: schemas.formatTime(at) };
        yield { item, position: [seq, index], bytes: text.length };
      }
    }
  }
  return takePage(items(list), limit);
}
