import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();

/** `a` and `b` are at version 2, written by `lead`. */
async function seeded(rule = {}) {
  const ops = ["a", "b"].map((path) => ({ op: "write", path, value: "old" }));
  const lead = await board.workflow({ fields: { "**": { write: ["*"], ...rule } } });
  await lead.ok.post("/commits", { ops });
  return lead;
}

test("a slow writer gets a conflict that shows the newer value, which stays", async () => {
  const lead = await seeded();
  await lead.as("quick").ok.put("/fields/a", { value: "new", ifVersion: 2 });
  expect(await lead.put("/fields/a", { value: "slow", ifVersion: 2 })).toMatchObject(
    refused(409, "version_conflict", { current: { version: 3, updatedBy: "quick", value: "new" } }),
  );
  expect((await lead.ok.get("/fields/a")).value).toBe("new");
});

test("200 quick writes, each with the version just returned, never conflict, whatever else changes", async () => {
  const lead = await seeded();
  let version = 2;
  for (let value = 0; value < 200; value++) {
    if (value % 50 === 0) await lead.ok.put("/fields/b", { value });
    ({ version } = await lead.ok.put("/fields/a", { value, ifVersion: version }));
  }
  expect(version).toBe(206);
});

test.each([
  [{}, "lead", {}, 200],
  [{}, "other", {}, 428],
  [{}, "other", { reads: { a: 2 } }, 200],
  [{}, "other", { ifVersion: 0 }, 409],
  [{ onConflict: "overwrite" }, "other", { ifVersion: 1 }, 200],
  [{ requireVersion: true }, "lead", {}, 428],
])("under %j, a write by %s with %j gets %i", async (rule, agent, members, status) => {
  const caller = (await seeded(rule)).as(agent);
  expect((await caller.put("/fields/a", { value: 1, ...members })).status).toBe(status);
});

test.each([
  ["a", { "if-match": '"2"' }, 200],
  ["a", { "if-match": '"1", "2"' }, 200],
  ["a", { "if-match": "*" }, 200],
  ["a", { "if-match": '"1"' }, 412],
  ["a", { "if-match": 'W/"2"' }, 412],
  ["a", { "if-none-match": "*" }, 412],
  ["fresh", { "if-none-match": "*" }, 200],
  ["fresh", { "if-match": "*" }, 412],
  ["a", { "if-match": "banana" }, 400],
  ["a", { "if-match": "" }, 400],
  ["a", { "if-none-match": '"1"' }, 400],
])("PUT on %s with %j gets %i", async (path, headers, status) => {
  const lead = await seeded();
  expect((await lead.put(`/fields/${path}`, { value: 1 }, headers)).status).toBe(status);
  expect((await lead.ok.get()).seq).toBe(status === 200 ? 3 : 2);
});

test("a precondition that is malformed, or that the route cannot check, is never ignored", async () => {
  const lead = await seeded();
  const stale = { "if-match": '"1"' };
  for (const reply of [
    await lead.put("/fields/a", { value: 1, ifVersion: "banana" }),
    await lead.put("/fields/a", { value: 1, ifVersion: 1.5 }),
    await lead.put("/fields/a?ifVersion=1", { value: 1 }),
    await lead.put("/fields/a", { value: 1, ifVersion: 2 }, stale),
    await lead.delete("/fields/a", { ifVersion: 1 }),
    await lead.delete("/fields/a?ifVersion="),
    await lead.post("/commits", { ops: [{ op: "write", path: "a", value: 1 }] }, stale),
    await lead.post("/status", { status: "failed" }, { "if-none-match": "*" }),
    await board.admin.in(lead.id).delete("", undefined, stale),
  ])
    expect(reply).toMatchObject(refused(400, "invalid_request"));
  expect((await lead.ok.get()).seq).toBe(2);
});

test("a read gives an ETag, and 304 while it holds", async () => {
  const lead = await seeded();
  const etag = (await lead.get("/fields/a")).headers.get("etag");
  expect(etag).toBe('"2"');
  expect((await lead.get("/fields/a", undefined, { "if-none-match": etag })).status).toBe(304);
  await lead.ok.put("/fields/a", { value: 1 });
  expect((await lead.get("/fields/a", undefined, { "if-none-match": etag })).status).toBe(200);
});

test.each([
  [{ reads: { a: 2, absent: 0 } }, undefined],
  [{ reads: { a: 2, "team/red/x": 0 } }, "team/red/x"],
  [{ reads: { b: 2 } }, "b"],
  [{ unchangedSince: { seq: 4 } }, undefined],
  [{ unchangedSince: { seq: 3 } }, "b"],
  [{ unchangedSince: { seq: 2, prefix: "team/red" } }, "team/red/x"],
  [{ unchangedSince: { seq: 2, prefix: "team/re" } }, undefined],
])("after a creation and a deletion, %j is stale at %s", async (condition, path) => {
  const lead = await seeded();
  await lead.ok.put("/fields/team/red/x", { value: 1 });
  await lead.ok.delete("/fields/b");
  expect(await lead.put("/fields/a", { value: 1, ...condition })).toMatchObject(
    path ? refused(409, "stale_read", { path }) : { status: 200 },
  );
});

test("one old version refuses the whole commit, and leaves no entry", async () => {
  const lead = await seeded();
  const ops = [
    { op: "write", path: "a", value: 1, ifVersion: 2 },
    { op: "write", path: "b", value: 1, ifVersion: 1 },
  ];
  expect(await lead.post("/commits", { ops })).toMatchObject(
    refused(409, "version_conflict", { opIndex: 1, path: "b" }),
  );
  expect(await lead.ok.get("/state")).toMatchObject({ seq: 2, fields: { a: "old", b: "old" } });
  expect(await lead.all("/audit")).toHaveLength(2);
});

test("a dry run checks everything, says that it was one, and stores nothing", async () => {
  const lead = await seeded();
  const run = (ifVersion) =>
    lead.post("/commits", { ops: [{ op: "delete", path: "a", ifVersion }], dryRun: true });
  expect((await run(2)).body).toMatchObject({ dryRun: true, results: [{ path: "a", version: 0 }] });
  expect(await run(1)).toMatchObject(refused(409, "version_conflict"));
  const put = await lead.put("/fields/a", { value: 1, dryRun: true });
  expect([put.body.dryRun, put.headers.get("etag")]).toEqual([true, null]);
  expect(await lead.ok.get("/state")).toMatchObject({ seq: 2, fields: { a: "old" } });
  expect(await lead.all("/refusals")).toEqual([]);
});
