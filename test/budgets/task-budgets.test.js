import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const usd = (limit) => ({ budgets: { usd: { limit } } });
const spend = (caller, body) => caller.post("/budgets/usd/spend", body);

async function workflowWithTask(limit, taskLimit) {
  const lead = await board.workflow(usd(limit));
  await lead.ok.post("/tasks", { id: "t", ...usd(taskLimit) });
  return lead;
}

test("a spend under a lease, or naming the task, counts against both limits", async () => {
  const lead = await workflowWithTask(10, 3);
  const worker = lead.as("worker");
  const { lease } = await worker.ok.post("/tasks/t/claim");
  expect((await spend(worker, { amount: 1, lease: lease.token })).body).toMatchObject({
    task: "t",
    remaining: 2,
  });
  expect((await spend(lead, { amount: 2, task: "t" })).body).toMatchObject({ task: "t", remaining: 0 });
  expect(await spend(worker.with({ "stateboard-lease": lease.token }), { amount: 1 })).toMatchObject(
    refused(409, "budget_exceeded", { task: "t" }),
  );
  expect(await lead.all("/budgets")).toMatchObject([{ spent: 3, remaining: 7 }]);
  expect(await lead.all("/budgets?task=t")).toMatchObject([{ limit: 3, spent: 3 }]);
});

test("the workflow's limit binds a task whose own is higher", async () => {
  const lead = await workflowWithTask(2, 5);
  expect(await spend(lead, { amount: 3, task: "t" })).toMatchObject(
    refused(409, "budget_exceeded", { limit: 2 }),
  );
  expect(await lead.ok.get("/budgets/usd?task=t")).toMatchObject({ spent: 0 });
});

test("a subtask spends its ancestors' budgets too", async () => {
  const lead = await workflowWithTask(100, 3);
  await lead.ok.post("/tasks", { id: "child", parent: "t" });
  await lead.ok.post("/tasks", { id: "grandchild", parent: "child", ...usd(50) });
  expect((await spend(lead, { amount: 2, task: "grandchild" })).body).toMatchObject({
    task: "t",
    remaining: 1,
  });
  expect(await spend(lead, { amount: 2, task: "child" })).toMatchObject(refused(409, "budget_exceeded"));
});

test("a budget that only a task has needs the task, and an unlimited task's spending is still counted", async () => {
  const lead = await board.workflow({ budgets: { calls: { limit: 9 } } });
  await lead.ok.post("/tasks", { id: "t", ...usd(1) });
  expect(await spend(lead, { amount: 1 })).toMatchObject(refused(404, "not_found"));
  expect((await spend(lead, { amount: 1, task: "t" })).status).toBe(200);
  await lead.ok.post("/budgets/calls/spend", { amount: 4, task: "t" });
  expect(await lead.ok.get("/budgets/calls?task=t")).toEqual({
    name: "calls",
    task: "t",
    spent: 4,
    reserved: 0,
  });
});

test("an unknown task, or another than the lease's, is refused", async () => {
  const lead = await workflowWithTask(10, 3);
  await lead.ok.post("/tasks", { id: "other" });
  const { lease } = await lead.ok.post("/tasks/t/claim");
  expect(await spend(lead, { amount: 1, task: "nope" })).toMatchObject(refused(404, "not_found"));
  expect(await spend(lead, { amount: 1, task: "other", lease: lease.token })).toMatchObject(
    refused(400, "invalid_request"),
  );
});

test("completing and charging are one commit, against the task's limit", async () => {
  const lead = await workflowWithTask(10, 3);
  const { lease } = await lead.ok.post("/tasks/t/claim");
  const complete = (amount) =>
    lead.post("/tasks/t/complete", {
      token: lease.token,
      ops: [{ op: "budget.spend", name: "usd", amount }],
    });
  expect(await complete(4)).toMatchObject(refused(409, "budget_exceeded"));
  expect((await complete(3)).status).toBe(200);
  expect(await lead.ok.get("/budgets/usd?task=t")).toMatchObject({ spent: 3 });
});

test("an expired reservation goes back to the task as well, and replanning keeps what was spent", async () => {
  const lead = await workflowWithTask(10, 3);
  await spend(lead, { amount: 1, task: "t" });
  await lead.ok.post("/budgets/usd/reserve", { amount: 2, task: "t", ttlSeconds: 5 });
  board.advance(5);
  await lead.ok.patch("/tasks/t", usd(6));
  expect(await lead.ok.get("/budgets/usd?task=t")).toMatchObject({
    limit: 6,
    spent: 1,
    reserved: 0,
    remaining: 5,
  });
});
