import { limits } from "../../kernel/limits.js";
import type { KeyRange } from "../../kernel/state/snapshot.js";
import type { Session } from "../database/index.js";

const FIRST_PAGE = 128;
const LARGEST_PAGE = 2048;

export interface PagedQuery<Row> {
  /** Selects at most `$1` rows in `order`. Its own parameters start at `$2`. */
  readonly text: string;
  readonly order: string;
  /** An expression for a row's size. */
  readonly bytes: string;
  params(last: Row | undefined): unknown[];
}

/** Runs a keyset query to its end, a page at a time, each bounded in rows and in bytes. */
export async function* pagedRows<Row>(session: Session, query: PagedQuery<Row>): AsyncIterable<Row> {
  const { text, order, bytes } = query;
  const bounded = `SELECT * FROM (
      SELECT *, count(*) OVER () AS found,
        sum(${bytes}) OVER (ORDER BY ${order} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
      FROM (${text}) candidates
    ) sized WHERE coalesce(bytes_before, 0) < ${limits.pageBytes} ORDER BY ${order}`;
  let last: (Row & { found: number }) | undefined;
  for (let size = FIRST_PAGE; ; size = Math.min(size * 2, LARGEST_PAGE)) {
    const rows = await session.query<Row & { found: number }>(bounded, [size, ...query.params(last)]);
    yield* rows as Row[];
    last = rows.at(-1);
    if (!last || (last.found < size && last.found === rows.length)) return;
  }
}

/** `[from, after, until]` for `key >= from AND key > after AND key < until`; the last two may be null. */
export function rangeParams({ prefix = "", after }: KeyRange): [string, string | null, string | null] {
  const until =
    prefix === ""
      ? null
      : prefix.slice(0, -1) + String.fromCharCode(prefix.charCodeAt(prefix.length - 1) + 1);
  return [prefix, after ?? null, until];
}

/** The condition that `rangeParams` fills, with its parameters starting at `$first`. */
export function rangeCondition(column: string, first: number): string {
  const [from, after, until] = [first, first + 1, first + 2];
  return `${column} >= $${from} AND ($${after}::text IS NULL OR ${column} > $${after}) AND ($${until}::text IS NULL OR ${column} < $${until})`;
}
