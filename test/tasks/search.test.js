import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { withTasks } from "./support.js";

const board = useBoard();
const ids = (items) => items.map(({ id }) => id);

test("tasks are found by id, title or holder, in any case, now and in the past", async () => {
  const { lead, claim } = await withTasks(board, [
    { id: "dig", title: "Öffne 100% of the well" },
    { id: "wall" },
    { id: "WELL-cap" },
  ]);
  await claim("wall", "maxwell");
  const found = async (query) => ids(await lead.all(`/tasks?${new URLSearchParams({ limit: 1, ...query })}`));
  expect(await found({ search: "Well" })).toEqual(["WELL-cap", "dig", "wall"]);
  expect(await found({ search: "well", at: 1 })).toEqual(["WELL-cap", "dig"]);
  expect(await found({ search: "well", status: "running" })).toEqual(["wall"]);
  expect(await found({ search: "öffne 100%" })).toEqual(["dig"]);
  expect(await found({ search: "w.ll" })).toEqual([]);
  expect(await lead.get(`/tasks?search=${"a".repeat(201)}`)).toMatchObject(refused(413, "too_large"));
});

test("tasks are listed by name, and by whether they were escalated", async () => {
  const { lead, fail } = await withTasks(board, [
    { id: "a" },
    { id: "b", maxAttempts: 1, escalateTo: ["lead"] },
    { id: "c" },
  ]);
  await fail("b");
  expect(ids(await lead.all("/tasks?task=c&task=none&task=a&task=c&limit=1"))).toEqual(["a", "c"]);
  expect(ids(await lead.all("/tasks?escalated=true"))).toEqual(["b"]);
  expect(ids(await lead.all("/tasks?escalated=false"))).toEqual(["a", "c"]);
});

test("a search of fields gives the same pages whether or not hidden fields match", async () => {
  const lead = await board.workflow({ agents: { ana: {} } });
  const write = (path) => lead.ok.put(`/fields/${path}`, { value: 1 });
  for (const path of ["shared/Price", "shared/name", "shared/prices/eu"]) await write(path);
  const pages = () =>
    Promise.all([1, 2].map((limit) => lead.as("ana").ok.get(`/fields?search=PRICE&limit=${limit}`)));
  const before = await pages();
  expect(before[1].items.map(({ path }) => path)).toEqual(["shared/Price", "shared/prices/eu"]);
  await write("coordinator/price");
  await write("agents/lead/price");
  expect(await pages()).toEqual(before);
  expect(await lead.all("/fields?search=price")).toHaveLength(4);
});

test("a cancel's dry run tells what the cancel then does to other tasks", async () => {
  const { lead, statuses } = await withTasks(board, [
    { id: "top" },
    { id: "part", parent: "top" },
    { id: "stuck", dependsOn: ["part"] },
    ...["cancel", "fail", "proceed"].map((id) => ({ id, dependsOn: ["top"], onDependencyFailure: id })),
    { id: "further", dependsOn: ["fail"], onDependencyFailure: "cancel" },
    { id: "apart" },
  ]);
  const { affected } = await lead.ok.post("/tasks/top/cancel", { dryRun: true });
  const told = Object.fromEntries(affected.items.map(({ task, status }) => [task, status]));
  const ended = { part: "cancelled", cancel: "cancelled", further: "cancelled", fail: "failed" };
  expect([told, affected.more]).toEqual([{ ...ended, stuck: "blocked", proceed: "ready" }, false]);
  expect(await lead.ok.post("/tasks/top/cancel", {})).not.toHaveProperty("affected");
  expect(await statuses()).toEqual({ ...told, top: "cancelled", apart: "ready" });
});

test("a dry run lists 100 affected tasks, and says that there are more", async () => {
  const parts = Array.from({ length: 101 }, (_, index) => ({ id: `part-${index}`, parent: "top" }));
  const { lead } = await withTasks(board, [{ id: "top" }, ...parts]);
  const { affected } = await lead.ok.post("/tasks/top/cancel", { dryRun: true });
  expect([affected.items.length, affected.more]).toEqual([100, true]);
});
