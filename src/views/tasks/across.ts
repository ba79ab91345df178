import { z } from "zod";
import type { Actor } from "../../kernel/access/actor.js";
import { Task, type TaskStatus } from "../../kernel/tasks/records.js";
import { taskExample } from "../../kernel/tasks/reply-schemas.js";
import { taskLinks } from "../../store/queries/tasks.js";
import { hasTraits } from "../../store/queries/workflows.js";
import type { Reading, Store } from "../../store/store.js";
import { mapInGroups } from "../map-in-groups.js";
import {
  type Listed,
  type Page,
  type PageRequest,
  cursorNumber,
  cursorText,
  decodeCursor,
  pageOf,
} from "../page.js";
import { type Options, passes } from "../view.js";
import { type WorkflowFilter, queryOf } from "../workflows.js";
import { TOGETHER, listTask, listedTaskSchema } from "./listing.js";

export const projectTaskSchema = listedTaskSchema
  .extend({ workflow: z.string() })
  .meta({ id: "ProjectTask", examples: [{ workflow: "wf-001", ...taskExample }] });

type Listing = PageRequest &
  Pick<WorkflowFilter, "label" | "template" | "templateVersion" | "since" | "until"> &
  Options<{ status: TaskStatus; task: string; details: boolean }>;

/** The tasks of all the actor's workflows. */
export function listProjectTasks(store: Store, actor: Actor, listing: Listing): Promise<Page<object>> {
  const { status, task, since, until, label, template, templateVersion, details, cursor, limit } = listing;
  const after = decodeCursor(cursor, z.tuple([cursorText, cursorNumber, cursorText]));
  const workflows = queryOf({ label, template, templateVersion });

  async function describe(reading: Reading, id: string): Promise<Listed<object> | undefined> {
    const record = await reading.state.get(Task, id);
    // The link was read before the workflow was opened, so the task may have moved on.
    if (!record || !passes(record.meta, listing, ["status"])) return undefined;
    return hasTraits(reading.access.workflow, workflows) ? listTask(reading, record, details) : undefined;
  }

  async function* found(): AsyncIterable<Listed<object> | undefined> {
    const query = { status, task, since, until, workflows, after, size: limit + 1 };
    for await (const links of taskLinks(store.database, actor, query)) {
      yield* mapInGroups(links, TOGETHER, async ({ workflow, entry, pk, key }) => {
        const listed = await store.readAmongOthers({ actor, workflow }, (reading) => describe(reading, key));
        return listed && { ...listed, item: { workflow, ...listed.item }, position: [entry, pk, key] };
      });
    }
  }
  return pageOf(found(), limit, (listed) => listed);
}
