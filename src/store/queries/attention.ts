import { sql } from "kysely";
import type { Actor } from "../../kernel/access/actor.js";
import { queryLimits } from "../../kernel/limits.js";
import { waitingTopic } from "../../kernel/state/attention.js";
import { parseLinkEntry } from "../../kernel/state/records.js";
import { MANY_ROLES, rolesTopic } from "../../kernel/workflow/records.js";
import { COORDINATOR, selectorsOf } from "../../kernel/workflow/selectors.js";
import type { Session } from "../database/index.js";

/** Every selector that names the agent in some workflow of its project, or undefined if they are too many to index. */
export async function selectorsAnywhere(
  { kysely }: Session,
  { project, agent }: Actor,
): Promise<string[] | undefined> {
  const topics = selectorsOf({ agent, roles: new Set() }).map(rolesTopic);
  // A recursive skip from role to role in the index, so the cost does not follow the number of workflows.
  const { rows } = await sql<{ entry: string }>`
    WITH RECURSIVE held(topic, entry) AS (
      SELECT unnest(${topics}::text[]), '' COLLATE "C"
      UNION ALL
      SELECT topic, following.entry FROM held CROSS JOIN LATERAL (
        SELECT entry FROM links WHERE project = ${project} AND topic = held.topic AND entry > held.entry
        ORDER BY entry LIMIT 1
      ) following
    ) SELECT entry FROM held WHERE entry <> '' LIMIT ${queryLimits.indexedRolesPerAgent + 1}`.execute(kysely);
  const roles = new Set([COORDINATOR, ...rows.map(({ entry }) => parseLinkEntry(entry).sort)]);
  const isIndexed = rows.length <= queryLimits.indexedRolesPerAgent && !roles.has(MANY_ROLES);
  return isIndexed ? selectorsOf({ agent, roles }) : undefined;
}

/** Takes records of these kinds out of the project's attention index, for workflows that have closed. */
export async function dropWaiting(
  { kysely }: Session,
  workflows: readonly number[],
  kinds: readonly string[],
): Promise<void> {
  // Rows that a purge or another reader holds are theirs to drop.
  await sql`DELETE FROM links WHERE ctid = ANY (ARRAY(
    SELECT row FROM unnest(${workflows}::bigint[]) AS w(pk), unnest(${kinds.map((kind) => waitingTopic(kind))}::text[]) AS t(name)
    CROSS JOIN LATERAL (
      SELECT ctid AS row FROM links WHERE workflow = w.pk AND topic >= t.name AND topic < t.name || ' ' FOR UPDATE SKIP LOCKED
    ) found))`.execute(kysely);
}
