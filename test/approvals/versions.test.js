import { describe, expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { ask, decide, statusIn, team } from "./support.js";

const board = useBoard();
const fields = {
  plan: { write: ["writer", "lead"] },
  log: { write: ["writer"], reducer: "append" },
  open: { write: ["*"] },
  secret: { write: ["writer"], read: ["writer"] },
  card: { write: ["writer"], redact: [{ pointer: "/pin", except: ["writer"] }] },
};
const write = (path, value, more) => ({ op: "write", path, value, ...more });

async function withPlan() {
  const members = await team(board, { fields });
  const { version } = await members.lead.ok.put("/fields/plan", { value: "v1" });
  return { ...members, reads: { plan: version } };
}

describe("reads", () => {
  test("the commit that moves a read makes the approval stale, and no other does", async () => {
    const { lead, alice, writer, reads } = await withPlan();
    await ask(writer, { reads });
    await lead.ok.put("/fields/open", { value: 1 });
    expect(await statusIn(lead)).toBe("pending");
    const { seq } = await lead.ok.put("/fields/plan", { value: "v2" });
    expect(await lead.ok.get("/approvals/a")).toMatchObject({
      status: "stale",
      version: seq,
      staleBecause: { code: "stale_read", path: "plan" },
    });
    expect(await decide(alice)).toMatchObject(refused(409, "invalid_transition", { currentStatus: "stale" }));
  });

  test("a field that appears or expires has moved", async () => {
    const { lead, writer } = await withPlan();
    await ask(writer, { reads: { open: 0 } });
    const { version } = await lead.ok.put("/fields/open", { value: 1, ttlSeconds: 5 });
    await ask(writer, { id: "b", reads: { open: version } });
    board.advance(5);
    expect(await lead.all("/approvals")).toMatchObject([{ status: "stale" }, { status: "stale" }]);
  });

  test("a new version of an artifact has moved", async () => {
    const { lead, writer } = await withPlan();
    const { version } = await writer.ok.put("/artifacts/report", "one");
    expect((await ask(writer, { reads: { "artifact:report": version } })).status).toBe(201);
    await writer.ok.put("/artifacts/report", "two");
    expect(await statusIn(lead)).toBe("stale");
  });

  test("an approval without operations vouches only for the versions that were approved", async () => {
    const { lead, alice, writer, reads } = await withPlan();
    await ask(writer, { reads });
    await decide(alice);
    await lead.ok.put("/fields/plan", { value: "v2" });
    expect(await statusIn(lead)).toBe("stale");
  });

  test("a commit cannot move a read and then approve it", async () => {
    const { lead, alice, writer } = await withPlan();
    await ask(writer, { reads: { open: 0 }, ops: [write("log", 1)] });
    await alice.ok.post("/commits", {
      ops: [write("open", 1), { op: "approval.decide", approval: "a", decision: "approve" }],
    });
    expect(await statusIn(lead)).toBe("stale");
    expect((await lead.get("/fields/log")).status).toBe(404);
  });

  test("a task waits for its approval, and again once that is stale", async () => {
    const { lead, alice, writer, reads } = await withPlan();
    await ask(writer, { reads });
    expect((await lead.ok.post("/tasks", { id: "t", approval: "a" })).status).toBe("blocked");
    await decide(alice);
    expect((await lead.ok.get("/tasks/t")).status).toBe("ready");
    await lead.ok.put("/fields/plan", { value: "v2" });
    expect((await writer.post("/tasks/t/claim")).status).toBe(409);
  });
});

describe("attached operations", () => {
  test("they apply once, in the approving commit, as the requester", async () => {
    const { lead, alice, bob, writer, reads } = await withPlan();
    await ask(writer, { reads, ops: [write("plan", "v2"), write("log", "shipped")] });
    expect((await lead.ok.get("/state")).fields).toEqual({ plan: "v1" });
    const replies = await Promise.all([decide(alice), decide(bob.via(await board.secondServer()))]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
    const { seq } = replies.find(({ status }) => status === 200).body;
    expect((await lead.ok.get("/state")).fields).toEqual({ plan: "v2", log: ["shipped"] });
    expect(await lead.ok.get("/fields/plan")).toMatchObject({ version: seq, updatedBy: "writer" });
    await writer.ok.put("/fields/plan", { value: "v3" });
    expect(await statusIn(lead)).toBe("approved");
    expect(await lead.ok.get("/audit/verify")).toMatchObject({ ok: true });
  });

  test.each([
    [{ reads: { "coordinator/x": 0 } }, 403, "forbidden"],
    [{ reads: { plan: 1 } }, 409, "stale_read"],
    [{ ops: [write("shared/x", 1)] }, 403, "forbidden"],
    [{ ops: [write("nowhere", 1)] }, 422, "unknown_field"],
    [{ ops: [write("log", 1), write("plan", "blind")] }, 428, "version_required"],
  ])("the requester must be able to do %j when asking", async (more, status, code) => {
    const { lead, writer } = await withPlan();
    expect(await ask(writer, more)).toMatchObject(refused(status, code));
    expect((await lead.ok.get("/state")).seq).toBe(2);
  });

  test("if the requester has lost the right, none applies and the approval is stale", async () => {
    const { lead, alice, writer } = await withPlan();
    await ask(writer, { ops: [write("open", 1), write("log", 1)] });
    await lead.ok.put("/spec", { fields: { ...fields, log: { write: ["alice"], reducer: "append" } } });
    expect((await decide(alice)).body).toMatchObject({
      status: "stale",
      staleBecause: { code: "forbidden", path: "log" },
    });
    expect((await lead.ok.get("/state")).fields).toEqual({ plan: "v1" });
  });

  test("the approver's own reads do not let the requester overwrite what it never saw", async () => {
    const { lead, alice, writer } = await withPlan();
    await ask(writer, { ops: [write("open", "old idea")] });
    const { version } = await lead.ok.put("/fields/open", { value: "newer" });
    expect((await decide(alice, "approve", { reads: { open: version } })).body.status).toBe("stale");
    expect((await lead.ok.get("/fields/open")).value).toBe("newer");
  });

  test("a rejection applies nothing", async () => {
    const { lead, alice, writer } = await withPlan();
    await ask(writer, { ops: [write("log", 1)] });
    await decide(alice, "reject");
    expect((await lead.get("/fields/log")).status).toBe(404);
  });

  test("a decider gets through a pause, with the operations; a requester does not", async () => {
    const { lead, alice, writer } = await withPlan();
    await ask(writer, { ops: [write("log", 1)] });
    await lead.ok.post("/status", { status: "paused" });
    expect(await ask(writer, { id: "b" })).toMatchObject(refused(409, "workflow_paused"));
    expect((await decide(alice)).body.status).toBe("approved");
    expect((await lead.ok.get("/fields/log")).value).toEqual([1]);
  });
});

test("an approver sees only what it may read, by every route", async () => {
  const { alice, writer } = await withPlan();
  const ops = [write("secret", "hunter2"), write("card", { pin: "pin-4242", name: "Ann" })];
  expect((await ask(writer, { reads: { secret: 0 }, ops })).body).toMatchObject({ ops, withheld: false });
  await ask(writer, { id: "b", reads: { secret: 0 } });
  const replies = [await alice.get("/approvals/a"), await decide(alice)];
  expect(replies[0].body).toMatchObject({
    withheld: true,
    ops: [write("card", { pin: "[redacted]", name: "Ann" })],
  });
  replies.push(await alice.get("/approvals"), await alice.get("/audit?after=1"));
  for (const { status, text } of replies) {
    expect(status).toBe(200);
    expect(text).not.toMatch(/secret|hunter2|pin-4242/);
  }
  expect((await writer.ok.get("/approvals/b")).staleBecause.path).toBe("secret");
});

test("a hidden write that makes an approval stale shows only that in the audit log", async () => {
  const { alice, writer } = await withPlan();
  await ask(writer, { reads: { secret: 0 } });
  const { seq } = await writer.ok.put("/fields/secret", { value: 1, reason: "private" });
  expect(await statusIn(alice)).toBe("stale");
  expect((await alice.all("/audit")).at(-1)).toEqual({
    seq,
    at: expect.any(String),
    ops: [{ op: "approval.stale", approval: "a", status: "stale", automatic: true }],
  });
  expect((await writer.all("/audit")).at(-1).ops.map(({ op }) => op)).toEqual(["write", "approval.stale"]);
});
