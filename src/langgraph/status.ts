import { type Operation, StateboardError, isStateboardError } from "../client/index.js";
import type { Documents, WriteOptions } from "./documents.js";
import type { Step } from "./step.js";
import { newestCheckpoint } from "./thread.js";

/** The field `thread`. Every checkpoint of the root graph moves it, which is how two runs notice each other. */
export interface ThreadStatus {
  readonly status: "running" | "waiting" | "failed" | "done";
  /** The id of the newest checkpoint. */
  readonly checkpoint: string;
  readonly step?: number | undefined;
  /** The nodes that run next. */
  readonly next: string[];
}

export const STATUS_PATH = "thread";

export function statusAt(
  { id, number, next }: Step,
  status: ThreadStatus["status"] = next.length > 0 ? "running" : "done",
): ThreadStatus {
  return { status, checkpoint: id, step: number, next };
}

export function writeStatus(value: ThreadStatus): Operation {
  return { op: "write", path: STATUS_PATH, value };
}

/** Needs no read. It is refused unless the thread is as the parent left it, or new if there is none. */
export function moveOn(parent: Step | undefined, step: Step): WriteOptions {
  if (!parent)
    return { isFirst: true, reads: { [STATUS_PATH]: 0 }, alongside: [writeStatus(statusAt(step))] };
  const patch = [
    { op: "test", path: "/checkpoint", value: parent.id },
    { op: "test", path: "/status", value: statusAt(parent).status },
    { op: "replace", path: "", value: statusAt(step) },
  ];
  return { alongside: [{ op: "patch", path: STATUS_PATH, patch }] };
}

/** Of a saver's operations, only the patch of `moveOn` gives these codes. */
export function hasStatusMoved(error: unknown): boolean {
  if (!isStateboardError(error, "stale_read", "not_found")) return false;
  return error.problem?.path === STATUS_PATH || error.problem?.opIndex !== undefined;
}

/** Gives `write` the newest checkpoint's id, if any, and the `reads` that hold while it stays so. Repeats until they do. */
export async function withNewest<Result>(
  documents: Documents,
  write: (newest: string | undefined, reads: Record<string, number>) => Promise<Result>,
): Promise<Result> {
  for (;;) {
    const version = (await documents.get(STATUS_PATH))?.version ?? 0;
    // Not the status's own `checkpoint`: release 0.1.0 puts checkpoints without moving it.
    const newest = await newestCheckpoint(documents, "");
    try {
      return await write(newest?.document.id, { [STATUS_PATH]: version });
    } catch (error) {
      if (!hasStatusMoved(error)) throw error;
    }
  }
}

export function anotherRun(workflow: string, newest: string): Error {
  return new StateboardError(
    "version_conflict",
    `Nothing was saved: another run has moved ${workflow} on, to the checkpoint ${newest}. Run again to continue from there. To branch on purpose, give a checkpoint_id.`,
  );
}
