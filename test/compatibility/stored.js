import { join } from "node:path";
import { withLimits } from "../consequences/support.js";
import { plantWorld, write } from "../leaks/world.js";

export const FIXTURES = join(import.meta.dirname, "fixtures");

/** The stored fixtures were made with these, so they cannot change. */
export const SERVER_OPTIONS = {
  adminToken: "fixture-admin-token",
  auditKeys: ["fixture-audit-key"],
  clock: () => Date.UTC(2030, 0, 1),
  webhookAllow: ["127.0.0.1"],
};

const IN_MAIN =
  `spec state state?at=4 fields history/vault/a items/vault/list audit?limit=1000 audit/verify refusals tasks
  tasks/done/errors budgets budgets/usd/reservations approvals proposals messages grants checkpoints diff?from=start forks
  artifacts artifacts/report/content artifacts/report/lineage effects effects/charge effects/sealed%2Fdoubtful questions
  costs?by=task costs?by=agent locks`.split(/\s+/);
const ELSEWHERE =
  `workflows workflows/branch workflows/branch/state workflows/branch/audit/verify purges tokens quotas
  memories?scope=user:42 memories?scope=user:7 templates templates/order?version=2 webhooks workflows/migrated
  workflows/migrated/state stats?by=template`.split(/\s+/);

export async function answerTo(caller, url) {
  const { status, body, text } = await caller.get(url);
  if (status !== 200) throw new Error(`${url} gave ${status}: ${text}`);
  return body ?? text;
}

/** Stores every kind of record. Gives the server's answers about them, and writes that must work after a restore. */
export async function fillAndRecord(server) {
  const { root, lead, keeper, callers, values } = await plantWorld(server);
  await lead.ok.put("/fields/open/exact", '{"value": [9007199254740993, "it\'s \\\\ 🌊"]}');
  await lead.ok.put("/fields/open/erased", { value: 1 });
  await root.in("main").ok.post("/erase", { path: "open/erased" });
  await lead.ok.post("/tasks", { id: "held", budgets: { usd: { limit: 5 } } });
  const { lease } = await keeper.ok.post("/tasks/held/claim", { leaseSeconds: 3600 });
  await lead.ok.post(`/messages/${values.message[0]}/ack`, {});
  await lead.ok.post(`/proposals/${values.proposal[2]}/reject`, { reason: "No" });
  await keeper.ok.post("/promote", { path: "open/a", scope: "project" });
  await keeper.ok.post("/../../quotas/search/take", {});
  const underWay = await leaveWorkUnderWay(lead, keeper);
  await spreadOverCommits(lead);
  const erasure = await eraseInOriginOnly(callers.foreigner);
  await lead.ok.post("/fork", {
    id: "branch",
    checkpoint: "start",
    spec: { ...(await lead.ok.get("/spec")), version: undefined, id: undefined, retentionSeconds: 86_400 },
  });
  await lead.in("branch").ok.post("/status", { status: "completed", outcome: "Done" });
  const ops = ["a", "b"].map((id) => ({ op: "task.create", id }));
  await root.ok.post("/v1/workflows", { id: "paused", maxSteps: 1, deadline: "2031-01-01T00:00:00Z", ops });
  await root.in("paused").ok.post("/tasks/a/claim", {});
  await callers.lead.ok.post("/v1/workflows", { id: "purged" });
  await root.in("purged").ok.delete();
  await migrateAndCorrect(root);
  const retried = { body: { ops: [write("findings", "Once")] }, headers: { "idempotency-key": "once" } };
  const { seq } = await keeper.ok.post("/commits", retried.body, retried.headers);

  const inMain = [...IN_MAIN, `receipts/${values.receipt[0]}`].map((url) => `workflows/main/${url}`);
  const answers = {};
  for (const url of [...inMain, ...ELSEWHERE]) answers[url] = await answerTo(root, `/v1/${url}`);
  const { text: exported } = await lead.get("/export");
  const held = { keeper: keeper.headers, lease: lease.token, underWay, erasure };
  return { answers, exported, ...held, retried: { ...retried, seq } };
}

/** A lease with a lock, a reservation and an effect in its second attempt; a task that waits; and a first pick. */
async function leaveWorkUnderWay(lead, keeper) {
  const claim = async (id, plan) => {
    await lead.ok.post("/tasks", { id, ...plan });
    return (await keeper.ok.post(`/tasks/${id}/claim`, { leaseSeconds: 3600 })).lease.token;
  };
  const lease = await claim("paying", { resources: ["db/staging"] });
  const holder = keeper.with({ "stateboard-lease": lease });
  await holder.ok.post("/budgets/usd/reserve", { amount: 2 });
  const charge = { id: "charge", request: { cents: 4900 }, idempotent: true };
  const first = await holder.ok.post("/effects", charge);
  await holder.ok.post("/effects/charge/finish", { token: first.token, status: "unknown" });
  const { token, idempotencyKey } = await holder.ok.post("/effects", charge);

  const asking = await claim("asking", { resources: ["docs/start"] });
  await lead.ok.post("/tasks", { id: "rewrite", assignee: ["member"], resources: ["docs/**"] });
  await lead.ok.post("/questions", { id: "colour", to: ["keeper"], title: "Which?", choices: ["red"] });
  await keeper.ok.post("/tasks/asking/release", { token: asking, waitFor: [{ question: "colour" }] });
  return { lease, charge, token, idempotencyKey };
}

/** A workflow that has been migrated, a webhook that has nothing to deliver, and a memory that corrects another. */
async function migrateAndCorrect({ ok }) {
  const specWith = (path) => ({ fields: { [path]: { write: ["*"] } } });
  await ok.put("/v1/templates/order", { spec: specWith("total") });
  await ok.post("/v1/workflows", { id: "migrated", template: "order", ops: [write("total", 12)] });
  const migration = [{ pattern: "total", moveTo: "cents" }];
  await ok.put("/v1/templates/order", { spec: specWith("cents"), migration });
  await ok.post("/v1/workflows/migrated/migrate", {});
  const webhook = { url: "http://127.0.0.1:1/", events: ["*"], labels: ["never"] };
  await ok.post("/v1/webhooks", webhook);
  const memory = { scope: "user:7", episode: "call", occurredAt: "2029-05-01T00:00:00Z" };
  const { id } = await ok.post("/v1/memories", { ...memory, text: "Lives in Porto" });
  await ok.post("/v1/memories", { ...memory, text: "Lives in Lisbon", supersedes: id });
}

/** A write whose consequences take several commits, which leaves the record of a fan-out in history. */
async function spreadOverCommits(lead) {
  const reads = { "open/spread": 0 };
  for (const id of ["first", "second", "third", "fourth", "fifth"])
    await lead.ok.post("/approvals", { id, title: "Go", approvers: ["*"], reads });
  await withLimits({ consequenceBytes: 600 }, async () => {
    await lead.ok.put("/fields/open/spread", { value: 1 });
    await lead.ok.get();
  });
}

/** What a server leaves if it dies before an erasure reaches a fork, but for the job, which `regenerate.js` adds. */
async function eraseInOriginOnly(admin) {
  const path = "shared/a";
  await admin.ok.post("/v1/workflows", { id: "origin", ops: [write(path, 1)] });
  await admin.in("origin").ok.post("/fork", { id: "copy" });
  const { seq } = await admin.in("origin").ok.post("/erase", { path, keepForks: true });
  const input = { of: { id: "origin", createdAt: SERVER_OPTIONS.clock() }, seq, path, agent: "lead" };
  return { project: "abroad", input, admin: admin.headers, copy: `/v1/workflows/copy/fields/${path}` };
}
