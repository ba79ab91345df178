import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { freshProject, ids, many, run, task, timeOf } from "./support.js";

const board = useBoard();
const chain = [task("a"), task("b", { dependsOn: ["a"] })];
const error = { message: "No such order" };

test("a dead end pauses a workflow, or fails it if the spec says so, and each is found", async () => {
  const { lead, start } = freshProject(board);
  const paused = await start("paused", { ops: chain });
  const failed = await start("failed", { onDeadEnd: "fail", ops: chain });
  await (await start("by-hand")).ok.post("/status", { status: "paused" });
  for (const workflow of [paused, failed]) await run(board, workflow, "a", { error });

  expect(await failed.ok.get()).toMatchObject({
    status: "failed",
    reason: expect.stringMatching(/"b" is blocked/),
  });
  expect(ids(await lead.all("/v1/workflows?status=failed"))).toEqual(["failed"]);
  expect(ids(await lead.all("/v1/workflows?pausedBy=neverRunnable"))).toEqual(["paused"]);
  expect(await lead.all("/v1/workflows?pausedBy=budget")).toEqual([]);
  expect(await lead.all("/v1/workflows?pausedBy=neverRunnable&status=running")).toEqual([]);
  expect(await lead.get("/v1/workflows?pausedBy=me")).toMatchObject(refused(400, "invalid_request"));

  await paused.ok.put("/spec", { onDeadEnd: "fail" });
  expect(ids(await lead.all("/v1/workflows?status=failed"))).toEqual(["failed", "paused"]);
  expect(await lead.all("/v1/workflows?pausedBy=neverRunnable")).toEqual([]);
});

test("filters by template, version, label and time combine", async () => {
  const { admin, lead, start } = freshProject(board);
  for (const name of ["refund", "survey"]) await admin.ok.put(`/v1/templates/${name}`, { spec: {} });
  await start("r1", { template: "refund", labels: { customer: "acme" } });
  await start("s1", { template: "survey", labels: { customer: "acme" } });
  await admin.ok.put("/v1/templates/refund", { spec: { goal: "Refund" } });
  board.advance(1);
  const middle = timeOf(board);
  await start("r2", { template: "refund" });
  await start("plain");
  const found = async (query) => ids(await lead.all(`/v1/workflows?limit=1&${query}`));
  expect(await found("template=refund")).toEqual(["r2", "r1"]);
  expect(await found("template=refund&templateVersion=1")).toEqual(["r1"]);
  expect(await found("templateVersion=1")).toEqual(["s1", "r1"]);
  expect(await found("template=refund&label=customer%3Dacme&status=running")).toEqual(["r1"]);
  expect(await found(`since=${middle}`)).toEqual(["plain", "r2"]);
  expect(await found(`until=${middle}`)).toEqual(["s1", "r1"]);
  expect(await found("until=1960-01-01T00:00:00Z")).toEqual([]);
});

test("a search finds any part of an id, a goal or a label, in any case and script", async () => {
  const { lead, start } = freshProject(board);
  const filler = (length) => "lorem ".repeat(length / 6);
  const goals = {
    plain: "Refund ORDER 17, 100% of it",
    scripts: "Вернуть ДЕНЬГИ 退款申请 😀ok İzmir",
    controls: "line one\nline\x1ftwo\0 \ud800",
    pieces: `${filler(396)}${"x".repeat(199)}y ${filler(3000)}the end`,
    long: `${filler(9000)}far away`,
  };
  for (const [id, goal] of Object.entries(goals)) await start(id, { goal });
  await start("Tagged", { labels: { Customer: "Acme" } });
  await freshProject(board).start("foreign", { goal: goals.plain });
  // Newer ones that never match, so that the search turns to its index.
  for (const id of many(3, (n) => `n${n}`)) await start(id);
  const searches = {
    "der 17, 100%": ["plain"],
    "1_": [],
    "уть деньги": ["scripts"],
    退款: ["scripts"],
    款申请: ["scripts"],
    "😀OK İZ": ["scripts"],
    "one\nLINE\x1ft": ["controls"],
    "one line": [],
    [`${"x".repeat(199)}y`]: ["pieces"],
    "the end": ["pieces"],
    "far away": ["long"],
    "lorem ": ["long", "pieces"],
    "omer=ACM": ["Tagged"],
    tagg: ["Tagged"],
    "tagged customer": [],
  };
  const found = async (text) =>
    ids(await lead.all(`/v1/workflows?limit=1&search=${encodeURIComponent(text)}`));
  for (const [text, expected] of Object.entries(searches)) expect(await found(text), text).toEqual(expected);

  await lead.in("plain").ok.put("/spec", { goal: "Exchange it" });
  expect([await found("refund"), await found("exchange")]).toEqual([[], ["plain"]]);
});
