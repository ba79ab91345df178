import type { Schemas } from "../../client/index.js";
import { type Loaded, type Paged, useGet, useLoad, usePages, useTick } from "../api/use-load.js";
import { limits } from "../limits.js";
import { useRun } from "../run/run.js";

export type ListedTask = Schemas["ListedTask"];

const STATUSES = ["blocked", "ready", "running", "completed", "failed", "cancelled"] as const;
export const TASK_FILTERS = [...STATUSES, "stale", "escalated"] as const;

/** The server filters and searches, so the answer covers every task. */
export function useTasks(filter: string | undefined, search: string | undefined): Paged<ListedTask> {
  const { api, at, revision } = useRun();
  const query = {
    status: STATUSES.find((status) => status === filter),
    stale: filter === "stale" || undefined,
    escalated: filter === "escalated" || undefined,
  };
  return usePages(
    api,
    "GET W/tasks",
    { ...query, search, at, details: false, limit: limits.listedTasks },
    revision,
  );
}

/** The unfinished and failed tasks that hold up some of these, and that a filter or the page's end left out. */
export function useBlockers(tasks: readonly ListedTask[]): Loaded<ListedTask[]> {
  const { api, at, revision } = useRun();
  const listed = new Set(tasks.map(({ id }) => id));
  const needed = tasks.flatMap(({ status, dependsOn }) => (status === "blocked" ? dependsOn : []));
  const missing = [...new Set(needed)].filter((id) => !listed.has(id)).slice(0, limits.listedTasks);
  const loaded = useLoad(String(at), JSON.stringify([revision, missing]), async () => {
    const found: ListedTask[] = [];
    for (let start = 0; start < missing.length; start += limits.tasksPerLookup) {
      const task = missing.slice(start, start + limits.tasksPerLookup);
      found.push(...(await api.tasks({ task, at, details: false }).all()));
    }
    return found;
  });
  return {
    ...loaded,
    data: loaded.data?.filter(({ id, status }) => status !== "completed" && !listed.has(id)),
  };
}

/** Adds its lease to a running task. Heartbeats move a lease without a commit. */
export function useLeases(): (task: ListedTask) => ListedTask {
  const { api, at, revision } = useRun();
  const running = useGet(api, "GET W/tasks", { at, status: "running" }, `${revision} ${useTick()}`);
  const detailed = new Map(running.data?.items.map((task) => [task.id, task]));
  return (task) => {
    const details = detailed.get(task.id);
    return details?.version === task.version ? details : task;
  };
}
