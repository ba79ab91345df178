import { digest } from "../../kernel/digest.js";
import type { Session } from "../../store/database/index.js";
import { allowLongPauses } from "../../store/database/sql.js";
import type { JobHandler } from "../../store/jobs.js";
import { embeddingsOf } from "../../store/memories/embeddings.js";
import { removeMemories } from "../../store/memories/forget.js";
import {
  type MemoryRow,
  type NewMemory,
  addMemories,
  memoriesByPk,
  unindexedAfter,
} from "../../store/memories/rows.js";
import { lockScopes } from "../../store/memories/scopes.js";
import type { Store } from "../../store/store.js";
import { yieldingWhenBusy } from "../../store/yielding.js";
import { indexText, termsOf } from "../../views/search/terms.js";
import { tokensOf } from "../../views/search/words.js";

export const REINDEX = "reindex-memories";
const REINDEXED_PER_STEP = 100;
const LONG_BATCH_CHARACTERS = 16 * 1024;

// Terms that no text yields.
/** Starts each term of a superseded memory, so that an ordinary search neither reads nor counts it. */
export const SUPERSEDED = "!";
/** Starts a term of what a memory is filed under: a tag, or the name that a turn opens with, as in "Ann: Hello". */
export const LABEL = ":";
/** The term of a turn that ends in a question. */
export const ASKS = "?";

const OPENING_NAME = /^\s*(?:\[[^\]\n]{1,64}\]\s*)?([\p{L}\p{N}][\p{L}\p{N}\p{M} .'_-]{0,31})[:：]\s/u;

export type Unindexed = Pick<NewMemory, "columns" | "embedding">;

/** The same for texts that differ only in case, spacing or a last full stop. */
export function digestOf(text: string): string {
  const plain = text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  return digest(plain.replace(/[.!。]{1,3}$/, "")).slice(0, 20);
}

function index({ columns, embedding }: Unindexed): NewMemory {
  const text = JSON.parse(columns.text) as string;
  const indexed = indexText(text);
  const counts = new Map(indexed.counts);
  for (const term of indexText(columns.tags.join("\n"), []).counts.keys())
    counts.set(term, counts.get(term) ?? 1);
  for (const token of tokensOf([OPENING_NAME.exec(text)?.[1], ...columns.tags].join("\n")))
    counts.set(LABEL + (termsOf(token)[0] ?? ""), 1);
  if (columns.episode !== null && /[?？؟][^\p{L}]{0,8}$/u.test(text)) counts.set(ASKS, 1);
  const prefix = columns.superseded_by === null ? "" : SUPERSEDED;
  return {
    columns: { ...columns, digest: digestOf(text) },
    counts: new Map([...counts].map(([term, count]) => [prefix + term, count])),
    length: Math.max(indexed.length, 1),
    embedding,
  };
}

/** Indexes memories, and stores them in a locked scope. */
export async function storeMemories(
  session: Session,
  scope: number,
  memories: readonly Unindexed[],
): Promise<void> {
  // To Postgres, the time spent indexing is idle time.
  if (memories.reduce((sum, { columns }) => sum + columns.text.length, 0) > LONG_BATCH_CHARACTERS)
    await allowLongPauses(session);
  const yieldIfBusy = yieldingWhenBusy();
  const indexed: NewMemory[] = [];
  for (const memory of memories) {
    indexed.push(index(memory));
    await yieldIfBusy();
  }
  if (indexed.length > 0) await addMemories(session, scope, indexed);
}

/** Stores memories of a locked scope again as the rows now are. They keep their embeddings. */
export async function storeAgain(session: Session, scope: number, rows: readonly MemoryRow[]): Promise<void> {
  if (rows.length === 0) return;
  const embeddings = await embeddingsOf(session, rows);
  await removeMemories(session, scope, rows);
  await storeMemories(
    session,
    scope,
    rows.map((columns) => ({ columns, embedding: embeddings.get(columns.pk) })),
  );
}

/** The job that a migration starts when the analyser has changed. It indexes every memory that has no digest. */
export function reindex({ database }: Store): JobHandler<{ after: number }> {
  return (_project, { after }) =>
    database.transaction(async (session) => {
      const seen = await unindexedAfter(session, after, REINDEXED_PER_STEP);
      const pks = seen.map(({ pk }) => pk);
      const scopes = await lockScopes(
        session,
        seen.map(({ scope }) => scope),
      );
      // Read under the locks, since a writer may have been first.
      const rows = await memoriesByPk(session, pks);
      for (const scope of scopes)
        await storeAgain(
          session,
          scope,
          rows.filter((row) => row.scope === scope),
        );
      return pks.length === 0 ? undefined : { after: pks.at(-1) };
    });
}
