import {
  type CheckpointPendingWrite,
  type CheckpointTuple,
  type SerializerProtocol,
  TASKS,
  maxChannelVersion,
} from "@langchain/langgraph-checkpoint";
import { digest, newestFirst, segment } from "./names.js";
import type { Documents, Entry } from "./documents.js";
import { type Base, type Reference, ValueReader } from "./values.js";

const PYTHON_TYPE = "msgpack-json";

/** Names a checkpoint within its thread. */
export interface Address {
  readonly namespace: string;
  readonly id: string;
}

/** The field `checkpoints/NAMESPACE/ID`. */
export interface StoredCheckpoint {
  readonly thread: string;
  readonly namespace: string;
  readonly id: string;
  readonly parent?: string | undefined;
  /** Without its channels' values. */
  readonly checkpoint: Reference;
  readonly metadata: Reference;
  readonly channels: [channel: string, value: Reference][];
  /** For people, like a write's `node`. Release 0.1.0 stored neither. */
  readonly next?: string[];
}

/** A field under `writesPrefix`, one for each call of `putWrites`. */
export interface StoredWrites {
  readonly task: string;
  readonly taskPath: string;
  readonly writes: [index: number, channel: string, value: Reference][];
  readonly node?: string;
  /** By question, the id of the interrupt that it stands for. */
  readonly questions?: Record<string, string> | undefined;
}

export const checkpointsPrefix = (namespace?: string): string =>
  namespace === undefined ? "checkpoints" : `checkpoints/${namespace === "" ? "~" : segment(namespace)}`;
export const checkpointPath = (namespace: string, id: string): string =>
  `${checkpointsPrefix(namespace)}/${newestFirst(id)}`;
export const writesPrefix = (namespace: string, id: string): string => `writes/${digest([namespace, id])}`;

export async function newestCheckpoint(
  documents: Documents,
  namespace: string,
): Promise<Entry<StoredCheckpoint> | undefined> {
  for await (const entry of documents.list<StoredCheckpoint>(checkpointsPrefix(namespace), 1)) return entry;
  return undefined;
}

const byCodePoint = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** Turns a thread's fields back into LangGraph's tuples. */
export class ThreadReader {
  /** The large values of the last tuple that was read. */
  readonly bases = new Map<string, Base>();
  readonly #values: ValueReader;

  constructor(
    private readonly documents: Documents,
    private readonly serde: SerializerProtocol,
    current?: readonly Base[],
  ) {
    this.#values = new ValueReader(documents, current);
  }

  /** The latest, without an id. */
  find(namespace: string, id: string): Promise<Entry<StoredCheckpoint> | undefined> {
    return id
      ? this.documents.get(checkpointPath(namespace, id))
      : newestCheckpoint(this.documents, namespace);
  }

  /** Newest first. */
  async *checkpoints(namespace: string | undefined, id: string): AsyncGenerator<StoredCheckpoint, void> {
    if (id && namespace !== undefined) {
      const found = await this.find(namespace, id);
      if (found) yield found.document;
      return;
    }
    const unsorted: StoredCheckpoint[] = [];
    for await (const { document } of this.documents.list<StoredCheckpoint>(
      checkpointsPrefix(namespace),
      100,
    )) {
      if (namespace !== undefined) yield document;
      else if (!id || document.id === id) unsorted.push(document);
    }
    yield* unsorted.sort((a, b) => byCodePoint(b.id, a.id));
  }

  async load<Value>(reference: Reference, channel?: string): Promise<Value> {
    if (reference.type === PYTHON_TYPE) {
      throw new Error(
        `LangGraph for Python wrote the thread in workflow ${this.documents.workflow.id}, so it goes on only there. Use another thread id, or give this checkpointer another name.`,
      );
    }
    const { bytes, base } = await this.#values.read(reference);
    if (base && channel !== undefined) this.bases.set(channel, base);
    // A copy, since a serializer may hand the bytes themselves to the graph.
    return (await this.serde.loadsTyped(reference.type, new Uint8Array(bytes))) as Value;
  }

  /** Oldest first. */
  async writes(namespace: string, id: string): Promise<StoredWrites[]> {
    const calls = [];
    for await (const entry of this.documents.list<StoredWrites>(writesPrefix(namespace, id)))
      calls.push(entry);
    return calls.sort((a, b) => a.version - b.version).map(({ document }) => document);
  }

  async tuple(
    stored: StoredCheckpoint,
    writes = this.writes(stored.namespace, stored.id),
  ): Promise<CheckpointTuple> {
    const { thread, namespace, id, parent } = stored;
    const [checkpoint, metadata, pendingWrites, values] = await Promise.all([
      this.load<CheckpointTuple["checkpoint"]>(stored.checkpoint),
      this.load<NonNullable<CheckpointTuple["metadata"]>>(stored.metadata),
      this.#pendingWrites(writes),
      Promise.all(
        stored.channels.map(async ([channel, value]) => [channel, await this.load(value, channel)] as const),
      ),
    ]);
    checkpoint.channel_values = Object.fromEntries(values);
    // Before format 4, a checkpoint's sends were its parent's pending writes.
    if (checkpoint.v < 4 && parent !== undefined) {
      const sends = (await this.#pendingWrites(this.writes(namespace, parent))).filter(
        ([, channel]) => channel === TASKS,
      );
      const versions = Object.values(checkpoint.channel_versions);
      checkpoint.channel_values[TASKS] = sends.map(([, , value]) => value);
      checkpoint.channel_versions[TASKS] = versions.length > 0 ? maxChannelVersion(...versions) : 1;
    }
    const configOf = (checkpoint_id: string) => ({
      configurable: { thread_id: thread, checkpoint_ns: namespace, checkpoint_id },
    });
    return {
      config: configOf(id),
      checkpoint,
      metadata,
      pendingWrites,
      ...(parent !== undefined && { parentConfig: configOf(parent) }),
    };
  }

  /** By task path, task and index. A task's first write at an index stands, but errors and interrupts, below 0, are replaced. */
  async #pendingWrites(calls: Promise<StoredWrites[]>): Promise<CheckpointPendingWrite[]> {
    const kept = new Map<
      string,
      { task: string; taskPath: string; index: number; channel: string; value: Reference }
    >();
    for (const { task, taskPath, writes } of await calls) {
      for (const [index, channel, value] of writes) {
        const key = `${index} ${task}`;
        if (index < 0 || !kept.has(key)) kept.set(key, { task, taskPath, index, channel, value });
      }
    }
    const ordered = [...kept.values()].sort(
      (a, b) => byCodePoint(a.taskPath, b.taskPath) || byCodePoint(a.task, b.task) || a.index - b.index,
    );
    return Promise.all(
      ordered.map(async ({ task, channel, value }) => [task, channel, await this.load(value)]),
    );
  }
}
