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

/** The revisions that hold a list's items, in order. `startSeq` skips to the chunk of that commit. */
export async function* chunksOf(
  state: Records,
  path: string,
  list: ListMeta,
  startSeq?: number,
): AsyncIterable<Revision<FieldMeta> & { added: string }> {
  const start =
    startSeq === undefined ? -1 : list.spans.findIndex(([from, to]) => from <= startSeq && startSeq <= to);
  for (const [index, [from, to]] of list.spans.entries()) {
    if (index < start) continue;
    for await (const revision of state.revisions(Field, path, {
      from: index === start ? (startSeq ?? from) : from,
      to,
    })) {
      if (revision.added !== undefined) yield { ...revision, added: revision.added };
    }
  }
}

export async function* itemsOf(
  state: Records,
  path: string,
  list: ListMeta,
): AsyncIterable<{ text: string; seq: number }> {
  for await (const { added, seq } of chunksOf(state, path, list))
    for (const text of splitArray(added)) yield { text, seq };
}

/** The spans of `current` with this commit's items at the end. */
export function spansThrough(current: StateRecord<FieldMeta> | undefined, seq: number): Span[] {
  const spans = current?.meta.list?.spans ?? [];
  const last = spans.at(-1);
  // The last span can grow only if no revision of the field lies between it and this commit.
  return last && last[1] === current?.version
    ? [...spans.slice(0, -1), [last[0], seq]]
    : [...spans, [seq, seq]];
}

/** The spans from the chunk of commit `seq` onwards. */
export function spansFrom(spans: readonly Span[], seq: number): Span[] {
  const start = spans.findIndex(([from, to]) => from <= seq && seq <= to);
  return spans.slice(start).map(([from, to], index) => [index === 0 ? seq : from, to]);
}
