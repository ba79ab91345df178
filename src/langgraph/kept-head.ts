import { ignoreNotFound } from "../client/errors.js";
import type { Workflow } from "../client/index.js";
import type { Entry } from "./documents.js";
import { STATUS_PATH, type ThreadStatus } from "./status.js";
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
  const state = await workflow.state({ prefix: STATUS_PATH }).catch(ignoreNotFound);
  if (state?.seq !== version || state.versions[STATUS_PATH] !== version) return undefined;
  // A thread that was deleted and begun again may have come as far.
  return (state.fields[STATUS_PATH] as ThreadStatus).checkpoint === document.id ? head.entry : undefined;
}
