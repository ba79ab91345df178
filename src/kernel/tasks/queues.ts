import type { Access } from "../access/access.js";
import type { Draft } from "../commit/draft.js";
import { fanOut, type FanOut, recordsUnder } from "../commit/fan-out.js";
import type { LinkEntry, StateRecord } from "../state/records.js";
import { type Records, type Snapshot, collect, first } from "../state/snapshot.js";
import { selectorsOf } from "../workflow/selectors.js";
import { lockedOutTest } from "./locks.js";
import { metaOf } from "./lookup.js";
import { heldTaskRecords } from "./needs.js";
import { type QueueMeta, Task, type TaskMeta, TaskQueue, assigneesOf, taskTopics } from "./records.js";
import { tallyOf } from "./tally.js";
import { textOf } from "./texts.js";

const PREFETCHED_INPUT_CHARACTERS = 16 * 1024;
/** A query costs more than its rows do, so one serves several batches of claims. */
const BATCHES_READ_AHEAD = 4;
const MOST_READ_AHEAD = 256;

const bestFirst = (a: LinkEntry, b: LinkEntry): number => (a.sort < b.sort ? -1 : 1);

/** Only those that name the agent, so that finding its work never looks at anyone else's. */
export async function queuesFor(state: Records, access: Access): Promise<StateRecord<QueueMeta>[]> {
  const queues = await Promise.all(selectorsOf(access).map((selector) => state.get(TaskQueue, selector)));
  return queues.filter((queue) => queue !== undefined);
}

export async function bestReadyTask(draft: Draft): Promise<string | undefined> {
  await syncQueues(draft);
  const queues = (await queuesFor(draft.state, draft.access)).map(({ key }) =>
    draft.state.links(taskTopics.ready(key))[Symbol.asyncIterator](),
  );
  const nextOf = async (queue: AsyncIterator<LinkEntry, undefined>) => {
    const { value } = await queue.next();
    return value ? [{ ...value, queue }] : [];
  };
  const heads = (await Promise.all(queues.map(nextOf))).flat();
  const isLockedOut = draft.state.mayHaveLinks(taskTopics.wanted) ? lockedOutTest(draft) : undefined;
  // A task stands in the queue of each of its assignees.
  for (let best, passed; (best = heads.sort(bestFirst).shift()); passed = best.key) {
    if (best.key !== passed && !(await isLockedOut?.(best))) return best.key;
    heads.push(...(await nextOf(best.queue)));
  }
  return undefined;
}

/** Loads what the agent's next `count` claims will read, with the task that is then the best. */
export async function loadNextTasks(state: Snapshot, access: Access, count: number): Promise<void> {
  if (access.workflow.status !== "running") return;
  const load = async (id: string): Promise<void> => {
    const [task] = await Promise.all([
      state.get(Task, id),
      ...heldTaskRecords(id).map(([kind]) => state.get(kind, id)),
    ]);
    if (task && (task.meta.texts.input ?? 0) <= PREFETCHED_INPUT_CHARACTERS)
      await textOf(state, id, task.meta, "input");
  };
  const queues = await queuesFor(state, access);
  const next = async (most: number): Promise<string[]> => {
    const ready = await Promise.all(
      queues.map(({ key }) => collect(state.links(taskTopics.ready(key)), most)),
    );
    return ready
      .flat()
      .sort(bestFirst)
      .slice(0, most)
      .map(({ key }) => key);
  };
  const isLoaded = (id: string): boolean => heldTaskRecords(id).every(([kind]) => state.isLoaded(kind, id));
  if ((await next(count + 1)).every(isLoaded)) return;
  await Promise.all((await next(Math.min(count * BATCHES_READ_AHEAD, MOST_READ_AHEAD) + 1)).map(load));
}

/** Brings up to date the queues that this commit's tasks joined or left. */
export async function syncQueues(draft: Draft): Promise<void> {
  const selectors = new Set<string>();
  for (const { kind, before, after } of draft.ledger.changes.values()) {
    if (kind !== Task) continue;
    for (const meta of [before?.meta, after?.meta] as (TaskMeta | undefined)[])
      if (meta?.status === "ready") for (const selector of assigneesOf(meta)) selectors.add(selector);
  }
  const open = draft.access.workflow.status === "running";
  for (const selector of selectors) {
    const [queue, head] = await Promise.all([
      draft.state.get(TaskQueue, selector),
      first(draft.state.links(taskTopics.ready(selector))),
    ]);
    const priority = head && (await metaOf(draft, head.key)).priority;
    if (priority === queue?.meta.priority) continue;
    if (priority === undefined) await draft.remove(TaskQueue, selector);
    else await draft.put(TaskQueue, selector, { meta: { priority, since: draft.now, open } });
  }
}

export async function followWorkflow(draft: Draft): Promise<void> {
  if ((await tallyOf(draft.state)).ready > 0) await fanOut(draft, reopenQueues, null);
}

/** A pause hides the queues from workers. Resuming, or new roles in the spec, moves their index entries, which wakes workers. */
export const reopenQueues: FanOut<null> = {
  name: "tasks.queues",
  targets: (state, _args, after) => recordsUnder(state, TaskQueue, { after }),
  reads: [TaskQueue],
  async apply(draft, key) {
    const open = draft.access.workflow.status === "running";
    const meta = (await draft.state.get(TaskQueue, key))?.meta;
    if (meta && (open || meta.open))
      await draft.put(TaskQueue, key, { meta: { ...meta, open, since: meta.since + 1 } });
  },
};
