import { expect, test } from "vitest";
import { limits } from "../../src/kernel/limits.js";
import { useBoard } from "../support/server.js";
import { connect, refusal } from "./support.js";

const board = useBoard();

test("a task is claimed, handed off and completed with its writes", async () => {
  const lead = await board.workflow({ goal: "Explain the tides", ops: [{ op: "task.create", id: "draft" }] });
  const [ana, bo] = [await connect(lead.as("ana")), await connect(lead.as("bö"))];
  const first = { task: "draft", lease: (await ana.ok("claim_task")).lease.token };
  expect((await bo.call("claim_task")).text).toContain("No task is ready");
  expect(await ana.ok("heartbeat", first)).toMatchObject({ stale: false });
  await ana.ok("hand_off", { ...first, to: ["bö"], summary: "Half done" });

  expect((await bo.ok("inbox", { waitSeconds: 50 })).handoffs).toMatchObject([{ id: "draft", from: "ana" }]);
  const { lease } = await bo.ok("claim_task", { task: "draft", handoff: "accept" });
  expect(await ana.call("complete_task", first)).toEqual(refusal("lease_lost"));
  const { text } = await bo.call("context", { task: "draft" });
  expect(text).toMatch(/Explain the tides[^]*Half done/);
  const { receipt } = JSON.parse(text.split("\n").at(-1));
  const writes = [{ path: "agents/bö/draft", value: "The moon", ifVersion: null }];
  const done = await bo.ok("complete_task", {
    task: "draft",
    lease: lease.token,
    result: 1,
    writes,
    receipt,
  });
  expect(done.status).toBe("completed");
  expect(await lead.ok.get("/fields/agents/bö/draft")).toMatchObject({
    value: "The moon",
    version: done.seq,
  });
});

test("context gives passages of a long field, and an adapter's saved state only when asked", async () => {
  const lead = await board.workflow();
  await lead.ok.put("/fields/shared/page", {
    value: `${"Nothing to see here. ".repeat(2000)}The code is 7719.`,
  });
  await lead.ok.put("/fields/agents/lead/sessions/chat", { value: "An earlier view" });
  const { call } = await connect(lead);
  const { text } = await call("context");
  expect(text).toMatch(/partial.*The code is 7719/);
  expect(text).not.toContain("An earlier view");
  expect((await call("context", { include: ["agents/**"] })).text).toContain("An earlier view");
});

test("a task is released at no cost, or failed", async () => {
  const { ok } = await connect(
    await board.workflow({ ops: [{ op: "task.create", id: "t", maxAttempts: 2 }] }),
  );
  const giveUp = async (how) =>
    ok("fail_task", {
      task: "t",
      lease: (await ok("claim_task", { task: "t" })).lease.token,
      message: "No",
      ...how,
    });
  expect(await giveUp({ release: true })).toMatchObject({ status: "ready" });
  expect(await giveUp({})).toMatchObject({ status: "ready" });
  expect(await giveUp({})).toMatchObject({ status: "failed" });
});

test("an agent's own token sets what it may see and do, and which workflow is meant", async () => {
  const lead = await board.workflow({ fields: { plan: { write: ["lead"], propose: ["*"] } } });
  await lead.ok.put("/fields/coordinator/key", { value: "s3cr3t" });
  const { call, ok } = await connect(await board.agent("ana", { workflow: lead.id }));
  expect(await call("read", { path: "coordinator/key" })).toEqual(refusal("forbidden"));
  expect((await ok("read")).items).toEqual([]);
  expect((await call("context")).text).not.toContain("s3cr3t");
  expect(await call("write", { path: "plan", value: 1 })).toEqual(refusal("forbidden"));
  expect(await ok("propose", { path: "plan", value: 1, reason: "Better" })).toMatchObject({
    status: "pending",
  });
  expect(await lead.all("/refusals")).toMatchObject([{ agent: "ana" }, { agent: "ana" }]);
});

test("a write that is sent again under its key applies once, and keeps its trace", async () => {
  const lead = await board.workflow({ fields: { notes: { reducer: "append" } } });
  const { client } = await connect(lead);
  const traceparent = `00-${"ab".repeat(16)}-${"cd".repeat(8)}-01`;
  const write = {
    name: "write",
    arguments: { path: "notes", value: "a", idempotencyKey: "n-1" },
    _meta: { traceparent },
  };
  expect(await client.callTool(write)).toEqual(await client.callTool(write));
  expect(await lead.all("/audit?after=1")).toMatchObject([{ traceparent }]);
});

