import { z } from "zod";
import { countedAttempt } from "../../client/counted-attempt.js";
import { type Schemas, isStateboardError } from "../../client/index.js";
import { mcpLimits } from "../../kernel/limits.js";
import { Refusal, quote } from "../../kernel/refusal.js";
import { isClosed } from "../../kernel/workflow/records.js";
import type { Api } from "../api.js";
import { count, flag, task, text, waitSeconds } from "../arguments.js";
import { overspending } from "../budgets.js";
import { defineTool } from "../tool.js";
import type { Approval } from "./decisions.js";
import { actOnTask, leaseSeconds } from "./holder.js";
import { type View, viewRequest } from "./state.js";

type Claim = Omit<Schemas["ClaimNextReply"], "workflow" | "agent"> & { workflow?: string };
type Workflow = Schemas["Workflow"];

interface Terms {
  readonly leaseSeconds: number;
  readonly resume: true | undefined;
}

export const claimTools = [
  defineTool({
    name: "claim_task",
    description:
      "Takes a task, so that no other agent does it: the best one that is ready for you, or the one in `task`. Gives " +
      "its context, inputs, feedback, answers and locks. Also answers a handoff from your inbox.",
    effect: "write",
    // Polling must not keep alive a task that the agent has forgotten, or that a dead replica holds.
    keepsLease: false,
    input: {
      task: task.optional(),
      handoff: z
        .enum(["accept", "decline"])
        .optional()
        .describe("Your answer, if `task` was offered to you."),
      resume: flag("After a restart: first gives you back a task that you hold."),
      leaseSeconds,
      waitSeconds,
    },
    short: {
      description:
        "Start here. Takes your next task, or `task`, with its context. You lose it after " +
        '`leaseSeconds` with no call. In all tools, send "", [], 0 or null for what you do not need.',
      input: {
        task: text(),
        leaseSeconds: count(`0 for ${mcpLimits.defaultLeaseSeconds}`),
        resume: flag("True after a restart"),
        waitSeconds: count(`Such as ${mcpLimits.suggestedWaitSeconds}`),
      },
    },
    async run({ task, handoff, resume, leaseSeconds = mcpLimits.defaultLeaseSeconds, waitSeconds }, api) {
      const terms = { leaseSeconds, resume: resume || undefined };
      if (task === undefined) {
        if (handoff)
          throw new Refusal("invalid_request", "Pass `task` to say which handoff you are answering.");
        const claim = await claimNext(api, terms, waitSeconds);
        return claim ? describeClaim(api, claim) : `No task is ready for you. ${await waitOrStop(api)}`;
      }
      if (handoff === "decline") return actOnTask(api, "handoff/decline", task, {});
      return describeClaim(api, await (handoff ? acceptHandoff : claimByName)(api, task, terms));
    },
  }),
];

function acceptHandoff(api: Api, task: string, { leaseSeconds }: Terms): Promise<Claim> {
  return api.write("POST W/tasks/{task}/handoff/accept", { params: { task }, body: { leaseSeconds } });
}

/** The roles list no `handoff`, so there, claiming a task that is on offer accepts it. */
async function claimByName(api: Api, task: string, terms: Terms): Promise<Claim> {
  try {
    return await api.write<Claim>("POST W/tasks/{task}/claim", { params: { task }, body: terms });
  } catch (error) {
    if (api.connection.toolSet === "all" || !isStateboardError(error, "invalid_transition", "forbidden"))
      throw error;
    const query = { workflow: api.workflow, kind: "handoff" };
    const offers = await api.items<{ id: string }>("GET /v1/attention", query);
    if (!offers.some(({ id }) => id === task)) throw error;
    return acceptHandoff(api, task, terms);
  }
}

/** It waits in equal parts, so that it notices a closed workflow, and each part can repeat the idempotency key. */
async function claimNext(api: Api, terms: Terms, seconds = 0): Promise<Claim | undefined> {
  const { workflow } = api;
  const claim = (waitSeconds?: number, signal?: AbortSignal) =>
    api.write<Claim | undefined>("POST /v1/claims", {
      body: { workflow, ...terms, waitSeconds },
      ...(signal && { signal }),
    });
  if (seconds === 0) return claim();
  const parts = workflow === undefined ? 1 : Math.ceil(seconds / mcpLimits.claimRecheckSeconds);
  for (let part = 0; part < parts; part++) {
    if (workflow !== undefined && isClosed((await api.send<Workflow>("GET W")).status)) break;
    const claimed = await api.waiting((signal) => claim(seconds / parts, signal));
    if (claimed) return claimed;
  }
  return undefined;
}

async function describeClaim(api: Api, claim: Claim): Promise<object> {
  const { workflow = await api.requireWorkflow() } = claim;
  const { id, title, input, feedback, note, outputSchema, reviews, maxAttempts } = claim.task;
  const essentials = { id, title, input, feedback, note, outputSchema, reviews, maxAttempts };
  const body = viewRequest({ task: id, maxTokens: mcpLimits.claimContextTokens });
  // The task is taken by now, so the claim must reach the agent even if its view does not.
  const view = await api
    .send<View>("POST /v1/workflows/{id}/context", { params: { id: workflow }, body })
    .catch(() => undefined);
  return {
    ...claim,
    workflow,
    task: {
      ...(api.connection.toolSet === "all" ? claim.task : essentials),
      attempt: countedAttempt(claim.task),
    },
    reasons: await reasonsFor(api, workflow, claim),
    context: view?.text ?? "Call context with this task.",
    receipt: view?.receipt,
  };
}

/** `answers` has only an approval's status. What its approvers said tells the worker what to change. */
async function reasonsFor(api: Api, id: string, { answers }: Claim): Promise<object | undefined> {
  const reasons: [string, string][] = [];
  for (const [approval, answer] of Object.entries(answers)) {
    if (answer !== "approved" && answer !== "rejected") continue;
    const decided = await api
      .send<Approval>("GET /v1/workflows/{id}/approvals/{approval}", { params: { id, approval } })
      .catch(() => undefined);
    const said = decided?.decisions.flatMap(({ agent, reason }) => (reason ? `${agent}: ${reason}` : []));
    if (said?.length) reasons.push([approval, said.join("\n")]);
  }
  return reasons.length > 0 ? Object.fromEntries(reasons) : undefined;
}

async function waitOrStop(api: Api): Promise<string> {
  const again = `Check your inbox, or call again with \`waitSeconds: ${mcpLimits.suggestedWaitSeconds}\`.`;
  if (api.workflow === undefined) {
    const exists = async (status?: string) =>
      (await api.items("GET /v1/workflows", { status, limit: 1 })).length > 0;
    if ((await exists("running")) || (await exists("paused")) || !(await exists())) return `Wait: ${again}`;
    return "Stop: all your workflows have ended.";
  }
  const workflow = await api.send<Workflow>("GET W");
  const { status, progress } = workflow;
  if (isClosed(status)) return `Stop: the workflow is ${status}.`;
  const held = await api.heldTasks();
  if (held.length > 0)
    return `You hold ${held.map(quote).join(", ")}: finish that, or call again with \`resume: true\` to get it back.`;
  if (status === "paused")
    return ["Wait: the workflow is paused.", overspending(workflow), again].filter(Boolean).join(" ");
  const unfinished = progress.blocked + progress.ready + progress.running;
  return `Wait: ${unfinished > 0 ? `unfinished tasks: ${unfinished}` : "the lead may plan more"}. ${again}`;
}
