import { fieldsUnder } from "../fields/reading.js";
import type { FieldMeta } from "../fields/records.js";
import type { StateRecord } from "../state/records.js";
import { type Records, compareKeys } from "../state/snapshot.js";

export interface ChangedField {
  readonly path: string;
  readonly before: StateRecord<FieldMeta> | undefined;
  readonly after: StateRecord<FieldMeta> | undefined;
}

/** The fields whose versions differ between two states, in path order, whether readable or not. */
export async function* changedFields(
  from: Records,
  to: Records,
  { prefix = "", after: afterPath }: { prefix?: string | undefined; after?: string | undefined },
): AsyncIterable<ChangedField> {
  const reader = (state: Records) => {
    const fields = fieldsUnder(state, prefix, afterPath)[Symbol.asyncIterator]();
    return async () => (await fields.next()).value as StateRecord<FieldMeta> | undefined;
  };
  const [nextLeft, nextRight] = [reader(from), reader(to)];
  let [left, right] = [await nextLeft(), await nextRight()];
  for (;;) {
    const path = left && (!right || compareKeys(left.key, right.key) <= 0) ? left.key : right?.key;
    if (path === undefined) return;
    const before = left?.key === path ? left : undefined;
    const after = right?.key === path ? right : undefined;
    if (before?.version !== after?.version) yield { path, before, after };
    if (before) left = await nextLeft();
    if (after) right = await nextRight();
  }
}
