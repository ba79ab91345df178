import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { onPostgres, refused, useBoard } from "../support/server.js";

const board = useBoard();
const write = (path, value, more) => ({ op: "write", path, value, ...more });
const compact = (throughSeq, summary) => ({ op: "compact", path: "log", throughSeq, summary });
const fields = {
  log: { write: ["*"], reducer: "append" },
  set: { write: ["*"], reducer: "union" },
  note: { write: ["*"], onConflict: "queue" },
  id: { reducer: "once" },
};

async function start(spec) {
  const lead = await board.workflow({ fields, ...spec });
  const commit = async (...ops) => (await lead.ok.post("/commits", { ops })).seq;
  return { lead, commit, state: async () => (await lead.ok.get("/state")).fields };
}

test("a diff runs between checkpoints or commits, in pages, and shows only what is readable", async () => {
  const { lead, commit } = await start();
  await commit(write("note", 1), write("shared/gone", 1), write("shared/same", 1));
  await lead.ok.post("/checkpoints", { name: "cp" });
  await commit(write("note", 2), write("coordinator/x", 1), write("shared/same", 1), {
    op: "delete",
    path: "shared/gone",
  });
  expect(await lead.as("a").all("/diff?from=cp&limit=1")).toMatchObject([
    { path: "note", before: 1, after: 2 },
    { path: "shared/gone", change: "removed" },
  ]);
  expect(await lead.all("/checkpoints")).toMatchObject([{ name: "cp", seq: 3, specVersion: 1 }]);
});

test("a restore brings fields back, keeps once fields, and checks today's spec", async () => {
  const { lead, commit, state } = await start();
  const at = await commit(write("note", "old"), write("log", 1), write("set", 1));
  await commit(write("note", "new"), write("log", 2), write("set", 2), write("id", 7), write("shared/x", 1));
  expect(await lead.as("a").post("/restore", { at })).toMatchObject(refused(403, "forbidden"));
  expect(await lead.ok.post("/restore", { at })).toMatchObject({ changed: 4, skipped: [{ path: "id" }] });
  await commit(write("log", 3), write("set", [1, 2]), write("note", 5));
  expect(await state()).toEqual({ note: 5, log: [1, 3], set: [1, 2], id: 7 });
  await lead.ok.put("/spec", { fields: { ...fields, note: { schema: { type: "number" } } } });
  expect(await lead.post("/restore", { at })).toMatchObject(refused(422, "schema_violation"));
});

test("compaction keeps later items, and appends in its own commit", async () => {
  const { lead, commit, state } = await start();
  const first = await commit(write("log", [1, 2]));
  const second = await commit(write("log", 3));
  await commit(write("log", 4), compact(first, "s1"), write("log", 5));
  await commit(write("log", 6));
  expect((await state()).log).toEqual(["s1", 3, 4, 5, 6]);
  await commit(compact(second, "s2"));
  const items = await lead.all("/items/log?limit=1");
  expect(items.map(({ value }) => value)).toEqual(["s2", 4, 5, 6]);
  expect(items[0].summary).toEqual({ throughSeq: second, itemCount: 3 });
  expect(await lead.post("/commits", { ops: [compact(first, "late")] })).toMatchObject(
    refused(409, "version_conflict"),
  );
  expect((await lead.ok.get(`/fields/log?at=${second}`)).value).toEqual([1, 2, 3]);
});

test("a summary expires with the last item that it covers", async () => {
  const { commit, state } = await start({ fields: { log: { ...fields.log, itemTtlSeconds: 10 } } });
  const first = await commit(write("log", 1));
  board.advance(5);
  await commit(write("log", 2));
  await commit(compact(first, "s"));
  board.advance(5);
  expect((await state()).log).toEqual([2]);
  board.advance(5);
  expect((await state()).log).toEqual([]);
});

