import type { Database, Session } from "../database/index.js";
import { type ScopeRef, dropScopeIfEmpty, lockScope } from "./scopes.js";

const EXPIRED_PER_PASS = 100;
const LONG_STATEMENTS = "SET LOCAL statement_timeout = '10min'";

/** Takes memories out of a locked scope, with their words and embeddings. */
export async function removeMemories(session: Session, scope: number, pks: readonly number[]): Promise<void> {
  if (pks.length > 0) await session.query("SELECT remove_memories($1, $2::bigint[])", [scope, pks]);
}

/** Returns how many of the scope's memories had not expired. */
export async function forgetScope(session: Session, ref: ScopeRef, now: number): Promise<number> {
  const scope = await lockScope(session, ref);
  await session.query(LONG_STATEMENTS);
  const [row] = await session.query<{ forgotten: number }>(
    `WITH terms AS (DELETE FROM memory_terms WHERE scope = $1 RETURNING pk),
       postings AS (DELETE FROM memory_postings WHERE term = ANY (ARRAY(SELECT pk FROM terms))),
       embeddings AS (DELETE FROM memory_embeddings WHERE scope = $1),
       scope AS (DELETE FROM memory_scopes WHERE pk = $1),
       gone AS (DELETE FROM memories WHERE scope = $1 RETURNING expires_at)
     SELECT count(*) AS forgotten FROM gone WHERE expires_at IS NULL OR expires_at > $2`,
    [scope, now],
  );
  return row?.forgotten ?? 0;
}

/**
 * Forgets every memory that was promoted from one field, in any scope, inside the caller's transaction, and returns
 * their number. `workflow` is the workflow's `pk`.
 */
export function forgetPromotedFrom(session: Session, workflow: number, path: string): Promise<number> {
  return forgetSelected(session, "SELECT scope, pk FROM memories WHERE source_pk = $1 AND source_path = $2", [
    workflow,
    path,
  ]);
}

/** True if more may be waiting. */
export async function dropExpiredMemories(database: Database, now: number): Promise<boolean> {
  const dropped = await database.transaction((session) =>
    forgetSelected(
      session,
      "SELECT scope, pk FROM memories WHERE expires_at <= $1 ORDER BY expires_at LIMIT $2",
      [now, EXPIRED_PER_PASS],
    ),
  );
  return dropped === EXPIRED_PER_PASS;
}

async function forgetSelected(session: Session, selection: string, params: unknown[]): Promise<number> {
  // In one order, so that two of these cannot deadlock.
  const locked = await session.query<{ pk: number }>(
    `SELECT pk FROM memory_scopes WHERE pk = ANY (ARRAY(SELECT scope FROM (${selection}) selected))
     ORDER BY pk FOR UPDATE`,
    params,
  );
  if (locked.length === 0) return 0;
  await session.query(LONG_STATEMENTS);
  // Selected again, since a memory may have been replaced while the lock was awaited.
  const selected = await session.query<{ scope: number; pk: number }>(selection, params);
  let forgotten = 0;
  for (const { pk: scope } of locked) {
    const pks = selected.filter((row) => row.scope === scope).map((row) => row.pk);
    await removeMemories(session, scope, pks);
    await dropScopeIfEmpty(session, scope);
    forgotten += pks.length;
  }
  return forgotten;
}
