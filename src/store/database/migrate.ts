import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { INSUFFICIENT_PRIVILEGE, DatabaseUnavailable, reasonOf, sqlState, StartupError } from "./errors.js";
import { takeAdvisoryLock } from "./sql.js";
import { statementsOf } from "./statements.js";
import type { Database, Session } from "./types.js";

const PACKAGE_MIGRATIONS = fileURLToPath(new URL("../../../migrations", import.meta.url));
const FILE_NAME = /^\d{4}_.+\.sql$/;

/** "Stateboa" in ASCII. Every release must take this same lock. */
const LOCK_KEY = 0x5374617465626f61n;
const LONG_TIMEOUTS = `
  SET LOCAL statement_timeout = '1h';
  SET LOCAL idle_in_transaction_session_timeout = '1min'`;

const LEDGER_COLUMNS = "name text, applied_at timestamp with time zone";
const LEDGERS_ON_PATH = `
  SELECT c.oid::regclass::text AS "table", (
    SELECT string_agg(attname || ' ' || atttypid::regtype, ', ' ORDER BY attnum)
    FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
  ) AS columns
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE relname IN ('schema_migrations', 'stateboard_migrations') AND nspname = ANY (current_schemas(false))
  ORDER BY array_position(current_schemas(false), nspname)`;

/** Applies every missing migration to the shared schema, all or none, and returns their names without `.sql`. */
export function migrate(database: Database, directory?: string): Promise<string[]> {
  return database
    .transaction(async (session) => {
      await lockMigrations(session, "1h");
      return applyMissing(session, directory);
    })
    .catch((error: unknown) => {
      throw error instanceof StartupError ? error : migrationFailure("Preparing the database", error);
    });
}

export async function lockMigrations(session: Session, lockTimeout: string): Promise<void> {
  await session.query(`SET LOCAL lock_timeout = '${lockTimeout}'; ${LONG_TIMEOUTS}`);
  await takeAdvisoryLock(session, LOCK_KEY);
}

/** In the first schema on the search path, and in the caller's transaction. */
export async function applyMissing(session: Session, directory = PACKAGE_MIGRATIONS): Promise<string[]> {
  const { table, isNew, missing } = await readLedger(session, directory);
  // Raw: DDL, and a table that has one of two names.
  if (isNew) {
    await session.query(`CREATE TABLE ${table} (
      name text COLLATE "C" PRIMARY KEY,
      applied_at timestamptz NOT NULL DEFAULT now()
    )`);
  }
  for (const name of missing) {
    // One by one, since Citus would send its workers the whole script for each statement in it.
    for (const statement of statementsOf(await readFile(join(directory, `${name}.sql`), "utf8"))) {
      await session.query(statement).catch((error: unknown) => {
        throw migrationFailure(`Migration ${name}`, error);
      });
    }
    await session.query(`INSERT INTO ${table} (name) VALUES ($1)`, [name]);
  }
  return missing;
}

export async function missingMigrations(session: Session): Promise<string[]> {
  return (await readLedger(session, PACKAGE_MIGRATIONS)).missing;
}

export async function migrationCount(): Promise<number> {
  return (await migrationNames(PACKAGE_MIGRATIONS)).length;
}

export function migrationFailure(step: string, error: unknown): StartupError {
  const causeAndFix = error instanceof StartupError ? error.message : `${reasonOf(error)}. ${fixFor(error)}`;
  return new StartupError(`${step} failed: ${causeAndFix}`, { cause: error });
}

/** The tables and views that the migrations create. */
export async function relationNames(): Promise<string[]> {
  const names = await migrationNames(PACKAGE_MIGRATIONS);
  const texts = await Promise.all(
    names.map((name) => readFile(join(PACKAGE_MIGRATIONS, `${name}.sql`), "utf8")),
  );
  return texts.join("\n").match(/(?<=^CREATE (?:TABLE|VIEW) )\w+/gm) ?? [];
}

async function migrationNames(directory: string): Promise<string[]> {
  const files = (await readdir(directory)).filter((file) => FILE_NAME.test(file));
  return files.sort().map((file) => file.slice(0, -".sql".length));
}

/**
 * Finds the table that lists the applied migrations. Rails and many others call theirs `schema_migrations`
 * too. Ours has exactly our columns, and lists our first migration, which is applied with its creation.
 */
async function readLedger(
  session: Session,
  directory: string,
): Promise<{ table: string; isNew: boolean; missing: string[] }> {
  const known = await migrationNames(directory);
  // Raw: the catalogue.
  const candidates = await session.query<{ table: string; columns: string }>(LEDGERS_ON_PATH);
  for (const { table, columns } of candidates) {
    if (columns !== LEDGER_COLUMNS) continue;
    const rows = await session.query<{ name: string }>(`SELECT name FROM ${table} ORDER BY name`);
    const recorded = rows.map(({ name }) => name);
    if (!recorded.includes(known[0] ?? "")) continue;
    refuseNewerRelease(recorded, known);
    return { table, isNew: false, missing: known.filter((name) => !recorded.includes(name)) };
  }
  return {
    table: candidates.length === 0 ? "schema_migrations" : "stateboard_migrations",
    isNew: true,
    missing: known,
  };
}

function refuseNewerRelease(recorded: string[], known: string[]): void {
  const unknown = recorded.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new StartupError(
    `The database is from a newer release: it has migration ${unknown}, which this release lacks. Upgrade Stateboard, or restore a backup made by this release.`,
  );
}

function fixFor(error: unknown): string {
  if (error instanceof DatabaseUnavailable) return "Start again once the database is back.";
  if (sqlState(error) === INSUFFICIENT_PRIVILEGE) {
    return "Make the user in DATABASE_URL the database's owner, or grant it CREATE on the schema.";
  }
  return "Nothing was changed. Check that no other program keeps tables in this schema.";
}
