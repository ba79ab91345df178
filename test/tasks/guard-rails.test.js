import { describe, expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { inSeconds, withTasks } from "./support.js";

const board = useBoard();
const paused = refused(409, "workflow_paused");
const resume = (lead) => lead.ok.post("/status", { status: "running" });
const standing = (lead) => lead.ok.get("");

describe("maxSteps", () => {
  test("pauses once it is used up, lets holders finish, and yields only to a higher limit", async () => {
    const { lead, claim, release } = await withTasks(board, [{ id: "a" }, { id: "b" }], { maxSteps: 2 });
    await release("a");
    const held = await claim("a");
    expect(await standing(lead)).toMatchObject({
      status: "paused",
      pausedBy: "maxSteps",
      steps: 2,
      reason: expect.stringContaining("maxSteps"),
    });
    expect(await lead.post("/tasks/b/claim")).toMatchObject(paused);
    expect((await held.send("complete")).status).toBe(200);
    await resume(lead);
    expect(await lead.post("/tasks/b/claim")).toMatchObject(paused);
    expect((await standing(lead)).status).toBe("paused");
    await lead.ok.put("/spec", { maxSteps: 3 });
    await resume(lead);
    await claim("b");
    expect((await standing(lead)).pausedBy).toBeUndefined();
  });
});

test("the deadline pauses once, and can be moved", async () => {
  const lead = await board.workflow({ deadline: inSeconds(board, 10) });
  await lead.ok.put("/spec", { deadline: inSeconds(board, 20) });
  board.advance(10);
  expect((await standing(lead)).status).toBe("running");
  board.advance(10);
  expect(await standing(lead)).toMatchObject({
    status: "paused",
    pausedBy: "deadline",
    needsAttention: true,
  });
  await resume(lead);
  expect((await standing(lead)).status).toBe("running");
});

describe("a stall", () => {
  const spec = { stallAfterSteps: 2, fields: { f: { write: ["*"] } } };

  test("is steps in a row that change no field, and writing the same value is no change", async () => {
    const { lead, claim, release } = await withTasks(board, [{ id: "a" }], spec);
    const step = async (value) => {
      const held = await claim("a");
      await held.fenced.ok.put("/fields/f", { value });
      await held.send("release");
    };
    await release("a");
    await step(1);
    await release("a");
    expect((await standing(lead)).status).toBe("running");
    await step(1);
    expect(await standing(lead)).toMatchObject({ status: "paused", pausedBy: "stallAfterSteps" });
    await resume(lead);
    await release("a");
    expect((await standing(lead)).status).toBe("running");
  });

  test("is not many workers starting at once, nor a wait for a write", async () => {
    const { lead, claim } = await withTasks(
      board,
      ["a", "b", "c"].map((id) => ({ id })),
      spec,
    );
    for (const id of ["a", "b", "c"]) await claim(id);
    const waiting = await withTasks(
      board,
      [
        { id: "a", when: [{ path: "f", exists: true }] },
        { id: "b", dependsOn: ["a"] },
      ],
      spec,
    );
    for (const workflow of [lead, waiting.lead]) expect((await standing(workflow)).status).toBe("running");
  });

  test("is unfinished tasks that can never run, and ends when they can", async () => {
    const { lead, fail, complete } = await withTasks(board, [
      { id: "a", maxAttempts: 1 },
      { id: "z", dependsOn: ["a"] },
      { id: "c", dependsOn: ["z"] },
      { id: "d" },
    ]);
    await fail("a");
    expect((await standing(lead)).status).toBe("running");
    await complete("d");
    expect(await standing(lead)).toMatchObject({
      status: "paused",
      reason: expect.stringContaining('its dependency "a" is failed'),
      attention: ["guardRail", "failedTasks", "stuckTasks"],
      blockers: [{ task: "z" }, { task: "c" }],
    });
    await lead.ok.post("/tasks/a/reopen");
    expect((await standing(lead)).status).toBe("running");
  });

  test("does not end a pause that a coordinator took over", async () => {
    const { lead } = await withTasks(board, [{ id: "a" }, { id: "b", dependsOn: ["a"] }]);
    await lead.ok.post("/tasks/a/cancel");
    await lead.ok.post("/status", { status: "paused" });
    await lead.ok.post("/tasks/a/reopen");
    expect((await standing(lead)).status).toBe("paused");
  });
});

describe("autoComplete", () => {
  test("closes the workflow with its last task, unless that task adds another", async () => {
    const { lead, complete } = await withTasks(board, [{ id: "a" }], { autoComplete: true, maxSteps: 2 });
    await complete("a", { ops: [{ op: "task.create", id: "b", parent: "a" }] });
    expect((await standing(lead)).status).toBe("running");
    const { seq } = await complete("b");
    expect(await standing(lead)).toMatchObject({ status: "completed", seq, needsAttention: false });
  });

  test("closes it as failed if a task failed, and leaves one with no tasks open", async () => {
    const { lead, fail } = await withTasks(board, [{ id: "a", maxAttempts: 1 }], { autoComplete: true });
    await fail("a");
    expect((await standing(lead)).status).toBe("failed");
    expect((await standing(await board.workflow({ autoComplete: true }))).status).toBe("running");
  });
});

test("a listing shows each workflow's progress, budgets and need for attention", async () => {
  const { lead, complete } = await withTasks(board, [{ id: "a" }, { id: "b" }], {
    labels: ["row"],
    budgets: { usd: { limit: 2 } },
  });
  await complete("a");
  await lead.ok.post("/approvals", { id: "go", title: "Go?", approvers: ["boss"] });
  expect(await board.admin.all("/v1/workflows?label=row")).toMatchObject([
    {
      progress: { total: 2, completed: 1, ready: 1 },
      steps: 1,
      budgets: [{ remaining: 2 }],
      needsAttention: true,
    },
  ]);
});
