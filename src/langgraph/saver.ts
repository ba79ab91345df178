import { isDeepStrictEqual } from "node:util";
import type { Command } from "@langchain/langgraph";
import {
  BaseCheckpointSaver,
  type ChannelVersions,
  type Checkpoint,
  type CheckpointListOptions,
  type CheckpointMetadata,
  type CheckpointPendingWrite,
  type CheckpointTuple,
  type PendingWrite,
  type SerializerProtocol,
  getCheckpointId,
} from "@langchain/langgraph-checkpoint";
import type { Stateboard } from "../client/index.js";
import { type Access, requireLists, threadSpec } from "./access.js";
import { clientOf } from "./connect.js";
import { type AdapterOptions, Documents } from "./documents.js";
import { answerTo } from "./interrupts.js";
import { segment } from "./names.js";
import { PendingSaves } from "./pending-saves.js";
import { putCheckpoint } from "./put-checkpoint.js";
import { putWrites } from "./put-writes.js";
import { removeWorkflow } from "./remove-workflow.js";
import { SaverMemory } from "./saver-memory.js";
import { STATUS_PATH, type ThreadStatus } from "./status.js";
import { StoredThread } from "./stored-thread.js";
import { ThreadReader, newestCheckpoint } from "./thread.js";

type Config = CheckpointTuple["config"];

export interface SaverOptions extends AdapterOptions {
  readonly serde?: SerializerProtocol | undefined;
  /** By channel, the only nodes that may write it. The token must be able to act as `NAME.*`. */
  readonly owners?: Readonly<Record<string, readonly string[]>> | undefined;
  /** Whom an interrupt asks: names, which may end in `*`. By default, this agent and `members`. */
  readonly ask?: readonly string[] | undefined;
}

function checkpointKeyOf(config: Config): {
  thread: string | undefined;
  namespace: string | undefined;
  id: string;
} {
  const given = (config.configurable ?? {}) as {
    thread_id?: string | number | null;
    checkpoint_ns?: string | null;
  };
  return {
    thread: given.thread_id?.toString(),
    namespace: given.checkpoint_ns ?? undefined,
    id: getCheckpointId(config),
  };
}

function missingInConfig(member: string): Error {
  return new Error(`The config has no ${member}. Pass it as { configurable: { ${member}: "…" } }.`);
}

function requireThread(config: Config): string {
  const { thread } = checkpointKeyOf(config);
  if (thread === undefined) throw missingInConfig("thread_id");
  return thread;
}

/** A LangGraph checkpointer that keeps each thread in a workflow of its own. */
export class StateboardSaver extends BaseCheckpointSaver {
  readonly #board: Stateboard;
  readonly #access: Access;
  readonly #memory = new SaverMemory();
  readonly #saves = new PendingSaves();
  readonly #since = new Date().toISOString();
  #agent: string | undefined;

