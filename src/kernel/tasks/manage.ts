import { Lease } from "../access/lease.js";
import type { Draft } from "../commit/draft.js";
import { fanOut, type FanOut } from "../commit/fan-out.js";
import { defineOperation } from "../commit/operation.js";
import type { Json } from "../json/index.js";
import { Refusal, quote } from "../refusal.js";
import * as schemas from "../schemas.js";
import { dependentsOf } from "../state/dependents.js";
import { versionHolds } from "../state/versions.js";
import { affectedSchema, affectedTasks } from "./affected.js";
import { taskReply } from "./describe.js";
import { lastChangedBy, managesTasks, metaOf, requireAllowed, requireManager } from "./lookup.js";
import { taskRecords, textRecords } from "./needs.js";
import { applyPlan, planShape, withoutEscalation } from "./plan.js";
import { isWaiting } from "./readiness.js";
import { Task, type TaskMeta, isFinished } from "./records.js";
import { taskSchema } from "./reply-schemas.js";
import { forgetOutputs, spreadStaleness } from "./staleness.js";
import { tallyOf } from "./tally.js";
import { withText } from "./texts.js";
import { finished, saveTask, saveWaiting } from "./transitions.js";
import { TaskWaits } from "./waits.js";

const addressed = { task: schemas.name, ifVersion: schemas.version.optional() };

export const createTask = defineOperation({
  name: "task.create",
  description: "Adds a task. The tasks of one commit may name each other in any order.",
  input: {
    id: schemas.name,
    ...planShape,
    parent: schemas.name.optional().describe("Makes it a subtask, which the parent's holder may create."),
  },
  result: taskSchema,
  needs: ({ id, input, outputSchema }) => [...taskRecords(id), ...textRecords(id, { input, outputSchema })],
  async apply(draft, { id, parent, ...plan }) {
    const { state, access } = draft;
    if (
      !managesTasks(access) &&
      (parent === undefined || (await state.get(Lease, parent))?.meta.holder !== access.agent)
    )
      requireManager(access, "create a task, unless its `parent` is one that you hold");
    // Its holder could reopen them. One that does not exist yet must come from this very commit.
    for (const reviewed of plan.reviews ?? [])
      if (((await state.get(Task, reviewed))?.meta.createdBy ?? access.agent) !== access.agent)
        requireManager(access, `have a subtask review ${quote(reviewed)}, which another agent created`);
    if (await state.get(Task, id))
      throw new Refusal(
        "already_exists",
        `The task ${quote(id)} already exists. Choose another id, or reopen it.`,
        { task: id },
      );
    const blank: TaskMeta = {
      status: "blocked",
      priority: 0,
      order: (await tallyOf(state)).total,
      createdBy: access.agent,
      createdAt: draft.now,
      parent,
      assignee: ["*"],
      attempt: 0,
      failures: 0,
      maxAttempts: 3,
      retryDelaySeconds: 0,
      errorCount: 0,
      openDependencies: 0,
      deadDependencies: 0,
      onDependencyFailure: "block",
      stale: false,
      texts: {},
    };
    await saveWaiting(draft, id, await applyPlan(draft, id, blank, plan), "task.create");
    return taskReply(draft, id);
  },
});

export const editTask = defineOperation({
  name: "task.edit",
  description: "Replans a task that is not running. An absent member stays as it is, and null clears one.",
  input: { ...addressed, ...planShape },
  result: taskSchema,
  async apply(draft, { task: id, ...plan }) {
    const meta = await applyPlan(draft, id, await manage(draft, "edit", { ...plan, task: id }), plan);
    await (isWaiting(meta) ? saveWaiting : saveTask)(draft, id, meta, "task.edit");
    return taskReply(draft, id);
  },
});

export const cancelTask = defineOperation({
  name: "task.cancel",
  description:
    "Cancels a task and its unfinished subtasks. A holder's lease ends. A dry run tells which other tasks it would end or block.",
  input: addressed,
  result: taskSchema.extend({ affected: affectedSchema.optional() }),
  async apply(draft, input) {
    const meta = await manage(draft, "cancel", input);
    const earlier = draft.request.dryRun ? new Map(draft.ledger.changes) : undefined;
    await saveTask(draft, input.task, finished(draft, meta, "cancelled"), "task.cancel");
    await fanOut(draft, cancelSubtasks, input.task);
    const affected = earlier && affectedTasks(draft, earlier, input.task);
    return { ...(await taskReply(draft, input.task)), affected };
  },
});

export const cancelSubtasks: FanOut<string> = {
  name: "tasks.cancel",
  targets: (state, parent, after) => dependentsOf(state, { kind: Task.name, key: parent }, Task, after),
  reads: [Task],
  async apply(draft, id) {
    const meta = await metaOf(draft, id);
    if (!isFinished(meta.status))
      await saveTask(draft, id, finished(draft, meta, "cancelled"), "task.cancel");
    await fanOut(draft, cancelSubtasks, id);
  },
};

export const reopenTask = defineOperation({
  name: "task.reopen",
  description: "Gives a finished task fresh attempts. What was built on its result turns stale.",
  input: { ...addressed, feedback: schemas.jsonValue.optional().describe("Shown to its next holder.") },
  result: taskSchema,
  async apply(draft, input) {
    await manage(draft, "reopen", input);
    await reopen(draft, input.task, input.feedback);
    return taskReply(draft, input.task);
  },
});

export async function reopen(draft: Draft, id: string, feedback: Json | undefined): Promise<void> {
  if ((await metaOf(draft, id)).status === "completed") await spreadStaleness(draft, id, true);
  await fanOut(draft, forgetOutputs, id);
  let meta = await withText(draft, id, await metaOf(draft, id), "feedback", feedback);
  meta = await withText(draft, id, meta, "result", undefined);
  meta = await withText(draft, id, meta, "note", undefined);
  if (meta.waits) await draft.remove(TaskWaits, id);
  const unfinished = {
    finishedBy: undefined,
    finishedAt: undefined,
    finishedSeq: undefined,
    startedAt: undefined,
    waits: undefined,
    rounds: undefined,
    overBudget: undefined,
  };
  await saveWaiting(
    draft,
    id,
    { ...meta, ...withoutEscalation(draft, meta), ...unfinished, attempt: 0, failures: 0 },
    "task.reopen",
  );
}

async function manage(
  draft: Draft,
  action: string,
  input: { task: string; ifVersion?: number | undefined },
): Promise<TaskMeta> {
  const { task: id } = input;
  requireManager(draft.access, `${action} a task`);
  const meta = await metaOf(draft, id);
  const before = await draft.before.get(Task, id);
  const version = before?.version ?? 0;
  if (!versionHolds(input, version)) {
    throw new Refusal(
      "version_conflict",
      `Task ${quote(id)} is at version ${version} now. Read it again and retry.`,
      {
        task: id,
        current: { version, updatedBy: before && (await lastChangedBy(draft.before, before)) },
      },
    );
  }
  requireAllowed(id, meta, action);
  return meta;
}
