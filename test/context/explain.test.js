import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const open = { write: ["*"], read: ["*"], onConflict: "overwrite" };
const fields = { "open/*": open };
const write = async (caller, path, value, more) =>
  (await caller.ok.put(`/fields/${path}`, { value, ...more })).seq;

test("an explanation gives the reason, the values as they were, what has changed, and the causes further back", async () => {
  const lead = await board.workflow({ fields });
  const [ana, bo, cy] = ["ana", "bo", "cy"].map((name) => lead.as(name));
  const source = await write(ana, "open/source", "moon", { reason: "Read it" });
  const finding = await write(bo, "open/finding", "tides follow", { reads: { "open/source": source } });
  const { receipt } = await cy.ok.post("/context", { maxTokens: 500, include: ["open/finding"] });
  const report = await write(cy, "open/report", "done", {
    receipt,
    reason: "Sum up",
    reads: { "open/absent": 0 },
  });
  const later = await write(bo, "open/finding", "corrected");

  expect(await lead.ok.get(`/explain/${report}`)).toMatchObject({
    commit: { seq: report, agent: "cy", reason: "Sum up" },
    receipt: { id: receipt, agent: "cy", seq: finding },
    saw: [
      {
        path: "open/finding",
        version: finding,
        value: "tides follow",
        updatedBy: "bo",
        via: ["receipt"],
        currentVersion: later,
        changedSince: true,
      },
      { path: "open/absent", version: 0, updatedBy: null, changedSince: false },
    ],
    causes: [
      { seq: finding, agent: "bo", depth: 1, causes: [source] },
      { seq: source, agent: "ana", reason: "Read it", depth: 2 },
    ],
    moreCauses: false,
  });
  expect(await lead.ok.get(`/explain/${report}?depth=1`)).toMatchObject({
    causes: [{ seq: finding }],
    moreCauses: true,
  });
});

test("a task's commit is explained by its attempt, its pinned inputs and its dependencies, and traced by task", async () => {
  const lead = await board.workflow({ fields });
  const ana = lead.as("ana");
  const brief = await write(lead, "open/brief", "short");
  await lead.ok.post("/tasks", { id: "first" });
  await lead.ok.post("/tasks", {
    id: "second",
    title: "Write",
    dependsOn: ["first"],
    inputs: ["open/brief"],
  });
  const finish = async (task) => {
    const { lease } = await ana.ok.post(`/tasks/${task}/claim`);
    return (await ana.ok.post(`/tasks/${task}/complete`, { token: lease.token, correlationId: "run-1" })).seq;
  };
  const [first, second] = [await finish("first"), await finish("second")];

  const explained = await lead.ok.get(`/explain/${second}?depth=1`);
  expect(explained).toMatchObject({
    task: { id: "second", title: "Write", attempt: 1 },
    saw: [{ path: "open/brief", value: "short", via: ["input"] }],
  });
  expect(explained.causes.map(({ seq }) => seq)).toEqual([first, brief]);
  expect((await lead.all("/trace?correlationId=run-1&limit=1")).map(({ seq }) => seq)).toEqual([
    first,
    second,
  ]);
  expect((await lead.all("/trace?task=second")).at(-1)).toMatchObject({
    seq: second,
    saw: [{ path: "open/brief" }],
  });
});

test("receipts and explanations show a reader only what it may read itself", async () => {
  const lead = await board.workflow({
    fields: { ...fields, card: { redact: [{ pointer: "/pin", except: ["lead"] }] } },
  });
  const hidden = await write(lead, "coordinator/SECRET", "SECRET", { reason: "SECRET" });
  await write(lead, "card", { pin: "SECRET" });
  await lead.as("bo").ok.post("/messages", { to: ["lead"], type: "note", body: "SECRET" });
  const { receipt } = await lead.ok.post("/context", { maxTokens: 500 });
  const seq = await write(lead, "open/out", 1, { receipt, reads: { "coordinator/SECRET": hidden } });

  const ana = lead.as("ana");
  for (const path of [`/explain/${seq}`, `/receipts/${receipt}`, "/trace"])
    expect((await ana.get(path)).text).not.toMatch(/SECRET|msg_/);
  expect((await ana.ok.get(`/explain/${seq}`)).saw).toMatchObject([
    { path: "card", value: { pin: "[redacted]" } },
  ]);
  expect(await ana.ok.get(`/explain/${hidden}`)).toEqual({
    commit: { seq: hidden },
    saw: [],
    causes: [],
    moreCauses: false,
  });
  expect((await lead.get(`/explain/${seq}`)).text).toContain("coordinator/SECRET");
});

test("a commit can cite only a receipt that its agent was given in that workflow", async () => {
  const [lead, other] = [await board.workflow({ fields }), await board.workflow({ fields })];
  const { receipt } = await lead.ok.post("/context", { maxTokens: 100 });
  for (const [caller, cited] of [
    [lead.as("ana"), receipt],
    [other, receipt],
    [lead, "rcpt_invented"],
  ]) {
    expect(await caller.put("/fields/open/x", { value: 1, receipt: cited })).toMatchObject(
      refused(400, "invalid_request"),
    );
  }
  expect(await other.get(`/receipts/${receipt}`)).toMatchObject(refused(404, "not_found"));
  expect(await lead.get("/explain/2")).toMatchObject(refused(404, "not_found"));
});

test("an erased value is gone from explanations too", async () => {
  const lead = await board.workflow({ fields });
  await write(lead, "open/name", "SECRET");
  const { receipt } = await lead.ok.post("/context", { maxTokens: 100 });
  const seq = await write(lead, "open/out", 1, { receipt });
  await board.admin.in(lead.id).ok.post("/erase", { path: "open/name" });
  const reply = await lead.get(`/explain/${seq}`);
  expect(reply.text).not.toContain("SECRET");
  expect(reply.body.saw).toMatchObject([{ path: "open/name", erased: true }]);
});
