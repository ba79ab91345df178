import type { CheckpointTuple, SerializerProtocol } from "@langchain/langgraph-checkpoint";
import { StateboardError, isStateboardError } from "../client/index.js";
import type { Change, Documents, WriteOptions } from "./documents.js";
import { type Access, updateSpec } from "./access.js";
import { FIRST_SEQ, currentHead } from "./kept-head.js";
import type { SaverMemory } from "./saver-memory.js";
import { hasStatusMoved } from "./status.js";
import { Step } from "./step.js";
import { type Address, type StoredCheckpoint, ThreadReader, checkpointPath } from "./thread.js";
import { type Bases, type Serialized, ValueWriter } from "./values.js";

export interface Written {
  readonly version: number;
  readonly bases: Bases;
  readonly change: Change;
}

/** What one saver shares between its threads. */
export interface Shared {
  readonly serde: SerializerProtocol;
  readonly access: Access;
  readonly memory: SaverMemory;
  /** When the saver was made, as a checkpoint's `ts`. */
  readonly since: string;
  /** Whom an interrupt asks. */
  asked(): Promise<readonly string[]>;
}

/** Reads and writes one thread, and keeps the saver's memory of it. */
export class StoredThread {
  readonly workflowId: string;

  constructor(
    readonly documents: Documents,
    readonly saver: Shared,
  ) {
    this.workflowId = documents.workflow.id;
  }

  get bases(): Bases {
    return this.saver.memory.bases.get(this.workflowId) ?? new Map();
  }

  keyOf({ namespace, id }: Address): string {
    return JSON.stringify([this.workflowId, namespace, id]);
  }

  stepAt(address: Address): Step | undefined {
    return this.saver.memory.steps.get(this.keyOf(address));
  }

  async serialize(value: unknown): Promise<Serialized> {
    const [type, bytes] = await this.saver.serde.dumpsTyped(value);
    return { type, bytes: Buffer.from(bytes) };
  }

  serializeEach(
    entries: readonly (readonly [string, unknown])[],
  ): Promise<(readonly [string, Serialized])[]> {
    return Promise.all(
      entries.map(async ([channel, value]) => [channel, await this.serialize(value)] as const),
    );
  }

  /** The newest, if the id is empty. */
  async read({ namespace, id }: Address): Promise<{ tuple: CheckpointTuple; step: Step } | undefined> {
    const { heads } = this.saver.memory;
    const isHead = !namespace && !id;
    const kept = isHead ? await currentHead(this.documents.workflow, heads.get(this.workflowId)) : undefined;
    const reader = new ThreadReader(this.documents, this.saver.serde, kept && [...this.bases.values()]);
    const entry = kept ?? (await reader.find(namespace, id));
    if (isHead && !kept) heads.set(this.workflowId, { readAt: entry?.version ?? FIRST_SEQ, ownCommits: 0 });
    if (!entry) return undefined;
    const writes = kept ? Promise.resolve([]) : reader.writes(namespace, entry.document.id);
    const tuple = await reader.tuple(entry.document, writes);
    const found = new Step(tuple.checkpoint, tuple.metadata);
    const step = this.remember(namespace, found, { version: entry.version, bases: reader.bases });
    for (const document of await writes) step.record(document);
    return { tuple, step };
  }

  /** Gives the step that was known already, if any, since writes may be under way from it. */
  remember(namespace: string, found: Step, { version, bases }: Omit<Written, "change">): Step {
    const { memory } = this.saver;
    const address = { namespace, id: found.id };
    const step = this.stepAt(address) ?? found;
    step.version = version;
    memory.steps.set(this.keyOf(address), step);
    memory.existed.set(this.workflowId, true);
    const highest = memory.highestId.get(this.workflowId);
    if (highest !== undefined && step.id > highest) memory.highestId.set(this.workflowId, step.id);
    memory.bases.set(this.workflowId, new Map([...this.bases, ...bases]));
    return step;
  }

  /** For a checkpoint of the root graph that has no writes. */
  keepHead({ version, change: [path, stored] }: Written): void {
    const { heads, highestId } = this.saver.memory;
    const [head, document] = [heads.get(this.workflowId), stored as StoredCheckpoint];
    if (head && highestId.get(this.workflowId) === document.id)
      heads.set(this.workflowId, { ...head, entry: { path, version, document, partPaths: [] } });
  }

  notInThread({ id }: Address): Error {
    return new StateboardError(
      "not_found",
      `Nothing was saved: the checkpoint ${id} is not in ${this.workflowId}. The thread was deleted, or is another agent's. Start a new run without checkpoint_id, or copy the thread with a new checkpointer.`,
    );
  }

  async require(address: Address): Promise<void> {
    if (!(await this.read(address))) throw this.notInThread(address);
  }

  /**
   * The anchor is the checkpoint that the write builds on. If it was seen stored, it must still be there when the
   * write commits. Any other may be on its way: a subgraph does not wait for the checkpoint of its parent graph.
   */
  async write(
    anchor: Address | undefined,
    describe: (writer: ValueWriter) => Change,
    options: WriteOptions = {},
  ): Promise<Written> {
    const { memory, access } = this.saver;
    if ((access.owners ?? access.ask) && !memory.specChecked.has(this.workflowId)) {
      await updateSpec(this.documents.workflow, access);
      memory.specChecked.set(this.workflowId, true);
    }
    const { bases } = this;
    const version = anchor && this.stepAt(anchor)?.version;
    const writer = new ValueWriter(bases);
    const change = describe(writer);
    try {
      const written = await writer.commit(this.documents, change, {
        ...options,
        reads: {
          ...(version && { [checkpointPath(anchor.namespace, anchor.id)]: version }),
          ...options.reads,
        },
        refuseToCreate: () =>
          anchor && (version || memory.existed.has(this.workflowId)) ? this.notInThread(anchor) : undefined,
      });
      const head = memory.heads.get(this.workflowId);
      if (head && written.version > head.readAt) head.ownCommits += 1;
      return { ...written, change };
    } catch (error) {
      if (!isStateboardError(error, "stale_read") || hasStatusMoved(error)) throw error;
      memory.bases.delete(this.workflowId);
      if (version) await this.require(anchor);
      return this.write(anchor, describe, options);
    }
  }
}
