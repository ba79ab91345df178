import { hash } from "node:crypto";
import { Draft } from "../commit/draft.js";
import { fanOut, type FanOut, recordsUnder } from "../commit/fan-out.js";
import { type Json, canonicalJson, isJsonObject, parseJson } from "../json/index.js";
import { Refusal, quote } from "../refusal.js";
import { type RecordKind, joinKey, splitKey } from "../state/records.js";
import { inGroups } from "../state/snapshot.js";
import { itemsOf } from "./list.js";
import type { ListMeta } from "./records.js";

// A union finds an item by its digest, in a table that grows a bucket at a time (linear hashing). So one add costs one
// small bucket however long the list is, and a large write or a delete costs a record for dozens of items.

const ITEMS_PER_BUCKET = 32;
const DIGEST_CHARACTERS = 32;
const LOADED_TOGETHER = 256;

/**
 * Derived from the list's items. `joinKey(path, "")` says for which epoch of the list the index is complete.
 * `joinKey(path, number)` is a bucket, whose value lists digests, each followed by the `seq` that added its item.
 */
export const UnionEntry: RecordKind<{ epoch?: number; buckets?: number }> = {
  name: "union-entry",
  keep: "current",
};

/** By digest, the commit that added the item. */
type Entries = Map<string, number>;

const markerKey = (path: string): string => joinKey(path, "");
const bucketKey = (path: string, bucket: number): string => joinKey(path, String(bucket));
const shortDigest = (text: string): string => hash("sha256", text).slice(0, DIGEST_CHARACTERS);
const bucketsFor = (items: number): number => Math.ceil(items / ITEMS_PER_BUCKET) || 1;

function bucketOf(hashed: number | string, buckets: number): number {
  const half = 2 ** Math.floor(Math.log2(buckets));
  const bucket = (typeof hashed === "number" ? hashed : parseInt(hashed.slice(0, 8), 16)) % (2 * half);
  return bucket < buckets ? bucket : bucket - half;
}

export function identityOf(item: Json, identity: string | true): string | undefined {
  if (identity === true) return shortDigest(canonicalJson(item));
  const member = isJsonObject(item) && Object.hasOwn(item, identity) ? item[identity] : undefined;
  return member === undefined ? undefined : shortDigest(canonicalJson(member));
}

/** Which of the items are not in the list yet. Those are noted as added by this commit. */
export async function admitNewItems(
  draft: Draft,
  path: string,
  list: ListMeta & { identity: string | true },
  items: readonly Json[],
): Promise<boolean[]> {
  const digests: string[] = [];
  for (const item of items) {
    const identity = identityOf(item, list.identity);
    if (identity === undefined) {
      throw new Refusal(
        "reducer_mismatch",
        `${quote(path)} is a union by the member ${quote(String(list.identity))}, which item ${digests.length} lacks. Add it.`,
        { path },
      );
    }
    if (digests.push(identity) % LOADED_TOGETHER === 0) await draft.yieldIfBusy();
  }

  const marker = (await draft.state.get(UnionEntry, markerKey(path)))?.meta;
  const before =
    (marker?.epoch === list.epoch && marker.buckets) || (await rebuildUnionIndex(draft, path, list));
  const buckets = Math.max(before, bucketsFor(list.count + items.length));
  const added = Array.from({ length: buckets - before }, (_, index) => before + index);
  const touched = new Set([...digests, ...added].map((hashed) => bucketOf(hashed, before)));
  const entries = await readBuckets(draft, path, list, touched);
  const admitted = digests.map(
    (identity) => !entries.has(identity) && Boolean(entries.set(identity, draft.seq)),
  );
  if (!admitted.includes(true)) return admitted;
  await writeBuckets(draft, path, [...touched, ...added], { entries, buckets });
  if (buckets > before)
    await draft.put(UnionEntry, markerKey(path), { meta: { epoch: list.epoch, buckets } });
  return admitted;
}

/** Leaves out the items that have expired. */
async function readBuckets(
  draft: Draft,
  path: string,
  { spans }: ListMeta,
  numbers: Set<number>,
): Promise<Entries> {
  const entries: Entries = new Map();
  for await (const group of inGroups(numbers, LOADED_TOGETHER)) {
    for (const bucket of await Promise.all(
      group.map((number) => draft.state.get(UnionEntry, bucketKey(path, number))),
    )) {
      for (const entry of JSON.parse(bucket?.value ?? "[]") as string[]) {
        const seq = Number(entry.slice(DIGEST_CHARACTERS));
        if (spans.some(([from, to]) => from <= seq && seq <= to))
          entries.set(entry.slice(0, DIGEST_CHARACTERS), seq);
      }
    }
    await draft.yieldIfBusy();
  }
  return entries;
}

async function writeBuckets(
  draft: Draft,
  path: string,
  numbers: Iterable<number>,
  { entries, buckets }: { entries: Entries; buckets: number },
): Promise<void> {
  const contents = new Map(Array.from(numbers, (number): [number, string[]] => [number, []]));
  let sorted = 0;
  for (const [identity, seq] of entries) {
    contents.get(bucketOf(identity, buckets))?.push(identity + String(seq));
    if (++sorted % LOADED_TOGETHER === 0) await draft.yieldIfBusy();
  }
  for await (const group of inGroups(contents, LOADED_TOGETHER)) {
    await Promise.all(group.map(([number]) => draft.state.get(UnionEntry, bucketKey(path, number))));
    for (const [number, content] of group)
      await draft.put(UnionEntry, bucketKey(path, number), { meta: {}, value: JSON.stringify(content) });
  }
}

/** Call it when a list is stored with a new epoch, or goes. Gives the number of buckets, which only a union has. */
export async function rebuildUnionIndex(
  draft: Draft,
  path: string,
  list: ListMeta | undefined,
): Promise<number> {
  const hadIndex = (await draft.state.get(UnionEntry, markerKey(path))) !== undefined;
  let buckets = 0;
  if (list?.identity !== undefined) {
    const entries: Entries = new Map();
    for await (const { text, seq } of itemsOf(draft.state, path, list)) {
      const identity = identityOf(parseJson(text), list.identity);
      if (identity !== undefined) entries.set(identity, seq);
      await draft.yieldIfBusy();
    }
    buckets = bucketsFor(entries.size);
    await writeBuckets(draft, path, Array(buckets).keys(), { entries, buckets });
    await draft.put(UnionEntry, markerKey(path), { meta: { epoch: list.epoch, buckets } });
  } else if (hadIndex) await draft.remove(UnionEntry, markerKey(path));
  if (hadIndex) await fanOut(draft, dropUnusedBuckets, path);
  return buckets;
}

/** No digest of an item that has gone stays behind. */
export const dropUnusedBuckets: FanOut<string> = {
  name: "union.drop",
  targets: (state, path, after = markerKey(path)) =>
    recordsUnder(state, UnionEntry, { prefix: markerKey(path), after }),
  reads: [UnionEntry],
  async apply(draft, key, path) {
    const buckets = (await draft.state.get(UnionEntry, markerKey(path)))?.meta.buckets ?? 0;
    const isUsed = Number(splitKey(key)[1]) < buckets;
    if (!isUsed) await draft.remove(UnionEntry, key);
  },
};
