import { describe, expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { inSeconds, withTasks } from "./support.js";

const board = useBoard();
const fields = { "drafts/{task}/**": { write: ["{task}"] }, out: { write: ["*"] } };
const lost = refused(409, "lease_lost");

describe("a lease", () => {
  test("goes to one of many claimants, and only to an assignee", async () => {
    const { lead } = await withTasks(board, [{ id: "a", assignee: ["w*"] }]);
    expect(await lead.as("other").post("/tasks/a/claim")).toMatchObject(refused(403, "forbidden"));
    const replies = await Promise.all(
      Array.from({ length: 10 }, (_, n) => lead.as(`w${n}`).post("/tasks/a/claim")),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, ...Array(9).fill(409)]);
  });

  test("a slow holder's write, heartbeat and completion are refused, and the next fence is higher", async () => {
    const { task, claim } = await withTasks(board, [{ id: "t" }], { fields });
    const slow = await claim("t", "a", { leaseSeconds: 1 });
    board.advance(2);
    const next = await claim("t", "b");
    expect(next.lease.fence).toBeGreaterThan(slow.lease.fence);
    expect(await slow.fenced.put("/fields/drafts/t/x", { value: 1 })).toMatchObject(lost);
    expect(await slow.send("heartbeat")).toMatchObject(lost);
    expect(await slow.send("complete")).toMatchObject(lost);
    expect((await next.fenced.put("/fields/drafts/t/x", { value: 2 })).status).toBe(200);
    expect(await task("t")).toMatchObject({
      holder: "b",
      attempt: 2,
      errors: [{ cause: "leaseExpired", agent: "a" }],
    });
  });

  test("a heartbeat extends it and takes no seq", async () => {
    const { task, claim } = await withTasks(board, [{ id: "a" }]);
    const held = await claim("a", "worker", { leaseSeconds: 10 });
    board.advance(8);
    expect((await held.send("heartbeat")).body).toMatchObject({
      seq: held.seq,
      lease: { expiresAt: inSeconds(board, 10) },
    });
    board.advance(8);
    expect((await task("a")).status).toBe("running");
    board.advance(2);
    expect(await task("a")).toMatchObject({ status: "ready", holder: null });
  });

  test("needs its own token, from its own holder", async () => {
    const { lead, claim } = await withTasks(board, [{ id: "a" }, { id: "b" }]);
    const [a, b] = [await claim("a"), await claim("b")];
    expect(await a.send("complete", { token: undefined })).toMatchObject(refused(428, "lease_required"));
    expect(await a.send("complete", { token: b.token })).toMatchObject(lost);
    expect(await lead.post("/tasks/a/complete", { token: a.token })).toMatchObject(refused(403, "forbidden"));
    expect((await a.fenced.post("/tasks/a/complete")).status).toBe(200);
  });

  test("a retried claim gets the same token, which is not stored in the clear", async () => {
    const { lead } = await withTasks(board, [{ id: "a" }]);
    const claim = () => lead.ok.post("/tasks/a/claim", {}, { "idempotency-key": "claim-once" });
    const first = await claim();
    expect(await claim()).toEqual(first);
    const rows = await board.sql((session) =>
      session.query("SELECT reply FROM idempotency WHERE key = 'claim-once'"),
    );
    expect(rows[0].reply).not.toContain(first.lease.token);
  });
});

describe("completing", () => {
  test("writes outputs and charges a budget in one commit, or does nothing", async () => {
    const { lead, task, claim } = await withTasks(board, [{ id: "a" }], {
      fields,
      budgets: { usd: { limit: 1 } },
    });
    const held = await claim("a");
    const ops = (amount) => [
      { op: "write", path: "drafts/a/x", value: 1 },
      { op: "budget.spend", name: "usd", amount },
    ];
    expect(await held.send("complete", { ops: ops(2) })).toMatchObject(refused(409, "budget_exceeded"));
    expect((await lead.get("/fields/drafts/a/x")).status).toBe(404);
    expect(
      (await held.send("complete", { ops: [{ op: "write", pth: "out", value: 1 }] })).body.detail,
    ).toContain('"path"');
    const { seq } = (await held.send("complete", { ops: ops(1) })).body;
    expect(await task("a")).toMatchObject({ status: "completed", version: seq, finishedBy: "worker" });
    expect((await lead.ok.get("/fields/drafts/a/x")).version).toBe(seq);
    expect((await lead.ok.get("")).budgets).toMatchObject([{ name: "usd", remaining: 0 }]);
  });

  test("checks the result against the output schema, and the holder may try again", async () => {
    const { lead, claim } = await withTasks(board, [
      { id: "a", outputSchema: { type: "object", required: ["n"] } },
    ]);
    expect(await lead.post("/tasks", { id: "b", outputSchema: { type: "nope" } })).toMatchObject(
      refused(400, "invalid_request"),
    );
    const held = await claim("a");
    for (const result of [undefined, {}])
      expect(await held.send("complete", { result })).toMatchObject(refused(422, "schema_violation"));
    expect((await held.send("complete", { result: { n: 1 } })).status).toBe(200);
  });
});

