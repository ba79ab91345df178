import { Refusal, quote } from "../../kernel/refusal.js";
import { type MemoryRow, findMemory, isLive, memoriesByKey } from "../../store/memories/rows.js";
import { storeAgain } from "./indexing.js";
import type { Writer } from "./writer.js";

/** Marks a memory of a locked scope as superseded by `successor`. If that has the same key, the old one gives it up. */
export async function supersede(
  { session, actor, now }: Writer,
  scope: { pk: number; name: string },
  id: string,
  successor: Pick<MemoryRow, "id" | "key">,
): Promise<void> {
  const old = await findMemory(session, actor.project, id, now);
  if (old?.scope !== scope.pk) {
    const detail = `supersedes: no memory of ${quote(scope.name)} has the id ${quote(id)}. Both must be in one scope.`;
    throw new Refusal("not_found", detail);
  }
  if (old.id === successor.id || old.superseded_by === successor.id) return;
  const { superseded_by: rival } = old;
  if (rival !== null && (await findMemory(session, actor.project, rival, now))) {
    const detail = `${quote(id)} is superseded already, by ${quote(rival)}. Read that one, and supersede it.`;
    throw new Refusal("already_exists", detail, { supersededBy: rival });
  }
  const key = old.key === successor.key ? null : old.key;
  await storeAgain(session, scope.pk, [
    { ...old, key, version: old.version + 1, superseded_by: successor.id },
  ]);
}

/** The memories that hold keys which are about to be written. A superseded one gives its key up, and so is kept. */
export async function claimKeys(
  { session, now }: Pick<Writer, "session" | "now">,
  scope: number,
  keys: readonly string[],
): Promise<MemoryRow[]> {
  const holders = await memoriesByKey(session, scope, keys);
  const isKept = (row: MemoryRow): boolean => row.superseded_by !== null && isLive(row, now);
  const kept = holders.filter(isKept).map((row) => ({ ...row, key: null, version: row.version + 1 }));
  await storeAgain(session, scope, kept);
  return holders.filter((row) => !isKept(row));
}
