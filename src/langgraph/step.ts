import { type Checkpoint, type CheckpointMetadata, TASKS } from "@langchain/langgraph-checkpoint";
import type { StoredWrites } from "./thread.js";

/** LangGraph's name for the input. Here it also stands for `updateState` and a `Command` from outside. */
export const START = "__start__";
/** The task of a `Command` from outside. */
export const NULL_TASK = "00000000-0000-0000-0000-000000000000";
const UNKNOWN_NODE = "__unknown__";

/** A called task's path holds its caller's, and an error handler's begins as its node's. */
const TASK_PATH = /^(?:~__pregel_push, )*~__pregel_(pull|push), (.*?)(?:, \d{10}|, node_error_handler|$)/s;

type Outcome = Omit<StoredWrites, "writes"> & {
  readonly writes: readonly (readonly [number, ...unknown[]])[];
};

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function nodesOfSends(sends: unknown): string[] {
  return listOf(sends).map((send) => (send as { node?: string } | null)?.node ?? UNKNOWN_NODE);
}

function nodesStartedBy(channel: string, value: unknown): string[] {
  if (channel === START) return [START];
  if (channel.startsWith("branch:to:"))
    return value === undefined ? [] : [channel.slice("branch:to:".length)];
  const [, sources, node] = /^join:(.*):(.*)$/s.exec(channel) ?? [];
  if (sources === undefined || node === undefined) return [];
  // A deferred node's channel holds its list inside another.
  const [first] = listOf(value);
  const arrived = Array.isArray(first) ? first : listOf(value);
  return arrived.length > 0 && arrived.join("+").length === sources.length ? [node] : [];
}

/** A task of the functional API. Its caller raises its interrupts again. */
export const isCalledTask = (taskPath: string): boolean => taskPath.startsWith("~__pregel_push, ~");

/** What a saver knows of one checkpoint, and of the tasks that run from it. */
export class Step {
  readonly id: string;
  readonly number: number | undefined;
  readonly next: string[];
  readonly seen: Checkpoint["versions_seen"];
  /** The node of each `Send`. */
  sends: string[];
  /** Of its field. */
  version = 0;
  /** False for a copy, and for what a program puts without having read the thread. Those may branch freely. */
  isOfRun = true;
  /** Set by a read of its id: the thread's newest checkpoint then. One branch may start here while that stands. */
  newestWhenAddressed: string | undefined;
  /** Settles once every write that was sent so far has. */
  written: Promise<unknown> = Promise.resolve();
  /** The nodes whose results are stored. */
  readonly finished = new Set<string>();
  /** By task, why its writes were not stored. */
  readonly failures = new Map<string, unknown>();
  /** By task, then by question: the interrupt that waits for it. */
  readonly questions = new Map<string, Record<string, string>>();

  constructor(checkpoint: Checkpoint, metadata: Partial<CheckpointMetadata> = {}) {
    this.id = checkpoint.id;
    this.number = metadata.step;
    this.seen = checkpoint.versions_seen;
    this.sends = nodesOfSends(checkpoint.channel_values[TASKS]);
    const started = Object.entries(checkpoint.channel_values).flatMap((entry) => nodesStartedBy(...entry));
    this.next = [...new Set([...started, ...this.sends])].sort();
  }

  nodeOf(taskPath: string): string {
    const [, kind, name] = TASK_PATH.exec(taskPath) ?? [];
    if (name === undefined) return START;
    return kind === "pull" ? name : (this.sends[Number(name)] ?? UNKNOWN_NODE);
  }

  /** Takes note of stored writes. */
  record({ task, taskPath, writes, questions }: Outcome): void {
    this.failures.delete(task);
    if (questions) this.questions.set(task, questions);
    // Errors, interrupts and answers have an index below 0.
    if (!writes.some(([index]) => index >= 0)) return;
    this.questions.delete(task);
    this.finished.add(this.nodeOf(taskPath));
  }
}
