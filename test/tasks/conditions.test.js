import { describe, expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { withTasks } from "./support.js";

const board = useBoard();
const fields = {
  f: {},
  list: { reducer: "append", compactAfter: 2 },
  secret: { read: ["lead"] },
  masked: { redact: [{ pointer: "/key", except: ["lead"] }] },
};

describe("`when`", () => {
  test.each([
    [{ path: "f", exists: true }, [], 0],
    [{ path: "f", equals: { a: 1, b: 2 } }, [{ a: 1 }], { b: 2, a: 1 }],
    [{ path: "f", equals: null }, [0], null],
    [{ path: "f", minItems: 2 }, ["ab", [1]], [1, 2]],
    [{ path: "list", minItems: 2 }, [1], 2],
    [{ path: "list", equals: [1, 2] }, [1], 2],
    [{ path: "list", needsCompaction: true }, [1, 2], 3],
  ])("%j holds only after the last write", async (condition, early, last) => {
    const { task, write } = await withTasks(board, [{ id: "a", when: [condition] }], { fields });
    for (const value of early) await write(condition.path, value);
    expect(await task("a")).toMatchObject({
      status: "blocked",
      when: [condition],
      blockers: [{ path: condition.path }],
    });
    await write(condition.path, last);
    expect((await task("a")).status).toBe("ready");
  });

  test("a task is blocked again when its field expires", async () => {
    const { lead, task } = await withTasks(board, [{ id: "a", when: [{ path: "f", exists: true }] }], {
      fields,
    });
    await lead.ok.put("/fields/f", { value: 1, ttlSeconds: 5 });
    board.advance(6);
    expect((await task("a")).status).toBe("blocked");
  });

  test("a lower compactAfter in the spec readies the task", async () => {
    const { lead, task, write } = await withTasks(
      board,
      [{ id: "a", when: [{ path: "list", needsCompaction: true }] }],
      { fields },
    );
    await write("list", [1, 2]);
    await lead.ok.put("/spec", { fields: { list: { reducer: "append", compactAfter: 1 } } });
    expect((await task("a")).status).toBe("ready");
  });

  test("an artifact can be waited for, and pinned", async () => {
    const { lead, claim } = await withTasks(board, [
      { id: "a", when: [{ path: "artifact:r", exists: true }], inputs: ["artifact:r"] },
    ]);
    const { version } = await lead.ok.put("/artifacts/r", "one");
    const held = await claim("a");
    expect(held.inputs).toMatchObject({ "artifact:r": { version } });
    await lead.ok.put("/artifacts/r", "two");
    expect(await held.send("complete")).toMatchObject(refused(409, "stale_inputs", { path: "artifact:r" }));
  });

  test("a condition that could never be judged is refused", async () => {
    const { lead } = await withTasks(board, [], { fields });
    const create = (condition) => lead.post("/tasks", { id: "a", when: [condition] });
    expect(await create({ path: "f" })).toMatchObject(refused(400, "invalid_request"));
    expect(await create({ path: "f", needsCompaction: true })).toMatchObject(refused(400, "invalid_request"));
    expect(await create({ path: "artifact:r", equals: 1 })).toMatchObject(refused(400, "invalid_request"));
    expect(await create({ path: "typo", exists: true })).toMatchObject(refused(422, "unknown_field"));
  });
});

describe("an approval", () => {
  async function gated(decision) {
    const work = await withTasks(board, [{ id: "a", approval: "go" }]);
    const { lead } = work;
    expect(await lead.post("/tasks/a/claim")).toMatchObject(refused(409, "approval_required"));
    await lead.ok.post("/approvals", { id: "go", title: "Go?", approvers: ["boss"] });
    expect(await lead.ok.get("")).toMatchObject({ status: "running", attention: ["approvals"] });
    await (await board.agent("boss")).in(lead.id).ok.post("/approvals/go/decision", { decision });
    return work;
  }

  test("readies the task once granted", async () => {
    expect((await (await gated("approve")).task("a")).status).toBe("ready");
  });

  test("leaves it stuck once rejected", async () => {
    const { lead, task } = await gated("reject");
    expect((await task("a")).blockers).toMatchObject([{ reason: "refusedApproval", status: "rejected" }]);
    expect(await lead.ok.get("")).toMatchObject({ status: "paused", pausedBy: "neverRunnable" });
  });
});

describe("what an agent may not read", () => {
  test("cannot be its condition or its input", async () => {
    const { lead } = await withTasks(board, [], { fields, taskManagers: ["planner"] });
    for (const plan of [
      { when: [{ path: "secret", exists: true }] },
      { when: [{ path: "masked", equals: { key: 1 } }] },
      { inputs: ["secret"] },
    ])
      expect(await lead.as("planner").post("/tasks", { id: "a", ...plan })).toMatchObject(
        refused(403, "forbidden"),
      );
  });

  test("shows in no task, blocker, claim, cause or audit entry", async () => {
    const plan = {
      id: "a",
      when: [
        { path: "secret", equals: "hunter2" },
        { path: "masked", equals: { key: "hunter2" } },
      ],
      inputs: ["secret", "masked"],
    };
    const { lead, task, claim, write } = await withTasks(board, [plan], { fields });
    const worker = lead.as("worker");
    const expectNoLeak = async () => {
      const replies = await Promise.all([
        ...["", "/tasks", "/tasks/a", "/audit?after=1"].map((path) => worker.get(path)),
        worker.post("/tasks/a/claim", { dryRun: true }),
      ]);
      for (const { text } of replies) expect(text).not.toMatch(/secret|hunter2/);
    };
    await expectNoLeak();
    expect((await task("a", "worker")).blockers).toMatchObject([{ reason: "condition", hidden: true }]);
    await write("masked", { key: "hunter2" });
    await lead.ok.put("/fields/secret", { value: "hunter2", reason: "hunter2 it is" });
    await expectNoLeak();
    const held = await claim("a");
    expect(held.inputs).toEqual({ masked: { value: { key: "[redacted]" }, version: 2 } });
    await held.send("release");
    await (await claim("a", "lead")).send("complete");
    await write("secret", "other");
    await expectNoLeak();
    expect((await task("a", "worker")).staleBecause).toEqual([{ hidden: true }]);
    expect((await task("a")).staleBecause).toMatchObject([{ path: "secret" }]);
  });
});
