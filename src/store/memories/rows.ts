import type { Session } from "../database/index.js";
import { anyOf } from "../database/sql.js";
import type { MemoryColumns } from "../tables.js";
import { passes } from "./filter.js";

export interface MemoryRow extends MemoryColumns {
  readonly pk: number;
  readonly scope: number;
  readonly scope_name: string;
}

export interface NewMemory {
  /** With the `pk` of a memory that it replaces, it keeps that one's place in lists. */
  readonly columns: MemoryColumns & { readonly pk?: number | undefined; readonly digest?: string };
  readonly counts: ReadonlyMap<string, number>;
  readonly length: number;
  readonly embedding: readonly number[] | undefined;
}

/** Leaves out `terms` and `counts`, which are long and serve only the index. */
function selectMemories({ kysely }: Session) {
  return kysely
    .selectFrom("memories as m")
    .crossJoinLateral((eb) =>
      eb
        .selectFrom("memory_scopes")
        .select(["name", "project"])
        .whereRef("pk", "=", "m.scope")
        .limit(1)
        .as("s"),
    )
    .select(["pk", "scope", "s.name as scope_name", "id", "key", "version", "text", "data", "tags"])
    .select(["occurred_at", "episode", "supersedes", "superseded_by", "embedded_with"])
    .select(["created_at", "created_by", "updated_at", "updated_by", "expires_at"])
    .select(["source_pk", "source_workflow", "source_path", "source_version"]);
}

export function isLive({ expires_at: expiresAt }: MemoryColumns, now: number): boolean {
  return expiresAt === null || expiresAt > now;
}

export async function findMemory(
  session: Session,
  project: string,
  id: string,
  now: number,
): Promise<MemoryRow | undefined> {
  const [row] = await selectMemories(session).where("id", "=", id).where("project", "=", project).execute();
  return row && isLive(row, now) ? row : undefined;
}

/** Expired ones too, since they hold their keys until they are removed. */
export async function memoriesByKey(
  session: Session,
  scope: number,
  keys: readonly string[],
): Promise<MemoryRow[]> {
  if (keys.length === 0) return [];
  return selectMemories(session).where("scope", "=", scope).where("key", "=", anyOf(keys)).execute();
}

export function memoriesByPk(session: Session, pks: readonly number[]): Promise<MemoryRow[]> {
  return selectMemories(session).where("pk", "=", anyOf(pks)).execute();
}

/** The first current memory of the scope that says the same. */
export function findByDigest(
  session: Session,
  scope: number,
  { digest, key, now }: { digest: string; key: string | undefined; now: number },
): Promise<MemoryRow | undefined> {
  const same = selectMemories(session)
    .where("scope", "=", scope)
    .where("digest", "=", digest)
    .where(passes({ now }));
  return (key === undefined ? same : same.where("key", "=", key)).orderBy("pk").limit(1).executeTakeFirst();
}

export function unindexedAfter(
  { kysely }: Session,
  after: number,
  limit: number,
): Promise<{ pk: number; scope: number }[]> {
  const later = kysely.selectFrom("memories").select(["pk", "scope"]).where("pk", ">", after);
  return later.where("digest", "is", null).orderBy("pk").limit(limit).execute();
}

export interface MemoryFilter {
  readonly includeSuperseded?: boolean | undefined;
  readonly key?: string | undefined;
  readonly tag?: string | undefined;
}

/** Oldest first. */
export function memoriesAfter(
  session: Session,
  scope: number,
  { after, limit, key, tag, ...filter }: MemoryFilter & { after: number; limit: number; now: number },
): Promise<MemoryRow[]> {
  let query = selectMemories(session).where("scope", "=", scope).where("pk", ">", after);
  if (key !== undefined) query = query.where("key", "=", key);
  return query
    .where(passes({ ...filter, tags: tag === undefined ? [] : [tag] }))
    .orderBy("pk")
    .limit(limit)
    .execute();
}

/** Stores and indexes memories in a locked scope. */
export async function addMemories(
  session: Session,
  scope: number,
  memories: readonly NewMemory[],
): Promise<void> {
  const rows = memories.map(({ columns, counts, length, embedding }) => ({
    memory: { ...columns, length, counts: [...counts.values()] },
    words: [...counts.keys()],
    embedding,
  }));
  // Raw: a function, whose plans Postgres keeps.
  await session.query("SELECT add_memories($1, $2::json)", [scope, JSON.stringify(rows)]);
}

/** False if that version of the field has been erased. Otherwise no erase can commit before this transaction does. */
export async function holdSource(
  session: Session,
  workflow: number,
  path: string,
  version: number,
): Promise<boolean> {
  await session.kysely.selectFrom("workflows").select("pk").where("pk", "=", workflow).forShare().execute();
  const intact = await session.kysely
    .selectFrom("revisions")
    .select("seq")
    .where((eb) => eb.and({ workflow, kind: "field", key: path, seq: version, erased_digest: null }))
    .execute();
  return intact.length > 0;
}
