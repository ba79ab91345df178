import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createServer } from "../../src/server.js";
import { download, sha256 } from "../artifacts/support.js";
import { callerWith } from "../support/http.js";
import { useBoard } from "../support/server.js";

// `board` is on Postgres when the tests are given one; `embedded` never is, and has another audit key.
const board = useBoard();
let embedded;
beforeAll(async () => void (embedded = await createServer({ clock: () => board.now })));
afterAll(() => embedded.close());

const name = fc.constantFrom("a", "b", "c/d");
const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("x\0y", "ok\ud83e"));
const step = fc.oneof(
  fc.tuple(name, value).map(
    ([key, value]) =>
      (lead) =>
        lead.ok.put(`/fields/shared/${key}`, { value, reason: "why\0" }),
  ),
  value.map((value) => (lead) => lead.ok.post("/fields/set", { value: [value] })),
  name.map((key) => (lead) => lead.delete(`/fields/shared/${key}`)),
  fc.tuple(name, fc.nat(400_000)).map(([key, size]) => async (lead) => {
    const from = `field:shared/${key}@${(await lead.ok.get("/state")).versions[`shared/${key}`] ?? 0}`;
    await lead.ok.put(`/artifacts/${key}?from=${from}`, Buffer.alloc(size, String(size)));
  }),
);

async function everything(caller) {
  const state = await caller.ok.get("/state");
  const artifacts = [];
  for (const { name } of await caller.all("/artifacts")) {
    for (const { version } of await caller.all(`/artifacts/${name}/versions`)) {
      const { bytes } = await download(caller, `/artifacts/${name}/content?version=${version}`);
      artifacts.push(sha256(bytes), await caller.ok.get(`/artifacts/${name}/lineage?version=${version}`));
    }
  }
  const past = await Promise.all(
    Array.from({ length: state.seq }, (_, seq) => caller.ok.get(`/state?at=${seq + 1}`)),
  );
  return { state, past, artifacts, audit: await caller.all("/audit") };
}

async function move(from, admin) {
  const { id } = await admin.ok.post("/v1/imports", (await download(from, "/export")).bytes);
  return admin.as("lead").in(id);
}

test("random histories are equal after a move to another database, and back", async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 12 }), async (steps) => {
    const lead = await board.workflow({ fields: { set: { reducer: "union" } } });
    for (const run of steps) await run(lead);
    const original = await everything(lead);
    const moved = await move(lead, callerWith(embedded));
    expect(await everything(moved)).toEqual(original);
    await board.admin.in(lead.id).ok.delete("");
    await board.server.sweep();
    const back = await move(moved, board.admin);
    expect(await everything(back)).toEqual(original);
    for (const copy of [moved, back])
      expect(await copy.ok.get("/audit/verify")).toMatchObject({
        ok: true,
        importedThrough: original.state.seq,
      });
  });
  await fc.assert(property, { seed: 4, numRuns: 4, endOnFailure: true });
});

test("an imported workflow goes on: timers fire, unions hold and staleness spreads", async () => {
  const lead = await board.workflow({ fields: { set: { reducer: "union" } } });
  await lead.ok.put("/fields/shared/brief", { value: 1, ttlSeconds: 5 });
  await lead.ok.put("/artifacts/a?from=field:shared/brief@2", "a");
  await lead.ok.post("/fields/set", { value: [1] });
  const moved = await move(lead, callerWith(embedded));
  await moved.ok.post("/fields/set", { value: [1, 2] });
  board.advance(6);
  expect((await moved.ok.get("/state")).fields).toEqual({ set: [1, 2] });
  expect((await moved.ok.get("/artifacts/a")).stale).toBe(true);
  expect((await moved.ok.get("/audit/verify")).ok).toBe(true);
});

test("a running task keeps its lease, and still expires", async () => {
  const lead = await board.workflow();
  await lead.ok.post("/tasks", { id: "t" });
  const { lease } = await lead.as("ann").ok.post("/tasks/t/claim", { leaseSeconds: 30 });
  const moved = await move(lead, callerWith(embedded));
  await moved.as("ann").ok.put("/artifacts/out", "x", { "stateboard-lease": lease.token });
  expect((await moved.ok.get("/artifacts/out")).task).toBe("t");
  board.advance(31);
  expect((await moved.ok.get("/tasks/t")).status).toBe("ready");
});

test("an erased value is not in the file, and its copy still verifies", async () => {
  const lead = await board.workflow();
  await lead.ok.put("/fields/shared/pin", { value: "hunter2", reason: "It is hunter2" });
  await board.admin.in(lead.id).ok.post("/commits", { ops: [{ op: "erase", path: "shared/pin" }] });
  expect((await lead.get("/export")).text).not.toContain("hunter2");
  const moved = await move(lead, callerWith(embedded));
  expect(await moved.ok.get("/audit/verify")).toMatchObject({ ok: true, importedThrough: 3 });
});

test("receipts travel, so a commit is explained the same after a move", async () => {
  const lead = await board.workflow({ id: "explained", goal: "Tides" });
  await lead.ok.put("/fields/shared/plan", { value: 1 });
  const { receipt } = await lead.ok.post("/context", { maxTokens: 500 });
  const { seq } = await lead.ok.post("/commits", {
    ops: [{ op: "write", path: "shared/b", value: 2 }],
    receipt,
  });
  const explanation = await (await move(lead, callerWith(embedded))).ok.get(`/explain/${seq}`);
  expect(explanation.saw).toMatchObject([{ path: "shared/plan", value: 1 }]);
  expect(explanation).toEqual(await lead.ok.get(`/explain/${seq}`));
});

test("a receipt's id cannot be worked out from a view's text without the server's key", async () => {
  const lead = await board.workflow({ id: "keyed", goal: "Tides" });
  const copy = await move(lead, callerWith(embedded));
  const [here, there] = await Promise.all(
    [lead, copy].map((each) => each.ok.post("/context", { maxTokens: 500 })),
  );
  expect(there.text).toBe(here.text);
  expect(there.receipt).not.toBe(here.receipt);
});

test("an archive that is imported after its retention ran out is kept that long again", async () => {
  const lead = await board.workflow({ id: "old", retentionSeconds: 60 });
  await lead.ok.post("/status", { status: "archived" });
  const { bytes } = await download(lead, "/export");
  board.advance(100);
  await callerWith(embedded).ok.post("/v1/imports", bytes);
  const verifiedAfter = async (seconds) => {
    board.advance(seconds);
    await embedded.sweep();
    return callerWith(embedded).in("old").get("/audit/verify");
  };
  expect((await verifiedAfter(59)).body).toMatchObject({ ok: true, importedThrough: 2 });
  expect((await verifiedAfter(1)).status).toBe(404);
});
