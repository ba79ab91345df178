import { z } from "zod";
import { stringifyJson } from "../kernel/json/index.js";
import { limits } from "../kernel/limits.js";
import { Refusal } from "../kernel/refusal.js";
import type { RecordKind, StateRecord } from "../kernel/state/records.js";
import type { Records } from "../kernel/state/snapshot.js";

export interface PageRequest {
  readonly limit: number;
  readonly cursor?: string | undefined;
}

export interface Page<Item> {
  readonly items: Item[];
  readonly next: string | null;
}

/** Text that can be sent to the database, for the keys in a cursor. */
export const cursorText = z.string().refine((text) => text.isWellFormed() && !text.includes("\0"));
export const cursorNumber = z.int().min(0);

export function encodeCursor(position: unknown): string {
  return Buffer.from(JSON.stringify(position)).toString("base64url");
}

export function decodeCursor<Position>(
  cursor: string | undefined,
  schema: z.ZodType<Position>,
): Position | undefined {
  if (cursor === undefined || cursor === "") return undefined;
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw new Refusal(
      "invalid_request",
      "query.cursor: is not one that this route gave. Pass `next` unchanged, or leave it out.",
    );
  }
}

/** The position in a cursor that holds one key. */
export function afterKey(cursor: string | undefined): string | undefined {
  return decodeCursor(cursor, cursorText);
}

export function afterNumber(cursor: string | undefined): number | undefined {
  return decodeCursor(cursor, cursorNumber);
}

export interface Listed<Item> {
  readonly item: Item;
  /** Where the list goes on after this item. It reaches the reader, so it must name nothing hidden. */
  readonly position: unknown;
  readonly bytes?: number | undefined;
}

type Awaitable<Value> = Value | Promise<Value>;
type Rows<Row> = AsyncIterable<Row> | Iterable<Row>;

/**
 * The first `limit` items that `list` makes of the rows, or fewer if they are large. A row for which it gives
 * undefined is left out. `next` is null only when no item is left.
 */
export async function pageOf<Row, Item>(
  rows: Rows<Row>,
  limit: number,
  list: (row: Row) => Awaitable<Listed<Item> | undefined>,
): Promise<Page<Item>> {
  const items: Item[] = [];
  let position: unknown;
  let bytes = 0;
  for await (const row of rows) {
    const next = await list(row);
    if (!next) continue;
    bytes += next.bytes ?? 0;
    if (items.length === limit || (items.length > 0 && bytes > limits.pageBytes)) {
      return { items, next: encodeCursor(position) };
    }
    items.push(next.item);
    position = next.position;
  }
  return { items, next: null };
}

export function takePage<Item>(listed: Rows<Listed<Item>>, limit: number): Promise<Page<Item>> {
  return pageOf(listed, limit, (next) => next);
}

/** A page of one kind's records in key order, without those for which `describe` gives undefined. */
export function pageOfRecords<Meta, Item extends object>(
  state: Records,
  kind: RecordKind<Meta>,
  { cursor, limit }: PageRequest,
  describe: (record: StateRecord<Meta>) => Awaitable<Item | undefined>,
): Promise<Page<Item>> {
  return pageOf(state.scan(kind, { after: afterKey(cursor) }), limit, async (record) => {
    const item = await describe(record);
    return item && { item, position: record.key, bytes: stringifyJson(item).length };
  });
}

export function pageSchema<Item extends z.ZodType>(id: string, item: Item, more: z.ZodRawShape = {}) {
  const next = z.string().nullable().describe("Pass it as `cursor` for the next page; null at the end.");
  const examples = item.meta()?.examples as unknown[] | undefined;
  return z
    .object({ items: z.array(item), next, ...more })
    .meta({ id, ...(examples && { examples: [{ items: examples, next: null }] }) });
}
