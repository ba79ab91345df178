import { splitArray } from "../json/index.js";
import type { Revision, StateRecord } from "../state/records.js";
import type { Records } from "../state/snapshot.js";
import { Field, type FieldMeta, type ListMeta, type Span } from "./records.js";

export function joinArrays(texts: readonly (string | undefined)[]): string {
  return `[${texts.flatMap((text) => (text === undefined || text === "[]" ? [] : text.slice(1, -1))).join(",")}]`;
}

export function sizeOfItems(items: readonly string[]): number {
  return items.reduce((bytes, item) => bytes + Buffer.byteLength(item) + 1, 0);
}

/** The items that one commit added, or the list's summary. */
export interface Chunk extends Revision<FieldMeta> {
  readonly added: string;
  readonly isSummary: boolean;
}

/** A commit that compacts a list puts the summary first in its `added`, ahead of any items that it also appends. */
export function beginsWithSummary({ seq, meta }: Revision<FieldMeta>): boolean {
  return meta?.list?.summary?.seq === seq;
}

/** The spans of the items after the summary, in rising order. */
export function itemSpans({ spans, summary }: ListMeta): readonly Span[] {
  return summary ? spans.slice(1) : spans;
}

/** A list's chunks, in order. `startSeq` skips the summary and what earlier commits added. */
export async function* chunksOf(
  state: Records,
  path: string,
  list: ListMeta,
  startSeq?: number,
): AsyncIterable<Chunk> {
  const spans = startSeq === undefined ? list.spans : spansFrom(itemSpans(list), startSeq);
  for (const [index, [from, to]] of spans.entries()) {
    const isSummary = index === 0 && startSeq === undefined && list.summary !== undefined;
    yield* chunksIn(state.revisions(Field, path, { from, to }), isSummary);
  }
}

/** The chunks after the summary that commits later than `afterSeq` added, newest first. */
export async function* newestChunksOf(
  state: Records,
  path: string,
  list: ListMeta,
  afterSeq: number,
): AsyncIterable<Chunk> {
  for (const [from, to] of spansFrom(itemSpans(list), afterSeq + 1).toReversed())
    yield* chunksIn(state.revisions(Field, path, { from, to, descending: true }), false);
}

/** A list's chunks in reverse, from the commit `lastSeq` back. The summary comes last, and 0 stands for it. */
export async function* chunksBackFrom(
  state: Records,
  path: string,
  list: ListMeta,
  lastSeq = Infinity,
): AsyncIterable<Chunk> {
  for (const [from, to] of itemSpans(list).toReversed()) {
    if (from <= lastSeq)
      yield* chunksIn(
        state.revisions(Field, path, { from, to: Math.min(to, lastSeq), descending: true }),
        false,
      );
  }
  if (list.summary && lastSeq > 0) yield* chunksOf(state, path, { ...list, spans: list.spans.slice(0, 1) });
}

export async function* chunksIn(
  revisions: AsyncIterable<Revision<FieldMeta>>,
  isSummary: boolean,
): AsyncIterable<Chunk> {
  for await (const revision of revisions) {
    const { added } = revision;
    if (added === undefined) continue;
    const part = beginsWithSummary(revision) ? `[${partOf(splitArray(added), isSummary).join(",")}]` : added;
    yield { ...revision, added: part, isSummary };
  }
}

/** Of what goes with each item of a revision that begins with a summary: the summary's, or the others'. */
function partOf<Each>(all: Each[], isSummary: boolean): Each[] {
  return isSummary ? all.slice(0, 1) : all.slice(1);
}

export async function* itemsOf(
  state: Records,
  path: string,
  list: ListMeta,
): AsyncIterable<{ text: string; seq: number }> {
  for await (const { added, seq } of chunksOf(state, path, list))
    for (const text of splitArray(added)) yield { text, seq };
}

/** Who wrote each of a chunk's `count` items. They differ only where a fork copied many commits' items into one. */
export function authorsOf(chunk: Chunk, count: number): string[] {
  const runs = chunk.meta?.authors;
  if (!runs) return Array<string>(count).fill(chunk.agent);
  const authors = runs.flatMap(([agent, items]) => Array<string>(items).fill(agent));
  return beginsWithSummary(chunk) ? partOf(authors, chunk.isSummary) : authors;
}

/** The spans of `current` with this commit's items at the end. */
export function spansThrough(current: StateRecord<FieldMeta> | undefined, seq: number): Span[] {
  const list = current?.meta.list;
  const spans = list?.spans ?? [];
  const last = list && itemSpans(list).at(-1);
  // The last span can grow only if no revision of the field lies between it and this commit.
  return last && last[1] === current.version
    ? [...spans.slice(0, -1), [last[0], seq]]
    : [...spans, [seq, seq]];
}

/** Rising spans, from commit `seq` onwards. */
export function spansFrom(spans: readonly Span[], seq: number): Span[] {
  return spans.flatMap(([from, to]): Span[] => (to < seq ? [] : [[Math.max(from, seq), to]]));
}
