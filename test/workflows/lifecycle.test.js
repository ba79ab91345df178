import { expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const note = (caller, agent) => caller.as(agent).put(`/fields/agents/${agent}/note`, { value: 1 });
const ids = async (caller, query = "") => (await caller.all(`/v1/workflows?${query}`)).map(({ id }) => id);

test("creation applies its operations in commit 1, or leaves nothing", async () => {
  const create = (path) =>
    board.admin.post("/v1/workflows", { id: "seeded", ops: [{ op: "write", path, value: 1 }] });
  expect(await create("nowhere")).toMatchObject(refused(422, "unknown_field", { opIndex: 0 }));
  expect((await board.admin.in("seeded").get()).status).toBe(404);
  expect(await create("shared/a")).toMatchObject({ status: 201, body: { seq: 1, status: "running" } });
  expect((await board.admin.in("seeded").ok.get("/state")).versions).toEqual({ "shared/a": 1 });
  expect(await create("shared/a")).toMatchObject(refused(409, "already_exists"));
});

test("of ten creations of one id on two servers, one succeeds", async () => {
  const admins = [board.admin, board.admin.via(await board.secondServer())];
  const replies = await Promise.all(
    Array.from({ length: 10 }, (_, index) => admins[index % 2].post("/v1/workflows", { id: "raced" })),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([201, ...Array(9).fill(409)]);
});

test("a pause stops all but coordinators, and a close stops everyone", async () => {
  const lead = await board.workflow();
  expect(await lead.as("bob").post("/status", { status: "paused" })).toMatchObject(refused(403, "forbidden"));
  await lead.ok.post("/status", { status: "paused" });
  expect(await note(lead, "bob")).toMatchObject(refused(409, "workflow_paused"));
  expect((await note(lead, "lead")).status).toBe(200);
  await lead.ok.post("/status", { status: "running" });
  expect((await note(lead, "bob")).status).toBe(200);
  await lead.ok.post("/status", { status: "completed", outcome: { score: 1 } });
  expect(await note(lead, "lead")).toMatchObject(refused(409, "workflow_closed"));
  expect(await lead.post("/status", { status: "running" })).toMatchObject(refused(409, "invalid_transition"));
  await lead.ok.post("/status", { status: "archived" });
  expect(await lead.ok.get()).toMatchObject({ status: "archived", outcome: { score: 1 } });
});

test("the list is newest first, filtered, and holds only the caller's workflows", async () => {
  const admin = board.admin.with({ "stateboard-project": "listing" });
  for (const spec of [
    { id: "a", labels: ["x"] },
    { id: "b", agents: { bob: {} } },
    { id: "c", labels: { x: "1" } },
  ]) {
    board.advance(10);
    await admin.ok.post("/v1/workflows", spec);
  }
  await admin.in("a").ok.post("/status", { status: "failed" });
  expect(await ids(admin, "limit=1")).toEqual(["c", "b", "a"]);
  expect(await ids(admin, "label=x")).toEqual(["c", "a"]);
  expect(await ids(admin, "label=x=1")).toEqual(["c"]);
  expect(await ids(admin, "status=running")).toEqual(["c", "b"]);
  expect(await ids(admin, `since=${new Date(board.now).toISOString()}`)).toEqual(["c"]);
  expect(await ids(admin.as("eve"))).toEqual(["c", "a"]);
  expect(await admin.ok.delete("/v1/workflows?label=x")).toEqual({ purged: 2 });
  expect((await admin.delete("/v1/workflows")).status).toBe(400);
  expect(await ids(admin)).toEqual(["b"]);
});

test("a purge is recorded, leaves no value behind, and frees the id on every server", async () => {
  const lead = await board.workflow();
  const elsewhere = lead.via(await board.secondServer());
  await elsewhere.ok.put("/fields/shared/a", { value: "purge-me" });
  const { hash } = await lead.ok.get("/audit/verify");
  expect(await lead.delete()).toMatchObject(refused(403, "forbidden"));
  await board.admin.in(lead.id).ok.delete();
  expect((await board.admin.all("/v1/purges")).at(-1)).toMatchObject({ id: lead.id, seq: 2, hash });

  await board.workflow({ id: lead.id });
  expect(await elsewhere.ok.put("/fields/shared/a", { value: 1, ifVersion: 0 })).toMatchObject({ seq: 2 });
  const left = await board.sql((session) =>
    session.query(
      "SELECT value FROM (SELECT value FROM records UNION ALL SELECT value FROM revisions) v WHERE value LIKE '%purge-me%'",
    ),
  );
  expect(left).toEqual([]);
});

test("nothing crosses projects", async () => {
  const [red, blue] = await Promise.all(
    ["red", "blue"].map((project) => board.agent("boss", { project, admin: true })),
  );
  for (const [caller, value] of [
    [red, "red"],
    [blue, "blue"],
  ]) {
    const ops = [{ op: "write", path: "shared/a", value }];
    await caller.ok.post("/v1/workflows", { id: "same", ops }, { "idempotency-key": "same" });
    expect((await caller.in("same").ok.get("/fields/shared/a")).value).toBe(value);
  }
  await red.in("same").ok.delete();
  expect([await ids(red), await ids(blue)]).toEqual([[], ["same"]]);
  expect(await blue.all("/v1/purges")).toEqual([]);
  expect((await red.with({ "stateboard-project": "blue" }).in("same").get()).status).toBe(403);
});
