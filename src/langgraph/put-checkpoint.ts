import { setImmediate as nextTurn } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { ChannelVersions, Checkpoint, CheckpointMetadata } from "@langchain/langgraph-checkpoint";
import { StateboardError, isStateboardError } from "../client/index.js";
import type { Change, WriteOptions } from "./documents.js";
import { pendingQuestions, withdrawal } from "./interrupts.js";
import { putWithWrites } from "./joint-commit.js";
import { storeEarlyWrites } from "./put-writes.js";
import { anotherRun, hasStatusMoved, moveOn, statusAt, withNewest, writeStatus } from "./status.js";
import { Step } from "./step.js";
import type { StoredThread, Written } from "./stored-thread.js";
import { type Address, type StoredCheckpoint, checkpointPath } from "./thread.js";
import { type ValueWriter, inline } from "./values.js";

interface Put {
  readonly threadId: string;
  readonly namespace: string;
  /** Empty if there is none. */
  readonly parentId: string;
  readonly checkpoint: Checkpoint;
  readonly metadata: CheckpointMetadata;
  readonly newVersions: ChannelVersions;
}

export async function putCheckpoint(thread: StoredThread, put: Put): Promise<void> {
  const { namespace, parentId, checkpoint, metadata, newVersions } = put;
  const { memory, access, since } = thread.saver;
  const address = { namespace, id: checkpoint.id };
  const parentAddress = parentId && parentId !== checkpoint.id ? { namespace, id: parentId } : undefined;
  const anchor = parentAddress ?? rootOf(namespace, metadata);
  if (!anchor) memory.existed.delete(thread.workflowId);
  const step = new Step(checkpoint, metadata);
  const describe = await describeCheckpoint(thread, put, step);
  let written: Written;
  try {
    const parent = parentAddress && (await findParent(thread, parentAddress));
    const isOrphan = parentAddress !== undefined && !parent;
    const write = (options?: WriteOptions) => thread.write(isOrphan ? undefined : anchor, describe, options);
    const isFork = metadata.source === "fork";
    if (!namespace) {
      const isCopy = isOrphan || checkpoint.ts < since;
      step.isOfRun = !isCopy && (isFork || (parent?.isOfRun ?? takeBeginning(thread)));
    }
    const mayBranch = isFork || !step.isOfRun;
    // LangGraph runs the input's task without waiting for this checkpoint, so its writes are about to come.
    if (metadata.source === "input") await nextTurn();
    const guard = namespace ? {} : moveOn(parent, step);
    const joint = mayBranch
      ? undefined
      : await putWithWrites(thread, { parent, step, address, guard, write });
    // So that the audit log has the steps in order, and a refusal is known by now.
    await parent?.written;
    if (joint) written = joint;
    else if (namespace) written = await write();
    else {
      const owned = Object.keys(newVersions).find((channel) => Object.hasOwn(access.owners ?? {}, channel));
      if (step.isOfRun && metadata.source === "loop") requireAcceptedWrites(parent, step, owned);
      written = await putInRoot(thread, { parent, step, mayBranch }, write);
      if (step.isOfRun && metadata.source === "loop") warnOfUnwritten(thread, checkpoint, step);
    }
  } catch (error) {
    if (isStateboardError(error, "not_found")) memory.refused.set(thread.keyOf(address), true);
    memory.early.delete(thread.keyOf(address));
    throw error;
  }
  const known = thread.remember(namespace, step, written);
  if (!namespace && step.isOfRun && step.next.length + step.finished.size === 0) thread.keepHead(written);
  await storeEarlyWrites(thread, address, known);
}

/** LangGraph tells a saver only of channels that were written, so a misspelt one shows at a run's end. */
function warnOfUnwritten({ saver }: StoredThread, { channel_versions }: Checkpoint, { next }: Step): void {
  const { ownedChecked } = saver.memory;
  for (const channel of Object.keys(saver.access.owners ?? {})) {
    if (Object.hasOwn(channel_versions, channel)) ownedChecked.add(channel);
    if (next.length > 0 || ownedChecked.has(channel)) continue;
    ownedChecked.add(channel);
    const written = Object.keys(channel_versions).filter((name) => !/^(__|branch:|join:)/.test(name));
    process.emitWarning(
      `owners names the channel ${JSON.stringify(channel)}, which a whole run did not write. It wrote ${JSON.stringify(written)}. A misspelt channel protects nothing: owners is { channel: [node, …] }.`,
    );
  }
}

