import type { Actor } from "../../kernel/access/actor.js";
import { parseLinkEntry } from "../../kernel/state/records.js";
import { queuesOf } from "../../kernel/tasks/records.js";
import { memberEntries } from "../../kernel/workflow/records.js";
import type { Session } from "../database/index.js";
import { prepared } from "../database/prepared.js";
import type { ProjectLink } from "./project-links.js";

const FIRST_QUEUES = prepared("first_queues", "SELECT * FROM first_queues($1, $2, $3, $4)");

/**
 * The project's first task queue that names the agent, and its first for a role or a pattern. Undefined if one of them
 * is in a workflow of others, or if timers that are due could change them.
 */
export async function firstQueues(
  session: Session,
  actor: Actor,
  now: number,
): Promise<ProjectLink[] | undefined> {
  // Raw: a function, whose plan Postgres keeps.
  const rows = await session.query<{ entry: string; pk: number; id: string | null }>(FIRST_QUEUES, [
    actor.project,
    [queuesOf(actor.agent), queuesOf()],
    memberEntries([actor]),
    now,
  ]);
  const links = rows.flatMap(({ entry, pk, id }) =>
    id === null ? [] : { ...parseLinkEntry(entry), pk, workflow: id },
  );
  return links.length === rows.length ? links : undefined;
}
