import { expect, test } from "vitest";
import { limits } from "../../src/kernel/limits.js";
import { refused, useBoard } from "../support/server.js";
import { fieldsOf, open, rename, runOn, write } from "./support.js";

const board = useBoard();

const V1 = { fields: { order: open(), "notes/*": open(), log: open({ reducer: "append" }), draft: open() } };
const V2 = {
  spec: { fields: { order: open(), "archive/*": open(), events: open({ reducer: "union", key: "id" }) } },
  migration: [
    { pattern: "notes/*", moveTo: "archive/*" },
    { pattern: "log", moveTo: "events" },
    { pattern: "events", patch: rename("/n", "/id") },
    { pattern: "draft", delete: true },
  ],
};
const V3 = {
  spec: {
    fields: {
      ...V2.spec.fields,
      order: open({ schema: { required: ["cents"], properties: { cents: { type: "integer" } } } }),
    },
  },
  migration: [{ pattern: "order", patch: rename("/total", "/cents") }],
};
const OLD = { order: { total: 5 }, "notes/a": "x", log: [{ n: 1 }, { n: 2 }], draft: 1 };
const NEW = { order: { cents: 5 }, "archive/a": "x", events: [{ id: 1 }, { id: 2 }] };
const ops = Object.entries(OLD).map(([path, value]) => write(path, value));
const start = () => runOn(board, V1, [V2, V3], { ops });

test("a migration applies the steps of every version in one commit, which a dry run only tries", async () => {
  const lead = await start();
  const result = { from: 1, templateVersion: 3, changed: 4, seq: 2 };
  expect(await lead.ok.post("/migrate", { dryRun: true })).toMatchObject({ ...result, widens: [] });
  expect(await lead.ok.get()).toMatchObject({ templateVersion: 1, seq: 1 });
  expect(await lead.ok.post("/migrate", { reason: "Deploy" })).toMatchObject(result);
  expect(await lead.ok.get("/spec")).toEqual({ ...V3.spec, version: 2 });
  expect([await fieldsOf(lead), await fieldsOf(board.admin.in(lead.id), "?at=1")]).toEqual([NEW, OLD]);
  const [, entry] = await lead.all("/audit");
  expect(entry).toMatchObject({ agent: "lead", reason: "Deploy" });
  expect(entry.ops).toContainEqual({
    op: "workflow.migrate",
    template: lead.template,
    from: 1,
    templateVersion: 3,
  });
  expect(await lead.ok.post("/migrate", {})).toMatchObject({ from: 3, changed: 0, seq: 2 });
  expect(await lead.ok.get("/audit/verify")).toMatchObject({ ok: true });
});

test("a moved list keeps its authors and its summary, and goes on as a union", async () => {
  const lead = await start();
  await lead.ok.post("/compact", { path: "log", throughSeq: 1, summary: { n: 0 } });
  await lead.as("ann").ok.post("/fields/log", { value: { n: 3 } });
  await lead.ok.post("/migrate", {});
  await lead.as("bob").ok.post("/fields/events", { value: [{ id: 3 }, { id: 4 }] });
  expect(await lead.all("/items/events")).toMatchObject([
    { value: { id: 0 }, agent: "lead", summary: { itemCount: 2 } },
    { value: { id: 3 }, agent: "ann" },
    { value: { id: 4 }, agent: "bob" },
  ]);
  const late = { path: "events", throughSeq: 3, summary: { id: 9 } };
  expect(await lead.post("/compact", late)).toMatchObject(refused(409, "version_conflict"));
});

test("it shares a commit with the writes that make it fit, and leaves numbers as they were written", async () => {
  const lead = await start();
  await lead.ok.put("/fields/order", { value: {} });
  const fix = '{"op":"write","path":"order","value":{"total":12345678901234567890}}';
  await lead.ok.post(
    "/commits",
    `{"ops":[${fix},{"op":"workflow.migrate"},${JSON.stringify(write("events", { id: 7 }))}]}`,
  );
  expect((await lead.get("/fields/order")).text).toContain('{"cents":12345678901234567890}');
  expect((await fieldsOf(lead)).events).toEqual([...NEW.events, { id: 7 }]);
});

