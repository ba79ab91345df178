import { sql } from "kysely";
import type { Actor } from "../../kernel/access/actor.js";
import { type GuardRail, pausedByTopic } from "../../kernel/lifecycle/pause.js";
import { queryLimits } from "../../kernel/limits.js";
import {
  MEMBERS_TOPIC,
  type WorkflowMeta,
  type WorkflowStatus,
  isClosed,
  memberEntries,
  workflowTopics,
} from "../../kernel/workflow/records.js";
import { LONG_TEXT_TOPIC, SEARCH_TOPIC, searchable } from "../../kernel/workflow/search.js";
import type { Session } from "../database/index.js";
import type { ProjectLink } from "../reading/project-links.js";
import { type Condition, type LinkSearch, between, findLinks, hasLink } from "./find-links.js";

/** What a workflow's own record decides. */
export interface WorkflowTraits {
  readonly status?: WorkflowStatus | undefined;
  /** Running or paused. */
  readonly open?: boolean | undefined;
  readonly labels?: readonly string[] | undefined;
  readonly template?: string | undefined;
  readonly templateVersion?: number | undefined;
}

export interface WorkflowQuery extends WorkflowTraits {
  readonly pausedBy?: GuardRail | undefined;
  readonly search?: string | undefined;
  /** Of its creation. */
  readonly since?: string | undefined;
  readonly until?: string | undefined;
}

export const OPEN_TOPICS = [workflowTopics.status("running"), workflowTopics.status("paused")];

export function hasTraits(workflow: WorkflowMeta, traits: WorkflowTraits): boolean {
  return (
    !(traits.open && isClosed(workflow.status)) &&
    (traits.labels ?? []).every((label) => workflow.labels.includes(label)) &&
    (["status", "template", "templateVersion"] as const).every(
      (name) => traits[name] === undefined || traits[name] === workflow[name],
    )
  );
}

/** A workflow with the traits is in one topic of each list. All of these topics sort by time of creation. */
function topicsOf({ status, open, labels = [], template, templateVersion }: WorkflowTraits): string[][] {
  return [
    ...labels.map((label) => [workflowTopics.label(label)]),
    ...((template ?? templateVersion) === undefined
      ? []
      : [[workflowTopics.template(template, templateVersion)]]),
    ...(status === undefined ? [] : [[workflowTopics.status(status)]]),
    ...(open ? [OPEN_TOPICS] : []),
  ];
}

/** The index of members says where to look. Whether an agent may see a workflow is still asked of the workflow. */
export function conditionsFor(actor: Actor, traits: WorkflowTraits = {}): Condition[] {
  const members = memberEntries([actor]).map((from) => ({
    topic: MEMBERS_TOPIC,
    from,
    until: `${from}\x01`,
  }));
  return [
    ...topicsOf(traits).map((topics) => topics.map((topic) => ({ topic }))),
    ...(actor.admin ? [] : [members]),
  ].map((ranges) => hasLink(actor.project, ranges));
}

/** True of every workflow whose id, goal or labels hold the text, and of few others. */
function mayHoldText(project: string, search: string): Condition {
  const text = Array.from(searchable(search)).slice(0, queryLimits.searchCharacters).join("");
  // The migration that indexed older workflows could not lower their case beyond ASCII, and wrote "?" instead.
  const forms = [...new Set([text, text.replace(/[^ -~]/gu, "?")])];
  const long = hasLink(project, [{ topic: LONG_TEXT_TOPIC }]);
  const pieces = (indexed: boolean) => {
    const tests = forms.map((form) => {
      const held = sql`strpos(split_part(entry, chr(31), 1), ${form}) > 0`;
      return indexed ? sql`search_trigrams(entry) @> search_trigrams(${form}) AND ${held}` : held;
    });
    return sql`links WHERE topic = ${sql.lit(SEARCH_TOPIC)} AND (${sql.join(tests, sql` OR `)})`;
  };
  return {
    holds: sql`coalesce((SELECT true FROM ${pieces(false)} AND workflow = l.workflow LIMIT 1), ${long.holds})`,
    workflows: (most) =>
      // Fewer than three characters have no trigram, and count as found everywhere.
      Array.from(text).length < 3
        ? sql`SELECT generate_series(1, ${most}::integer)`
        : sql`SELECT workflow FROM ${pieces(true)} AND (SELECT project FROM workflows WHERE pk = workflow) = ${project}
            UNION ALL ${long.workflows(most)}`,
  };
}

/** Pages of the actor's workflows that may match, by time of creation. */
export function workflowLinks(
  session: Session,
  actor: Actor,
  query: WorkflowQuery,
  { conditions = [], ...paging }: Partial<Omit<LinkSearch, "project" | "topics">> = {},
): AsyncGenerator<ProjectLink[], undefined> {
  const { project, workflow } = actor;
  const { pausedBy, search, since, until } = query;
  const created = between(since, until);
  const status = query.status ?? (pausedBy && "paused");
  const [topics = [workflowTopics.all], ...others] = topicsOf({ ...query, status });
  return findLinks(session, {
    project,
    workflow,
    topics,
    conditions: [
      ...others.map((each) =>
        hasLink(
          project,
          each.map((topic) => ({ topic, ...created })),
        ),
      ),
      ...(pausedBy ? [hasLink(project, [{ topic: pausedByTopic(pausedBy) }])] : []),
      ...(search ? [mayHoldText(project, search)] : []),
      ...conditions,
      ...conditionsFor(actor),
    ],
    ...created,
    ...paging,
  });
}