/** The first checkpoint of a subgraph has no parent, but builds on a checkpoint of the root graph. */
function rootOf(namespace: string, { parents }: Partial<CheckpointMetadata>): Address | undefined {
  const id = parents?.[""];
  return namespace && id ? { namespace: "", id } : undefined;
}

/** Whether a run has found the thread empty, and so this is its first checkpoint. */
function takeBeginning({ saver: { memory }, workflowId }: StoredThread): boolean {
  const runs = memory.beginning.get(workflowId) ?? 0;
  if (runs > 0) memory.beginning.set(workflowId, runs - 1);
  return runs > 0;
}

/**
 * LangGraph does not wait for a step's writes before it puts the checkpoint that holds their values. So none may have
 * been refused, and if a channel with owners has changed, the server must have taken them all.
 */
function requireAcceptedWrites(parent: Step | undefined, step: Step, owned: string | undefined): void {
  for (const failure of parent?.failures.values() ?? [])
    if (owned !== undefined || isStateboardError(failure, "forbidden")) throw failure;
  if (owned === undefined) return;
  if (parent?.number !== undefined && parent.number + 1 === step.number) {
    const triggered = Object.keys(step.seen).filter(
      (node) => !node.startsWith("__") && !isDeepStrictEqual(step.seen[node], parent.seen[node]),
    );
    if ([...triggered, ...parent.sends].every((node) => parent.finished.has(node))) return;
  }
  throw new StateboardError(
    "forbidden",
    `Nothing was saved: the channel ${JSON.stringify(owned)} has owners, and LangGraph did not say which node wrote it. Use the durability "sync" or "async", and LangGraph 1.5 or later.`,
  );
}

async function describeCheckpoint(
  thread: StoredThread,
  { threadId, namespace, parentId, checkpoint, metadata, newVersions }: Put,
  { id, next }: Step,
): Promise<(writer: ValueWriter) => Change> {
  const { channel_values, ...outline } = checkpoint;
  // A first checkpoint has only what `newVersions` names. Later ones, and copies, also carry values over.
  const carriesOver = parentId !== "" || metadata.source === "fork";
  const channels = Object.entries(channel_values).filter(
    ([channel]) => carriesOver || Object.hasOwn(newVersions, channel),
  );
  const [values, outlineBytes, metadataBytes] = await Promise.all([
    thread.serializeEach(channels),
    thread.serialize(outline),
    thread.serialize(metadata),
  ]);
  return (writer) => [
    checkpointPath(namespace, id),
    {
      thread: threadId,
      namespace,
      id,
      parent: parentId || undefined,
      next,
      checkpoint: inline(outlineBytes),
      metadata: inline(metadataBytes),
      channels: values.map(([channel, value]) => [channel, writer.add(channel, value)]),
    } satisfies StoredCheckpoint,
  ];
}

/**
 * A run has read or put its parent through this saver, so if that is missing the thread was deleted, and this throws.
 * A copy, newest first, names a parent that this saver has never met.
 */
async function findParent(thread: StoredThread, address: Address): Promise<Step | undefined> {
  const { memory } = thread.saver;
  const known = thread.stepAt(address);
  if (known && memory.bases.has(thread.workflowId)) return known;
  const found = await thread.read(address);
  if (!found && (known ?? memory.refused.has(thread.keyOf(address)))) throw thread.notInThread(address);
  return found?.step;
}

/** Moves the thread's status in the checkpoint's own commit, and refuses a run that another has overtaken. */
async function putInRoot(
  thread: StoredThread,
  { parent, step, mayBranch }: { parent: Step | undefined; step: Step; mayBranch: boolean },
  write: (options: WriteOptions) => Promise<Written>,
): Promise<Written> {
  const allowed = [step.id, parent?.id, parent?.newestWhenAddressed];
  if (parent) parent.newestWhenAddressed = undefined;
  if (!mayBranch && !parent?.questions.size) {
    try {
      return await write(moveOn(parent, step));
    } catch (error) {
      if (!hasStatusMoved(error)) throw error;
    }
  }
  return withNewest(thread.documents, async (newest, reads) => {
    if (newest && !mayBranch && !allowed.includes(newest)) {
      if (parent) await thread.require({ namespace: "", id: parent.id });
      throw anotherRun(thread.workflowId, newest);
    }
    if (newest && newest >= step.id) return write({});
    const outdated = newest ? await pendingQuestions(thread.documents.workflow) : [];
    return write({ reads, alongside: [writeStatus(statusAt(step)), ...outdated.map(withdrawal)] });
  });
}
