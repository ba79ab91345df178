import { sql } from "kysely";
import type { Session } from "../database/index.js";
import { unexpiredAt } from "./filter.js";
import { lockScopes } from "./scopes.js";

export interface Unembedded {
  readonly pk: number;
  readonly scope: number;
  readonly version: number;
  readonly text: string;
  readonly updated_at: number;
}

/** Memories with no embedding, and after them those that the server embedded with another model. */
export async function findUnembedded(
  { kysely }: Session,
  { model, limit, now }: { model: string; limit: number; now: number },
): Promise<Unembedded[]> {
  // Two ranges of the index, which cannot serve <>.
  for (const side of ["<", ">"] as const) {
    const rows = await kysely
      .selectFrom("memories")
      .select(["pk", "scope", "version", "text", "updated_at"])
      .where("embedded_with", side, model)
      .where(sql<boolean>`coalesce(embed_after <= ${now}, true)`)
      .where(unexpiredAt(now))
      .orderBy("embedded_with")
      .orderBy("scope")
      .limit(limit)
      .execute();
    if (rows.length > 0) return rows;
  }
  return [];
}

/** Stores an embedding, or when to try again. It does nothing if the memory has changed or gone since it was read. */
export async function settleEmbedding(
  session: Session,
  { pk, scope, version }: Unembedded,
  outcome: { model: string; embedding: number[] } | { retryAt: number },
): Promise<void> {
  const { kysely } = session;
  await lockScopes(session, [scope]);
  const memory = await kysely
    .updateTable("memories")
    .set(
      "retryAt" in outcome
        ? { embed_after: outcome.retryAt }
        : { embedded_with: outcome.model, embed_after: null },
    )
    .where((eb) => eb.and({ pk, version }))
    .returning("expires_at")
    .executeTakeFirst();
  if (!memory || "retryAt" in outcome) return;
  const { embedding } = outcome;
  const replaced = await kysely.deleteFrom("memory_embeddings").where("memory", "=", pk).executeTakeFirst();
  await kysely
    .insertInto("memory_embeddings")
    .values({ ...memory, memory: pk, scope, dimensions: embedding.length, embedding })
    .execute();
  if (replaced.numDeletedRows > 0) return;
  await kysely
    .updateTable("memory_scopes")
    .set((eb) => ({ embeddings: eb("embeddings", "+", 1) }))
    .where("pk", "=", scope)
    .execute();
}
