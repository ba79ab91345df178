import { expect, onTestFinished, test } from "vitest";
import { queryLimits } from "../../src/kernel/limits.js";
import { refused, useBoard } from "../support/server.js";
import { freshProject, many, run, task, timeOf } from "./support.js";

const board = useBoard();
const error = { message: "Card declined" };
const none = { p50: null, p95: null };

async function refunds() {
  const project = freshProject(board);
  const spec = { autoComplete: true, ops: [task("check"), task("pay", { dependsOn: ["check"] })] };
  await project.admin.ok.put("/v1/templates/refund", { spec });
  for (const [id, customer, seconds, outcome] of [
    ["r1", "acme", 10, {}],
    ["r2", "acme", 20, {}],
    ["r3", "zeta", 90, { error }],
  ]) {
    const workflow = await project.start(id, { template: "refund", labels: { customer } });
    await run(board, workflow.as("ana"), "check", { seconds: 1, cost: { usd: 0.1 } });
    await run(board, workflow.as("bob"), "pay", { seconds, cost: { usd: 0.2, tokens: 5 }, ...outcome });
  }
  await project.start("other", { budgets: { usd: { limit: 5 } }, ops: [task("check")] });
  return project;
}

test("statistics sum outcomes, exact costs and durations by template, label, task and agent", async () => {
  const { lead } = await refunds();
  const stats = (query) => lead.all(`/v1/stats?limit=1&${query}`);
  const closed = { completed: 2, failed: 1 };
  const idle = {
    key: null,
    workflows: { running: 1 },
    tasks: { ready: 1 },
    spent: {},
    durationSeconds: none,
  };
  const row = (key, workflows, tasks, spent, p50, p95) => ({
    key,
    workflows,
    tasks,
    spent,
    durationSeconds: { p50, p95 },
  });
  expect(await stats("by=template")).toEqual([
    row("refund", closed, { completed: 5, failed: 1 }, { usd: 0.9, tokens: 15 }, 21, 91),
    idle,
  ]);
  expect(await stats("by=label:customer")).toEqual([
    row("acme", { completed: 2 }, { completed: 4 }, { usd: 0.6, tokens: 10 }, 11, 21),
    row("zeta", { failed: 1 }, { completed: 1, failed: 1 }, { usd: 0.3, tokens: 5 }, 91, 91),
    idle,
  ]);
  const pay = [closed, closed, { usd: 0.6, tokens: 15 }, 20, 90];
  expect(await stats("by=task")).toEqual([
    row("check", { ...closed, running: 1 }, { completed: 3, ready: 1 }, { usd: 0.3 }, 1, 1),
    row("pay", ...pay),
  ]);
  expect(await stats("by=agent")).toEqual([
    row("ana", closed, { completed: 3 }, { usd: 0.3 }, 1, 1),
    row("bob", ...pay),
    idle,
  ]);
  expect(await stats("status=completed&template=refund")).toEqual([
    row(null, { completed: 2 }, { completed: 4 }, { usd: 0.6, tokens: 10 }, 11, 21),
  ]);
  expect(await stats("label=nobody")).toEqual([]);
  for (const by of ["colour", "label:", "label"])
    expect(await lead.get(`/v1/stats?by=${by}`)).toMatchObject(refused(400, "invalid_request"));
});

test("a series has a row for each interval that has workflows, counted from `since` or in UTC", async () => {
  const { lead, start } = freshProject(board);
  board.now = Date.UTC(2031, 0, 1, 23);
  for (const [id, hours] of Object.entries({ a: 0, b: 2, c: 0, d: 48 })) {
    board.advance(hours * 3600);
    await start(id);
  }
  const series = async (query) =>
    (await lead.all(`/v1/stats?limit=2&${query}`)).map(
      ({ start, workflows }) => `${start.slice(8, 13)} ${workflows.running}`,
    );
  expect(await series("interval=day")).toEqual(["01T00 1", "02T00 2", "04T00 1"]);
  expect(await series(`interval=hour&until=${timeOf(board)}`)).toEqual(["01T23 1", "02T01 2"]);
  expect(await series("interval=day&since=2031-01-01T00:00:00-05:00")).toEqual(["01T05 3", "03T05 1"]);
});

test("a fork counts only what it spent itself", async () => {
  const { lead, start } = freshProject(board);
  const origin = await start("origin", { ops: [task("a"), task("b")] });
  await run(board, origin.as("ana"), "a", { cost: { usd: 1 } });
  await origin.ok.post("/fork", { id: "fork" });
  await run(board, lead.in("fork").as("bob"), "b", { cost: { usd: 0.5 } });
  const spent = async (query) =>
    (await lead.all(`/v1/stats?${query}`)).map((row) => [row.key, row.spent.usd]);
  expect(await spent("")).toEqual([[null, 1.5]]);
  expect(await spent("by=agent")).toEqual([
    ["ana", 1],
    ["bob", 0.5],
    [null, undefined],
  ]);
});

test("a workflow with many tasks is counted whole, and too many rows or workflows are refused", async () => {
  const { lead, start } = freshProject(board);
  const wide = await start("wide", { ops: many(100, (n) => task(`t${n}`)) });
  await wide.ok.post("/commits", { ops: many(50, (n) => task(`u${n}`)) });
  await start("second");
  expect(await lead.all("/v1/stats?by=task")).toHaveLength(150);

  const before = { ...queryLimits };
  onTestFinished(() => Object.assign(queryLimits, before));
  Object.assign(queryLimits, { statsRows: 149 });
  expect(await lead.get("/v1/stats?by=task")).toMatchObject(refused(413, "too_large"));
  Object.assign(queryLimits, { statsWorkflows: 1 });
  expect(await lead.get("/v1/stats")).toMatchObject(refused(413, "too_large"));
  expect(await lead.all("/v1/stats?search=wide")).toHaveLength(1);
});
