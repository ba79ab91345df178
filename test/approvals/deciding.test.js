import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { ask, decide, statusIn, team } from "./support.js";

const board = useBoard();

test("an approval is pending until its quorum, and keeps each decision and its text", async () => {
  const { lead, alice, bob, writer } = await team(board);
  const text = "ok\u0000\ud83e";
  const asked = await ask(writer, { quorum: 2, title: text });
  expect(asked).toMatchObject({ status: 201, body: { status: "pending", title: text, requester: "writer" } });
  expect((await decide(alice, "approve", { reason: text })).body.status).toBe("pending");
  expect((await decide(alice)).body).toMatchObject({ status: "pending", seq: 3 });
  expect((await decide(bob)).body).toMatchObject({
    status: "approved",
    decisions: [
      { agent: "alice", reason: text },
      { agent: "bob", decision: "approve" },
    ],
  });
  expect(await decide(bob, "reject")).toMatchObject(
    refused(409, "invalid_transition", { currentStatus: "approved" }),
  );
  expect(await lead.ok.get("/approvals/a?at=3")).toMatchObject({
    status: "pending",
    decisions: [{ agent: "alice" }],
  });
  expect((await lead.get("/approvals/a?at=1")).status).toBe(404);
  expect((await lead.all("/audit?after=1")).map(({ ops }) => ops)).toMatchObject([
    [{ op: "approval.request", approval: "a", title: text }],
    [{ op: "approval.decide", decision: "approve", status: "pending" }],
    [{ op: "approval.decide", decision: "approve", status: "approved" }],
  ]);
});

test("one rejection ends it, even from an approver who had approved", async () => {
  const { alice, bob, writer } = await team(board);
  await ask(writer, { quorum: 2 });
  await decide(alice, "approve", { reason: "fine" });
  const { body } = await decide(alice, "reject");
  expect(body).toMatchObject({ status: "rejected", decisions: [{ decision: "reject" }] });
  expect(body.decisions[0].reason).toBeUndefined();
  expect((await decide(bob)).status).toBe(409);
});

test("nobody approves their own request, whoever they act as", async () => {
  const { member, alice, writer } = await team(board);
  const gateway = await member("gateway", { actAs: "*" });
  await ask(gateway.as("writer"), { approvers: ["*"] });
  const other = await member("other", { actAs: "*" });
  const writerInDisguise = (await member("writer", { actAs: "*" })).as("alice");
  for (const self of [writer, gateway, gateway.as("alice"), other.as("writer"), writerInDisguise])
    expect(await decide(self)).toMatchObject(refused(403, "forbidden"));
  expect((await decide(alice)).body.status).toBe("approved");
});

test("the quorum counts each token's agent, and each name, once", async () => {
  const { member, alice, bob, writer } = await team(board);
  const gateway = await member("gateway", { actAs: "*" });
  await ask(writer, { quorum: 2 });
  await decide(gateway.as("alice"));
  for (const again of [gateway.as("bob"), alice])
    expect(await decide(again)).toMatchObject(refused(409, "already_exists"));
  expect((await decide(bob)).body.status).toBe("approved");
});

test("neither an admin nor a coordinator decides unless named", async () => {
  const { lead, alice, writer } = await team(board, { agents: { writer: {}, alice: { roles: ["editor"] } } });
  await ask(writer, { approvers: ["role:editor"] });
  for (const caller of [board.admin.in(lead.id), lead])
    expect(await decide(caller)).toMatchObject(refused(403, "forbidden"));
  expect((await decide(alice)).body.status).toBe("approved");
});

test("it expires after ttlSeconds, unless decided, and when the workflow closes", async () => {
  const { lead, alice, writer } = await team(board);
  await ask(writer, { ttlSeconds: 60 });
  await ask(writer, { id: "b", ttlSeconds: 60 });
  await ask(writer, { id: "c" });
  await alice.ok.post("/approvals/b/decision", { decision: "approve" });
  board.advance(59);
  expect(await statusIn(lead)).toBe("pending");
  board.advance(1);
  expect(await decide(alice)).toMatchObject(refused(409, "invalid_transition", { currentStatus: "expired" }));
  const ids = async (status) => (await lead.all(`/approvals?status=${status}&limit=1`)).map(({ id }) => id);
  expect([await ids("expired"), await ids("approved"), await ids("pending")]).toEqual([["a"], ["b"], ["c"]]);
  await lead.ok.post("/status", { status: "cancelled" });
  expect(await ids("expired")).toEqual(["a", "c"]);
});

test.each([
  [{ approvers: [] }, 400],
  [{ approvers: ["{task}"] }, 400],
  [{ quorum: 0 }, 400],
  [{ quorum: 3 }, 400],
  [{ ops: [{ op: "workflow.status", status: "failed" }] }, 400],
  [{ id: "taken" }, 409],
])("the request %j is refused", async (more, status) => {
  const lead = await board.workflow();
  await ask(lead, { id: "taken" });
  expect((await ask(lead, more)).status).toBe(status);
  expect(await lead.all("/approvals")).toHaveLength(1);
});

test("attention lists, across workflows, only what this agent can still decide", async () => {
  const carol = await board.agent("carol");
  const flows = [await board.workflow(), await board.workflow(), await board.workflow({ agents: { x: {} } })];
  for (const lead of flows) {
    await ask(lead, { approvers: ["carol", "dave"], quorum: 2 });
    await ask(lead, { id: "not-hers", approvers: ["dave"] });
    board.advance(1);
  }
  await ask(carol.in(flows[0].id), { id: "her-own", approvers: ["carol"] });
  const waiting = async (caller, query = "") =>
    (await caller.all(`/v1/attention?limit=1${query}`)).map(({ workflow, id }) => `${workflow}/${id}`);
  const [first, second] = flows.map(({ id }) => `${id}/a`);
  expect(await waiting(carol)).toEqual([first, second]);
  expect((await carol.ok.get("/v1/attention")).items[0]).toMatchObject({
    kind: "approval",
    from: "lead",
    title: "Ship it",
  });
  expect(await waiting(carol, `&workflow=${flows[1].id}`)).toEqual([second]);
  expect(await waiting(carol, "&kind=handoff")).toEqual([]);
  const limited = await board.agent("carol", { workflow: flows[1].id });
  expect([await waiting(limited), await waiting(limited, `&workflow=${flows[0].id}`)]).toEqual([
    [second],
    [],
  ]);
  expect(await waiting(await board.agent("carol", { project: "other" }))).toEqual([]);
  await decide(carol.in(flows[0].id));
  expect(await waiting(carol)).toEqual([second]);
  await flows[1].ok.post("/status", { status: "completed" });
  expect(await waiting(carol)).toEqual([]);
});