test("bad arguments are results that name the fix, and null stands for unset", async () => {
  const lead = await board.workflow();
  const { call, ok } = await connect(lead);
  expect((await call("write", { path: "shared/a", value: 1, ifversion: 0 })).text).toContain(
    'mean "ifVersion"',
  );
  expect(await call("write", { path: "shared/a" })).toEqual(refusal("invalid_request"));
  expect(await call("write", { path: "shared/a", valueJson: "{" })).toEqual(refusal("invalid_request"));
  await ok("write", { path: "shared/a", value: null, valueJson: null, ifVersion: null, workflow: null });
  expect(await ok("read", { path: "shared/a" })).toMatchObject({ value: null });
  expect((await call("write", { path: "shared/b", value: [2 ** 60] })).text).toContain("may have rounded");
  const unbound = await connect(lead, { workflow: null });
  expect((await unbound.call("context")).text).toContain(`"${lead.id}"`);
});

test("a long list is read in pages, now or as it was, and a short one whole", async () => {
  const lead = await board.workflow({ fields: { notes: { reducer: "append", read: ["lead"] } } });
  const numbers = Array.from({ length: 70 }, (_, index) => index);
  for (const value of [numbers.slice(0, 50), numbers.slice(50), "last"])
    await lead.ok.post("/fields/notes", { value });
  const { ok } = await connect(lead);
  expect((await ok("read", { path: "notes", at: 2 })).value).toEqual(numbers.slice(0, 50));

  const first = await ok("read", { path: "notes" });
  expect(first).toMatchObject({ path: "notes", version: 4, itemCount: 71 });
  const rest = (at) => ok("read", { path: "notes", cursor: first.next, at });
  const valuesOf = (...pages) => pages.flatMap(({ items }) => items.map(({ value }) => value));
  expect(valuesOf(first, await rest())).toEqual([...numbers, "last"]);
  expect(valuesOf(first, await rest(3))).toEqual(numbers);
  expect(await rest(3)).toMatchObject({ version: 3, next: null });

  const { call } = await connect(lead.as("ana"));
  expect(await call("read", { path: "notes", cursor: first.next })).toEqual(refusal("forbidden"));
});

test("a list of few items that is too large for one reply is read in pages too", async ({
  onTestFinished,
}) => {
  const lead = await board.workflow({ fields: { notes: { reducer: "append" } } });
  const value = "x".repeat(2000);
  await lead.ok.post("/fields/notes", { value });
  const real = { ...limits };
  onTestFinished(() => void Object.assign(limits, real));
  limits.replyBytes = 1000;
  const { ok } = await connect(lead);
  expect(await ok("read", { path: "notes" })).toMatchObject({ version: 2, items: [{ value }], next: null });
});

test("a message comes until it is acknowledged", async () => {
  const lead = await board.workflow();
  const [ana, bo] = [await connect(lead.as("ana")), await connect(lead.as("bo"))];
  const { id } = await ana.ok("send_message", { to: ["bo"], type: "question", body: { port: 1 } });
  expect((await bo.ok("inbox")).messages).toMatchObject([{ id, from: "ana", body: { port: 1 } }]);
  expect((await bo.ok("inbox", { acknowledge: [id] })).messages).toEqual([]);
});

test("an artifact comes back in parts that split no character", async () => {
  const { ok } = await connect(await board.workflow());
  const text = `a${"🌊".repeat(10_000)}`;
  await ok("save_artifact", { name: "notes/content", text });
  const first = await ok("read_artifact", { name: "notes/content" });
  const second = await ok("read_artifact", { name: "notes/content", offset: first.nextOffset });
  expect([first.text + second.text, second.nextOffset]).toEqual([text, undefined]);
  await ok("save_artifact", { name: "raw", base64: "/wA=" });
  expect(await ok("read_artifact", { name: "raw" })).toMatchObject({ base64: "/wA=" });
  expect((await ok("read_artifact")).items).toHaveLength(2);
});

test("a memory is the agent's own unless it is shared", async () => {
  const [ana, bo] = [await connect(await board.agent("ana")), await connect(await board.agent("bo"))];
  await ana.ok("remember", { text: "Tides follow the moon" });
  await ana.ok("remember", { text: "Tides come twice a day", scope: "project" });
  expect((await ana.ok("recall", { query: "tides" })).items).toHaveLength(2);
  expect((await bo.ok("recall", { query: "tides" })).items).toMatchObject([{ scope: "project" }]);
});

test("recall finds by tag and time, and passes over what was superseded", async () => {
  const { ok } = await connect(await board.agent("cy"));
  const { id } = await ok("remember", {
    text: "Due on the fifth",
    tags: ["billing"],
    occurredAt: "2029-01-01",
  });
  await ok("remember", { text: "Due on the ninth", tags: ["billing"], supersedes: id, dedupe: true });
  expect((await ok("recall", { query: "billing" })).items).toMatchObject([{ text: "Due on the ninth" }]);
  const old = await ok("recall", { query: "due", until: "2029-06-01", includeSuperseded: true });
  expect(old.items).toMatchObject([{ id, occurredAt: "2029-01-01T00:00:00.000Z" }]);
});
