import { INTERRUPT, RESUME, TASKS, emptyCheckpoint } from "@langchain/langgraph-checkpoint";
import { type Operation, isStateboardError } from "../client/index.js";
import { agentOfNode } from "./access.js";
import type { Change } from "./documents.js";
import { type Question, questionsFor, takingAnyAnswer, withdrawal } from "./interrupts.js";
import { offerWrites } from "./joint-commit.js";
import { label } from "./names.js";
import { readableWrites } from "./readable.js";
import {
  STATUS_PATH,
  type ThreadStatus,
  anotherRun,
  hasStatusMoved,
  statusAt,
  withNewest,
  writeStatus,
} from "./status.js";
import { NULL_TASK, Step, nodesOfSends } from "./step.js";
import type { StoredThread } from "./stored-thread.js";
import {
  type TaskWrites,
  type Values,
  indexed,
  isOfTask,
  newWritesPath,
  statusAfter,
} from "./task-writes.js";
import type { Address, StoredWrites } from "./thread.js";
import type { ValueWriter } from "./values.js";

type Asked = [interrupt: string, Question][];

/**
 * A graph runs ahead of its checkpoints. Its writes that come before theirs are of no use yet, and their node may be
 * unknown. They wait for its `put`, and this returns.
 */
export async function putWrites(thread: StoredThread, call: TaskWrites): Promise<void> {
  // No `await` until the writes are noted, since the next checkpoint must find them under way.
  const values = thread.serializeEach(call.writes);
  const known = thread.stepAt(call);
  if (known) return startWrites(thread, known, call, values);
  const { early, heads, highestId } = thread.saver.memory;
  const highest = highestId.get(thread.workflowId);
  // Older versions of LangGraph give no path.
  if (!isOfTask(call) && (highest === undefined || call.task === NULL_TASK)) {
    const [serialized, found] = await Promise.all([values, thread.read(call)]);
    if (found) return startWrites(thread, found.step, call, values);
    // A kept head has no writes, and this checkpoint may become one.
    heads.delete(thread.workflowId);
    return commit(thread, new Step({ ...emptyCheckpoint(), id: call.id }), call, { values: serialized });
  }
  const key = thread.keyOf(call);
  early.set(key, [...(early.get(key) ?? []), { call, values }]);
  await values;
  if (isOfTask(call) && highest !== undefined && call.id > highest) return;
  const found = await thread.read(call);
  if (found) await storeEarlyWrites(thread, call, found.step);
}

export async function storeEarlyWrites(thread: StoredThread, address: Address, step: Step): Promise<void> {
  const { early } = thread.saver.memory;
  const waiting = early.get(thread.keyOf(address)) ?? [];
  early.delete(thread.keyOf(address));
  await Promise.all(waiting.map(({ call, values }) => startWrites(thread, step, call, values)));
}

function startWrites(
  thread: StoredThread,
  step: Step,
  call: TaskWrites,
  values: Promise<Values>,
): Promise<void> {
  // A `Command` from outside may bring its own sends.
  const sends = call.writes.filter(([channel]) => channel === TASKS).map(([, send]) => send);
  if (call.task === NULL_TASK && sends.length > 0) step.sends = nodesOfSends(sends);
  const isJoined = offerWrites(thread, step, call, values);
  // Results wait for no others. Changes of status keep their order.
  const stored = Promise.all([values, statusAfter(call) && step.written]).then(async ([serialized]) => {
    try {
      if (!(await isJoined)) await store(thread, step, call, serialized);
    } catch (error) {
      step.failures.set(call.task, error);
      if (isStateboardError(error, "forbidden")) await markFailed(thread, step).catch(() => undefined);
      throw error;
    }
  });
  step.written = Promise.allSettled([step.written, stored]).then(() => undefined);
  return stored;
}

function markFailed({ documents }: StoredThread, step: Step): Promise<void> {
  return withNewest(documents, async (newest, reads) => {
    if (newest === step.id) await documents.workflow.put(STATUS_PATH, statusAt(step, "failed"), { reads });
  });
}