test.each([
  [
    "a value breaks the new schema",
    { a: open({ schema: { type: "string" } }), b: open() },
    [],
    ["a"],
    /schema/,
  ],
  [
    "a patch fails",
    { a: open(), b: open() },
    [{ pattern: "*", patch: rename("/x", "/y") }],
    ["a", "b"],
    /version 2/,
  ],
  ["no rule covers a value", { a: open() }, [], ["b"], /No rule/],
  ["a path is taken", { b: open() }, [{ pattern: "a", moveTo: "b" }], ["a", "b"], /same path/],
  [
    "a value meets a list's reducer",
    { a: open({ reducer: "append" }), b: open() },
    [],
    ["a"],
    /single value/,
  ],
  [
    "a sum has no number",
    { a: open({ reducer: "sum" }), b: open({ reducer: "sum" }) },
    [],
    ["b"],
    /no number/,
  ],
])("nothing changes if %s", async (_case, fields, migration, paths, cause) => {
  const v1 = { fields: { a: open(), b: open() }, ops: [write("a", 1), write("b", {})] };
  const lead = await runOn(board, v1, [{ spec: { fields }, migration }]);
  for (const dryRun of [true, false]) {
    const reply = await lead.post("/migrate", { dryRun });
    expect(reply).toMatchObject(refused(422, "schema_violation", { paths }));
    expect(reply.body.problems[0].detail).toMatch(cause);
  }
  expect(await lead.ok.get()).toMatchObject({ templateVersion: 1, seq: 1 });
});

test("placeholders keep their segments, other wildcards go in order, and two fields can swap", async () => {
  const fields = { "**": open() };
  const migration = [
    { pattern: "in/{agent}/*/**", moveTo: "out/*/{agent}/x/**" },
    ...[
      ["a", "t"],
      ["b", "a"],
      ["t", "b"],
    ].map(([pattern, moveTo]) => ({ pattern, moveTo })),
  ];
  const v1 = { fields, ops: [write("in/ann/1/p/q", 0), write("a", 1), write("b", 2)] };
  const lead = await runOn(board, v1, [{ spec: { fields }, migration }]);
  await lead.ok.post("/migrate", {});
  expect(await fieldsOf(lead)).toEqual({ "out/1/ann/x/p/q": 0, a: 2, b: 1 });
});

test("only the creator or an admin migrates, only forward, and only an open workflow of a template", async () => {
  const lead = await start();
  expect(await lead.as("ann").post("/migrate", {})).toMatchObject(refused(403, "forbidden"));
  expect(await lead.post("/migrate", { templateVersion: 4 })).toMatchObject(refused(404, "not_found"));
  await lead.ok.post("/status", { status: "paused" });
  await lead.ok.post("/migrate", { templateVersion: 2 });
  expect(await lead.ok.get()).toMatchObject({ status: "paused", templateVersion: 2 });
  expect(await lead.post("/migrate", { templateVersion: 1 })).toMatchObject(
    refused(409, "invalid_transition"),
  );
  await lead.ok.post("/status", { status: "completed" });
  expect(await lead.post("/migrate", {})).toMatchObject(refused(409, "workflow_closed"));
  expect(await (await board.workflow()).post("/migrate", {})).toMatchObject(
    refused(409, "invalid_transition"),
  );
});

test("a run keeps its goal, its labels and the edits of its spec that the template does not touch", async () => {
  const v1 = {
    goal: "One",
    labels: ["a", "old"],
    maxSteps: 10,
    budgets: { usd: { limit: 1 } },
    agents: { ann: {} },
  };
  const v2 = { ...v1, goal: "Two", labels: ["a", "new"], maxSteps: 20, agents: { ann: {}, cy: {} } };
  const lead = await runOn(board, v1, [{ spec: v2 }], { goal: "Mine", labels: ["customer=7"] });
  const edits = { maxSteps: 99, budgets: { usd: { limit: 5 } }, agents: { bob: {} } };
  await lead.ok.put("/spec", { ...(await lead.ok.get("/spec")), ...edits });
  expect(await lead.ok.post("/migrate", {})).toMatchObject({
    keptEdits: ["agents.ann", "agents.bob", "budgets.usd"],
    replacedEdits: ["maxSteps"],
  });
  expect(await lead.ok.get("/spec")).toEqual({
    ...edits,
    goal: "Mine",
    labels: ["a", "new", "customer=7"],
    maxSteps: 20,
    agents: { bob: {}, cy: {} },
    version: 3,
  });
});