test("a fork keeps authors and proposals, frees running tasks and drops pending approvals", async () => {
  const { lead, commit } = await start();
  await commit(compact(await commit(write("log", 0), write("note", 1)), "s"));
  await lead.as("a").ok.post("/fields/log", { value: 1 });
  const { id } = await lead.as("b").ok.post("/proposals", { ops: [write("note", 2)], reason: "why" });
  await lead.ok.post("/approvals", { id: "ok", title: "t", approvers: ["a"] });
  await lead.ok.put("/artifacts/report?from=field:note@2", "bytes");
  for (const task of ["done", "busy"]) await lead.ok.post("/tasks", { id: task, inputs: ["note"] });
  await lead.ok.post("/tasks/done/complete", {
    token: (await lead.ok.post("/tasks/done/claim")).lease.token,
  });
  await lead.ok.post("/tasks/busy/claim");
  await lead.ok.post("/messages", { to: ["a"], type: "t", body: 1 });
  const { seq } = await lead.ok.post("/checkpoints", { name: "cp" });
  await commit(write("log", "later"));
  board.advance(1);
  await lead.ok.post("/fork", { id: "branch", checkpoint: "cp" });

  const fork = lead.in("branch");
  expect((await fork.ok.get("")).origin).toMatchObject({ workflow: lead.id, seq });
  expect(await lead.all("/forks")).toMatchObject([{ id: "branch" }]);
  await fork.ok.post("/messages", { to: ["a"], type: "t", body: 2 });
  expect(await fork.as("a").all("/inbox")).toMatchObject([{ body: 1 }, { body: 2 }]);
  await fork.as("b").ok.post("/fields/log", { value: 2 });
  expect(await fork.all("/items/log")).toMatchObject([
    { value: "s", agent: "lead" },
    { value: 1, agent: "a" },
    { value: 2, agent: "b" },
  ]);
  expect((await fork.get("/approvals/ok")).status).toBe(404);
  expect((await fork.get("/artifacts/report/content")).text).toBe("bytes");
  expect(await fork.ok.get("/tasks/done")).toMatchObject({ status: "completed", stale: false });
  await fork.ok.post("/tasks/busy/claim");
  await fork.ok.post(`/proposals/${id}/accept`);
  expect((await fork.ok.get("/tasks/done")).stale).toBe(true);
  expect((await fork.ok.get("/artifacts/report")).stale).toBe(true);
  expect((await fork.ok.get("/audit/verify")).ok).toBe(true);
});

test("an erased value is gone from everywhere, and the audit still verifies", async () => {
  const secret = "tell-no-one";
  const { lead, commit, state } = await start();
  const admin = board.admin.in(lead.id);
  const at = (
    await lead.ok.post("/commits", { ops: [write("note", secret), write("set", secret)], reason: secret })
  ).seq;
  const queued = await lead
    .as("a")
    .put("/fields/note", { value: secret, reason: secret }, { "idempotency-key": "k" });
  await lead.ok.post(`/proposals/${queued.body.proposal.id}/reject`, { reason: secret });
  await commit(write("shared/kept", 1));
  await lead.ok.post("/fork", { id: "copy" });
  expect(await lead.post("/erase", { path: "note" })).toMatchObject(refused(403, "forbidden"));
  expect(await admin.ok.post("/erase", { path: "note", keepForks: true })).toMatchObject({
    surviving: ["copy"],
  });
  for (const path of ["note", "set"])
    expect((await admin.ok.post("/erase", { path })).forks).toEqual(["copy"]);

  expect(await lead.ok.get(`/fields/note?at=${at}`)).toMatchObject({ erased: true });
  await lead.ok.post("/restore", { at });
  expect(await state()).toEqual({});
  for (const workflow of [admin, admin.in("copy")]) {
    expect((await workflow.ok.get("/audit/verify")).ok).toBe(true);
    for (const url of ["/audit", "/proposals", "/history/set"])
      expect((await workflow.get(url)).text).not.toContain(secret);
  }
  if (!onPostgres) return;
  const dump = execFileSync("pg_dump", [board.database.directUrl], { encoding: "utf8", maxBuffer: 2 ** 28 });
  expect(dump).toContain("shared/kept");
  expect(dump).not.toContain(secret);
});

test("a workflow is purged once retentionSeconds have passed since it closed", async () => {
  const { lead } = await start({ retentionSeconds: 60 });
  const statusAfter = async (seconds) => {
    board.advance(seconds);
    await board.server.sweep();
    return (await lead.get("")).status;
  };
  expect(await statusAfter(100)).toBe(200);
  await lead.ok.post("/status", { status: "completed" });
  expect(await statusAfter(59)).toBe(200);
  await lead.ok.post("/status", { status: "archived" });
  expect(await statusAfter(1)).toBe(404);
  expect(await board.admin.all("/v1/purges")).toContainEqual(
    expect.objectContaining({ id: lead.id, seq: expect.any(Number), agent: "system" }),
  );
});
