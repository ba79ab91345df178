import { z } from "zod";
import { stringifyJson } from "../../kernel/json/index.js";
import { type StateRecord, joinKey, recordId } from "../../kernel/state/records.js";
import { type Records, type Snapshot, compareKeys } from "../../kernel/state/snapshot.js";
import { type TaskReader, describeError, describeTask, outlineTask } from "../../kernel/tasks/describe.js";
import { requireTask } from "../../kernel/tasks/lookup.js";
import {
  Task,
  TaskError,
  type TaskMeta,
  type TaskStatus,
  assigneesOf,
  taskTopics,
} from "../../kernel/tasks/records.js";
import { type TaskView, detailShape, outlineShape, taskExample } from "../../kernel/tasks/reply-schemas.js";
import type { Reading } from "../../store/store.js";
import { mapInGroups } from "../map-in-groups.js";
import { type Listed, type Page, afterKey, pageOf } from "../page.js";
import { isFound, stateAt, type Listing, passes } from "../view.js";

/** Tasks are described this many at a time, so that their records share queries. */
export const TOGETHER = 50;

export const listedTaskSchema = z
  .object({ ...outlineShape, ...z.object(detailShape).partial().shape })
  .meta({ id: "ListedTask", examples: [taskExample] });

type TaskListing = Listing<
  Pick<TaskMeta, "status" | "parent" | "holder" | "stale"> & {
    assignee: string;
    escalated: boolean;
    task: readonly string[];
    search: string;
    details: boolean;
  }
>;

function readerAt(reading: Reading, at: number | undefined): TaskReader {
  const state = stateAt(reading, at);
  return { state, access: reading.access, past: state !== reading.state };
}

export async function readTask(reading: Reading, id: string, at: number | undefined): Promise<TaskView> {
  const reader = readerAt(reading, at);
  return describeTask(reader, await requireTask(reader.state, id));
}

export function listTasks(reading: Reading<Snapshot>, listing: TaskListing): Promise<Page<object>> {
  const { details, limit } = listing;
  const reader = readerAt(reading, listing.at);
  const tasks = candidates(reading, reader, listing);
  // A search passes over most tasks, however few it lists.
  const together = listing.search ? TOGETHER : Math.min(TOGETHER, limit + 1);
  const described = mapInGroups(tasks, together, async (task) => {
    if (!task || !matches(task.meta, listing) || !(await isSearchedFor(reader.state, task, listing)))
      return undefined;
    return listTask(reader, task, details);
  });
  return pageOf(described, limit, (listed) => listed);
}

export async function listTask(
  reader: TaskReader,
  task: StateRecord<TaskMeta>,
  details = true,
): Promise<Listed<object>> {
  const item: object = await (details ? describeTask(reader, task) : outlineTask(reader.state, task));
  return { item, position: task.key, bytes: stringifyJson(item).length };
}

function candidates(
  reading: Reading<Snapshot>,
  { state, past }: TaskReader,
  listing: TaskListing,
): AsyncIterable<StateRecord<TaskMeta> | undefined> {
  const after = afterKey(listing.cursor);
  if (listing.task) {
    const ids = [...new Set(listing.task)].filter((id) => compareKeys(id, after ?? "") > 0);
    return mapInGroups(ids.sort(compareKeys), TOGETHER, (id) => state.get(Task, id));
  }
  const indexed = listing.holder === undefined ? listing.status : "running";
  return indexed === undefined || past
    ? state.scan(Task, { after })
    : withStatus(reading.state, indexed, after);
}

function matches(meta: TaskMeta, listing: TaskListing): boolean {
  const isAssigned = listing.assignee === undefined || assigneesOf(meta).includes(listing.assignee);
  const { escalated = false } = meta;
  return (
    isAssigned &&
    passes({ ...meta, escalated }, listing, ["status", "parent", "holder", "stale", "escalated"])
  );
}

async function isSearchedFor(
  state: Records,
  task: StateRecord<TaskMeta>,
  { search }: TaskListing,
): Promise<boolean> {
  if (isFound(search, task.key, task.meta.holder)) return true;
  return isFound(search, (await outlineTask(state, task)).title as string | undefined);
}

function withStatus(state: Snapshot, status: TaskStatus, after: string | undefined) {
  // These links have an empty `sort`, so a task's entry is known from its id.
  const range = { after: after === undefined ? undefined : recordId("", recordId(Task.name, after)) };
  const links = state.links(taskTopics.status(status), range);
  return mapInGroups(links, TOGETHER, ({ key }) => requireTask(state, key));
}

export async function listTaskErrors(
  reading: Reading,
  { task: id, at, cursor, limit }: Listing & { task: string },
): Promise<Page<object>> {
  const state = stateAt(reading, at);
  await requireTask(state, id);
  const errors = state.scan(TaskError, { prefix: joinKey(id, ""), after: afterKey(cursor) });
  return pageOf(errors, limit, (error) => ({
    item: describeError(error),
    position: error.key,
    bytes: error.value?.length,
  }));
}
