import type { Draft } from "../commit/draft.js";
import { splitArray } from "../json/index.js";
import type { StateRecord } from "../state/records.js";
import type { Records } from "../state/snapshot.js";
import { authorsOf, chunksOf, joinArrays } from "./list.js";
import { Field, type FieldMeta, type ListMeta } from "./records.js";
import { rebuildUnionIndex } from "./union.js";

export interface Items {
  readonly added: string;
  readonly authors: FieldMeta["authors"];
}

export async function readItems(state: Records, path: string, list: ListMeta): Promise<Items> {
  const chunks: string[] = [];
  const authors: [agent: string, items: number][] = [];
  for await (const chunk of chunksOf(state, path, list)) {
    chunks.push(chunk.added);
    for (const agent of authorsOf(chunk, splitArray(chunk.added).length)) {
      const run = authors.at(-1);
      if (run?.[0] === agent) run[1]++;
      else authors.push([agent, 1]);
    }
  }
  return { added: joinArrays(chunks), authors };
}

/** Stores a field so that it rests on no earlier commit: a list gets all its items anew. */
export async function putWholeField(
  draft: Draft,
  { key: path, meta: old, value }: Pick<StateRecord<FieldMeta>, "key" | "meta" | "value">,
  items: Items | undefined,
  op: string,
): Promise<void> {
  const { seq, now } = draft;
  const span = [seq, seq] as const;
  const list = old.list && {
    ...old.list,
    spans: old.list.summary ? [span, span] : [span],
    epoch: seq,
    oldestAt: old.list.count > 0 ? now : undefined,
    summary: old.list.summary && { ...old.list.summary, seq, throughSeq: seq - 1, at: now },
  };
  const meta = { list, priority: old.priority, expiresAt: old.expiresAt, authors: items?.authors };
  await draft.put(Field, path, { meta, value, added: items?.added }, op);
  if (list) await rebuildUnionIndex(draft, path, list);
}
