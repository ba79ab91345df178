import { stringifyJson } from "../../kernel/json/index.js";
import { embeddingsOf } from "../../store/memories/embeddings.js";
import { type MemoryFilter, type MemoryRow, memoriesAfter } from "../../store/memories/rows.js";
import { findScopes } from "../../store/memories/scopes.js";
import { type Page, type PageRequest, takePage, afterNumber } from "../../views/page.js";
import type { Caller } from "../caller.js";
import { type Memory, describeMemory, sizeOfMemory } from "./memory.js";
import { requireReach } from "./reach.js";

const ROWS_PER_QUERY = 128;

export async function listMemories(
  caller: Caller,
  { scope: name, limit, cursor, key, tag, includeSuperseded }: PageRequest & MemoryFilter & { scope: string },
): Promise<Page<Memory>> {
  await requireReach(caller, name);
  const after = afterNumber(cursor);
  async function* listed() {
    for await (const rows of chunksOf(caller, name, { key, tag, includeSuperseded }, after))
      for (const row of rows) yield { item: describeMemory(row), position: row.pk, bytes: sizeOfMemory(row) };
  }
  return takePage(listed(), limit);
}

/** NDJSON, with embeddings. It holds no connection while the reader is slow. */
export async function exportMemories(caller: Caller, scope: string): Promise<AsyncIterable<string>> {
  await requireReach(caller, scope);
  return linesOf(caller, scope);
}

async function* linesOf(caller: Caller, scope: string): AsyncIterable<string> {
  for await (const rows of chunksOf(caller, scope, { includeSuperseded: true })) {
    const embeddings = await embeddingsOf(caller.store.database, rows);
    for (const row of rows) {
      const embeddingModel = row.embedded_with === "" ? undefined : (row.embedded_with ?? undefined);
      yield `${stringifyJson({ ...describeMemory(row), embedding: embeddings.get(row.pk), embeddingModel })}\n`;
    }
  }
}

async function* chunksOf(
  { store, actor }: Caller,
  name: string,
  filter: MemoryFilter,
  start = 0,
): AsyncIterable<MemoryRow[]> {
  const [scope] = await findScopes(store.database, actor.project, [name]);
  if (!scope) return;
  for (let after = start; ;) {
    const range = { ...filter, after, limit: ROWS_PER_QUERY, now: store.now() };
    const rows = await memoriesAfter(store.database, scope.pk, range);
    const last = rows.at(-1);
    if (last) yield rows;
    if (!last || rows.length < ROWS_PER_QUERY) return;
    after = last.pk;
  }
}
