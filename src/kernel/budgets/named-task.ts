import { Refusal, quote } from "../refusal.js";
import type { StateRecord } from "../state/records.js";
import type { Records } from "../state/snapshot.js";
import { Task, type TaskMeta } from "../tasks/records.js";

export async function requireTask(state: Records, id: string): Promise<StateRecord<TaskMeta>> {
  const task = await state.get(Task, id);
  if (!task) throw new Refusal("not_found", `There is no task ${quote(id)}. GET …/tasks lists them.`);
  return task;
}
