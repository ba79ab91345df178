import { expect, test } from "vitest";
import { onPostgres, useBoard } from "../support/server.js";
import { hookOn, rowsOf, tasks, verify } from "./support.js";

const board = useBoard();
const claim = async (lead, task, body) => (await lead.ok.post(`/tasks/${task}/claim`, body)).lease.token;

test("a delivery verifies, and holds names and no value", async () => {
  const { secret, receiver, deliveries } = await hookOn(board);
  const lead = await board.workflow({ goal: "private" });
  await lead.ok.post("/approvals", { id: 'pay "é"', title: "private", approvers: ["*"] });
  await board.server.sweep();
  const event = {
    type: "approval.requested",
    timestamp: new Date(board.now).toISOString(),
    data: { project: "default", workflow: lead.id, seq: 2, id: 'pay "é"' },
  };
  const [request] = receiver.requests;
  expect(verify(secret, request)).toEqual(event);
  expect(request.headers["content-type"]).toBe("application/json");
  expect(await deliveries()).toEqual([
    {
      ...event,
      id: request.headers["webhook-id"],
      status: "delivered",
      attempts: 1,
      lastAttemptAt: event.timestamp,
      responseStatus: 204,
    },
  ]);
});

test("a task is announced each time it can be claimed, and when it has failed for good", async () => {
  const { heard } = await hookOn(board, { events: ["task.*"] });
  const lead = await board.workflow(tasks("a"));
  await lead.ok.post("/tasks", { id: "b", dependsOn: ["a"], maxAttempts: 2, retryDelaySeconds: 0 });
  expect(await heard()).toEqual(["task.ready a"]);
  await lead.ok.patch("/tasks/a", { priority: 5 });
  expect(await heard()).toEqual([]);
  await lead.ok.patch("/tasks/a", { assignee: ["lead"] });
  expect(await heard()).toEqual(["task.ready a"]);
  await lead.ok.post("/tasks/a/complete", { token: await claim(lead, "a") });
  expect(await heard()).toEqual(["task.ready b"]);
  await claim(lead, "b", { leaseSeconds: 10 });
  board.advance(11);
  expect(await heard()).toEqual(["task.ready b"]);
  await lead.ok.post("/tasks/b/fail", { token: await claim(lead, "b"), error: { message: "no" } });
  expect(await heard()).toEqual(["task.failed b"]);
});

test("a workflow's pause and end are announced, and resuming announces ready work once", async () => {
  const { heard } = await hookOn(board);
  const [lead, other] = [await board.workflow(tasks("a", "b")), await board.workflow()];
  await heard();
  const set = (workflow, status) => workflow.ok.post("/status", { status }).then(heard);
  expect(await set(lead, "paused")).toEqual(["workflow.paused"]);
  expect(await set(lead, "running")).toEqual(["task.ready"]);
  expect(await set(lead, "completed")).toEqual(["workflow.completed"]);
  expect(await set(lead, "archived")).toEqual([]);
  expect(await set(other, "failed")).toEqual(["workflow.failed"]);
});

test("approvals, questions, proposals and effects are announced when they come to wait, and when they are decided", async () => {
  const { heard } = await hookOn(board);
  const lead = await board.workflow({ fields: { note: { write: ["lead"], propose: ["*"] } } });
  const [ann, bob] = [(await board.agent("ann")).in(lead.id), (await board.agent("bob")).in(lead.id)];
  await lead.ok.post("/approvals", { id: "two", title: "Go", approvers: ["*"], quorum: 2 });
  await lead.ok.post("/approvals", { id: "no", title: "Go", approvers: ["*"] });
  await lead.ok.post("/questions", { id: "q", to: ["ann"], title: "Where?" });
  const { id } = await ann.ok.post("/proposals", { ops: [{ op: "write", path: "note", value: 1 }] });
  await lead.ok.post("/effects", { id: "charge", timeoutSeconds: 5 });
  expect(await heard()).toEqual([
    "approval.requested no",
    "approval.requested two",
    `proposal.created ${id}`,
    "question.asked q",
  ]);
  await ann.ok.post("/approvals/two/decision", { decision: "approve" });
  expect(await heard()).toEqual([]);
  await bob.ok.post("/approvals/two/decision", { decision: "approve" });
  await bob.ok.post("/approvals/no/decision", { decision: "reject", reason: "No" });
  await ann.ok.post("/questions/q/answer", { value: "Here" });
  board.advance(6);
  expect(await heard()).toEqual([
    "approval.decided no",
    "approval.decided two",
    "effect.unknown charge",
    "question.answered q",
  ]);
});

