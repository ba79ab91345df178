import { type RawBuilder, sql } from "kysely";
import { Refusal } from "../../kernel/refusal.js";
import { INSUFFICIENT_PRIVILEGE } from "../database/errors.js";
import { type Database, DatabaseUnavailable, type Session, sqlState } from "../database/index.js";
import { takeAdvisoryLock } from "../database/sql.js";

/** The most that pgvector indexes. */
export const INDEXED_DIMENSIONS = 4000;
const MOST_INDEXES = 8;
const INDEX_PREFIX = "memory_embeddings_near_";
/** "Memories" in ASCII. */
const LOCK_KEY = 0x4d656d6f72696573n;

/** The expression that the index of one size of embedding holds. Unit length keeps it within half precision. */
export function indexedForm(vector: RawBuilder<unknown>, dimensions: number): RawBuilder<unknown> {
  return sql`l2_normalize(${vector}::vector)::halfvec(${sql.lit(dimensions)})`;
}

/** Adds pgvector to a database on first use, so that a server that never sees an embedding needs no extension. */
class Pgvector {
  private ready = false;
  private readonly indexed = new Set<number>();

  constructor(private readonly database: Database) {}

  /** Call it outside any transaction. */
  async require(): Promise<void> {
    if (this.ready) return;
    // In a project's schema the extension would be hidden from the others.
    await underLock(this.database.shared, install).catch((error: unknown) => {
      if (sqlState(error) !== INSUFFICIENT_PRIVILEGE) throw error;
      throw missing(
        "which this server's database user may not create. Have a superuser run CREATE EXTENSION vector",
      );
    });
    this.ready = true;
  }

  /** A search finds the same without the index, so a database that refuses to build it fails no request. */
  async index(dimensions: number): Promise<void> {
    if (this.indexed.has(dimensions) || dimensions > INDEXED_DIMENSIONS) return;
    this.indexed.add(dimensions);
    await underLock(this.database, (session) => createIndex(session, dimensions)).catch((error: unknown) => {
      if (error instanceof DatabaseUnavailable) this.indexed.delete(dimensions);
      else if (sqlState(error) !== INSUFFICIENT_PRIVILEGE) throw error;
    });
  }
}

function underLock(database: Database, work: (session: Session) => Promise<void>): Promise<void> {
  return database.transaction(async (session) => {
    await takeAdvisoryLock(session, LOCK_KEY);
    await work(session);
  });
}

const byDatabase = new WeakMap<Database, Pgvector>();

export function pgvectorOf(database: Database): Pgvector {
  const pgvector = byDatabase.get(database) ?? new Pgvector(database);
  byDatabase.set(database, pgvector);
  return pgvector;
}

// Raw from here on: the catalogue, and DDL.
async function install(session: Session): Promise<void> {
  const [extension] = await session.query<{ installed: boolean; recent: boolean }>(
    `SELECT installed_version IS NOT NULL AS installed,
       coalesce(installed_version, default_version) !~ '^0[.][0-7][.]' AS recent
     FROM pg_available_extensions WHERE name = 'vector'`,
  );
  if (!extension) throw missing("which this database does not have. Install it");
  if (!extension.recent) throw missing("and this database has an older one. Upgrade it");
  if (!extension.installed) await session.query("CREATE EXTENSION IF NOT EXISTS vector");
  const visible = await session.query("SELECT 1 WHERE to_regtype('halfvec') IS NOT NULL");
  if (visible.length === 0) throw missing("whose schema is not on the database user's search_path. Add it");
}

/** The sizes of a project's embeddings that have an index. */
export async function indexedDimensions(session: Session, project: string): Promise<number[]> {
  const rows = await session.query<{ dimensions: number }>(
    `SELECT dimensions FROM memory_embeddings WHERE scope IN (SELECT pk FROM memory_scopes WHERE project = $1)
     GROUP BY dimensions HAVING to_regclass($2::text || dimensions) IS NOT NULL`,
    [project, INDEX_PREFIX],
  );
  return rows.map(({ dimensions }) => dimensions);
}

export async function createIndex(session: Session, dimensions: number): Promise<void> {
  const name = `${INDEX_PREFIX}${dimensions}`;
  const existing = await session.query<{ relname: string }>(
    `SELECT relname FROM pg_class JOIN pg_index ON indexrelid = oid
     WHERE starts_with(relname, $1) AND indrelid = 'memory_embeddings'::regclass`,
    [INDEX_PREFIX],
  );
  if (existing.length >= MOST_INDEXES || existing.some(({ relname }) => relname === name)) return;
  await session.kysely.schema
    .createIndex(name)
    .on("memory_embeddings")
    .using("hnsw")
    .expression(sql`(${indexedForm(sql`embedding`, dimensions)}) halfvec_cosine_ops`)
    .where(sql.ref("dimensions"), "=", dimensions)
    .execute();
}

function missing(causeAndFix: string): Refusal {
  return new Refusal(
    "invalid_request",
    `Embeddings need the Postgres extension pgvector 0.8 or later, ${causeAndFix}, or leave out \`embedding\`: search by text works without it.`,
  );
}
