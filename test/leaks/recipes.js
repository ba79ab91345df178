import { expect } from "vitest";
import { startReceiver } from "../webhooks/receiver.js";
import { effectUrl, hiddenOps, markOf, taskOnSecrets, waitForHiddenEffect, write } from "./world.js";

let count = 0;
export const freshName = () => `n${++count}`;

export async function readyTask({ lead }, plan = {}) {
  return (await lead.ok.post("/tasks", { ...taskOnSecrets(freshName()), ...plan })).id;
}

/** It comes before every other ready task. */
export async function taskWithHiddenEffect(world) {
  const task = await readyTask(world, { priority: 1 });
  await waitForHiddenEffect(world.keeper, task);
  return task;
}

/** Held by the caller if it is a member, and otherwise by another. */
export async function heldTask(world, caller, task) {
  task ??= await readyTask(world);
  const { body } = await caller.in("main").post(`/tasks/${task}/claim`, {});
  const { lease } = body.lease ? body : await world.keeper.ok.post(`/tasks/${task}/claim`, {});
  return { path: { task }, body: { token: lease.token } };
}

async function offeredTask(world) {
  const { path, body } = await heldTask(world, world.callers.keeper, await taskWithHiddenEffect(world));
  const offer = { ...body, to: ["*"], summary: "Yours", references: ["vault/a", "customer"] };
  await world.keeper.ok.post(`/tasks/${path.task}/handoff`, offer);
  return { path };
}

async function pendingProposal({ keeper }) {
  const { id } = await keeper.ok.post("/proposals", { ops: hiddenOps("proposal") });
  return { path: { proposal: id } };
}

async function spareWorkflow({ callers }) {
  const id = freshName();
  await callers.lead.ok.post("/v1/workflows", { id, labels: [id], ops: [write("shared/a", 1)] });
  return id;
}

async function spareField({ lead }) {
  const path = `open/${freshName()}`;
  await lead.ok.put(`/fields/${path}`, { value: { steps: 1 } });
  return path;
}

async function spareMemory({ root }) {
  const { id } = await root.ok.post("/v1/memories", { scope: "project", text: "Spare" });
  return { path: { memoryId: id } };
}

async function spareQuota({ root }) {
  const name = freshName();
  await root.ok.put(`/v1/quotas/${name}`, { limit: 1, windowSeconds: 1 });
  return { path: { name } };
}

let receiver;

/** In place of all earlier ones. Another project has one too, whose URL holds that project's mark. */
async function spareWebhook({ root, callers }) {
  const { url } = await (receiver ??= startReceiver());
  const replace = async (admin, place) => {
    for (const { id } of await admin.all("/v1/webhooks")) await admin.ok.delete(`/v1/webhooks/${id}`);
    return admin.ok.post("/v1/webhooks", { url: `${url}/${markOf(place)}`, events: ["*"] });
  };
  await replace(callers.foreigner, "project");
  return { path: { webhookId: (await replace(root, "workflow")).id } };
}

async function webhookToSend(world) {
  return { ...(await spareWebhook(world)), body: { url: (await receiver).url } };
}

async function spareDelivery(world) {
  const { path } = await spareWebhook(world);
  await readyTask(world);
  const [{ id }] = await world.root.all(`/v1/webhooks/${path.webhookId}/deliveries`);
  return { path: { ...path, delivery: id } };
}

/** Begun by the caller if it is a member, and otherwise by another. */
async function runningEffect(world, caller) {
  const effect = freshName();
  const { body } = await caller.in("main").post("/effects", { id: effect });
  const { token } = body.token ? body : await world.keeper.ok.post("/effects", { id: effect });
  return { path: { effect }, body: { token } };
}

async function pendingQuestion({ keeper }) {
  const { id } = await keeper.ok.post("/questions", { id: freshName(), to: ["*"], title: "Where?" });
  return { path: { question: id } };
}

async function spareTemplate({ root }) {
  const name = freshName();
  await root.ok.put(`/v1/templates/${name}`, { spec: {} });
  return { path: { name } };
}

async function finishedJob(world) {
  const { job } = await world.root.ok.post("/v1/templates/vault/migrate", { dryRun: true });
  await expect
    .poll(() => world.root.ok.get(`/v1/jobs/${job}`), { timeout: 60_000 })
    .toMatchObject({ status: "done" });
  return { path: { job } };
}

/** The member who creates it may not read its marks. Version 2 would widen who can, and they do not fit version 3. */
async function runWithHiddenField({ callers }) {
  const { id } = await callers.member.ok.post("/v1/workflows", { template: "vault", templateVersion: 1 });
  await callers.keeper.in(id).ok.put(`/fields/vault/${markOf("path")}`, { value: { [markOf("field")]: 1 } });
  return { path: { id }, body: { templateVersion: 2, dryRun: true } };
}

const onReadyTask = async (world) => ({ path: { task: await readyTask(world) } });
const onSpareField = async (world) => ({ path: { path: await spareField(world) } });
const onSpareWorkflow = async (world) => ({ path: { id: await spareWorkflow(world) } });
const onNewField = () => ({ path: { path: `open/${freshName()}` } });
const withNewId = () => ({ body: { id: freshName() } });
const grant = { agent: "member", pattern: "open/**", access: "read" };

