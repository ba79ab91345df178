import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { withTasks } from "./support.js";

const board = useBoard();
const spec = {
  fields: { "*": { write: ["*"], onConflict: "overwrite" } },
  ops: [{ op: "write", path: "f", value: 1 }],
};
const writing = (path) => ({ ops: [{ op: "write", path, value: "mine" }] });

test("completing on moved inputs is refused, naming them, unless that is accepted", async () => {
  const { claim, write } = await withTasks(board, [{ id: "a", inputs: ["f", "absent", "still"] }], spec);
  const held = await claim("a");
  expect(held.inputs).toEqual({ f: { value: 1, version: 1 }, absent: { version: 0 }, still: { version: 0 } });
  await write("f", 2);
  await write("absent", 1);
  expect((await held.send("heartbeat")).body.stale).toBe(true);
  expect(await held.send("complete")).toMatchObject(
    refused(409, "stale_inputs", { moved: [{ path: "f", readVersion: 1, version: 3 }, { path: "absent" }] }),
  );
  expect((await held.send("complete", { acceptStale: true })).body).toMatchObject({
    status: "completed",
    stale: true,
  });
});

test("a new claim pins afresh", async () => {
  const { claim, write, complete } = await withTasks(board, [{ id: "a", inputs: ["f"] }], spec);
  const held = await claim("a");
  await write("f", 2);
  await held.send("release");
  expect((await complete("a")).stale).toBe(false);
});

test("writes under the lease do not make the task stale", async () => {
  const { task, claim, write } = await withTasks(board, [{ id: "a", inputs: ["f"] }], spec);
  const held = await claim("a");
  await held.fenced.ok.put("/fields/f", { value: 2 });
  expect((await held.send("complete", writing("f"))).status).toBe(200);
  expect((await task("a")).stale).toBe(false);
  await write("f", 3);
  expect((await task("a")).stale).toBe(true);
});

test("the holder's own write does not hide another's", async () => {
  const { claim, write } = await withTasks(board, [{ id: "a", inputs: ["f"] }], spec);
  const held = await claim("a");
  await write("f", 2);
  await held.fenced.ok.put("/fields/f", { value: 3 });
  expect(await held.send("complete")).toMatchObject(refused(409, "stale_inputs"));
});

test("staleness spreads through dependencies and through outputs, in the commit that causes it", async () => {
  const tasks = [
    { id: "a", inputs: ["f"] },
    { id: "b", dependsOn: ["a"] },
    { id: "c", inputs: ["g"] },
    { id: "d", dependsOn: ["c"] },
    { id: "apart", inputs: ["h"] },
  ];
  const { lead, task, complete, write } = await withTasks(board, tasks, spec);
  await complete("a", writing("g"));
  for (const id of ["b", "c", "apart"]) await complete(id);
  const { seq } = await write("f", 2);
  expect(await lead.all("/tasks?stale=true")).toMatchObject([
    { id: "a", status: "completed", version: seq, staleBecause: [{ path: "f", seq }] },
    { id: "b", staleBecause: [{ task: "a" }] },
    { id: "c", staleBecause: [{ task: "a" }] },
  ]);
  expect(await complete("d")).toMatchObject({ stale: true, staleBecause: [{ task: "c" }] });
  expect((await lead.ok.get(`/tasks/a?at=${seq - 1}`)).stale).toBe(false);
  await lead.ok.post("/tasks/a/reopen");
  await complete("a");
  expect((await task("a")).stale).toBe(false);
  expect((await lead.ok.get("")).progress.stale).toBe(3);
});

test("reopening a dependency blocks, bars or marks each dependant", async () => {
  const dependants = ["waits", "runs", "done"].map((id) => ({ id, dependsOn: ["a"] }));
  const { lead, task, claim, complete } = await withTasks(board, [{ id: "a" }, ...dependants]);
  await complete("a", { result: 1 });
  await complete("done");
  const held = await claim("runs");
  expect((await lead.ok.post("/tasks/a/reopen")).result).toBe(null);
  expect((await task("waits")).status).toBe("blocked");
  expect((await task("done")).stale).toBe(true);
  await complete("a", { result: 2 });
  expect(await held.send("complete")).toMatchObject(refused(409, "stale_inputs", { reopened: ["a"] }));
});
