import { sql } from "kysely";
import type { Actor } from "../../kernel/access/actor.js";
import { recordId } from "../../kernel/state/records.js";
import { Task, type TaskStatus, isFinished, taskTopics } from "../../kernel/tasks/records.js";
import { workflowTopics } from "../../kernel/workflow/records.js";
import type { Session } from "../database/index.js";
import type { ProjectLink } from "../reading/project-links.js";
import { between, findLinks, hasLink } from "./find-links.js";
import { OPEN_TOPICS, type WorkflowTraits, conditionsFor, workflowLinks } from "./workflows.js";

const WORKFLOWS_PER_QUERY = 1000;

export interface TaskQuery {
  readonly status?: TaskStatus | undefined;
  readonly task?: string | undefined;
  /** Of its finish, or else its last change. */
  readonly since?: string | undefined;
  readonly until?: string | undefined;
  readonly workflows: WorkflowTraits;
  /** Where the last task that was listed stood. */
  readonly after?: readonly [entry: string, pk: number, key: string] | undefined;
  readonly size: number;
}

/** Pages of the tasks that may match, each as a link whose `key` is the task's id. */
export function taskLinks(session: Session, actor: Actor, query: TaskQuery): AsyncIterable<ProjectLink[]> {
  const { status, task, since, until, workflows, after, size } = query;
  if (status !== "failed" && status !== "cancelled") return tasksByWorkflow(session, actor, query);
  return findLinks(session, {
    project: actor.project,
    workflow: actor.workflow,
    topics: [taskTopics.ended(status, task)],
    conditions: conditionsFor(actor, workflows),
    ...between(since, until),
    after: after && [after[0], after[1]],
    descending: true,
    firstPageSize: size,
  });
}

/** Claims and completions write to no index across workflows, so these tasks are found through their workflows. */
async function* tasksByWorkflow(
  session: Session,
  actor: Actor,
  query: TaskQuery,
): AsyncIterable<ProjectLink[]> {
  const { status, since, workflows, size } = query;
  let { after } = query;
  const closedOnes = [
    ...(status && !isFinished(status) ? [{ topic: workflowTopics.closedWithTasksLeft }] : []),
    ...(since ? [{ topic: workflowTopics.closed, ...between(since, undefined) }] : []),
  ];
  const pages = workflowLinks(session, actor, workflows, {
    conditions: closedOnes.map((closed) =>
      hasLink(actor.project, [...OPEN_TOPICS.map((topic) => ({ topic })), closed]),
    ),
    // The last task's workflow may have more.
    after: after && [after[0], after[1] + 1],
    descending: true,
    pageSize: WORKFLOWS_PER_QUERY,
    firstPageSize: size,
  });
  for await (let links of pages) {
    while (links.length > 0) {
      const found = await tasksOf(session, links, { ...query, after });
      yield found;
      const last = found.at(size - 1);
      after = last && [last.entry, last.pk, last.key];
      links = last ? links.slice(links.findIndex(({ pk }) => pk === last.pk)) : [];
    }
  }
}

/** The first `size` tasks of the workflows, in their order and then by id. */
async function tasksOf(
  { kysely }: Session,
  workflows: readonly ProjectLink[],
  { status, task, since, until, after: [, pk, key] = ["", 0, ""], size }: TaskQuery,
): Promise<ProjectLink[]> {
  // The links of a status have an empty `sort`, so a task's entry is known from its id.
  const [rows, column, prefix] = status
    ? [
        sql`links t WHERE topic = ${taskTopics.status(status)}`,
        sql`t.entry`,
        recordId("", recordId(Task.name, "")),
      ]
    : [sql`records t WHERE kind = ${Task.name}`, sql`t.key`, ""];
  const id = sql`substr(${column}, ${prefix.length + 1}::integer)`;
  const time = sql`(SELECT coalesce(substring(meta FROM '"finishedAt":([0-9]+)')::bigint, at) FROM records
    WHERE workflow = w.pk AND kind = ${Task.name} AND key = ${id})`;
  const tests = [
    sql`${column} > ${prefix}::text || CASE WHEN w.pk = ${pk} THEN ${key} ELSE '' END`,
    ...(task === undefined ? [] : [sql`${column} = ${prefix + task}`]),
    ...(since === undefined ? [] : [sql`${time} >= ${Date.parse(since)}`]),
    ...(until === undefined ? [] : [sql`${time} < ${Date.parse(until)}`]),
  ];
  const found = await sql<{ n: number; key: string }>`
    SELECT n, key FROM unnest(${workflows.map((workflow) => workflow.pk)}::bigint[]) WITH ORDINALITY AS w(pk, n)
    CROSS JOIN LATERAL (
      SELECT ${id} AS key FROM ${rows} AND workflow = w.pk AND ${sql.join(tests, sql` AND `)}
      ORDER BY ${column} LIMIT ${size}
    ) found ORDER BY n, key LIMIT ${size}`.execute(kysely);
  return found.rows.flatMap(({ n, key }) => {
    const workflow = workflows[n - 1];
    return workflow ? { ...workflow, key } : [];
  });
}
