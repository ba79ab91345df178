import { type RawBuilder, sql } from "kysely";
import { parseLinkEntry, sortable } from "../../kernel/state/records.js";
import type { Session } from "../database/index.js";
import type { ProjectLink } from "../reading/project-links.js";

/** A condition's workflows are looked up one by one if they are fewer than this, or than a few times the links skipped. */
const FEW_WORKFLOWS = 256;
const WORKFLOWS_PER_SKIPPED_LINK = 4;
const LAST_ENTRY = "\u{10ffff}";

/** Entries from the first, up to but without the second. */
export interface EntryRange {
  readonly from?: string | undefined;
  readonly until?: string | undefined;
}

/** Something that a link's workflow must have. */
export interface Condition {
  /** Whether the workflow `l.workflow` has it. */
  readonly holds: RawBuilder<unknown>;
  /** Selects the `workflow` of each that has it, by index. */
  workflows(most: number): RawBuilder<unknown>;
}

export interface LinkSearch extends EntryRange {
  readonly project: string;
  /** A record that is in several of them is found once. */
  readonly topics: readonly string[];
  readonly conditions: readonly Condition[];
  /** The id of the only workflow that is wanted. */
  readonly workflow?: string | undefined;
  /** The `entry` and `pk` of the link to go on from. */
  readonly after?: readonly [entry: string, pk: number] | undefined;
  readonly descending?: boolean;
  readonly pageSize?: number;
  /** For a reader that will probably need fewer. */
  readonly firstPageSize?: number;
}

/** The entries that are sorted by a time in this span. */
export function between(since: string | undefined, until: string | undefined): EntryRange {
  const entryAt = (time: string | undefined) => time && sortable(Math.max(0, Date.parse(time)));
  return { from: entryAt(since), until: entryAt(until) };
}

/** The workflow has a project-wide link in one of these ranges. */
export function hasLink(project: string, ranges: readonly (EntryRange & { topic: string })[]): Condition {
  const given = sql`unnest(${ranges.map(({ topic }) => topic)}::text[], ${ranges.map(({ from = "" }) => from)}::text[],
    ${ranges.map(({ until = LAST_ENTRY }) => until)}::text[]) AS r(topic, low, high)`;
  const inRange = sql`topic = r.topic AND entry >= r.low AND entry < r.high`;
  return {
    // A subquery with a limit is never turned into a join, and one in the index's order reads the index.
    holds: sql`(SELECT true FROM ${given} CROSS JOIN LATERAL (
      SELECT FROM links WHERE workflow = l.workflow AND ${inRange} LIMIT 1) found LIMIT 1)`,
    workflows: (most) => sql`SELECT workflow FROM ${given} CROSS JOIN LATERAL (
      SELECT workflow FROM links WHERE project = ${project} AND ${inRange} ORDER BY entry LIMIT ${most}) found`,
  };
}

/**
 * Pages of project-wide links whose workflows meet every condition. They come from no one snapshot: open the workflow
 * before trusting one. It reads the topics and skips what fails, until looking into each workflow of the rarest
 * condition is cheaper. So the cost follows the lesser of the two.
 */
export async function* findLinks(
  session: Session,
  search: LinkSearch,
): AsyncGenerator<ProjectLink[], undefined> {
  const { project, workflow, conditions, pageSize = 128, firstPageSize = pageSize } = search;
  let few =
    workflow === undefined
      ? undefined
      : await pksOf(session, sql`SELECT pk FROM workflows WHERE project = ${project} AND id = ${workflow}`);
  let [skipped, countAt, size, after] = [0, 1, Math.min(firstPageSize, pageSize), search.after];
  while (few?.length !== 0) {
    const rows = await readLinks(session, { ...search, after }, size, few);
    const links = rows.flatMap(({ entry, pk, id }) =>
      id === null ? [] : { ...parseLinkEntry(entry), pk, workflow: id },
    );
    skipped += rows.length - links.length;
    while (links.length > 0) yield links.splice(0, pageSize);
    const last = rows.at(-1);
    if (!last || rows.length < size) return;
    if (!few && skipped >= countAt) {
      countAt = WORKFLOWS_PER_SKIPPED_LINK * skipped;
      few = await rarest(session, conditions, Math.max(FEW_WORKFLOWS, countAt));
    }
    [after, size] = [[last.entry, last.pk], Math.max(pageSize, few?.length ?? skipped)];
  }
}

/** The workflows of the condition that has the fewest, unless each has `most` or more. */
async function rarest(
  session: Session,
  conditions: readonly Condition[],
  most: number,
): Promise<number[] | undefined> {
  let fewest: number[] | undefined;
  for (const condition of conditions) {
    const bound = fewest?.length ?? most;
    const pks = await pksOf(session, sql`SELECT * FROM (${condition.workflows(bound)}) each LIMIT ${bound}`);
    if (pks.length < bound) fewest = pks;
  }
  return fewest && [...new Set(fewest)];
}

async function pksOf({ kysely }: Session, query: RawBuilder<unknown>): Promise<number[]> {
  const { rows } = await sql<{ pks: number[] }>`SELECT to_json(ARRAY(${query})) AS pks`.execute(kysely);
  return rows[0]?.pks ?? [];
}

/** `id` is null for a link whose workflow fails a condition. */
async function readLinks(
  { kysely }: Session,
  { project, topics, conditions, after, from = "", until = LAST_ENTRY, descending }: LinkSearch,
  size: number,
  only: readonly number[] | undefined,
): Promise<{ entry: string; pk: number; id: string | null }[]> {
  const [beyond, order] = descending
    ? [sql`<`, sql`entry DESC, workflow DESC`]
    : [sql`>`, sql`entry, workflow`];
  const [each, scope] = only
    ? [sql`unnest(${only}::bigint[]) AS w(pk),`, sql`workflow = w.pk`]
    : [sql``, sql`project = ${project}`];
  const rest = after ? sql`AND (entry, workflow) ${beyond} (${after[0]}, ${after[1]}::bigint)` : sql``;
  const holds = sql.join([sql`true`, ...conditions.map((condition) => condition.holds)], sql` AND `);
  const { rows } = await sql<{ entry: string; pk: number; id: string | null }>`
    SELECT entry, workflow AS pk,
      CASE WHEN ${holds} THEN (SELECT id FROM workflows WHERE pk = l.workflow) END AS id
    FROM (
      SELECT DISTINCT entry, workflow FROM ${each} unnest(${topics}::text[]) AS t(name) CROSS JOIN LATERAL (
        SELECT entry, workflow FROM links
        WHERE ${scope} AND topic = t.name AND entry >= ${from} AND entry < ${until} ${rest}
        ORDER BY ${order} LIMIT ${size}
      ) found ORDER BY ${order} LIMIT ${size}
    ) l ORDER BY ${order}`.execute(kysely);
  return rows;
}
