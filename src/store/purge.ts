import type { Session } from "./database/index.js";

const WORKFLOW_TABLES = ["audit", "revisions", "records", "links", "refusals", "idempotency"];

/**
 * The one way that a workflow leaves, inside the caller's transaction. The `purges` row is what lets its audit
 * entries go. Other tables follow by `ON DELETE CASCADE`. False if the workflow was gone already.
 */
export async function purgeWorkflow(
  session: Session,
  pk: number,
  agent: string,
  at: number,
): Promise<boolean> {
  await session.query("SET LOCAL statement_timeout = '10min'");
  const purged = await session.query(
    `WITH gone AS (DELETE FROM workflows WHERE pk = $1 RETURNING *)
     INSERT INTO purges (workflow, seq, at, project, id, hash, agent) SELECT pk, seq, $3, project, id, hash, $2 FROM gone
     RETURNING workflow`,
    [pk, agent, at],
  );
  if (purged.length === 0) return false;
  for (const table of WORKFLOW_TABLES) await session.query(`DELETE FROM ${table} WHERE workflow = $1`, [pk]);
  return true;
}
