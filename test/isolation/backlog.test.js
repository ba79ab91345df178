import { afterEach, expect, test } from "vitest";
import { Batch } from "../../src/store/writing/batch.js";
import { Timers } from "../../src/store/timers.js";
import { writeInParts } from "../../src/store/writing/unit.js";
import { onCitus } from "../support/citus.js";
import { onPostgres, useBoard } from "../support/server.js";
import { approval, holdBack, ids, many, spyOn, task } from "./support.js";

const board = useBoard();
const create = (ops) => board.workflow({ labels: ["batch"], ops });
afterEach(() => board.admin.ok.delete("/v1/workflows?label=batch"));
const seqOf = async ({ id }) =>
  (await board.sql((session) => session.query("SELECT seq FROM workflows WHERE id = $1", [id])))[0].seq;

function withDeadlines(count) {
  const deadline = new Date(board.now + 10_000).toISOString();
  return create([
    ...many(count, (n) => task(`t${n}`, { deadline, priority: 9 })),
    task("lasting", { assignee: "keeper" }),
  ]);
}

test("a backlog of timers holds up no claim, list or sweep for another workflow", async () => {
  const behind = await withDeadlines(450);
  const other = await create([task("t"), approval("go")]);
  const boss = await board.agent("boss");
  await boss.ok.post("/v1/claims", { workflow: other.id, leaseSeconds: 10 });
  // Its first step runs, and its second never ends.
  const { release } = holdBack(
    Batch.prototype,
    "decide",
    ({ head }) => head.id === behind.id && head.seq > 1,
  );
  board.advance(10);

  expect(await boss.ok.post("/v1/claims")).toMatchObject({ workflow: other.id, task: { attempt: 2 } });
  expect(await boss.all("/v1/attention")).toMatchObject([{ workflow: other.id }]);
  const listed = (await boss.all("/v1/workflows")).find(({ id }) => id === behind.id);
  expect(listed).toMatchObject({ seq: 2, progress: { failed: 200 } });
  await other.ok.put("/fields/shared/x", { value: 1, ttlSeconds: 1 });
  const written = await seqOf(other);
  board.advance(1);
  const swept = board.server.sweep();
  await expect.poll(() => seqOf(other), { timeout: 10_000 }).toBe(written + 1);

  const waiting = board.admin.as("keeper").ok.post("/v1/claims", { waitSeconds: 20 });
  release();
  await swept;
  expect((await behind.ok.get()).progress.failed).toBe(450);
  expect(await waiting).toMatchObject({ workflow: behind.id, task: { id: "lasting" } });
});

test("a claim that finds nothing waits for a slow expiry of leases, and gets the task", async () => {
  const lead = await create([task("t"), { op: "task.claim", task: "t", leaseSeconds: 10 }]);
  const { release } = holdBack(Batch.prototype, "decide", ({ head }) => head.id === lead.id);
  const advanceAndSearch = Timers.prototype.advanceAndSearch;
  spyOn(Timers.prototype, "advanceAndSearch").mockImplementation(function (project, actors, search) {
    return advanceAndSearch.call(this, project, actors, () => search().finally(release));
  });
  board.advance(10);
  expect(await board.admin.as("lead").ok.post("/v1/claims")).toMatchObject({ task: { id: "t", attempt: 2 } });
});

test("a workflow in the middle of a long commit holds up no list or claim", async () => {
  const busy = await create([
    task("t", { priority: 9 }),
    { op: "write", path: "shared/x", value: 1, ttlSeconds: 1 },
  ]);
  const other = await create([task("t"), task("u")]);
  const { reached, release } = holdBack(Batch.prototype, "decide", ({ head }) => head.id === busy.id);
  const long = busy.ok.put("/fields/shared/y", { value: 1 });
  await reached;
  const worker = board.admin.as("worker");
  board.advance(1);
  expect(ids(await worker.all("/v1/workflows"))).toEqual([other.id, busy.id]);
  expect(await worker.ok.post("/v1/claims")).toMatchObject({ workflow: other.id });
  // Now nothing is due in it.
  board.advance(-1);
  expect(await worker.ok.post("/v1/claims")).toMatchObject({ workflow: other.id });
  release();
  await long;
});

const large = many(6, (n) => ({ op: "write", path: `shared/${n}`, value: "x".repeat(400_000) }));

test("a large commit lands whole or not at all, though it takes several statements", async () => {
  const lead = await create([]);
  await board.sql((session) =>
    session.query("ALTER TABLE records ADD CONSTRAINT no_last CHECK (key <> 'shared/5')"),
  );
  const send = () => lead.post("/commits", { ops: large }, { "idempotency-key": "large" });
  expect(await send()).toMatchObject({ status: 500 });
  expect(await lead.ok.get("/audit/verify")).toMatchObject({ ok: true, seq: 1 });
  await board.sql((session) => session.query("ALTER TABLE records DROP CONSTRAINT no_last"));
  expect([(await send()).body.seq, (await send()).body.seq]).toEqual([2, 2]);
  expect(await lead.ok.get("/audit/verify")).toMatchObject({ ok: true, seq: 2 });
});

test("no statement of a large batch holds much more than a mebibyte", async () => {
  const sizes = [];
  const query = (_text, params) => (sizes.push(params.join("").length), [{ pk: 1 }]);
  const rows = many(100, () => ({ value: "x".repeat(100_000) }));
  const empty = {
    entries: [],
    droppedRecords: [],
    putLinks: [],
    droppedLinks: [],
    keys: [],
    refusals: [],
    events: [],
  };
  await writeInParts(
    { query },
    { ...empty, head: { pk: 1, guard: 1, next_guard: 2 }, revisions: rows, putRecords: rows },
  );
  expect(Math.max(...sizes)).toBeLessThan(1_200_000);
  expect(sizes.reduce((sum, size) => sum + size)).toBeGreaterThan(20_000_000);
});

// The embedded database runs one statement at a time.
// On Citus the locks that it looks for are on a worker.
test.runIf(onPostgres && !onCitus)(
  "large commits that are stuck in the database hold up no other workflow's write",
  async () => {
    const [first, second, other] = [await create([]), await create([]), await create([])];
    const waiters =
      "SELECT count(*)::int AS count FROM pg_locks WHERE NOT granted AND locktype = 'transactionid' AND transactionid = xid(pg_current_xact_id())";
    const stuck = [];
    await board.sql(async (session) => {
      // Until this is deleted and committed, a commit that adds the same record waits.
      await session.query(
        "INSERT INTO records SELECT pk, 0, 0, 'field', 'shared/0', '', '' FROM workflows WHERE id = ANY ($1::text[])",
        [ids([first, second])],
      );
      for (const lead of [first, second]) {
        stuck.push(lead.ok.post("/commits", { ops: large.slice(0, 1) }));
        await expect.poll(() => session.query(waiters), { timeout: 5000 }).toEqual([{ count: stuck.length }]);
      }
      await other.ok.put("/fields/shared/x", { value: 1 });
      expect(await session.query(waiters)).toEqual([{ count: 2 }]);
      await session.query("DELETE FROM records WHERE version = 0");
    });
    expect(await Promise.all(stuck)).toMatchObject([{ seq: 2 }, { seq: 2 }]);
  },
);
