import pg from "pg";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { faultyProxy } from "../database/faulty-proxy.js";
import { silentLog } from "../support/databases.js";
import { onPostgres, refused, useBoard } from "../support/server.js";
import { seqs, watch, write } from "../watch/support.js";

const NOT_APPLIED = refused(503, "unavailable", { outcomeUnknown: false });
const UNKNOWN = refused(503, "unavailable", { outcomeUnknown: true });
const SPEC = { fields: { list: { write: ["*"], reducer: "append" } } };

const append = (caller, value, key) =>
  caller.post("/fields/list", { value }, key && { "idempotency-key": key });
const listOf = async (caller) => (await caller.ok.get("/state")).fields.list ?? [];

describe.runIf(onPostgres)("when the database is away", () => {
  const board = useBoard({ logger: silentLog });
  let proxy;
  /** How often a server has asked for a workflow's row lock. */
  let lockRequests = 0;

  const readiness = () => board.admin.get("/readyz");
  async function recover() {
    Object.assign(proxy, { down: false, silent: false });
    await expect.poll(async () => (await readiness()).status).toBe(200);
  }

  beforeAll(async () => {
    proxy = await faultyProxy(board.database.directUrl, () => (chunk) => {
      if (/for no key update/i.test(chunk)) lockRequests++;
    });
    await board.restart({ database: { url: proxy.url } });
  });
  afterEach(recover);
  afterAll(async () => {
    await board.restart();
    await proxy.close();
  });

  describe.each([
    ["refuses connections", () => Object.assign(proxy, { down: true }).dropConnections()],
    ["hangs", () => (proxy.silent = true)],
  ])("and %s", (_, takeAway) => {
    test("requests get 503 with Retry-After, /readyz says so, and the server recovers by itself", async () => {
      const lead = await board.workflow(SPEC);
      takeAway();
      const replies = await Promise.all([
        append(lead, 1),
        lead.get("/state"),
        lead.get("/fields/list"),
        board.admin.post("/v1/tokens", { agent: "ann" }),
        readiness(),
      ]);
      for (const reply of replies) {
        expect(reply).toMatchObject(refused(503, "unavailable"));
        expect(reply.headers.get("retry-after")).toBe("1");
      }
      expect((await board.admin.get("/healthz")).status).toBe(200);
      await recover();
      expect((await append(lead, 2)).status).toBe(200);
      expect(await listOf(lead)).toEqual([2]);
    });

    test("a stream goes on with no gap, and a long poll waits it out or gets 503", async () => {
      const lead = await board.workflow();
      const stream = await watch(lead);
      await stream.reach(1);
      const poll = lead.get("/audit?after=1&waitSeconds=300");
      takeAway();
      expect((await readiness()).status).toBe(503);
      await write(lead.via(await board.secondServer()), "shared/a");
      await recover();
      await stream.reach(await write(lead, "shared/b"));
      expect(stream.ended).toBe(false);
      expect(seqs(stream.entries)).toEqual([1, 2, 3]);
      stream.close();
      const { status, body } = await poll;
      expect(status === 200 ? body.items[0].seq : body.code).toBeOneOf([2, "unavailable"]);
    });
  });

  // A request that was sent would have hung in its turn, and its outcome would be unknown.
  test("once it has gone silent, queued and later requests are refused without waiting for it", async () => {
    const lead = await board.workflow(SPEC);
    proxy.silent = true;
    const replies = await Promise.all(Array.from({ length: 300 }, (_, index) => append(lead, index)));
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([503]));
    expect(replies.some(({ body }) => !body.outcomeUnknown)).toBe(true);
    expect(await lead.get("/state")).toMatchObject(NOT_APPLIED);
    expect(await append(lead, "later")).toMatchObject(NOT_APPLIED);
  });

  test("commits queued behind a batch that waits for a lock fail with it, and other workflows go on", async () => {
    const [lead, other] = [await board.workflow(SPEC), await board.workflow(SPEC)];
    const holder = new pg.Client(board.database.directUrl);
    await holder.connect();
    try {
      await holder.query("BEGIN; SET LOCAL search_path = project_default, public");
      await holder.query("SELECT FROM workflows WHERE id = $1 FOR UPDATE", [lead.id]);
      lockRequests = 0;
      const stuck = append(lead, "stuck");
      await expect.poll(() => lockRequests).toBe(1);
      const queued = [1, 2, 3].map((value) => append(lead, value));
      expect((await append(other, 1)).status).toBe(200);
      for (const reply of await Promise.all([stuck, ...queued])) expect(reply).toMatchObject(NOT_APPLIED);
      expect(lockRequests).toBe(1);
    } finally {
      await holder.end();
    }
    expect(await listOf(lead)).toEqual([]);
  });

  test("a commit whose answer was lost says that its outcome is unknown, and its key settles it", async () => {
    const lead = await board.workflow(SPEC);
    proxy.loseAnswerTo = "write_batch";
    const lost = await append(lead, "once", "lost-answer");
    expect(lost).toMatchObject(UNKNOWN);
    expect(lost.body.detail).toContain("Idempotency-Key");
    expect(await listOf(lead)).toEqual(["once"]);
    expect(await append(lead, "once", "lost-answer")).toMatchObject({ status: 200, body: { seq: 2 } });
    expect(await listOf(lead)).toEqual(["once"]);
  });

  test("a commit that reaches the database after its retry is applied once", async () => {
    const lead = await board.workflow(SPEC);
    proxy.delay = "write_batch";
    expect(await append(lead, "once", "late")).toMatchObject(UNKNOWN);
    expect((await append(lead, "once", "late")).status).toBe(200);
    await proxy.deliverLate();
    expect(await listOf(lead)).toEqual(["once"]);
  });

  test("a commit that reaches the database after its key was refused is not applied", async () => {
    const lead = await board.workflow({ ...SPEC, ops: [{ op: "write", path: "shared/a", value: 1 }] });
    proxy.delay = "write_batch";
    expect(await append(lead, "late", "refused")).toMatchObject(UNKNOWN);
    // A true retry is refused like this when it relied on an earlier commit of the delayed batch.
    const stale = { value: 2, ifVersion: 2 };
    const retry = await lead.put("/fields/shared/a", stale, { "idempotency-key": "refused" });
    expect(retry).toMatchObject(refused(409, "version_conflict"));
    await proxy.deliverLate();
    expect(await listOf(lead)).toEqual([]);
  });
});