test("tasks follow their fields: finished ones stay fresh, running ones go stale, waiting ones still start", async () => {
  const lead = await start();
  const inputs = ["order", "notes/a"];
  for (const id of ["done", "busy", "later"]) await lead.ok.post("/tasks", { id, inputs });
  await lead.ok.post("/tasks", {
    id: "gated",
    when: [
      { path: "notes/b", exists: true },
      { path: "order", equals: { total: 6 } },
    ],
  });
  const claim = async (id) => ({ token: (await lead.ok.post(`/tasks/${id}/claim`, {})).lease.token });
  await lead.ok.post("/tasks/done/complete", await claim("done"));
  const busy = await claim("busy");

  expect((await lead.ok.post("/migrate", {})).staleTasks).toEqual(["busy"]);
  expect((await lead.ok.get("/tasks/done")).stale).toBe(false);
  expect(await lead.post("/tasks/busy/complete", busy)).toMatchObject(refused(409, "stale_inputs"));
  expect((await lead.ok.post("/tasks/later/claim", {})).inputs).toMatchObject({
    order: { value: NEW.order },
    "archive/a": { value: "x" },
  });
  await lead.ok.put("/fields/archive/b", { value: 1 });
  expect((await lead.ok.get("/tasks/gated")).status).toBe("blocked");
  await lead.ok.put("/fields/order", { value: { cents: 6 } });
  expect((await lead.ok.get("/tasks/gated")).status).toBe("ready");
  expect((await lead.ok.get("/tasks/done")).stale).toBe(true);
});

test("a task that would wait for ever holds the migration up", async () => {
  const lead = await start();
  await lead.ok.post("/tasks", { id: "gated", when: [{ path: "draft", equals: 2 }] });
  const { body } = await lead.post("/migrate", {});
  expect(body.problems).toEqual([{ path: "draft", detail: expect.stringContaining('"gated" waits') }]);
  await lead.ok.post("/tasks/gated/cancel", {});
  await lead.ok.post("/migrate", {});
});

test("proposals are migrated or expire, and approvals of changed fields go stale", async () => {
  const lead = await start();
  const propose = async (...ops) => (await lead.as("ann").ok.post("/proposals", { ops })).id;
  const kept = await propose(write("order", { total: 9 }), write("log", [{ n: 5 }]), write("notes/a", "y"));
  const lost = [
    await propose(write("draft", 2)),
    await propose({ op: "patch", path: "order", patch: { total: 1 } }),
  ];
  const asked = { title: "Go", approvers: ["bob"] };
  await lead.ok.post("/approvals", { ...asked, id: "reads", reads: { order: 1 } });
  await lead.ok.post("/approvals", { ...asked, id: "writes", ops: [write("notes/z", 1)] });
  await lead.ok.post("/approvals", { ...asked, id: "other" });

  const { expiredProposals, staleApprovals } = await lead.ok.post("/migrate", {});
  expect([expiredProposals.sort(), staleApprovals]).toEqual([lost.sort(), ["reads", "writes"]]);
  expect((await lead.all("/approvals?status=pending")).map(({ id }) => id)).toEqual(["other"]);
  await lead.ok.post(`/proposals/${kept}/accept`, {});
  expect(await fieldsOf(lead)).toEqual({
    order: { cents: 9 },
    "archive/a": "y",
    events: [...NEW.events, { id: 5 }],
  });
});

