import { join } from "node:path";
import { plantWorld, write } from "../leaks/world.js";

export const FIXTURES = join(import.meta.dirname, "fixtures");

/** The stored fixtures were made with these, so they cannot change. */
export const SERVER_OPTIONS = {
  adminToken: "fixture-admin-token",
  auditKeys: ["fixture-audit-key"],
  clock: () => Date.UTC(2030, 0, 1),
};

const IN_MAIN =
  `spec state state?at=4 fields history/vault/a items/vault/list audit?limit=1000 audit/verify refusals tasks
  tasks/done/errors budgets budgets/usd/reservations approvals proposals messages grants checkpoints diff?from=start forks
  artifacts artifacts/report/content artifacts/report/lineage`.split(/\s+/);
const ELSEWHERE =
  `workflows workflows/branch workflows/branch/state workflows/branch/audit/verify purges tokens quotas
  memories?scope=user:42`.split(/\s+/);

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
  const retried = { body: { ops: [write("findings", "Once")] }, headers: { "idempotency-key": "once" } };
  const { seq } = await keeper.ok.post("/commits", retried.body, retried.headers);

  const inMain = [...IN_MAIN, `receipts/${values.receipt[0]}`].map((url) => `workflows/main/${url}`);
  const answers = {};
  for (const url of [...inMain, ...ELSEWHERE]) answers[url] = await answerTo(root, `/v1/${url}`);
  const { text: exported } = await lead.get("/export");
  return { answers, exported, keeper: keeper.headers, lease: lease.token, retried: { ...retried, seq } };
}
