import type { z } from "zod";
import { ownScopes } from "../../kernel/access/memory-scopes.js";
import { describeBytes, limits } from "../../kernel/limits.js";
import { Refusal } from "../../kernel/refusal.js";
import type { Session } from "../../store/database/index.js";
import { nearestMemories, requireDimensions } from "../../store/memories/embeddings.js";
import { pgvectorOf } from "../../store/memories/pgvector.js";
import { memoriesByPk } from "../../store/memories/rows.js";
import { type ScopeRow, findScopes } from "../../store/memories/scopes.js";
import type { Caller } from "../caller.js";
import { type EmbeddedQuery, embedQuery } from "./embed.js";
import { type Found, type Query, gather } from "./gather.js";
import { type searchSchema, timeOf } from "./inputs.js";
import { type Memory, describeMemory, sizeOfMemory } from "./memory.js";
import { requireReach } from "./reach.js";

const DAY = 86_400_000;
/** How often a search looks past memories whose copies fill its hits. */
const MOST_PASSES = 3;
const LOADED_AT_ONCE = 100;

export interface MemorySearch extends Query {
  readonly project: string;
  /** The caller has checked that they are open to whoever will see the hits. */
  readonly scopes: readonly string[];
}

export type MemoryHit = Memory & { score: number; similarity: number | undefined };

export interface Hits {
  readonly items: MemoryHit[];
  readonly rankedBy: "words" | "hybrid";
  readonly fallback: string | undefined;
}

export async function findMemories(caller: Caller, question: z.infer<typeof searchSchema>): Promise<Hits> {
  const { store, actor } = caller;
  const { query = "", scope = ownScopes(actor), embedding, limit = 10, tags, includeSuperseded } = question;
  if (!/\S/.test(query) && !embedding) {
    throw new Refusal(
      "invalid_request",
      "body.query: give a question, or an `embedding`. GET /v1/memories?scope= lists all.",
    );
  }
  const scopes = [...new Set([scope].flat())];
  for (const name of scopes) await requireReach(caller, name);
  const since = timeOf(question.since) ?? undefined;
  const until =
    question.until === undefined
      ? undefined
      : Date.parse(question.until) + (question.until.includes("T") ? 1 : DAY);
  if (since !== undefined && until !== undefined && since >= until)
    throw new Refusal("invalid_request", "body.since: is later than `until`. Swap the two.");
  if (embedding) await pgvectorOf(store.database).require();
  const embedded: EmbeddedQuery = embedding ? { embedding } : await embedQuery(store, query);
  const search = {
    project: actor.project,
    scopes,
    query,
    limit,
    tags,
    since,
    until,
    includeSuperseded,
    now: store.now(),
  };
  return store.database.transaction(
    async (session) => {
      const items = await searchMemories(session, { ...search, ...embedded });
      const compared = items.some(({ similarity }) => similarity !== undefined);
      const fallback = compared
        ? undefined
        : (embedded.fallback ?? (await whyIncomparable(session, { ...search, ...embedded })));
      return { items, rankedBy: embedded.embedding && !fallback ? "hybrid" : "words", fallback };
    },
    { snapshot: true },
  );
}

/** The scopes may have embeddings, and yet none that the server's embedding of the query can be compared with. */
async function whyIncomparable(session: Session, search: MemorySearch): Promise<string | undefined> {
  const { embedding, model, now } = search;
  if (!embedding || model === undefined) return undefined;
  const scopes = (await findScopes(session, search.project, search.scopes)).filter(
    ({ embeddings }) => embeddings > 0,
  );
  if (scopes.length === 0) return undefined;
  const any = { embedding, model, now, limit: 1, includeSuperseded: true };
  for (const scope of scopes) if ((await nearestMemories(session, scope, any)).length > 0) return undefined;
  return `The stored embeddings are of another size or model than the endpoint's, which have ${embedding.length} dimensions.`;
}

/** The best memories of the given scopes, best first. `session` is a snapshot transaction, such as `store.read` opens. */
export async function searchMemories(session: Session, search: MemorySearch): Promise<MemoryHit[]> {
  const scopes = await findScopes(session, search.project, search.scopes);
  if (scopes.length === 0) return [];
  const { embedding, model, now } = search;
  if (embedding && model === undefined)
    for (const scope of scopes) await requireDimensions(session, scope, [embedding.length], now);
  return loadHits(session, await distinctFirst(session, scopes, search));
}

/** Copies of a hit come after all the hits that say something else. */
async function distinctFirst(session: Session, scopes: readonly ScopeRow[], search: Query): Promise<Found[]> {
  const { limit } = search;
  const distinct = new Map<string | number, Found>();
  const copies: Found[] = [];
  let query = search;
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const found = await gather(session, scopes, query);
    for (const hit of found) {
      const key = hit.memory.digest ?? hit.memory.pk;
      const first = distinct.get(key);
      if (!first) distinct.set(key, hit);
      else if (first.memory.pk !== hit.memory.pk) copies.push(hit);
    }
    if (distinct.size >= limit || found.length < limit) break;
    query = { ...search, exceptDigests: [...distinct.keys()].filter((key) => typeof key === "string") };
  }
  let ceiling = Infinity;
  // A score never rises down the list.
  return [...distinct.values(), ...copies]
    .slice(0, limit)
    .map((hit) => ({ ...hit, score: (ceiling = Math.min(ceiling, hit.score)) }));
}

async function loadHits(session: Session, ranked: readonly Found[]): Promise<MemoryHit[]> {
  const hits: MemoryHit[] = [];
  let bytes = 0;
  for (let start = 0; start < ranked.length; start += LOADED_AT_ONCE) {
    const part = ranked.slice(start, start + LOADED_AT_ONCE);
    const pks = part.map(({ memory }) => memory.pk);
    const rows = await memoriesByPk(session, pks);
    for (const { memory, score, similarity } of part) {
      const row = rows.find((found) => found.pk === memory.pk);
      if (!row) continue;
      bytes += sizeOfMemory(row);
      if (bytes > limits.replyBytes) {
        throw new Refusal(
          "too_large",
          `The hits are over ${describeBytes(limits.replyBytes)}. Use a limit of ${hits.length} or less.`,
        );
      }
      hits.push({ ...describeMemory(row), score, similarity });
    }
  }
  return hits;
}