describe("failing", () => {
  test("keeps each attempt's error, backs off twice as long each time, then gives up", async () => {
    const { lead, task, fail } = await withTasks(board, [{ id: "a", retryDelaySeconds: 10 }]);
    for (const seconds of [10, 20]) {
      expect(await fail("a", { error: { message: "no", tried: [seconds] } })).toMatchObject({
        blockedOn: "retry",
        retryAt: inSeconds(board, seconds),
      });
      board.advance(seconds - 1);
      expect(await lead.post("/tasks/a/claim")).toMatchObject(refused(409, "invalid_transition"));
      board.advance(1);
    }
    await fail("a");
    const errors = [
      { attempt: 1, tried: [10] },
      { attempt: 2, tried: [20] },
      { attempt: 3, message: "broke" },
    ];
    expect(await task("a")).toMatchObject({ status: "failed", errors });
    expect(await lead.all("/tasks/a/errors?limit=2")).toMatchObject(errors);
    expect(await lead.ok.post("/tasks/a/reopen", { feedback: "Try harder" })).toMatchObject({
      status: "ready",
      attempt: 0,
      feedback: "Try harder",
    });
    expect((await fail("a")).status).toBe("blocked");
  });

  test("an error that is not retryable ends the task, and a release costs no attempt", async () => {
    const { fail, release } = await withTasks(board, [{ id: "a" }, { id: "b", maxAttempts: 1 }]);
    expect((await fail("a", { error: { message: "no", retryable: false } })).status).toBe("failed");
    expect(await release("b")).toMatchObject({ status: "ready", errors: [] });
  });

  test("a task that kills its workers runs out of attempts", async () => {
    const { task, claim } = await withTasks(board, [{ id: "a", maxAttempts: 1 }]);
    await claim("a");
    board.advance(60);
    expect((await task("a")).status).toBe("failed");
  });

  test("a task out of attempts is escalated, once", async () => {
    const { lead, fail, claim } = await withTasks(board, [
      { id: "a", maxAttempts: 1, assignee: ["worker"], escalateTo: ["senior"] },
    ]);
    expect(await fail("a")).toMatchObject({ status: "ready", escalated: true, assignee: ["senior"] });
    expect(await lead.as("worker").post("/tasks/a/claim")).toMatchObject(refused(403, "forbidden"));
    expect((await (await claim("a", "senior")).send("fail", { error: "me neither" })).body.status).toBe(
      "failed",
    );
    expect(await lead.ok.post("/tasks/a/reopen")).toMatchObject({ escalated: false, assignee: ["worker"] });
  });

  test("a deadline ends the lease, and escalates or fails the task", async () => {
    const deadline = inSeconds(board, 30);
    const { lead, task, claim } = await withTasks(board, [
      { id: "a", deadline, escalateTo: ["senior"] },
      { id: "b", deadline },
    ]);
    const held = await claim("a");
    board.advance(30);
    expect(await held.send("complete")).toMatchObject(lost);
    expect(await task("a")).toMatchObject({ status: "ready", assignee: ["senior"] });
    expect(await task("b")).toMatchObject({ status: "failed", errors: [{ cause: "deadline" }] });
    await lead.ok.post("/tasks/b/reopen");
    expect((await task("b")).status).toBe("ready");
  });
});

describe("a handoff", () => {
  const offer = {
    to: "analyst",
    summary: "Half done",
    openQuestions: ["Why?"],
    references: ["out", "https://example.com/a"],
  };

  async function offered() {
    const work = await withTasks(board, [{ id: "a", assignee: ["worker"] }], { fields });
    const held = await work.claim("a");
    await held.send("handoff", { ...offer, references: [...offer.references, "coordinator/hidden"] });
    const waiting = (agent) => board.admin.as(agent).all(`/v1/attention?workflow=${work.lead.id}`);
    return { ...work, held, waiting, analyst: work.lead.as("analyst") };
  }

  test("moves the task only on acceptance, and the old token dies with it", async () => {
    const { lead, held, analyst, waiting } = await offered();
    expect(await waiting("analyst")).toMatchObject([
      { kind: "handoff", id: "a", from: "worker", summary: "Half done" },
    ]);
    expect(await waiting("other")).toEqual([]);
    expect((await held.send("heartbeat")).status).toBe(200);
    expect(await lead.as("other").post("/tasks/a/handoff/accept")).toMatchObject(refused(403, "forbidden"));
    const { task, lease } = await analyst.ok.post("/tasks/a/handoff/accept");
    expect(task).toMatchObject({
      holder: "analyst",
      attempt: 1,
      handoff: { ...offer, to: ["analyst"], status: "accepted" },
    });
    expect(lease.fence).toBeGreaterThan(held.lease.fence);
    expect(await held.send("complete")).toMatchObject(lost);
    expect(await waiting("analyst")).toEqual([]);
    expect((await analyst.post("/tasks/a/complete", { token: lease.token })).status).toBe(200);
  });

  test("leaves the task with its sender when declined", async () => {
    const { held, analyst } = await offered();
    expect(await analyst.ok.post("/tasks/a/handoff/decline", { reason: "Busy" })).toMatchObject({
      holder: "worker",
      handoff: { status: "declined", reason: "Busy" },
    });
    expect(await analyst.post("/tasks/a/handoff/accept")).toMatchObject(refused(409, "invalid_transition"));
    expect(await held.send("handoff", { ...offer, to: "worker" })).toMatchObject(
      refused(400, "invalid_request"),
    );
    expect((await held.send("complete")).status).toBe(200);
  });

  test("ends with the sender's lease", async () => {
    const { analyst, waiting } = await offered();
    board.advance(60);
    expect(await waiting("analyst")).toEqual([]);
    expect(await analyst.post("/tasks/a/handoff/accept")).toMatchObject(refused(409, "invalid_transition"));
  });
});
