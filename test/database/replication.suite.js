import { afterEach, beforeEach, expect, test } from "vitest";
import { createServer } from "../../src/server.js";
import { callerWith } from "../support/http.js";
import { watch } from "../watch/support.js";
import { faultyProxy } from "./faulty-proxy.js";
import { PostgresServer } from "./postgres-server.js";

const WAITING = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
const KEY = { "idempotency-key": "once" };

let primary, standby, replication, server, admin;

beforeEach(async () => {
  // Hides Postgres's warnings from a client that does not ask for them.
  primary = await PostgresServer.create({ fsync: "off", client_min_messages: "error" });
  replication = await faultyProxy(primary.url());
  standby = await primary.newStandby(replication.url);
  await primary.query("ALTER SYSTEM SET synchronous_standby_names = '*'");
  await primary.query("SELECT pg_reload_conf()");
  const url = `postgres://postgres@127.0.0.1:${primary.port},127.0.0.1:${standby.port}/postgres`;
  server = await createServer({ database: { url }, auditKeys: ["a".repeat(32)] });
  admin = callerWith(server);
  await admin.ok.post("/v1/workflows", { id: "kept" });
  await admin.in("kept").ok.put("/fields/shared/x", { value: "replicated" });
  replication.down = true;
  replication.dropConnections();
  await expect.poll(() => primary.query("TABLE pg_stat_replication")).toEqual([]);
});
afterEach(async () => {
  await Promise.all([primary.remove(), standby.remove(), replication.close()]);
  await server.close();
});

const writes = {
  "a field": () => admin.in("kept").put("/fields/shared/x", { value: "waiting", ifVersion: 2 }, KEY),
  "a new workflow": () => admin.post("/v1/workflows", { id: "new" }, KEY),
  "a token": () => admin.post("/v1/tokens", { agent: "ana" }, KEY),
};

/** Sends a write, and repeats `interrupt` on whatever waits for the standby until the reply comes. */
async function interrupted(write, interrupt) {
  let reply;
  void write().then((given) => (reply = given));
  await expect
    .poll(() => primary.query(`SELECT ${interrupt}(pid) ${WAITING}`).then(() => reply))
    .toBeDefined();
  return reply;
}

test.each([
  ["a field", "pg_cancel_backend"],
  ["a field", "pg_terminate_backend"],
  ["a new workflow", "pg_cancel_backend"],
  ["a token", "pg_cancel_backend"],
])(
  "after the wait of %s ends by %s, no reply is a success until the standby has it",
  async (name, interrupt) => {
    const unknown = { status: 503, body: { outcomeUnknown: true } };
    expect(await interrupted(writes[name], interrupt)).toMatchObject(unknown);
    // The primary now has the commit and its stored reply, which a retry finds.
    expect(await interrupted(writes[name], interrupt)).toMatchObject(unknown);
    replication.down = false;
    await expect.poll(async () => (await writes[name]()).status).toBeLessThan(300);
    expect(await standby.query("SELECT key FROM idempotency")).toEqual([{ key: "once" }]);
  },
);

test("a commit that waits for the standby is shown to nobody, and its retry applies on the new primary", async () => {
  const value = async () => (await admin.in("kept").get("/fields/shared/x")).body.value;
  // The statement timeout does not end this wait: the server gives up on its own.
  expect(await writes["a field"]()).toMatchObject({ status: 503, body: { outcomeUnknown: true } });
  expect(await primary.query(`SELECT pid ${WAITING}`)).not.toEqual([]);
  expect(await value()).toBe("replicated");
  await primary.crash();
  await standby.promote();
  await expect.poll(value).toBe("replicated");
  await expect.poll(writes["a field"]).toMatchObject({ body: { version: 3, seq: 3 } });
});

test("when an asynchronous standby takes over, streams end, verify tells of the loss, and writes go on", async () => {
  await primary.query("ALTER SYSTEM RESET synchronous_standby_names");
  await primary.query("SELECT pg_reload_conf()");
  const workflow = admin.in("kept");
  await workflow.ok.put("/fields/shared/x", { value: "lost" });
  const { seq, hash } = await workflow.ok.get("/audit/verify");
  const stream = await watch(workflow);
  await stream.reach(seq);
  await primary.crash();
  await standby.promote();

  await expect.poll(() => stream.ended).toBe(true);
  expect((await workflow.get("/watch?after=3")).body.detail).toContain("the workflow is at 2");
  expect(await workflow.ok.get("/audit/verify")).toMatchObject({ ok: true, seq: 2 });
  const verifyNoted = () => workflow.ok.get(`/audit/verify?seq=${seq}&hash=${hash}`);
  expect(await verifyNoted()).toMatchObject({ ok: false });
  // The server had cached the lost commit.
  expect(await workflow.ok.put("/fields/shared/y", { value: "new" })).toMatchObject({ seq: 3 });
  expect(await verifyNoted()).toMatchObject({ ok: false });
  expect((await workflow.ok.get("/fields/shared/x")).value).toBe("replicated");
});
