import { z } from "zod";
import { annotationShape } from "../../kernel/commit/request.js";
import { taskLimits } from "../../kernel/limits.js";
import * as schemas from "../../kernel/schemas.js";
import { claimNextTask, leaseInput, resumeInput } from "../../kernel/tasks/claim.js";
import { labelsSchema } from "../../kernel/workflow/spec-schema.js";
import type { Caller } from "../../services/caller.js";
import { claimNext, stoppedStatus } from "../../services/claims.js";
import type { Call } from "../call.js";
import { longPoll, waitBody } from "../long-poll.js";
import { refuseIfMoved } from "../moved-project.js";
import { route } from "../route.js";
import { taskExample } from "../../kernel/tasks/reply-schemas.js";

export const exampleToken = "cmVzZWFyY2g.Zm9yIGV4YW1wbGUgb25seQ";
export const leaseExample = { fence: 3, expiresAt: "2030-01-31T12:01:00.000Z" };

export const claimExample = {
  task: { ...taskExample, status: "running", holder: "researcher_a", attempt: 1 },
  lease: { token: exampleToken, ...leaseExample },
  inputs: { "shared/plan": { value: { steps: 3 }, version: 1 } },
  dependencies: {},
  answers: {},
  effects: [],
  locks: [],
  seq: 3,
};

export const claimRequestSchema = z
  .strictObject({
    workflow: schemas.name.optional().describe("Any of the project's by default."),
    agents: z
      .array(schemas.agentName)
      .min(1)
      .max(taskLimits.agentsPerClaim)
      .optional()
      .describe("Claims as whichever of these has the best task. The token must be able to act as each."),
    labels: labelsSchema.optional().describe("Only workflows that have all of these."),
    template: schemas.name.optional().describe("Only workflows of this template."),
    templateVersion: schemas.integer(1).optional().describe("Only those that are on this version of it."),
    ...leaseInput,
    ...resumeInput,
    ...waitBody,
    // No `receipt`, which belongs to one workflow and one agent.
    reason: annotationShape.reason,
    correlationId: annotationShape.correlationId,
  })
  .meta({ id: "ClaimNextRequest", examples: [{ leaseSeconds: 60, waitSeconds: 30 }] });

export type ClaimBody = z.infer<typeof claimRequestSchema>;

export const claimReplySchema = claimNextTask.result
  .extend({ workflow: z.string(), seq: schemas.seq })
  .meta({ id: "ClaimNextReply", examples: [{ ...claimExample, workflow: "wf-001", agent: "researcher_a" }] });

export const claimRoutes = [
  route({
    method: "POST",
    url: "/v1/claims",
    operationId: "claimNextTask",
    summary: "Claim your best ready task, in any workflow",
    description:
      "The highest priority goes first, then the oldest. Workers that poll at once get different tasks.",
    body: claimRequestSchema,
    reply: claimReplySchema,
    otherStatuses: {
      204: "No task was ready in time. If `workflow` is paused or closed, `Stateboard-Workflow-Status` says which.",
    },
    async handle(call) {
      const claim = await claimFor(call, call.body);
      if (claim) return claim;
      await refuseIfMoved(call);
      return void call.reply.code(204).send();
    },
  }),
];

/** Undefined if no task was ready in time. */
export async function claimFor(
  call: Call,
  request: ClaimBody,
  caller: Caller = call,
): Promise<z.infer<typeof claimReplySchema> | undefined> {
  const claimed = await claimNext(caller, request, (poll, attempt) => longPoll(call, poll, attempt));
  if (claimed?.results[0]) {
    const { results, workflow, seq } = claimed;
    return { ...(results[0] as z.infer<typeof claimReplySchema>), workflow, seq };
  }
  const status = await stoppedStatus(caller, request);
  if (status) void call.reply.header("Stateboard-Workflow-Status", status);
  return undefined;
}
