import { expect, test } from "vitest";
import { useBoard } from "../support/server.js";
import { connectStrictly, refusal } from "./support.js";

const board = useBoard();
let runs = 0;

async function run(start = {}, create = [{ id: "t" }]) {
  const workflow = `run-${++runs}`;
  const join = async (name, tools) => connectStrictly(await board.agent(name), { tools, workflow });
  const [lead, ana] = [await join("lead", "lead"), await join("ana", "worker")];
  await lead.ok("start_workflow", { goal: "Explain the tides", ...start });
  await lead.ok("plan", { create });
  return { lead, ana, http: board.admin.in(workflow) };
}

test("a plan applies whole or not at all, and an edit changes only what it names", async () => {
  const { lead, ana, http } = await run({}, [
    { id: "a" },
    { id: "b", title: "B", assignee: ["bo"], dependsOn: ["a"], priority: -1, moreJson: '{"maxAttempts":5}' },
    { id: "c", dependsOn: ["a"] },
  ]);
  await ana.ok("claim_task");
  expect(await lead.call("plan", { create: [{ id: "d" }], edit: [{ id: "a", title: "A" }] })).toEqual(
    refusal("invalid_transition", "Nothing of the plan was applied"),
  );
  await ana.ok("complete_task", { result: "Done" });
  expect(await lead.ok("tasks", { task: "a" })).toMatchObject({ result: "Done" });
  await lead.ok("plan", {
    create: [{ id: "d" }],
    edit: [{ id: "b", assignee: [], dependsOn: [] }],
    cancel: ["c"],
    reopen: [{ id: "a", feedback: "Again" }],
  });
  expect(await http.all("/tasks")).toMatchObject([
    { status: "ready", feedback: "Again" },
    { status: "ready", title: "B", assignee: ["*"], priority: -1, maxAttempts: 5 },
    { status: "cancelled" },
    { status: "ready" },
  ]);
  expect((await lead.ok("tasks", { status: "cancelled" })).tasks).toEqual([{ id: "c", status: "cancelled" }]);
});

test("a question parks its task, wakes the lead, and its answer comes with the next claim", async () => {
  const { lead, ana } = await run();
  await ana.ok("claim_task");
  const watching = lead.ok("tasks", { waitSeconds: 50 });
  await ana.ok("ask", { id: "port", to: ["lead"], title: "Which port?", release: true });
  expect((await watching).waiting).toMatchObject([{ kind: "question", title: "Which port?", yours: true }]);
  expect((await lead.ok("tasks")).tasks).toMatchObject([{ blockers: ['it waits for the question "port"'] }]);
  await lead.ok("decide", { kind: "question", id: "port", decision: "80" });
  expect((await ana.ok("claim_task")).answers).toEqual({ port: "80" });
});

test("an answer is read as JSON only where the question wants more than text", async () => {
  const { lead, http } = await run();
  const forms = [{ schema: { type: "integer" } }, { choices: [1, 2] }, { choices: ["1"] }];
  for (const [index, form] of forms.entries()) {
    await http.ok.post("/questions", { id: `q${index}`, to: ["lead"], title: "How many?", ...form });
    await lead.ok("decide", { kind: "question", id: `q${index}`, decision: "1" });
  }
  expect((await http.all("/questions")).map(({ value }) => value)).toEqual([1, 1, "1"]);
});

test("a lead sees and decides proposals and its own approvals, and no other's", async () => {
  const { lead, ana, http } = await run({
    specJson: '{"fields": {"plan": {"write": ["lead"], "propose": ["*"]}}}',
  });
  const propose = (valueJson) =>
    ana.ok("propose", { path: "plan", valueJson, ifVersion: 0, reason: "Better" });
  const [first, second] = [await propose("1"), await propose("2")];
  const mine = { id: "mine", approvers: ["lead"], title: "Go", effect: "mail", request: "Tell everyone" };
  await ana.ok("request_approval", mine);
  await ana.ok("request_approval", { id: "theirs", approvers: ["owner"], title: "Go" });
  expect(await ana.call("request_approval", { ...mine, request: "More" })).toEqual(refusal("already_exists"));
  expect((await lead.ok("tasks")).waiting).toMatchObject([
    { id: "mine", effect: { request: "Tell everyone" }, yours: true },
    { id: "theirs", approvers: ["owner"], yours: false },
    ...Array(2).fill({ kind: "proposal", ops: [{ path: "plan" }], yours: true }),
  ]);
  const approve = (kind, id) => lead.call("decide", { kind, id, decision: "approve" });
  expect(await approve("approval", "theirs")).toEqual(refusal("forbidden", "`yours`"));
  const effect = { id: "mail", approval: "mine" };
  expect(await ana.call("begin_effect", effect)).toEqual(refusal("approval_required", "waitSeconds"));
  const waiting = ana.ok("request_approval", { ...mine, waitSeconds: 50 });
  await approve("approval", "mine");
  expect(await waiting).toMatchObject({ status: "approved" });
  expect(await ana.call("begin_effect", { ...effect, request: "More" })).toEqual(
    refusal("approval_required"),
  );
  await approve("proposal", first.id);
  expect((await approve("proposal", second.id)).text).toMatch(/Next: .*Reject it/);
  await lead.ok("decide", { kind: "proposal", id: second.id, decision: "reject" });
  expect(await http.ok.get("/fields/plan")).toMatchObject({ value: 1 });
});

test("an effect in doubt holds its task back until the lead has checked", async () => {
  const { lead, ana } = await run();
  const deploy = { id: "deploy", request: "v2" };
  await ana.ok("claim_task");
  await ana.ok("begin_effect", deploy);
  expect((await ana.ok("claim_task", { resume: true })).effects).toMatchObject([{ status: "unknown" }]);
  expect(await ana.call("begin_effect", deploy)).toEqual(refusal("effect_unknown", "waitForEffect"));
  expect(await ana.ok("fail_task", { waitForEffect: "deploy" })).toMatchObject({ status: "blocked" });
  expect((await lead.ok("tasks")).waiting).toMatchObject([{ kind: "effect", request: "v2", yours: true }]);
  const decision = { kind: "effect", id: "deploy", decision: "succeeded" };
  expect((await lead.call("decide", decision)).text).toContain("must say what was checked");
  await lead.ok("decide", { ...decision, reason: "The site says v2" });
  expect((await ana.ok("claim_task")).answers).toEqual({ deploy: "succeeded" });
  expect(await ana.ok("begin_effect", deploy)).toMatchObject({ status: "succeeded" });
});

test("a lead with no workflow of its own starts one, pauses it and ends it", async () => {
  const { ok, call } = await connectStrictly(await board.agent("chief"), { tools: "lead" });
  expect(await call("tasks", { workflow: "later" })).toEqual(refusal("not_found", "start_workflow"));
  const { workflow } = await ok("start_workflow", { goal: "Explain the tides" });
  for (const status of ["paused", "running", "failed"]) {
    await ok("finish_workflow", { workflow, status });
    expect(await ok("tasks", { workflow })).toMatchObject({ status });
  }
});

test("start_workflow takes a template", async () => {
  await board.admin.ok.put("/v1/templates/tides", { spec: { ops: [{ op: "task.create", id: "research" }] } });
  const { http } = await run({ template: "tides", agents: [], budgets: "{}" });
  expect(await http.ok.get()).toMatchObject({ template: "tides", progress: { total: 2 } });
});