test("a webhook hears only its types, workflows with all its labels, and its project", async () => {
  const byType = await hookOn(board, { events: ["question.asked", "workflow.*"] });
  const byLabel = await hookOn(board, { labels: { team: "a", tier: "gold" } });
  const abroad = await hookOn(board, { admin: await board.agent("x", { project: "abroad", admin: true }) });
  await board.workflow({ labels: { team: "a" }, ...tasks("some") });
  const lead = await board.workflow({ labels: { team: "a", tier: "gold", more: "1" }, ...tasks("all") });
  await lead.ok.post("/status", { status: "failed" });
  await board.workflow({ labels: ["team=a", "tier=gold"], ...tasks("listed") });
  expect(await byType.heard()).toEqual(["workflow.failed"]);
  expect(await byLabel.heard()).toEqual(["task.ready all", "task.ready listed", "workflow.failed"]);
  expect(await abroad.heard()).toEqual([]);
});

test("a refused commit, a dry run, a repeated request and a plain write raise nothing", async () => {
  const { heard } = await hookOn(board);
  const lead = await board.workflow();
  expect((await lead.post("/commits", tasks("twice", "twice"))).status).toBe(409);
  await lead.ok.post("/commits", { ...tasks("dry"), dryRun: true });
  for (let n = 0; n < 2; n++) await lead.ok.post("/commits", tasks("once"), { "idempotency-key": "k" });
  expect((await lead.post("/commits", tasks("other"), { "idempotency-key": "k" })).status).toBe(422);
  await lead.ok.put("/fields/shared/a", { value: 1 });
  expect(await heard()).toEqual(["task.ready once"]);
});

test("a fork and an import replay nothing, and announce what happens in them later", async () => {
  const lead = await board.workflow(tasks("old", "held"));
  await claim(lead, "held");
  await lead.ok.post("/questions", { id: "q", to: ["*"], title: "Where?" });
  const { heard } = await hookOn(board);
  await lead.ok.post("/fork", { id: "fork" });
  const file = (await board.admin.in(lead.id).get("/export")).text;
  await board.admin.ok.post("/v1/imports?id=copy", file, { "content-type": "application/x-ndjson" });
  expect(await heard()).toEqual([]);
  for (const id of ["fork", "copy"]) await lead.in(id).ok.post("/tasks", { id });
  expect(await heard()).toEqual(["task.ready copy", "task.ready fork"]);
});

test("a commit that takes several statements stores every event once", async () => {
  const { path } = await hookOn(board, { events: ["task.ready"] });
  const lead = await board.workflow();
  const ids = Array.from({ length: 520 }, (_, n) => `t${n}`);
  await lead.ok.post("/commits", tasks(...ids));
  const stored = await board.admin.all(`${path}/deliveries?limit=300`);
  expect(stored.map(({ data }) => data.id).sort()).toEqual(ids.sort());
});

test("a project with no webhook stores no delivery and no job", async () => {
  await board.server.sweep();
  await rowsOf(board, "DELETE FROM jobs");
  await board.workflow(tasks("a"));
  expect(await rowsOf(board, "SELECT 1 FROM jobs UNION ALL SELECT 1 FROM webhook_deliveries")).toEqual([]);
});

test("a new webhook holds at once on another server, where racing commits each raise their event once", async () => {
  const lead = await board.workflow();
  const there = lead.via(await board.secondServer());
  await there.ok.post("/tasks", { id: "before" });
  const { deliveries } = await hookOn(board);
  const ids = Array.from({ length: 20 }, (_, n) => `t${n}`);
  await Promise.all(ids.map((id, n) => (n % 2 ? lead : there).ok.post("/tasks", { id })));
  expect((await deliveries()).map(({ data }) => data.id).sort()).toEqual(ids.sort());
});

test.runIf(onPostgres)("creating a webhook waits for a commit that is being written without it", async () => {
  const order = [];
  let creating;
  await board.sql(async (session) => {
    await session.query("LOCK audit IN ROW EXCLUSIVE MODE; SELECT queue_deliveries('{}', '{default}', '[]')");
    creating = hookOn(board).then(() => order.push("created"));
    await expect.poll(async () => (await session.query("SELECT id FROM webhooks")).length).toBe(1);
    // Meanwhile nothing else waits.
    await board.workflow(tasks("a"));
    order.push("committed");
  });
  await creating;
  expect(order).toEqual(["committed", "created"]);
});
