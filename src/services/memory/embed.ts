import { embeddingLimits, jobLimits } from "../../kernel/limits.js";
import { Refusal } from "../../kernel/refusal.js";
import { secondsAfter } from "../../kernel/schemas.js";
import { addJobs } from "../../store/jobs.js";
import { type Embedder, EmbeddingFailure } from "../../store/memories/embedder.js";
import { pgvectorOf } from "../../store/memories/pgvector.js";
import { type Unembedded, findUnembedded, settleEmbedding } from "../../store/memories/unembedded.js";
import type { Store } from "../../store/store.js";

const EMBED = "embed-memories";
/** What endpoints answer to a text that is longer than their model takes. */
const TOO_LONG: readonly unknown[] = [400, 413, 422, 500];
const SHORTEST_CUT = 500;
const LEAST_RETRY_MS = 10_000;
const MOST_RETRY_MS = 86_400_000;

const NO_PGVECTOR = "The database lacks the extension pgvector 0.8 or later, or the right to create it.";

/** After a failure that is slow to find, the server goes by words for a while without trying. */
const pauses = new WeakMap<Store, { reason: string; until: number }>();

function pause(store: Store, reason: string): string {
  pauses.set(store, { reason, until: secondsAfter(store.now(), embeddingLimits.pauseSeconds) });
  return reason;
}

async function whyUnavailable(store: Store): Promise<string | undefined> {
  const paused = pauses.get(store);
  if (paused && paused.until > store.now()) return paused.reason;
  try {
    await pgvectorOf(store.database).require();
    return undefined;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!paused) store.log.warn(`Memories are not embedded, and search goes by words. ${NO_PGVECTOR}`);
    return pause(store, NO_PGVECTOR);
  }
}

export interface EmbeddedQuery {
  readonly embedding?: readonly number[];
  readonly model?: string;
  /** Why there is none, though the server has an endpoint. */
  readonly fallback?: string;
}

/** Call it outside any transaction. */
export async function embedQuery(store: Store, query: string | undefined): Promise<EmbeddedQuery> {
  if (!store.embedder || !query?.trim()) return {};
  const fallback = await whyUnavailable(store);
  if (fallback) return { fallback };
  try {
    const [embedding] = await store.embedder.embed([query], embeddingLimits.querySeconds);
    return { embedding, model: store.embedder.model };
  } catch (error) {
    if (!(error instanceof EmbeddingFailure)) throw error;
    return { fallback: error.status === "timeout" ? pause(store, error.message) : error.message };
  }
}

/**
 * A memory's own row says that it waits, so a write does nothing more. One job serves all that wait: it fills its
 * batches, and an endpoint that is down gets one retry at a time.
 */
export function registerEmbedding(store: Store): void {
  const { embedder, database, jobs } = store;
  if (!embedder) return;
  const { model } = embedder;
  const waiting = (limit: number) => findUnembedded(database, { model, limit, now: store.now() });
  store.sweeper.every(1, "embeddings", async () => {
    if ((await waiting(1)).length === 0 || (await whyUnavailable(store))) return;
    const job = { kind: EMBED, key: model, input: { model } };
    // No request runs it, so it starts with its first lease over.
    if (await addJobs(database, "", [job], store.now() - jobLimits.leaseSeconds * 1000)) await jobs.pass();
  });
  jobs.handlers.set(EMBED, async (_project, input: { model: string }) => {
    const memories = input.model === model ? await waiting(embeddingLimits.batchTexts) : [];
    if (memories.length === 0) return undefined;
    await pgvectorOf(database).require();
    await embedMemories(store, embedder, memories);
    return input;
  });
}

/** Throws if the endpoint is down. If it fails only on some texts, it halves the batch until they stand alone. */
async function embedMemories(
  store: Store,
  embedder: Embedder,
  memories: readonly Unembedded[],
  characters: number = embeddingLimits.textCharacters,
): Promise<void> {
  const { database } = store;
  const texts = memories.map(({ text }) => (JSON.parse(text) as string).slice(0, characters));
  const embeddings = await embedder
    .embed(texts, embeddingLimits.batchSeconds)
    .catch((error: unknown) => error as EmbeddingFailure);
  if (Array.isArray(embeddings)) {
    for (const [index, memory] of memories.entries()) {
      const embedding = embeddings[index] ?? [];
      await pgvectorOf(database).index(embedding.length);
      await database.transaction((session) =>
        settleEmbedding(session, memory, { model: embedder.model, embedding }),
      );
    }
    return;
  }
  if (embeddings.status === 429) throw embeddings;
  await embedder.embed(["test"], embeddingLimits.batchSeconds);
  const [memory] = memories;
  const length = texts[0]?.length ?? 0;
  if (!memory || memories.length > 1) {
    await embedMemories(store, embedder, memories.slice(0, memories.length / 2));
    await embedMemories(store, embedder, memories.slice(memories.length / 2));
  } else if (TOO_LONG.includes(embeddings.status) && length > SHORTEST_CUT) {
    await embedMemories(store, embedder, memories, length / 2);
  } else {
    store.log.warn({ cause: embeddings.message }, "a memory could not be embedded, and will be tried again");
    // As long again as it has waited, so ever less often.
    const now = store.now();
    const retryAt = now + Math.min(Math.max(now - memory.updated_at, LEAST_RETRY_MS), MOST_RETRY_MS);
    await database.transaction((session) => settleEmbedding(session, memory, { retryAt }));
  }
}
