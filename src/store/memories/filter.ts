import { type RawBuilder, sql } from "kysely";
import { anyOf } from "../database/sql.js";

/** In milliseconds since 1970. `until` is the first moment after it. */
export interface Period {
  readonly since: number;
  readonly until: number;
}

/** Which memories a search may give. */
export interface SearchFilter extends Partial<Period> {
  readonly now: number;
  /** It has all of them. */
  readonly tags?: readonly string[] | undefined;
  readonly includeSuperseded?: boolean | undefined;
  /** Its time is in one of them. */
  readonly periods?: readonly Period[];
  readonly exceptDigests?: readonly string[];
}

/** When it happened, or else when it was last written. */
const MEMORY_TIME = sql<number>`coalesce(occurred_at, updated_at)`;

export function unexpiredAt(now: number): RawBuilder<boolean> {
  return sql`coalesce(expires_at > ${now}, true)`;
}

/** The conditions that the index of terms knows nothing of. */
export function narrowing({
  tags,
  since,
  until,
  periods,
  exceptDigests,
}: SearchFilter): RawBuilder<unknown>[] {
  const within = periods?.map(
    (period) => sql`${MEMORY_TIME} >= ${period.since} AND ${MEMORY_TIME} < ${period.until}`,
  );
  return [
    tags?.length ? sql`tags @> ${tags}::text[]` : [],
    since === undefined ? [] : sql`${MEMORY_TIME} >= ${since}`,
    until === undefined ? [] : sql`${MEMORY_TIME} < ${until}`,
    within ? sql`(${sql.join(within, sql` OR `)})` : [],
    exceptDigests ? sql`(digest = ${anyOf(exceptDigests)}) IS NOT TRUE` : [],
  ].flat();
}

/** The whole filter, as a condition on a row of `memories`. */
export function passes(filter: SearchFilter): RawBuilder<boolean> {
  const current = filter.includeSuperseded ? [] : [sql`superseded_by IS NULL`];
  return sql`(${sql.join([unexpiredAt(filter.now), ...current, ...narrowing(filter)], sql` AND `)})`;
}
