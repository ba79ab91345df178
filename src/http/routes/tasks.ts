import { z } from "zod";
import { commitOptionsShape } from "../../kernel/commit/request.js";
import { taskLimits } from "../../kernel/limits.js";
import * as schemas from "../../kernel/schemas.js";
import { cancelTask, createTask, editTask, reopenTask } from "../../kernel/tasks/manage.js";
import { planShape } from "../../kernel/tasks/plan.js";
import { Task } from "../../kernel/tasks/records.js";
import { taskErrorSchema, taskExample, taskSchema, taskStatus } from "../../kernel/tasks/reply-schemas.js";
import { commit } from "../../services/commits.js";
import { pageSchema } from "../../views/page.js";
import { listTaskErrors, listTasks, listedTaskSchema, readTask } from "../../views/tasks/listing.js";
import { etagOf, underCondition } from "../conditions.js";
import { COMMIT_ERRORS, LEASE_HEADER, operationRoute } from "../operation-route.js";
import { atQuery, pageQuery, queryBoolean, searchQuery } from "../query.js";
import { WORKFLOW, route, readRoute } from "../route.js";

export const TASK = `${WORKFLOW}/tasks/:task`;
const PLAN_ERRORS = ["dependency_cycle", "unknown_field"] as const;
const params = { task: schemas.name.describe("The task's id.") };

export function exampleTask(members: object): object {
  return { ...taskExample, ...members, seq: 2 };
}

export const taskRoutes = [
  operationRoute(createTask, {
    url: `${WORKFLOW}/tasks`,
    operationId: "createTask",
    summary: "Create a task",
    status: 201,
    errors: ["already_exists", ...PLAN_ERRORS],
    example: {
      body: {
        id: "research",
        title: "Find three sources",
        assignee: ["role:researcher"],
        inputs: ["shared/plan"],
      },
      reply: exampleTask({}),
    },
  }),
  readRoute({
    url: `${WORKFLOW}/tasks`,
    operationId: "listTasks",
    summary: "List tasks, by id",
    query: {
      status: taskStatus.optional(),
      parent: schemas.name.optional(),
      holder: schemas.name.optional(),
      assignee: z.string().optional().describe("A selector, as it stands in the task's `assignee`."),
      stale: queryBoolean.optional(),
      escalated: queryBoolean.optional(),
      task: z
        .preprocess((given) => [given].flat(), z.array(schemas.name).max(taskLimits.namedInListing))
        .optional()
        .describe("Only the task with this id. Repeat it for several."),
      ...searchQuery("the id, title or holder"),
      details: queryBoolean
        .optional()
        .describe("False leaves out inputs, results, errors and the like, and keeps what a graph needs."),
      ...atQuery,
      ...pageQuery,
    },
    reply: pageSchema("TaskPage", listedTaskSchema),
    read: listTasks,
  }),
  route({
    method: "GET",
    url: TASK,
    operationId: "getTask",
    summary: "Read a task",
    params,
    query: atQuery,
    reply: taskSchema,
    async handle({ store, reader, params: { task: id }, query, reply }) {
      const wanted = { kind: Task, key: id };
      const task = await store.readPinned(reader, (reading) => readTask(reading, id, query.at), wanted);
      void reply.header("etag", etagOf(task.version as number));
      return task;
    },
  }),
  route({
    method: "PATCH",
    url: TASK,
    operationId: "editTask",
    summary: "Replan a task",
    description: editTask.description,
    params,
    headers: { ...LEASE_HEADER, "If-Match": "The task's ETag; the edit is refused if it has changed." },
    body: z
      .strictObject({ ...commitOptionsShape, ...planShape, ifVersion: schemas.version.optional() })
      .meta({ id: "EditTaskRequest", examples: [{ priority: 5, dependsOn: [] }] }),
    reply: taskSchema
      .extend({ seq: schemas.seq })
      .meta({ id: "EditTaskReply", examples: [exampleTask({ priority: 5 })] }),
    errors: [...COMMIT_ERRORS, "invalid_transition", "version_conflict", ...PLAN_ERRORS],
    async handle(call) {
      const { ifVersion, ...body } = call.body;
      const members = (ofPlan: boolean) =>
        Object.fromEntries(Object.entries(body).filter(([name]) => name in planShape === ofPlan));
      const { seq, results } = await underCondition(call.request.headers, ifVersion, (condition) => {
        const edit = { ...members(true), ...condition, op: editTask.name, task: call.params.task };
        return commit(call, { ...members(false), ops: [edit] });
      });
      return { ...(results[0] as z.infer<typeof taskSchema>), seq };
    },
  }),
  readRoute({
    url: `${TASK}/errors`,
    operationId: "listTaskErrors",
    summary: "List every error of a task, oldest first",
    params,
    query: { ...atQuery, ...pageQuery },
    reply: pageSchema("TaskErrorPage", taskErrorSchema),
    readPinned: listTaskErrors,
  }),
  operationRoute(cancelTask, {
    url: `${TASK}/cancel`,
    operationId: "cancelTask",
    summary: "Cancel a task",
    errors: ["invalid_transition", "version_conflict"],
    example: { body: { reason: "No longer needed" }, reply: exampleTask({ status: "cancelled" }) },
  }),
  operationRoute(reopenTask, {
    url: `${TASK}/reopen`,
    operationId: "reopenTask",
    summary: "Reopen a finished task",
    errors: ["invalid_transition", "version_conflict"],
    example: {
      body: { feedback: "Cite primary sources" },
      reply: exampleTask({ feedback: "Cite primary sources" }),
    },
  }),
];
