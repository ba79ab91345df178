import { z } from "zod";
import type { Change, Draft } from "../commit/draft.js";
import { Unfinished } from "../commit/fan-out.js";
import { taskLimits } from "../limits.js";
import { Task, type TaskMeta, isStuck } from "./records.js";
import { taskStatus } from "./reply-schemas.js";

export const affectedSchema = z
  .object({
    items: z.array(z.object({ task: z.string(), status: taskStatus })),
    more: z
      .boolean()
      .describe(`There may be more than these, of which ${taskLimits.affectedShown} are listed.`),
  })
  .meta({
    id: "AffectedTasks",
    description: "In a dry run: the other tasks that it would end, free, or block until someone replans.",
  });

/** What became of other tasks since the commit's changes were `earlier`. Every member may read every task. */
export function affectedTasks(
  { ledger: { changes } }: Draft,
  earlier: ReadonlyMap<string, Change>,
  own: string,
): z.infer<typeof affectedSchema> {
  const items = [...changes].flatMap(([id, change]) => {
    if (change.kind !== Task || change.key === own) return [];
    const was = (earlier.get(id)?.after ?? change.before)?.meta as TaskMeta;
    const is = change.after?.meta as TaskMeta;
    return was.status !== is.status || isStuck(was) !== isStuck(is)
      ? { task: change.key, status: is.status }
      : [];
  });
  const isCut = [...changes.values()].some(({ kind }) => kind === Unfinished);
  return {
    items: items.slice(0, taskLimits.affectedShown),
    more: isCut || items.length > taskLimits.affectedShown,
  };
}
