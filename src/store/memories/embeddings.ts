import { sql } from "kysely";
import { Refusal, quote } from "../../kernel/refusal.js";
import type { Session } from "../database/index.js";
import { anyOf } from "../database/sql.js";
import { type SearchFilter, passes, unexpiredAt } from "./filter.js";
import { INDEXED_DIMENSIONS, indexedForm } from "./pgvector.js";
import type { ScopeRow } from "./scopes.js";

/** A scope with no more embeddings than this is compared in full. */
const EXACT_UP_TO = 2000;

export interface Neighbour {
  readonly pk: number;
  readonly distance: number;
}

/** All the embeddings that writers give a scope have one size, that of the first, for as long as any is left. */
export async function requireDimensions(
  session: Session,
  scope: Pick<ScopeRow, "pk" | "name">,
  sizes: readonly number[],
  now: number,
): Promise<void> {
  if (sizes.length === 0) return;
  const stored = await session.kysely
    .selectFrom("memories")
    .select((eb) =>
      eb.selectFrom("memory_embeddings").select("dimensions").whereRef("memory", "=", "pk").as("dimensions"),
    )
    .where((eb) => eb.and({ embedded_with: null, scope: scope.pk }))
    .where(unexpiredAt(now))
    .limit(1)
    .executeTakeFirst();
  const expected = stored?.dimensions ?? sizes[0] ?? 0;
  const wrong = sizes.find((size) => size !== expected);
  if (wrong === undefined) return;
  throw new Refusal(
    "invalid_request",
    `embedding: has ${wrong} dimensions, but the embeddings of ${quote(scope.name)} have ${expected}. Use one model for the whole scope.`,
  );
}

export async function embeddingsOf(session: Session, memories: readonly { pk: number }[]) {
  const pks = memories.map(({ pk }) => pk);
  const rows = await session.kysely
    .selectFrom("memory_embeddings")
    .select(["memory", "embedding"])
    .where("memory", "=", anyOf(pks))
    .execute();
  return new Map(rows.map(({ memory, embedding }) => [memory, embedding]));
}

/** The scope's nearest by cosine distance, in no order. `session` is a transaction. */
export async function nearestMemories(
  session: Session,
  scope: ScopeRow,
  {
    embedding,
    model,
    limit,
    ...filter
  }: SearchFilter & { embedding: readonly number[]; model?: string | undefined; limit: number },
): Promise<Neighbour[]> {
  const dimensions = embedding.length;
  const wanted = sql`${embedding}::real[]`;
  const comparable = model === undefined ? sql`true` : sql`coalesce(embedded_with = ${model}, true)`;
  const nearest = session.kysely
    .selectFrom("memory_embeddings")
    .where("scope", "=", scope.pk)
    // Not a join, which could keep the planner from the index.
    .where(sql<boolean>`(SELECT ${passes(filter)} AND ${comparable} FROM memories WHERE pk = memory)`)
    .select(["memory as pk", sql<number>`embedding::vector <=> ${wanted}::vector`.as("distance")])
    .where("dimensions", "=", sql.lit(dimensions))
    .limit(limit);
  if (scope.embeddings > EXACT_UP_TO && dimensions <= INDEXED_DIMENSIONS) {
    await session.query("SET LOCAL citus.propagate_set_commands = local");
    await session.query("SET LOCAL hnsw.iterative_scan = relaxed_order; SET LOCAL hnsw.ef_search = 100");
    const distance = sql`${indexedForm(sql`embedding`, dimensions)} <=> ${indexedForm(wanted, dimensions)}`;
    const found = await nearest.orderBy(distance).execute();
    // Scopes share the index, and its walk may give up among the embeddings of others.
    if (found.length === limit) return found;
  }
  return nearest.orderBy("distance").orderBy("memory", "desc").execute();
}
