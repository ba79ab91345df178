import type { SelectQueryBuilder } from "kysely";
import type { Database, Session } from "../database/index.js";
import { allowLongStatements, anyOf, arrayOf } from "../database/sql.js";
import type { Tables } from "../tables.js";
import { unexpiredAt } from "./filter.js";
import { type ScopeRef, dropScopeIfEmpty, lockScope, lockScopes } from "./scopes.js";

const EXPIRED_PER_PASS = 100;

/** Takes memories out of a locked scope, with their words and embeddings. */
export async function removeMemories(
  session: Session,
  scope: number,
  memories: readonly { pk: number }[],
): Promise<void> {
  const pks = memories.map(({ pk }) => pk);
  // Raw: a function, whose plans Postgres keeps.
  if (pks.length > 0) await session.query("SELECT remove_memories($1, $2::bigint[])", [scope, pks]);
}

/** Returns how many of the scope's memories had not expired. */
export async function forgetScope(session: Session, ref: ScopeRef, now: number): Promise<number> {
  const scope = await lockScope(session, ref);
  await allowLongStatements(session);
  const { kysely } = session;
  const terms = kysely.selectFrom("memory_terms").select("pk").where("scope", "=", scope);
  await kysely
    .deleteFrom("memory_postings")
    .where("term", "=", anyOf(arrayOf(terms)))
    .execute();
  const live = await kysely
    .deleteFrom("memories")
    .where("scope", "=", scope)
    .where(unexpiredAt(now))
    .executeTakeFirst();
  for (const table of ["memories", "memory_terms", "memory_embeddings"] as const)
    await kysely.deleteFrom(table).where("scope", "=", scope).execute();
  await kysely.deleteFrom("memory_scopes").where("pk", "=", scope).execute();
  return Number(live.numDeletedRows);
}

/**
 * Forgets every memory that was promoted from a workflow, or one field of it, in any scope, inside the caller's transaction, and returns
 * their number. `workflow` is the workflow's `pk`.
 */
export function forgetPromotedFrom(session: Session, workflow: number, path?: string): Promise<number> {
  const promoted = session.kysely.selectFrom("memories").where("source_pk", "=", workflow);
  return forgetSelected(session, path === undefined ? promoted : promoted.where("source_path", "=", path));
}

/** True if more may be waiting. */
export async function dropExpiredMemories(database: Database, now: number): Promise<boolean> {
  const dropped = await database.transaction((session) => {
    const expired = session.kysely.selectFrom("memories").where("expires_at", "<=", now);
    return forgetSelected(session, expired.orderBy("expires_at").limit(EXPIRED_PER_PASS));
  });
  return dropped === EXPIRED_PER_PASS;
}

async function forgetSelected(
  session: Session,
  memories: SelectQueryBuilder<Tables, "memories", object>,
): Promise<number> {
  const locked = await lockScopes(session, arrayOf(memories.select("scope")));
  if (locked.length === 0) return 0;
  await allowLongStatements(session);
  // Selected again, since a memory may have been replaced while the lock was awaited.
  const selected = await memories.select(["scope", "pk"]).execute();
  let forgotten = 0;
  for (const scope of locked) {
    const rows = selected.filter((row) => row.scope === scope);
    await removeMemories(session, scope, rows);
    await dropScopeIfEmpty(session, scope);
    forgotten += rows.length;
  }
  return forgotten;
}
