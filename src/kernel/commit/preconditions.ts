import { Field } from "../fields/records.js";
import { isUnderPrefix } from "../names.js";
import { Refusal, quote } from "../refusal.js";
import type { Records } from "../state/snapshot.js";
import type { Draft } from "./draft.js";
import { requireReadReference, versionOfReference } from "./references.js";

const MOVED_SHOWN = 20;

export interface MovedRead {
  readonly path: string;
  readonly readVersion?: number;
  readonly version: number;
}

export async function movedReads(
  state: Records,
  reads: Readonly<Record<string, number>>,
): Promise<MovedRead[]> {
  const all = await Promise.all(
    Object.entries(reads).map(async ([path, readVersion]) => ({
      path,
      readVersion,
      version: await versionOfReference(state, path),
    })),
  );
  return all.filter(({ readVersion, version }) => readVersion !== version);
}

export async function requireFreshReads(
  draft: Draft,
  reads: Readonly<Record<string, number>>,
): Promise<void> {
  for (const reference of Object.keys(reads)) await requireReadReference(draft.access, reference);
  refuseIfMoved(await movedReads(draft.before, reads));
}

export async function requireUnchanged(
  draft: Draft,
  { seq, prefix = "" }: { seq: number; prefix?: string | undefined },
): Promise<void> {
  if (seq > draft.before.seq) {
    throw new Refusal(
      "invalid_request",
      `unchangedSince.seq is ${seq}, but the workflow is only at ${draft.before.seq}.`,
    );
  }
  const moved = new Map<string, MovedRead>();
  for await (const { kind, key: path } of draft.before.changesAfter(seq)) {
    if (kind !== Field.name || moved.has(path) || !isUnderPrefix(path, prefix)) continue;
    if (await draft.access.canRead(path))
      moved.set(path, { path, version: await versionOfReference(draft.before, path) });
    if (moved.size === MOVED_SHOWN) break;
  }
  refuseIfMoved([...moved.values()]);
}

export function refuseIfMoved(moved: readonly MovedRead[]): void {
  const shown = moved.slice(0, MOVED_SHOWN);
  if (!shown[0]) return;
  const list = shown.map(
    ({ path, version }) => `${quote(path)} (now ${version === 0 ? "absent" : `version ${version}`})`,
  );
  throw new Refusal(
    "stale_read",
    `Changed since you read: ${list.join(", ")}. Read again, decide again, and retry.`,
    {
      path: shown[0].path,
      moved: shown,
    },
  );
}
