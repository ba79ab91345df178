import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { type Database, type Session, sqlState } from "../database/index.js";
import { enterSchema } from "../database/postgres/in-schema.js";
import { createIndex, indexedDimensions } from "../memories/pgvector.js";
import type { Placement } from "./placements.js";
import { OF_PROJECT, PROJECT_ROWS } from "./project-tables.js";

// Raw throughout: the tables and their columns are known only now.

/** Seeds the hash that makes an advisory lock of a project's name. */
const LOCK_SEED = 7411003;
const LOCK_TIMEOUT = "55P03";
const TRIGGER_ATTEMPTS = 30;
const TABLES = Object.entries(PROJECT_ROWS);
/** Every other row of a project belongs to a row of these. */
const ROOTS = TABLES.filter(([, rows]) => rows === OF_PROJECT).map(([table]) => table);

/**
 * Moves a project's rows from the shared tables to its schema, in one transaction. False if they were there already.
 * Servers stop its requests within `noticeSeconds`. For one that does not, the locks and triggers stop every write.
 */
export async function moveProject(
  shared: Database,
  { project, schema }: Placement,
  noticeSeconds: number,
): Promise<boolean> {
  for (const table of ROOTS) await addTrigger(shared, table, `refuse_if_moved('${LOCK_SEED}')`);
  // A refusal is the one row that is added with no lock on its workflow.
  await addTrigger(shared, "refusals", "skip_if_moved()");
  return shared.transaction(async (session) => {
    await session.query(`SET LOCAL lock_timeout = '1min'; SET LOCAL statement_timeout = 0;
      SET LOCAL idle_in_transaction_session_timeout = '30s'`);
    const unmoved = "SELECT FROM project_schemas WHERE project = $1 AND NOT moved FOR UPDATE";
    if ((await session.query(unmoved, [project])).length === 0) return false;
    await sleep(noticeSeconds * 1000);
    await session.query(`SELECT pg_advisory_xact_lock(hashtextextended($1, ${LOCK_SEED}))`, [project]);
    for (const table of ROOTS)
      await session.query(
        `SELECT count(*) FROM (SELECT FROM ${table} WHERE ${OF_PROJECT} FOR UPDATE) locked`,
        [project],
      );
    await copyRows(session, project, schema);
    const sizes = await indexedDimensions(session, project);
    await deleteRows(session, project);
    // Until the commit, at which `require_blob` looks for the new links' blobs.
    await session.query(enterSchema(schema));
    for (const dimensions of sizes) await createIndex(session, dimensions);
    return true;
  });
}

/** Every project's writes to the table queue behind this statement, so it waits only briefly, and tries again. */
async function addTrigger(shared: Database, table: string, call: string): Promise<void> {
  const existing = "SELECT FROM pg_trigger WHERE tgrelid = $1::regclass AND tgname = 'unless_moved'";
  for (let attempt = 1; (await shared.query(existing, [table])).length === 0; attempt++) {
    await shared
      .query(
        `SET LOCAL lock_timeout = 250;
         CREATE OR REPLACE TRIGGER unless_moved BEFORE INSERT ON ${table} FOR EACH ROW EXECUTE FUNCTION ${call}`,
      )
      .catch((error: unknown) => {
        if (sqlState(error) !== LOCK_TIMEOUT || attempt === TRIGGER_ATTEMPTS) throw error;
        return sleep(1000);
      });
  }
}

async function copyRows(session: Session, project: string, schema: string): Promise<void> {
  for (const [table, rows] of TABLES) {
    const target = `${pg.escapeIdentifier(schema)}.${table}`;
    const columns = await session.query<{ name: string; own: string | null; shared: string | null }>(
      `SELECT quote_ident(attname) AS name, pg_get_serial_sequence($1::text, attname) AS shared,
         pg_get_serial_sequence($2, attname) AS own
       FROM pg_attribute WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''`,
      [table, target],
    );
    const names = columns.map(({ name }) => name).join(", ");
    // A job of no project, such as indexing memories anew, has work to do in both places.
    const wanted = table === "jobs" ? `${rows} OR project = ''` : rows;
    await session.query(
      `INSERT INTO ${target} (${names}) OVERRIDING SYSTEM VALUE SELECT ${names} FROM ${table} WHERE ${wanted}`,
      [project],
    );
    // Cursors hold these numbers, so new ones must be higher.
    for (const { own, shared } of columns)
      if (own) await session.query("SELECT setval($1, nextval($2))", [own, shared]);
  }
}

/** Audit entries may leave only after their workflow, and under a row in `purges`. That row may leave once `moved` is set. */
async function deleteRows(session: Session, project: string): Promise<void> {
  const deletions = TABLES.filter(([table]) => table !== "audit" && table !== "purges")
    .map(([table, rows]) => `DELETE FROM ${table} WHERE ${rows}`)
    .reverse();
  for (const statement of [
    `INSERT INTO purges (workflow, seq, at, project, id, hash, agent)
     SELECT pk, seq, at, project, id, hash, '' FROM workflows WHERE ${OF_PROJECT}`,
    ...deletions,
    `DELETE FROM audit WHERE workflow IN (SELECT workflow FROM purges WHERE ${OF_PROJECT})`,
    `UPDATE project_schemas SET moved = true WHERE ${OF_PROJECT}`,
    `DELETE FROM purges WHERE ${OF_PROJECT}`,
  ])
    await session.query(statement, [project]);
}