test("restore and fork from before a migration apply its steps, also after an import", async () => {
  const lead = await start();
  await lead.ok.post("/checkpoints", { name: "early" });
  await lead.ok.post("/commits", {
    ops: [write("order", { total: 8 }), write("log", { n: 3 }), write("notes/b", 1)],
  });
  await lead.ok.post("/migrate", { templateVersion: 2 });
  await lead.ok.post("/migrate", {});
  const abroad = await board.agent("boss", { admin: true, project: "abroad" });
  await abroad.ok.post("/v1/imports", (await board.admin.in(lead.id).get("/export")).text);

  for (const caller of [lead, abroad.in(lead.id)]) {
    const fork = caller.in((await caller.ok.post("/fork", { checkpoint: "early" })).id);
    expect(await fork.ok.get()).toMatchObject({ template: lead.template, templateVersion: 3 });
    expect(await caller.ok.post("/restore", { checkpoint: "early", prefix: "archive" })).toMatchObject({
      changed: 1,
    });
    expect(await caller.ok.post("/restore", { checkpoint: "early" })).toMatchObject({ changed: 2 });
    for (const each of [caller, fork]) {
      expect(await fieldsOf(each)).toEqual(NEW);
      expect(await each.ok.get("/audit/verify")).toMatchObject({ ok: true });
    }
  }
  for (const goal of ["a", "b", "c", "d"])
    await abroad.ok.put(`/v1/templates/${lead.template}`, { spec: { goal } });
  expect(await abroad.in(lead.id).post("/migrate", {})).toMatchObject(refused(409, "invalid_transition"));
});

test("an old point that would not fit is neither restored nor forked", async () => {
  const lead = await runOn(board, V1, [V2, V3], { ops: [write("order", { total: "five" })] });
  await lead.ok.put("/fields/order", { value: OLD.order });
  await lead.ok.post("/migrate", {});
  for (const route of ["/restore", "/fork"])
    expect(await lead.post(route, { at: 1 })).toMatchObject(
      refused(422, "schema_violation", { paths: ["order"] }),
    );
});

test("a workflow with more to rewrite than a commit holds is refused, and one that needs no rewriting is not", async () => {
  const fields = { big: open({ reducer: "append" }) };
  const later = [
    { spec: { fields, maxSteps: 9 } },
    { spec: { fields }, migration: [{ pattern: "big", patch: [] }] },
  ];
  const lead = await runOn(board, { fields }, later);
  await lead.ok.post("/fields/big", { value: ["x".repeat(20_000)] });
  const { commitBytes } = limits;
  limits.commitBytes = 10_000;
  try {
    await lead.ok.post("/migrate", { templateVersion: 2 });
    expect(await lead.post("/migrate", {})).toMatchObject(
      refused(413, "too_large", { detail: expect.stringContaining("a version at a time") }),
    );
  } finally {
    limits.commitBytes = commitBytes;
  }
});

test.each([
  ["notes/a", /: "archive\/a" \(now version \d+\)\. /, ["archive/a"]],
  ["draft", /: an input that a migration deleted\. /, []],
])("a holder is told where its input %s went", async (input, detail, paths) => {
  const lead = await start();
  await lead.ok.post("/tasks", { id: "busy", inputs: [input] });
  const { token } = (await lead.ok.post("/tasks/busy/claim", {})).lease;
  await lead.ok.post("/migrate", {});
  const { body } = await lead.post("/tasks/busy/complete", { token });
  expect(body.detail).toMatch(detail);
  expect(body.moved.map(({ path }) => path)).toEqual(paths);
});

test("labels as an object find a run whose labels are a list, in a claim and in a bulk migration", async () => {
  const lead = await runOn(board, V1, [V2], {
    labels: ["customer=zed"],
    ops: [{ op: "task.create", id: "a" }],
  });
  const labels = { customer: "zed" };
  expect((await board.admin.as("ann").ok.post("/v1/claims", { labels })).task.id).toBe("a");
  await board.admin.ok.post(`/v1/templates/${lead.template}/migrate`, { labels });
  await expect
    .poll(async () => {
      await board.server.sweep();
      return (await lead.ok.get("")).templateVersion;
    })
    .toBe(2);
});