  constructor(options: SaverOptions = {}) {
    super(options.serde);
    const { name, members, owners, ask } = options;
    this.#board = clientOf(options);
    this.#access = { name: segment(name ?? "langgraph"), members, owners, ask };
    requireLists(this.#access);
  }

  /** The id of the workflow that holds the thread. */
  workflowId(threadId: string | number): string {
    return `${this.#access.name}.${segment(String(threadId))}`;
  }

  /** Undefined for a thread that does not exist, or has not run since release 0.1.0. */
  async status(config: Config): Promise<ThreadStatus | undefined> {
    const { documents } = this.#thread(requireThread(config));
    return (await documents.get<ThreadStatus>(STATUS_PATH))?.document;
  }

  /**
   * Waits for the answers to the thread's interrupts, and gives the input that goes on with them:
   * `graph.invoke(await saver.resume(config), config)`. With no interrupt it gives null, which goes on after a crash.
   */
  async resume(
    config: Config,
    { signal }: { signal?: AbortSignal | undefined } = {},
  ): Promise<Command<never, never, never> | null> {
    const thread = this.#thread(requireThread(config));
    const found = await thread.read({ namespace: "", id: "" });
    const asked = [...(found?.step.questions.values() ?? [])].flatMap((each) => Object.entries(each));
    if (asked.length === 0) return null;
    const answers: Record<string, unknown> = {};
    for (const [question, interrupt] of asked)
      answers[interrupt] = await answerTo(thread.documents.workflow, question, signal);
    // Nothing else here needs that package.
    const { Command } = await import("@langchain/langgraph");
    return new Command<never, never, never>({ resume: answers as never });
  }

  async getTuple(config: Config): Promise<CheckpointTuple | undefined> {
    const { thread: threadId, namespace = "", id } = checkpointKeyOf(config);
    if (threadId === undefined) return undefined;
    if (!namespace) await this.#saves.waitFor(threadId);
    const thread = this.#thread(threadId);
    const [found, newest] = await Promise.all([
      thread.read({ namespace, id }),
      !namespace && id ? newestCheckpoint(thread.documents, "") : undefined,
    ]);
    if (namespace) return found?.tuple;
    // So begins a run.
    const { existed, beginning, highestId, specChecked } = this.#memory;
    if (!highestId.has(thread.workflowId)) highestId.set(thread.workflowId, found?.step.id ?? "");
    specChecked.delete(thread.workflowId);
    if (found) {
      found.step.isOfRun = true;
      found.step.newestWhenAddressed = newest?.document.id;
    } else if (!id) {
      // Its first write may be a subgraph's.
      existed.delete(thread.workflowId);
      beginning.set(thread.workflowId, (beginning.get(thread.workflowId) ?? 0) + 1);
    }
    return found?.tuple;
  }

  /** LangGraph's own walk over the ancestors, kept from `getTuple`, where reading one by its id allows a branch there. */
  override getDeltaChannelHistory(options: {
    config: Config;
    channels: string[];
  }): Promise<Record<string, { seed?: unknown; writes: CheckpointPendingWrite[] }>> {
    const reader = new ThreadReader(this.#thread(requireThread(options.config)).documents, this.serde);
    const getTuple = async (config: Config): Promise<CheckpointTuple | undefined> => {
      const { namespace = "", id } = checkpointKeyOf(config);
      const entry = await reader.find(namespace, id);
      return entry && reader.tuple(entry.document);
    };
    return super.getDeltaChannelHistory.call({ getTuple }, options);
  }

  async *list(config: Config, options: CheckpointListOptions = {}): AsyncGenerator<CheckpointTuple> {
    const { thread, namespace, id } = checkpointKeyOf(config);
    const before = options.before && getCheckpointId(options.before);
    const filter = Object.entries<unknown>(options.filter ?? {});
    let remaining = options.limit ?? Infinity;
    if (remaining <= 0) return;
    const workflows =
      thread === undefined
        ? this.#board.workflows({ label: this.#label })
        : [{ id: this.workflowId(thread) }];
    for await (const workflow of workflows) {
      const reader = new ThreadReader(this.#documents(workflow.id), this.serde);
      for await (const stored of reader.checkpoints(namespace, id)) {
        if (before && stored.id >= before) continue;
        const metadata = await reader.load<Record<string, unknown>>(stored.metadata);
        if (!filter.every(([key, value]) => isDeepStrictEqual(metadata[key], value))) continue;
        yield await reader.tuple(stored);
        if ((remaining -= 1) <= 0) return;
      }
    }
  }

  async put(
    config: Config,
    checkpoint: Checkpoint,
    metadata: CheckpointMetadata,
    newVersions: ChannelVersions,
  ): Promise<Config> {
    const threadId = requireThread(config);
    const { namespace = "", id: parentId } = checkpointKeyOf(config);
    const put = { threadId, namespace, parentId, checkpoint, metadata, newVersions };
    await this.#saves.track(threadId, putCheckpoint(this.#thread(threadId), put));
    return { configurable: { thread_id: threadId, checkpoint_ns: namespace, checkpoint_id: checkpoint.id } };
  }

  async putWrites(config: Config, writes: PendingWrite[], taskId: string, taskPath = ""): Promise<void> {
    const threadId = requireThread(config);
    const { namespace = "", id } = checkpointKeyOf(config);
    if (!id) throw missingInConfig("checkpoint_id");
    const call = { namespace, id, task: taskId, taskPath, writes: [...writes] };
    await this.#saves.track(threadId, putWrites(this.#thread(threadId), call));
  }

  /** Removes the thread's workflow for good, with its history. */
  async deleteThread(threadId: string): Promise<void> {
    const workflow = this.workflowId(threadId);
    this.#memory.bases.delete(workflow);
    this.#memory.heads.delete(workflow);
    this.#memory.existed.set(workflow, true);
    await removeWorkflow(this.#board.workflow(workflow));
  }

  get #label(): string {
    return `langgraph-thread=${this.#access.name}`;
  }

  #documents(id: string): Documents {
    return new Documents(this.#board, { id, label: this.#label, spec: threadSpec(this.#access) });
  }

  #thread(threadId: string): StoredThread {
    const { ask, members = [] } = this.#access;
    return new StoredThread(this.#documents(this.workflowId(threadId)), {
      serde: this.serde,
      access: this.#access,
      memory: this.#memory,
      since: this.#since,
      asked: async () => ask ?? [(this.#agent ??= (await this.#board.whoami()).agent), ...members],
    });
  }
}