/** A run that was overtaken stores no results, since a delta channel would add them to the other run's state. */
async function store(thread: StoredThread, step: Step, call: TaskWrites, values: Values): Promise<void> {
  const status = statusAfter(call);
  if (!status) {
    if (call.namespace || !step.isOfRun || !isOfTask(call)) return commit(thread, step, call, { values });
    try {
      // Mostly the status is as the checkpoint's own commit left it.
      await commit(thread, step, call, { values, reads: { [STATUS_PATH]: step.version } });
      return;
    } catch (error) {
      if (!hasStatusMoved(error)) throw error;
    }
  }
  const asked = status === "waiting" ? await questionsOf(thread, step, call, values) : undefined;
  return withNewest(thread.documents, async (newest, reads) => {
    if (newest === step.id) return commit(thread, step, call, { values, asked, status, reads });
    const isOvertaken = newest !== undefined && step.isOfRun && newest !== step.newestWhenAddressed;
    // After an interrupt, nobody would be asked, and the run would end as if it waited.
    if (isOvertaken && (!status || asked?.length)) {
      await thread.require(call);
      throw anotherRun(thread.workflowId, newest);
    }
    return commit(thread, step, call, { values });
  });
}

async function questionsOf(
  thread: StoredThread,
  step: Step,
  call: TaskWrites,
  values: Values,
): Promise<Asked> {
  const answered = call.writes.flatMap(([channel, answers]) => (channel === RESUME ? answers : [])).length;
  const asker = { node: step.nodeOf(call.taskPath), to: await thread.saver.asked(), answered };
  return values.flatMap(([channel, value], at) =>
    channel === INTERRUPT ? questionsFor(asker, call.writes[at]?.[1], value) : [],
  );
}

interface Commit {
  readonly values: Values;
  readonly asked?: Asked | undefined;
  readonly status?: ThreadStatus["status"] | undefined;
  readonly reads?: Record<string, number>;
}

/** The writes, their readable fields, and what they change in the thread's status and questions. */
async function commit(thread: StoredThread, step: Step, call: TaskWrites, contents: Commit): Promise<void> {
  const { namespace, task, taskPath } = call;
  const { values, asked, status, reads = {} } = contents;
  const { name, owners } = thread.saver.access;
  const node = step.nodeOf(taskPath);
  const questions =
    asked && Object.fromEntries(asked.map(([interrupt, question]) => [question.id, interrupt]));
  // A node that fails may run again, and then asks the same.
  const earlier = status === "failed" ? [] : Object.keys(step.questions.get(task) ?? {});
  const alongside: Operation[] = [
    ...(status ? [writeStatus(statusAt(step, status))] : []),
    ...earlier.filter((question) => !questions?.[question]).map(withdrawal),
    ...(asked ?? []).map(([, question]) => question),
  ];
  const writes = indexed(values);
  const describe = (writer: ValueWriter): Change => [
    newWritesPath(call),
    {
      task,
      taskPath,
      node,
      questions,
      writes: writes.map(([index, channel, value]) => [index, channel, writer.addWrite(channel, value)]),
    } satisfies StoredWrites,
  ];
  try {
    await thread.write(call, describe, {
      before: readableWrites({ namespace, node, bases: thread.bases }, values),
      alongside,
      reads,
      agent: owners && agentOfNode(name, node),
      reason: label(node),
    });
  } catch (error) {
    // The server does not take every schema or list of choices, and that must not stop the graph.
    const limitsAnswers = asked?.some(([, { schema, choices }]) => schema ?? choices);
    if (!limitsAnswers || !isStateboardError(error, "invalid_request", "too_large")) throw error;
    const open = asked?.map(([interrupt, question]): Asked[0] => [interrupt, takingAnyAnswer(question)]);
    return commit(thread, step, call, { ...contents, asked: open });
  }
  step.record({ task, taskPath, questions, writes });
}
