import type { Draft } from "../commit/draft.js";
import { ONLY } from "../state/records.js";
import type { Records } from "../state/snapshot.js";
import { type Tally, type TaskMeta, TaskTally, isFinished, isStuck } from "./records.js";

const NOTHING: Tally = {
  total: 0,
  blocked: 0,
  ready: 0,
  running: 0,
  completed: 0,
  failed: 0,
  cancelled: 0,
  stale: 0,
  waiting: 0,
  stuck: 0,
  escalated: 0,
  handoffs: 0,
  steps: 0,
  idleSteps: 0,
  claimedSeq: 0,
  changedSeq: 0,
};

export async function tallyOf(state: Records): Promise<Tally> {
  return (await state.get(TaskTally, ONLY))?.meta ?? NOTHING;
}

export async function updateTally(draft: Draft, change: (tally: Tally) => Partial<Tally>): Promise<void> {
  const tally = await tallyOf(draft.state);
  const changed = change(tally);
  if (Object.entries(changed).some(([name, count]) => tally[name as keyof Tally] !== count))
    await draft.put(TaskTally, ONLY, { meta: { ...tally, ...changed } });
}

export function unfinishedOf({ blocked, ready, running }: Tally): number {
  return blocked + ready + running;
}

function countersOf(meta: TaskMeta | undefined): (keyof Tally)[] {
  if (!meta) return [];
  const counters: (keyof Tally)[] = ["total", meta.status];
  if (meta.stale) counters.push("stale");
  if (meta.handoff === "pending") counters.push("handoffs");
  if (meta.escalated && !isFinished(meta.status)) counters.push("escalated");
  if (isStuck(meta)) counters.push("stuck");
  else if (meta.status === "blocked" && meta.blockedOn !== "dependency") counters.push("waiting");
  return counters;
}

export function recount(draft: Draft, before: TaskMeta | undefined, after: TaskMeta): Promise<void> {
  return updateTally(draft, (tally) => {
    const counts = { ...tally };
    for (const counter of countersOf(before)) counts[counter]--;
    for (const counter of countersOf(after)) counts[counter]++;
    return counts;
  });
}
