import { expect, onTestFinished, test, vi } from "vitest";
import { BucketBlobs } from "../../src/store/blobs/bucket-blobs.js";
import { DatabaseBlobs } from "../../src/store/blobs/database-blobs.js";
import { Pipeline } from "../../src/store/writing/pipeline.js";
import { refused, useBoard } from "../support/server.js";

const board = useBoard();
const fields = { log: { write: ["*"], reducer: "append" }, note: { write: ["*"] } };
const forkOf = async (origin) => origin.in((await origin.ok.post("/fork", {})).id);

async function purge({ id }) {
  await board.admin.in(id).ok.delete("");
  await board.server.sweep();
}

test("a fork of a fork shows the first authors in fields, items and views", async () => {
  const lead = await board.workflow({ fields });
  const { seq } = await lead.as("a").ok.post("/fields/log", { value: 1 });
  await lead.as("b").ok.post("/fields/log", { value: 2 });
  await lead.as("c").ok.post("/compact", { path: "log", throughSeq: seq, summary: "s" });
  await lead.as("d").ok.put("/fields/note", { value: 3 });
  const fork = await forkOf(await forkOf(lead));
  expect((await fork.ok.get("/fields/note")).updatedBy).toBe("d");
  expect((await fork.all("/items/log")).map(({ agent }) => agent)).toEqual(["c", "b"]);
  const { text } = await fork.ok.post("/context", { maxTokens: 500 });
  for (const line of ['items (v1 by c): "s"', "item 2 (v1 by b): 2", "note (v1 by d): 3"])
    expect(text).toContain(line);
});

test("a fork's artifacts outlive a purge of its origin", async () => {
  const lead = await board.workflow();
  await lead.ok.put("/artifacts/report", "outlives");
  const fork = await forkOf(lead);
  await purge(lead);
  expect((await fork.get("/artifacts/report/content")).text).toBe("outlives");
});

test("a fork keeps what was spent, releases what was reserved, and honours no lease or grant of its origin", async () => {
  const lead = await board.workflow({ budgets: { usd: { limit: 10 } } });
  await lead.ok.post("/budgets/usd/spend", { amount: 3 });
  await lead.ok.post("/budgets/usd/reserve", { amount: 5 });
  await lead.ok.post("/grants", { agent: "a", pattern: "shared/x", access: "write", ttlSeconds: 60 });
  await lead.ok.post("/tasks", { id: "t", maxAttempts: 1 });
  const { token, fence } = (await lead.ok.post("/tasks/t/claim")).lease;
  await lead.ok.post("/approvals", { id: "ok", title: "t", approvers: ["a"] });
  await lead.ok.post("/tasks", { id: "gated", approval: "ok" });
  const fork = await forkOf(lead);

  expect(await fork.ok.post("/budgets/usd/spend", { amount: 7 })).toMatchObject({ spent: 10, remaining: 0 });
  expect(await fork.as("a").put("/fields/shared/x", { value: 1 })).toMatchObject(refused(403, "forbidden"));
  expect(await fork.post("/tasks/t/complete", { token })).toMatchObject(refused(409, "lease_lost"));
  expect((await fork.ok.post("/tasks/t/claim")).lease.fence).toBeGreaterThan(fence);
  expect((await fork.ok.get("/tasks/gated")).status).toBe("blocked");
  await fork.ok.post("/approvals", { id: "ok", title: "again", approvers: ["a"] });
  await (await board.agent("a")).in(fork.id).ok.post("/approvals/ok/decision", { decision: "approve" });
  expect((await fork.ok.get("/tasks/gated")).status).toBe("ready");
  await lead.ok.post("/tasks/t/complete", { token });
});

test("a fork whose origin is purged while it is being made is refused, and leaves nothing", async () => {
  const lead = await board.workflow();
  await lead.ok.put("/artifacts/report", "purged");
  const spy = vi.spyOn(Pipeline.prototype, "commit").mockImplementationOnce(async function (job) {
    await purge(lead);
    return this.commit(job);
  });
  onTestFinished(() => spy.mockRestore());
  expect(await lead.post("/fork", { id: "late" })).toMatchObject(refused(503, "unavailable"));
  expect((await lead.in("late").get("")).status).toBe(404);
});

test("an upload whose bytes are swept before its commit is refused, and can be sent again", async () => {
  const lead = await board.workflow();
  const { prototype } = board.options.artifactStore ? BucketBlobs : DatabaseBlobs;
  const spy = vi.spyOn(prototype, "write").mockImplementationOnce(async function (...given) {
    const held = await this.write(...given);
    board.advance(3600);
    await board.server.sweep();
    return held;
  });
  onTestFinished(() => spy.mockRestore());
  expect(await lead.put("/artifacts/a", "swept")).toMatchObject(refused(503, "unavailable"));
  expect(await lead.ok.put("/artifacts/a", "swept")).toMatchObject({ version: 2 });
});
