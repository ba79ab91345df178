import { describe, expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { creating, withTasks } from "./support.js";

const board = useBoard();

describe("the graph", () => {
  test("tasks of one commit name each other in any order, and results flow to dependants", async () => {
    const { task, claim, complete, statuses } = await withTasks(board, [
      { id: "c", dependsOn: ["a", "b", "a"] },
      { id: "a" },
      { id: "b" },
    ]);
    await complete("a", { result: { n: 1 } });
    expect(await task("c")).toMatchObject({
      status: "blocked",
      blockers: [{ reason: "dependency", task: "b", status: "ready" }],
    });
    await complete("b");
    expect(await statuses()).toEqual({ a: "completed", b: "completed", c: "ready" });
    expect((await claim("c")).dependencies).toEqual({ a: { n: 1 }, b: null });
  });

  test("cycles and unknown tasks are refused, and nothing is created", async () => {
    const { lead, statuses } = await withTasks(board, [
      { id: "a" },
      { id: "b", dependsOn: ["a"] },
      { id: "c", dependsOn: ["b"] },
    ]);
    const commit = (tasks) => lead.post("/commits", { ops: creating(tasks) });
    const cycle = refused(422, "dependency_cycle");
    expect(await commit([{ id: "x", dependsOn: ["x"] }])).toMatchObject(cycle);
    expect(
      await commit([
        { id: "x", dependsOn: ["y"] },
        { id: "y", dependsOn: ["x"] },
      ]),
    ).toMatchObject(cycle);
    expect(
      await commit([
        { id: "x", parent: "y" },
        { id: "y", parent: "x" },
      ]),
    ).toMatchObject(cycle);
    expect(await lead.patch("/tasks/a", { dependsOn: ["c"] })).toMatchObject(
      refused(422, "dependency_cycle", { cycle: ["a", "c", "b", "a"] }),
    );
    expect(await commit([{ id: "x" }, { id: "y", dependsOn: ["typo"] }])).toMatchObject(
      refused(400, "invalid_request", { opIndex: 1 }),
    );
    expect(await commit([{ id: "a" }])).toMatchObject(refused(409, "already_exists"));
    expect(await statuses()).toEqual({ a: "ready", b: "blocked", c: "blocked" });
  });

  test("a failed dependency does to each dependant what its policy says", async () => {
    const dependants = ["block", "cancel", "fail", "proceed"].map((id) => ({
      id,
      dependsOn: ["a"],
      onDependencyFailure: id,
    }));
    const { lead, task, fail, statuses } = await withTasks(board, [
      { id: "a", maxAttempts: 1 },
      ...dependants,
      { id: "next", dependsOn: ["a", "cancel"], onDependencyFailure: "cancel" },
    ]);
    await fail("a");
    expect(await statuses()).toEqual({
      a: "failed",
      block: "blocked",
      cancel: "cancelled",
      fail: "failed",
      proceed: "ready",
      next: "cancelled",
    });
    expect((await task("block")).blockers).toMatchObject([
      { reason: "failedDependency", task: "a", status: "failed" },
    ]);
    await lead.ok.post("/tasks/a/reopen");
    expect(await task("block")).toMatchObject({ blockedOn: "dependency" });
    expect(await task("proceed")).toMatchObject({ status: "blocked" });
  });

  test("a cancellation runs down a chain of 1,000 tasks", { timeout: 120_000 }, async () => {
    const chain = Array.from({ length: 1000 }, (_, n) => ({
      id: `t${n}`,
      dependsOn: n ? [`t${n - 1}`] : [],
      onDependencyFailure: "cancel",
    }));
    const { lead } = await withTasks(board, chain);
    await lead.ok.post("/tasks/t0/cancel");
    expect((await lead.ok.get("")).progress).toMatchObject({ total: 1000, cancelled: 1000, blocked: 0 });
  });

  test("a replan changes what it names, clears with null, and honours versions", async () => {
    const { lead, task, claim } = await withTasks(board, [
      { id: "a" },
      { id: "b", title: "B", dependsOn: ["a"], assignee: ["x"] },
    ]);
    const { version } = await task("b");
    expect(
      await lead.ok.patch("/tasks/b", { dependsOn: null, assignee: null, priority: 50, ifVersion: version }),
    ).toMatchObject({ status: "ready", title: "B", assignee: ["*"], priority: 50 });
    expect(await lead.patch("/tasks/b", { title: "C" }, { "if-match": `"${version}"` })).toMatchObject(
      refused(412, "version_conflict"),
    );
    await claim("b");
    expect(await lead.patch("/tasks/b", { title: "C" })).toMatchObject(
      refused(409, "invalid_transition", {
        currentStatus: "running",
        allowed: expect.arrayContaining(["cancel"]),
      }),
    );
  });

  test("only coordinators and task managers plan", async () => {
    const { lead } = await withTasks(board, [{ id: "a" }], { taskManagers: ["planner"] });
    const other = lead.as("other");
    for (const reply of [
      other.post("/tasks", { id: "b" }),
      other.patch("/tasks/a", {}),
      other.post("/tasks/a/cancel"),
      other.post("/tasks/a/reopen"),
    ])
      expect(await reply).toMatchObject(refused(403, "forbidden"));
    expect((await lead.as("planner").post("/tasks", { id: "b" })).status).toBe(201);
  });

  test("a holder creates subtasks and waits for them", async () => {
    const { lead, claim, complete } = await withTasks(board, [{ id: "a" }, { id: "other" }]);
    const held = await claim("a");
    await held.fenced.ok.post("/tasks", { id: "sub", parent: "a" });
    expect(await held.fenced.post("/tasks", { id: "x", parent: "other" })).toMatchObject(
      refused(403, "forbidden"),
    );
    expect(await held.send("release", { waitFor: ["other"] })).toMatchObject(refused(403, "forbidden"));
    expect((await held.send("release", { waitFor: ["sub"] })).body.status).toBe("blocked");
    await complete("sub", { result: 7 });
    expect((await claim("a")).dependencies).toEqual({ sub: 7 });
    expect(await lead.all("/tasks?parent=a")).toMatchObject([{ id: "sub" }]);
  });

  test("cancelling ends the lease and the unfinished subtasks", async () => {
    const { lead, claim, complete, statuses } = await withTasks(board, [
      { id: "a" },
      { id: "b", parent: "a" },
      { id: "c", parent: "b" },
    ]);
    await complete("b");
    const held = await claim("a");
    await lead.ok.post("/tasks/a/cancel");
    expect(await statuses()).toEqual({ a: "cancelled", b: "completed", c: "cancelled" });
    expect(await held.send("complete")).toMatchObject(
      refused(409, "lease_lost", { currentStatus: "cancelled" }),
    );
  });

  test("a task's budgets are set with it", async () => {
    const { lead } = await withTasks(board, [{ id: "a", budgets: { usd: { limit: 1 } } }], {
      budgets: { usd: { limit: 9 } },
    });
    expect(await lead.post("/budgets/usd/spend", { amount: 2, task: "a" })).toMatchObject(
      refused(409, "budget_exceeded"),
    );
  });
});

describe("reading tasks", () => {
  test("any text and number comes back as it was written", async () => {
    const { lead, claim } = await withTasks(board, []);
    await lead.ok.post(
      "/tasks",
      '{"id":"__proto__","title":"x\\u0000\\ud83e","input":{"id":9007199254740993}}',
    );
    const { text, body } = await lead.get("/tasks/__proto__");
    expect(body.title).toBe("x\0\ud83e");
    expect(text).toContain("9007199254740993");
    const held = await claim("__proto__");
    expect((await held.send("fail", { error: { message: "\0" } })).body.errors[0].message).toBe("\0");
  });

  test("`at` gives tasks as they were", async () => {
    const { lead, complete } = await withTasks(board, [{ id: "a" }]);
    await complete("a", { result: 1 });
    expect(await lead.ok.get("/tasks/a?at=2")).toMatchObject({
      status: "running",
      holder: "worker",
      result: null,
      version: 2,
    });
    expect(await lead.all("/tasks?at=1&status=ready")).toMatchObject([{ id: "a", attempt: 0 }]);
    expect(await lead.all("/tasks?status=ready")).toEqual([]);
  });

  test("listings page by status, and an outline leaves the payloads out", async () => {
    const ids = ["a", "a0", "a1", "b", "c"];
    const { lead } = await withTasks(board, [
      ...ids.map((id) => ({ id, input: "large" })),
      { id: "a00", dependsOn: ["a"] },
    ]);
    expect((await lead.all("/tasks?status=ready&limit=2")).map(({ id }) => id)).toEqual(ids);
    const outline = await lead.get("/tasks?details=false");
    expect(outline.text).not.toContain("large");
    expect(outline.body.items[2]).toMatchObject({ id: "a00", dependsOn: ["a"], blockedOn: "dependency" });
  });

  test("the audit log shows each transition under its task", async () => {
    const { lead, complete } = await withTasks(board, [{ id: "a" }, { id: "b", dependsOn: ["a"] }]);
    await complete("a", { result: 5 });
    const entries = await lead.all("/audit?task=a&after=1");
    expect(entries).toMatchObject([
      { task: "a", ops: [{ op: "task.claim", holder: "worker", fence: 2 }] },
      {
        fence: 2,
        ops: [
          { op: "task.complete", result: 5 },
          { op: "task.ready", task: "b" },
        ],
      },
    ]);
    expect((await lead.ok.get("/audit/verify")).ok).toBe(true);
  });
});
