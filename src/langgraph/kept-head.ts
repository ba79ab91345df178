import type { Workflow } from "../client/index.js";
import { type Entry, ignoreRefusal } from "./documents.js";
import { STATUS_PATH } from "./status.js";
import type { StoredCheckpoint } from "./thread.js";

/** The checkpoint on which a saver's last run ended, so that its next run need not read the thread again. */
export interface KeptHead {
  /** The version of the newest checkpoint when the thread was last read in full. */
  readonly readAt: number;
  /** How many later commits were this saver's. */
  ownCommits: number;
  readonly entry?: Entry<StoredCheckpoint>;
}

/** The commit that creates a workflow. */
export const FIRST_SEQ = 1;

/** Only if it is the workflow's last commit, and nobody else has made one, such as an erase, since the full read. */
export async function currentHead(
  workflow: Workflow,
  head: KeptHead | undefined,
): Promise<Entry<StoredCheckpoint> | undefined> {
  if (!head?.entry || head.entry.version !== head.readAt + head.ownCommits) return undefined;
  const { version, document } = head.entry;
  // A thread that was deleted and begun again may have come as far.
  const patch = [{ op: "test", path: "/checkpoint", value: document.id }];
  // A dry run takes one round trip to Postgres, where a read that gives `seq` takes five. It gives the next `seq`.
  const tried = await workflow
    .commit([{ op: "patch", path: STATUS_PATH, patch }], { reads: { [STATUS_PATH]: version }, dryRun: true })
    .catch(ignoreRefusal);
  return tried?.seq === version + 1 ? head.entry : undefined;
}
