import { z } from "zod";
import { approvalStatuses } from "../approvals/records.js";
import type { Loosely } from "../commit/operation.js";
import { effectOutlineSchema } from "../effects/present.js";
import * as schemas from "../schemas.js";
import { conditionShape } from "./conditions.js";
import { blockReasons, dependencyPolicies, errorCauses, handoffStatuses, taskStatuses } from "./records.js";

const names = z.array(z.string());
const hidden = z.literal(true).optional().describe("It concerns a path that you may not read.");

export const taskStatus = z.enum(taskStatuses).meta({ id: "TaskStatus" });

export const shownConditionSchema = z
  .object({ path: z.string(), ...conditionShape, erased: z.literal(true).optional() })
  .meta({ id: "ShownTaskCondition" });

export const blockerSchema = z
  .object({
    reason: z.enum(blockReasons),
    detail: z.string().describe("The same in a sentence."),
    task: z.string().optional(),
    approval: z.string().optional(),
    question: z.string().optional(),
    effect: z.string().optional(),
    status: z.enum([...taskStatuses, ...approvalStatuses]).optional(),
    path: z.string().optional(),
    retryAt: schemas.replyTime.optional(),
    hidden,
  })
  .meta({ id: "TaskBlocker" });

export const taskErrorSchema = z
  .object({
    attempt: z.int(),
    agent: z.string().optional(),
    cause: z.enum(errorCauses),
    retryable: z.boolean(),
    message: z.string(),
    code: z.string().optional(),
    tried: schemas.jsonValue.optional(),
    details: schemas.jsonValue.optional(),
    seq: schemas.seq,
    at: schemas.replyTime,
  })
  .meta({
    id: "TaskError",
    examples: [
      {
        attempt: 1,
        agent: "researcher_a",
        cause: "failed",
        retryable: true,
        message: "Timed out",
        seq: 4,
        at: "2030-01-31T12:00:00.000Z",
      },
    ],
  });

export const handoffSchema = z
  .object({
    status: z.enum(handoffStatuses),
    from: z.string(),
    to: names,
    offeredAt: schemas.replyTime,
    summary: z.string().optional(),
    openQuestions: names.optional(),
    references: names.optional(),
    context: schemas.jsonValue.optional(),
    decidedBy: z.string().optional(),
    actedBy: z.string().optional().describe("The token's own agent, when it acted as `decidedBy`."),
    reason: z.string().optional(),
  })
  .meta({ id: "Handoff" });

/** What every listing has: enough to draw the graph. */
export const outlineShape = {
  id: z.string(),
  title: z.string().optional(),
  status: taskStatus,
  blockedOn: z.enum(blockReasons).optional().describe("The first thing in a blocked task's way."),
  version: schemas.version,
  priority: z.int(),
  assignee: names.describe("Who may claim it now; after an escalation, `escalateTo`."),
  dependsOn: names,
  parent: z.string().optional(),
  holder: z.string().nullable(),
  attempt: z.int().describe("Claims since it was created or reopened."),
  failures: z.int().describe("Those that count against `maxAttempts`: failures and expired leases."),
  maxAttempts: z.int(),
  errorCount: z.int(),
  stale: z.boolean(),
  escalated: z.boolean(),
  deadline: schemas.replyTime.optional(),
  retryAt: schemas.replyTime.optional(),
  createdBy: z.string(),
  createdAt: schemas.replyTime,
  updatedAt: schemas.replyTime,
  startedAt: schemas.replyTime.optional(),
  finishedBy: z.string().optional(),
  finishedAt: schemas.replyTime.optional(),
};

export const detailShape = {
  input: schemas.jsonValue.optional(),
  inputs: names.describe("Those that you may read."),
  when: z.array(shownConditionSchema).describe("Those on paths that you may read."),
  approval: z.string().optional(),
  outputSchema: schemas.jsonValue.optional(),
  onDependencyFailure: z.enum(dependencyPolicies),
  retryDelaySeconds: z.number(),
  escalateTo: names.optional(),
  resources: names.optional().describe("What a claim locks."),
  reviews: names.optional(),
  maxRounds: z.int().optional(),
  rounds: z.int().optional().describe("How often it has sent work back."),
  blockers: z.array(blockerSchema).describe("Why it is blocked: the first 20 reasons."),
  staleBecause: z.array(
    z
      .object({
        path: z.string().optional(),
        task: z.string().optional(),
        reopened: z.literal(true).optional(),
        seq: schemas.seq.optional(),
        hidden,
      })
      .meta({ id: "StaleCause" }),
  ),
  fence: z.int().optional().describe("Of the latest lease."),
  leaseExpiresAt: schemas.replyTime.optional().describe("Not given for a past `seq`."),
  result: schemas.jsonValue.describe("Null until it is completed."),
  errors: z.array(taskErrorSchema).describe("The latest 20, oldest first."),
  feedback: schemas.jsonValue.optional().describe("Given when it was last reopened or sent back."),
  note: z.string().optional().describe("The latest that a holder left when it released the task."),
  handoff: handoffSchema.optional().describe("The latest offer."),
};

export const taskExample = {
  id: "research",
  title: "Find three sources",
  status: "ready",
  version: 2,
  priority: 0,
  assignee: ["role:researcher"],
  dependsOn: [],
  holder: null,
  attempt: 0,
  failures: 0,
  maxAttempts: 3,
  errorCount: 0,
  stale: false,
  escalated: false,
  createdBy: "lead",
  createdAt: "2030-01-31T12:00:00.000Z",
  updatedAt: "2030-01-31T12:00:00.000Z",
  inputs: ["shared/plan"],
  when: [],
  onDependencyFailure: "block",
  retryDelaySeconds: 0,
  blockers: [],
  staleBecause: [],
  result: null,
  errors: [],
};

export const taskSchema = z
  .object({ ...outlineShape, ...detailShape })
  .meta({ id: "Task", examples: [taskExample] });

export const leaseShape = {
  fence: z.int().describe("Rises with every lease on the task. Pass it to outside systems."),
  expiresAt: schemas.replyTime,
};

export const claimSchema = z.object({
  task: taskSchema,
  lease: z.object({ token: z.string(), ...leaseShape }).meta({ id: "Lease" }),
  inputs: z.record(
    z.string(),
    z
      .object({
        version: schemas.version,
        value: schemas.jsonValue
          .optional()
          .describe("Absent for an artifact, and for a field that has no value."),
        tooLarge: z.literal(true).optional().describe("The value did not fit in this reply; read the field."),
      })
      .meta({ id: "PinnedInput" }),
  ),
  dependencies: z.record(z.string(), schemas.jsonValue).describe("Each dependency's result."),
  answers: z
    .record(z.string(), schemas.jsonValue)
    .describe(
      "By id, what the task has waited for: a question's value, or the status of an approval or an effect.",
    ),
  effects: z
    .array(effectOutlineSchema)
    .describe("Up to 100 that were begun under this task, the doubtful ones first."),
  locks: names.describe("The resources that the lease holds."),
  omittedDependencies: names
    .optional()
    .describe("Those whose result did not fit in this reply; read the task."),
});

export type TaskOutline = Loosely<z.infer<z.ZodObject<typeof outlineShape>>>;
export type TaskView = Loosely<z.infer<typeof taskSchema>>;
export type Blocker = z.infer<typeof blockerSchema>;
export type Claim = Loosely<z.infer<typeof claimSchema>>;