/** What a route needs beyond its example, by operation id. Each can be used again and leaves the world standing. */
export const recipes = {
  createWorkflow: withNewId,
  purgeWorkflow: onSpareWorkflow,
  purgeWorkflows: async (world) => ({ query: { label: await spareWorkflow(world) } }),
  setWorkflowStatus: onSpareWorkflow,
  putSpec: async (world) => ({ ...(await onSpareWorkflow(world)), body: { ifVersion: 1 } }),
  putTemplate: spareTemplate,
  migrateWorkflow: runWithHiddenField,
  migrateWorkflows: () => ({ body: { templateVersion: 3, dryRun: true } }),
  getJob: (world) => (world.job ??= runWithHiddenField(world).then(() => finishedJob(world))),
  putField: onNewField,
  writeField: onNewField,
  patchField: onSpareField,
  deleteField: onSpareField,
  listItems: () => ({ path: { path: "customers" } }),
  commit: () => ({ body: { ops: [write("findings", 1)] } }),
  createTask: withNewId,
  editTask: onReadyTask,
  cancelTask: onReadyTask,
  claimTask: async (world) => ({ path: { task: await taskWithHiddenEffect(world) } }),
  async reopenTask(world) {
    const task = await readyTask(world);
    await world.lead.ok.post(`/tasks/${task}/cancel`, {});
    return { path: { task } };
  },
  claimNextTask: (world) => taskWithHiddenEffect(world).then(() => ({ body: { waitSeconds: 0 } })),
  heartbeatTask: heldTask,
  async completeTask(world, caller) {
    const { path, body } = await heldTask(world, caller);
    return { path, body: { ...body, ops: [write("findings", 1)] } };
  },
  failTask: heldTask,
  releaseTask: heldTask,
  async lockResources(world, caller) {
    const { path, body } = await heldTask(world, caller);
    return { path, body: { ...body, resources: [`${path.task}/**`] } };
  },
  async sendBack(world, caller) {
    const { path: draft, body: done } = await heldTask(world, world.callers.keeper);
    await world.keeper.ok.post(`/tasks/${draft.task}/complete`, done);
    const { path, body } = await heldTask(world, caller, await readyTask(world, { reviews: [draft.task] }));
    return { path, body: { ...body, to: draft.task } };
  },
  beginEffect: withNewId,
  finishEffect: runningEffect,
  async resolveEffect(world) {
    const { path, body } = await runningEffect(world, world.callers.keeper);
    await world.keeper.ok.post(effectUrl(path.effect, "finish"), { ...body, status: "unknown" });
    return { path };
  },
  askQuestion: withNewId,
  answerQuestion: pendingQuestion,
  withdrawQuestion: pendingQuestion,
  async offerHandoff(world, caller) {
    const { path, body } = await heldTask(world, caller);
    return { path, body: { ...body, to: ["*"] } };
  },
  acceptHandoff: offeredTask,
  declineHandoff: offeredTask,
  async settleBudget({ keeper }) {
    const made = await keeper.ok.post("/budgets/usd/reserve", { amount: 1 });
    return { body: { reservation: made.reservation?.id ?? made.reservation ?? made.id } };
  },
  putQuota: spareQuota,
  deleteQuota: spareQuota,
  blockQuota: spareQuota,
  requestApproval: () => ({ body: { id: freshName(), approvers: ["*"], ops: [write("findings", 1)] } }),
  getApproval: () => ({ query: { current: true } }),
  async decideApproval({ keeper }) {
    const request = { id: freshName(), title: "Go", approvers: ["*"], ops: hiddenOps("approval") };
    return { path: { approval: (await keeper.ok.post("/approvals", request)).id ?? request.id } };
  },
  sendMessage: () => ({ body: { to: ["keeper"] } }),
  importMemories: () => ({ query: { scope: "project" }, body: '{"text": "Spare"}' }),
  updateMemory: spareMemory,
  forgetMemory: spareMemory,
  forgetScope: () => ({ query: { scope: "user:other" } }),
  promoteField: () => ({ body: { path: "customer" } }),
  createProposal: () => ({ body: { ops: [write("vault/list", 1)] } }),
  acceptProposal: pendingProposal,
  rejectProposal: pendingProposal,
  withdrawProposal: pendingProposal,
  grantAccess: () => ({ body: grant }),
  async revokeGrant({ lead }) {
    await lead.ok.post("/grants", { ...grant, ttlSeconds: 60 });
    return { body: grant };
  },
  createCheckpoint: () => ({ body: { name: freshName() } }),
  restoreWorkflow: () => ({ body: { prefix: "customer" } }),
  async compactList({ lead }) {
    const { seq } = await lead.ok.post("/fields/findings", { value: [1, 2] });
    return { body: { path: "findings", throughSeq: seq } };
  },
  forkWorkflow: withNewId,
  eraseField: async (world) => ({ body: { path: await spareField(world) } }),
  putArtifact: () => ({ path: { name: freshName() } }),
  validateArtifact: async ({ lead }) => ({
    body: { version: (await lead.ok.get("/artifacts/report")).version },
  }),
  callMcp: () => ({ header: { accept: "application/json, text/event-stream" } }),
  createWebhook: webhookToSend,
  updateWebhook: webhookToSend,
  listWebhooks: spareWebhook,
  getWebhook: spareWebhook,
  deleteWebhook: spareWebhook,
  rotateWebhookSecret: spareWebhook,
  listWebhookDeliveries: spareDelivery,
  retryWebhookDelivery: spareDelivery,
  async revokeToken({ root }) {
    return { path: { tokenId: (await root.ok.post("/v1/tokens", { agent: "spare" })).id } };
  },
  async importWorkflow(world) {
    const { text } = await world.root.in(await spareWorkflow(world)).get("/export");
    return { query: { id: freshName() }, body: text };
  },
};
