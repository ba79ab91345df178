import { Refusal, quote } from "../../kernel/refusal.js";
import type { Session } from "../database/index.js";
import { INDEXED_DIMENSIONS, indexedForm } from "./pgvector.js";
import type { ScopeRow } from "./scopes.js";

/** A scope with no more embeddings than this is compared in full. */
const EXACT_UP_TO = 2000;

export interface Neighbour {
  readonly pk: number;
  readonly distance: number;
}

/** All the embeddings of a scope have one size, that of the first, for as long as any is left. */
export async function requireDimensions(
  session: Session,
  scope: Pick<ScopeRow, "pk" | "name">,
  sizes: readonly number[],
  now: number,
): Promise<void> {
  if (sizes.length === 0) return;
  const [stored] = await session.query<{ dimensions: number }>(
    "SELECT dimensions FROM memory_embeddings WHERE scope = $1 AND coalesce(expires_at > $2, true) ORDER BY scope, memory LIMIT 1",
    [scope.pk, now],
  );
  const expected = stored?.dimensions ?? sizes[0] ?? 0;
  const wrong = sizes.find((size) => size !== expected);
  if (wrong === undefined) return;
  throw new Refusal(
    "invalid_request",
    `embedding: has ${wrong} dimensions, but the embeddings of ${quote(scope.name)} have ${expected}. Use one model for the whole scope.`,
  );
}

export async function embeddingsOf(session: Session, pks: readonly number[]): Promise<Map<number, number[]>> {
  const rows = await session.query<{ memory: number; embedding: number[] }>(
    "SELECT memory, embedding FROM memory_embeddings WHERE memory = ANY ($1::bigint[])",
    [pks],
  );
  return new Map(rows.map(({ memory, embedding }) => [memory, embedding]));
}

/** The scope's nearest by cosine distance, in no order. `session` is a transaction. */
export async function nearestMemories(
  session: Session,
  scope: ScopeRow,
  { embedding, limit, now }: { embedding: readonly number[]; limit: number; now: number },
): Promise<Neighbour[]> {
  const dimensions = embedding.length;
  const nearestBy = (order: string): Promise<Neighbour[]> =>
    session.query<Neighbour>(
      `SELECT memory AS pk, embedding::vector <=> $2::real[]::vector AS distance FROM memory_embeddings
       WHERE scope = $1 AND dimensions = ${dimensions} AND coalesce(expires_at > $3, true) ORDER BY ${order} LIMIT $4`,
      [scope.pk, embedding, now, limit],
    );
  if (scope.embeddings > EXACT_UP_TO && dimensions <= INDEXED_DIMENSIONS) {
    await session.query("SET LOCAL hnsw.iterative_scan = relaxed_order; SET LOCAL hnsw.ef_search = 100");
    const found = await nearestBy(
      `${indexedForm("embedding", dimensions)} <=> ${indexedForm("$2::real[]", dimensions)}`,
    );
    // Scopes share the index, and its walk may give up among the embeddings of others.
    if (found.length === limit) return found;
  }
  return nearestBy("distance, memory DESC");
}
