import type { Session } from "../database/index.js";
import { rangeCondition, rangeParams } from "./pages.js";

const FIRST_PAGE = 256;
const LARGEST_PAGE = 65_536;

export interface RecentRange {
  readonly kind: string;
  readonly prefix?: string | undefined;
  /** Only records changed after this commit. */
  readonly since?: number | undefined;
  /** Only records whose key or value contains one of these lower-case words. */
  readonly words?: readonly string[] | undefined;
}

/**
 * Pages of the keys of current records, last changed first. It sorts the workflow's keys each time: an index on
 * `version` would save that here, and cost every write an index entry.
 */
export async function* recentKeys(
  session: Session,
  workflow: number,
  range: RecentRange,
): AsyncIterable<string[]> {
  const patterns = range.words?.map((word) => `%${word.replace(/[%_\\]/g, "\\$&")}%`) ?? null;
  let last: { key: string; version: number } | undefined;
  for (let size = FIRST_PAGE; ; size = Math.min(size * 8, LARGEST_PAGE)) {
    const rows = await session.query<{ key: string; version: number }>(
      `SELECT key, version FROM records
       WHERE workflow = $2 AND kind = $3 AND version > $4 AND ${rangeCondition("key", 8)}
         AND ($5::bigint IS NULL OR version < $5 OR (version = $5 AND key > $6))
         AND ($7::text[] IS NULL OR lower(key || ' ' || coalesce(value, '') COLLATE "C") LIKE ANY ($7))
       ORDER BY version DESC, key LIMIT $1`,
      [
        size,
        workflow,
        range.kind,
        range.since ?? 0,
        last?.version ?? null,
        last?.key ?? null,
        patterns,
        ...rangeParams(range),
      ],
    );
    yield rows.map(({ key }) => key);
    last = rows.at(-1);
    if (rows.length < size) return;
  }
}

/** The task under whose lease each of these commits was made, where there is one. */
export async function tasksOfCommits(
  session: Session,
  workflow: number,
  seqs: readonly number[],
): Promise<Map<number, string>> {
  const rows = await session.query<{ seq: number; task: string }>(
    "SELECT seq, task FROM audit WHERE workflow = $1 AND seq = ANY ($2::bigint[]) AND task IS NOT NULL",
    [workflow, seqs],
  );
  return new Map(rows.map(({ seq, task }) => [seq, task]));
}
