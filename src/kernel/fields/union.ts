import type { Draft } from "../commit/draft.js";
import { digest } from "../digest.js";
import { type Json, canonicalJson, isJsonObject, parseJson } from "../json/index.js";
import { Refusal, quote } from "../refusal.js";
import { type RecordKind, joinKey } from "../state/records.js";
import { itemsOf } from "./list.js";
import type { ListMeta } from "./records.js";

/**
 * An index of a `union` list, derived from its items. `joinKey(path, digest)` says which commit added an item,
 * and `joinKey(path, "")` for which epoch of the list the index is complete.
 */
export const UnionEntry: RecordKind<{ epoch: number; seq?: number }> = {
  name: "union-entry",
  keep: "current",
};

function identityOf(item: Json, identity: string | true): string | undefined {
  if (identity === true) return digest(canonicalJson(item));
  const member = isJsonObject(item) && Object.hasOwn(item, identity) ? item[identity] : undefined;
  return member === undefined ? undefined : digest(canonicalJson(member));
}

/** Which of the items are not in the list yet. Those are noted as added by this commit. */
export async function admitNewItems(
  draft: Draft,
  path: string,
  list: ListMeta & { identity: string | true },
  items: readonly Json[],
): Promise<boolean[]> {
  const keys = items.map((item, index) => {
    const identity = identityOf(item, list.identity);
    if (identity !== undefined) return joinKey(path, identity);
    throw new Refusal(
      "reducer_mismatch",
      `${quote(path)} is a union by the member ${quote(String(list.identity))}, which item ${index} lacks. Add it.`,
      { path },
    );
  });
  const [marker] = await Promise.all(
    [joinKey(path, ""), ...keys].map((key) => draft.state.get(UnionEntry, key)),
  );
  if (marker?.meta.epoch !== list.epoch) await rebuildIndex(draft, path, list);

  const admitted: boolean[] = [];
  const repeated = new Set<string>();
  for (const key of keys) {
    const { epoch, seq = 0 } = (await draft.state.get(UnionEntry, key))?.meta ?? {};
    const listed = epoch === list.epoch && list.spans.some(([from, to]) => from <= seq && seq <= to);
    const isNew = !listed && !repeated.has(key);
    if (isNew) await draft.put(UnionEntry, key, { meta: { epoch: list.epoch, seq: draft.seq } });
    repeated.add(key);
    admitted.push(isNew);
  }
  return admitted;
}

async function rebuildIndex(
  draft: Draft,
  path: string,
  list: ListMeta & { identity: string | true },
): Promise<void> {
  const entries = new Map<string, number | undefined>([[joinKey(path, ""), undefined]]);
  for await (const { text, seq } of itemsOf(draft.state, path, list)) {
    const identity = identityOf(parseJson(text), list.identity);
    if (identity !== undefined) entries.set(joinKey(path, identity), seq);
  }
  await Promise.all(
    [...entries].map(([key, seq]) => draft.put(UnionEntry, key, { meta: { epoch: list.epoch, seq } })),
  );
}

/** Called when a list goes, so that no digest of its items stays behind. */
export async function dropUnionIndex(draft: Draft, path: string): Promise<void> {
  const keys: string[] = [];
  for await (const { key } of draft.state.scan(UnionEntry, { prefix: joinKey(path, "") })) keys.push(key);
  await Promise.all(keys.map((key) => draft.remove(UnionEntry, key)));
}
