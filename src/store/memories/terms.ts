import { type Selectable, sql } from "kysely";
import type { Session } from "../database/index.js";
import type { Tables } from "../tables.js";

/** One scope's entry for a term. */
export type TermRow = Selectable<Tables["memory_terms"]>;

export function findTerms(
  session: Session,
  scopes: readonly number[],
  terms: readonly string[],
): Promise<TermRow[]> {
  return session.kysely
    .selectFrom([sql`unnest(${scopes}::bigint[])`.as("s"), sql`unnest(${terms}::text[])`.as("q")])
    .crossJoinLateral((eb) =>
      eb
        .selectFrom("memory_terms")
        .selectAll()
        .where("scope", "=", sql.ref<number>("s"))
        .where("term", "=", sql.ref<string>("q"))
        .limit(1)
        .as("t"),
    )
    .selectAll("t")
    .execute();
}
