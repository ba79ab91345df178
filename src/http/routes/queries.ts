import { z } from "zod";
import { limits } from "../../kernel/limits.js";
import { keyTextProblem } from "../../kernel/names.js";
import * as schemas from "../../kernel/schemas.js";
import { taskStatus } from "../../kernel/tasks/reply-schemas.js";
import { awaitAttention } from "../../services/attention.js";
import { attentionKind, attentionPageSchema } from "../../views/attention.js";
import { pageSchema } from "../../views/page.js";
import { listStats, statsInterval, statsSchema } from "../../views/stats/stats.js";
import { listProjectTasks, projectTaskSchema } from "../../views/tasks/across.js";
import { longPoll, waitQuery } from "../long-poll.js";
import { pageQuery, queryBoolean } from "../query.js";
import { route } from "../route.js";
import { traitQuery, workflowQuery } from "./workflows.js";

function groupingProblem(by: string): string | undefined {
  if (by.startsWith("label:")) return keyTextProblem(by.slice("label:".length), limits.labelBytes);
  return ["template", "task", "agent"].includes(by)
    ? undefined
    : "must be template, task, agent or label:KEY";
}

export const queryRoutes = [
  route({
    method: "GET",
    url: "/v1/tasks",
    operationId: "listProjectTasks",
    summary: "List the tasks of all your workflows",
    description:
      "With the status `failed` or `cancelled`, the latest to finish come first. Otherwise the newest workflow's come first, by id.",
    query: {
      status: taskStatus.optional(),
      task: schemas.name.optional().describe("Only tasks with this id."),
      ...traitQuery,
      since: schemas.time
        .optional()
        .describe("Finished at or after this time. An unfinished task counts by its last change."),
      until: schemas.time.optional().describe("As `since`, but before this time."),
      details: queryBoolean.optional().describe("False leaves out inputs, results, errors and blockers."),
      ...pageQuery,
    },
    reply: pageSchema("ProjectTaskPage", projectTaskSchema),
    handle: ({ store, actor, query }) => listProjectTasks(store, actor, query),
  }),
  route({
    method: "GET",
    url: "/v1/stats",
    operationId: "listStats",
    summary: "Sum up the outcomes, costs and durations of your workflows",
    description: "It covers the workflows that `GET /v1/workflows` lists with the same filters.",
    query: {
      by: schemas
        .checkedString(groupingProblem)
        .optional()
        .describe(
          "A row for each `template`, `task`, `agent`, or value of `label:KEY`. One row for all by default.",
        ),
      interval: statsInterval
        .optional()
        .describe("Also a row for each hour or day, counted from `since`, or else in UTC."),
      ...workflowQuery,
      ...pageQuery,
    },
    reply: pageSchema("StatsPage", statsSchema),
    errors: ["too_large"],
    handle: ({ store, actor, query }) => listStats(store, actor, query),
  }),
  route({
    method: "GET",
    url: "/v1/attention",
    operationId: "listAttention",
    summary:
      "List the approvals, questions, doubtful effects, proposals and handoffs that wait for you, oldest first",
    query: {
      workflow: schemas.name.optional(),
      kind: attentionKind.optional(),
      all: queryBoolean.optional().describe("For an admin: what waits for anyone."),
      ...waitQuery,
      changedFrom: z
        .string()
        .max(100)
        .optional()
        .describe(
          "An earlier reply's `digest`. `waitSeconds` then waits for any change, and not for a first item.",
        ),
      ...pageQuery,
    },
    reply: attentionPageSchema,
    handle: (call) => awaitAttention(call, call.query, (poll, attempt) => longPoll(call, poll, attempt)),
  }),
];
