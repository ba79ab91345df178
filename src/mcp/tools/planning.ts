import { z } from "zod";
import { ignoreNotFound } from "../../client/errors.js";
import { type Schemas, isStateboardError } from "../../client/index.js";
import { Refusal, quote } from "../../kernel/refusal.js";
import * as schemas from "../../kernel/schemas.js";
import { isClosed } from "../../kernel/workflow/records.js";
import type { Api } from "../api.js";
import { objectAsText, text, textOrJson, texts, unlessEmpty } from "../arguments.js";
import { overspending } from "../budgets.js";
import { reword } from "../tool-terms.js";
import { defineTool } from "../tool.js";
import { readApproval } from "./decisions.js";

const priority = schemas.number(z.number().int());

const newTask = z.strictObject({
  id: text(),
  title: text().optional(),
  input: textOrJson("What the worker needs to know, and whose approval it must request").optional(),
  assignee: texts('Names or "role:NAME"; none for anyone').optional(),
  dependsOn: texts().optional(),
  resources: texts('Files that it locks, such as "src/api/**"').optional(),
  reviews: texts("Tasks that it follows and may send back").optional(),
  priority: priority.optional(),
  moreJson: objectAsText("moreJson", 'Rarely: {"maxAttempts":5}, inputs, outputSchema, deadline'),
});

const taskEdit = z.strictObject({
  id: text(),
  title: text().optional(),
  input: textOrJson().optional(),
  assignee: texts().nullish(),
  dependsOn: texts().nullish(),
  resources: texts().nullish(),
  reviews: texts().nullish(),
  priority: priority.nullish(),
  moreJson: objectAsText("moreJson", "As in create"),
});

/** An empty `assignee` is anyone, which the API spells as null. */
function planOf({ id, assignee, moreJson, ...plan }: z.infer<typeof taskEdit>): object {
  return { ...moreJson, ...plan, ...(assignee && { assignee: unlessEmpty(assignee) ?? null }) };
}

/** Names the place of a refused operation as the caller wrote it: `create[1]`, not `body.ops[3]`. */
function namePlace(error: unknown, lists: Record<string, readonly unknown[]>): never {
  if (isStateboardError(error)) {
    const places = Object.entries(lists).flatMap(([name, list]) => list.map((_it, at) => `${name}[${at}]`));
    const placeOf = (found: string) => places[Number(found.replace(/\D/g, ""))] ?? found;
    error.message = reword(error.message, /(?:body\.)?ops\[\d+\]/, placeOf);
    const place = places[Number(error.problem?.opIndex)];
    if (place && !error.message.startsWith(place)) error.message = `${place}: ${error.message}`;
  }
  throw error;
}

/** A lead has no request_approval, and nothing else would tell it that such a task never starts. */
async function afterGates(api: Api, tasks: readonly z.infer<typeof taskEdit>[]): Promise<string | undefined> {
  const missing: string[] = [];
  for (const gate of new Set(tasks.map(({ moreJson }) => moreJson?.approval)))
    if (typeof gate === "string" && !(await readApproval(api, gate).catch(ignoreNotFound)))
      missing.push(quote(gate));
  if (missing.length === 0) return undefined;
  return (
    `Nobody has requested the approval ${missing.join(", ")}, so its task cannot start. ` +
    "Plan another task, whose `input` tells its worker to call request_approval with that id and whom to ask."
  );
}

async function refuseIfUnfinished(api: Api): Promise<void> {
  const { status, progress } = await api.send<Schemas["Workflow"]>("GET W");
  const unfinished = progress.total - progress.completed - progress.failed - progress.cancelled;
  if (unfinished === 0 || isClosed(status)) return;
  const lists = ["running", "ready", "blocked"].map((status) =>
    api.items<Schemas["Task"]>("GET W/tasks", { status, details: false }),
  );
  const named = (await Promise.all(lists)).flat().map(({ id, status }) => `${quote(id)} (${status})`);
  if (unfinished > named.length) named.push(`${unfinished - named.length} more`);
  throw new Refusal("invalid_transition", `These tasks are unfinished: ${named.join(", ")}.`, { unfinished });
}

export const planningTools = [
  defineTool({
    name: "start_workflow",
    description: "Starts a run that you lead. Then call plan.",
    effect: "write",
    outsideWorkflows: true,
    keepsLease: false,
    input: {
      goal: text(),
      id: text().optional(),
      template: text().optional(),
      agents: z
        .array(z.strictObject({ name: text(), roles: texts().optional() }))
        .optional()
        .describe("Every member, people too; none admits all"),
      budgets: objectAsText("budgets", 'Limits, as {"usd":20}'),
      specJson: objectAsText("specJson", "More of the spec, such as fields or effects"),
    },
    async run({ goal, id, template, agents, budgets, specJson }, api) {
      const members = unlessEmpty(agents)?.map(({ name, roles }) => [name, { roles }] as const);
      const limits = budgets && Object.entries(budgets).map(([name, limit]) => [name, { limit }] as const);
      const body = {
        ...specJson,
        id: id ?? api.workflow,
        goal,
        ...(template !== undefined && { template }),
        ...(members && { agents: Object.fromEntries(members) }),
        ...(limits?.length && { budgets: Object.fromEntries(limits) }),
      };
      const started = await api.write<Schemas["CreatedWorkflow"]>("POST /v1/workflows", { body });
      return { workflow: started.id, status: started.status, seq: started.seq };
    },
  }),
  defineTool({
    name: "plan",
    description:
      'Creates, edits, cancels and reopens tasks, all or none. In `edit`, "" and null change nothing.',
    effect: "write",
    input: {
      create: z.array(newTask).optional(),
      edit: z.array(taskEdit).optional(),
      cancel: texts().optional(),
      reopen: z.array(z.strictObject({ id: text(), feedback: textOrJson().optional() })).optional(),
      reason: text().optional(),
    },
    async run({ create = [], edit = [], cancel = [], reopen = [], reason }, api) {
      // Edits come before cancellations, which would otherwise spread to tasks that no longer depend on them.
      const ops = [
        ...reopen.map(({ id, feedback }) => ({ op: "task.reopen", task: id, feedback })),
        ...create.map((task) => ({ ...planOf(task), op: "task.create", id: task.id })),
        ...edit.map((task) => ({ ...planOf(task), op: "task.edit", task: task.id })),
        ...cancel.map((task) => ({ op: "task.cancel", task })),
      ];
      if (ops.length === 0)
        throw new Refusal(
          "invalid_request",
          "Give at least one task in `create`, `edit`, `cancel` or `reopen`.",
        );
      const { seq, results } = await api
        .commit({ ops, reason })
        .catch((error: unknown) => namePlace(error, { reopen, create, edit, cancel }));
      const next = await afterGates(api, [...create, ...edit]);
      return { changed: [...new Set(results.map(({ id }) => id))], seq, next };
    },
  }),
  defineTool({
    name: "finish_workflow",
    description: "Ends the run for good, and the workers stop. Also pauses it, or sets it running again.",
    effect: "write",
    input: {
      status: z.enum(["completed", "failed", "cancelled", "paused", "running"]),
      outcome: textOrJson().optional(),
    },
    async run(body, api) {
      if (body.status === "completed") await refuseIfUnfinished(api);
      const reply = await api.write("POST W/status", { body });
      const over = body.status === "running" && overspending(await api.send("GET W"));
      return over
        ? { ...reply, warning: `${over} Until then, the next cost pauses the workflow again.` }
        : reply;
    },
  }),
];
