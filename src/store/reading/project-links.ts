import { type LinkEntry, parseLinkEntry } from "../../kernel/state/records.js";
import type { Session } from "../database/index.js";

export interface ProjectLink extends LinkEntry {
  readonly workflow: string;
  readonly pk: number;
}

export interface ProjectLinkRange {
  /** The `entry` and `pk` of the link to go on from. */
  readonly after?: readonly [entry: string, pk: number] | undefined;
  readonly descending?: boolean;
  readonly pageSize?: number;
}

/** Pages of a topic's `projectWide` links. They come from no one snapshot: open the workflow before trusting one. */
export async function* projectLinks(
  session: Session,
  project: string,
  topic: string,
  { after, descending = false, pageSize = 128 }: ProjectLinkRange = {},
): AsyncIterable<ProjectLink[]> {
  const [beyond, direction] = descending ? ["<", "DESC"] : [">", "ASC"];
  for (let from = after; ;) {
    const rows = await session.query<{ entry: string; pk: number; workflow: string }>(
      `SELECT l.entry, l.workflow AS pk, (SELECT id FROM workflows WHERE pk = l.workflow) AS workflow FROM links l
       WHERE l.project = $1 AND l.topic = $2 AND ($3::text IS NULL OR (l.entry, l.workflow) ${beyond} ($3, $4::bigint))
       ORDER BY l.entry ${direction}, l.workflow ${direction} LIMIT $5`,
      [project, topic, from?.[0] ?? null, from?.[1] ?? null, pageSize],
    );
    const last = rows.at(-1);
    if (!last) return;
    yield rows.map(({ entry, pk, workflow }) => ({ ...parseLinkEntry(entry), pk, workflow }));
    if (rows.length < pageSize) return;
    from = [last.entry, last.pk];
  }
}
