import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { openDatabase, sqlState } from "../../src/store/database/index.js";
import { freshDatabase, onPostgres, silentLog } from "../support/databases.js";
import { faultyProxy } from "./faulty-proxy.js";

const NOT_APPLIED = { name: "DatabaseUnavailable", outcomeUnknown: false };
const UNKNOWN = { name: "DatabaseUnavailable", outcomeUnknown: true };

describe.runIf(onPostgres)("when Postgres is away", () => {
  let fresh, proxy, database;
  const insert = (session) => session.query("INSERT INTO t VALUES ($1)", [1]);
  const count = async () => (await database.query("SELECT count(*) FROM t"))[0].count;

  beforeEach(async () => {
    fresh = await freshDatabase({ migrated: false });
    proxy = await faultyProxy(fresh.directUrl);
    database = await openDatabase({ url: proxy.url }, silentLog);
    await database.query("CREATE TABLE t (n int)");
  });
  afterEach(async () => {
    vi.useRealTimers();
    await database.close();
    await proxy.close();
    await fresh.drop();
  });

  it("says so, and recovers by itself", async () => {
    proxy.down = true;
    proxy.dropConnections();
    await expect(database.transaction(insert)).rejects.toMatchObject(NOT_APPLIED);
    await expect(insert(database)).rejects.toMatchObject(NOT_APPLIED);
    proxy.down = false;
    expect(await count()).toBe(0);
  });

  it("knows that a transaction cut before COMMIT was not applied", async () => {
    proxy.loseAnswerTo = "INSERT";
    await expect(database.transaction(insert)).rejects.toMatchObject(NOT_APPLIED);
    expect(await count()).toBe(0);
  });

  it("does not know the outcome when the answer to COMMIT is lost", async () => {
    const attempt = database.transaction(async (session) => {
      await insert(session);
      proxy.loseAnswerTo = "COMMIT";
    });
    await expect(attempt).rejects.toMatchObject(UNKNOWN);
    expect(await count()).toBe(1);
  });

  it("does not know the outcome when the answer to a lone statement is lost", async () => {
    proxy.loseAnswerTo = "INSERT";
    await expect(insert(database)).rejects.toMatchObject(UNKNOWN);
    await expect.poll(count).toBe(1);
  });

  it("survives being terminated inside a transaction", async () => {
    const attempt = database.transaction(async (session) => {
      await insert(session);
      await session.query("SELECT pg_terminate_backend(pg_backend_pid())");
    });
    await expect(attempt).rejects.toMatchObject(NOT_APPLIED);
    expect(await count()).toBe(0);
  });

  it("gives up on a silent server", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    proxy.silent = true;
    const attempt = insert(database).catch((error) => error);
    await vi.advanceTimersByTimeAsync(15_000);
    expect(await attempt).toMatchObject(UNKNOWN);
    proxy.silent = false;
    expect(await count()).toBe(0);
  });

  it("waits longer for a transaction that raised its own timeout", async () => {
    const rows = await database.transaction(async (session) => {
      await session.query("SET LOCAL statement_timeout = '1h'");
      vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
      const slow = session.query("SELECT 1 AS n FROM pg_sleep(0.2)");
      await vi.advanceTimersByTimeAsync(60_000);
      return slow;
    });
    expect(rows).toEqual([{ n: 1 }]);
  });

  it("limits idling in a transaction, and leaves no setting behind", async () => {
    const show = (session) =>
      session.query("SELECT current_setting('idle_in_transaction_session_timeout') AS idle");
    expect(await database.transaction(show)).toEqual([{ idle: "5s" }]);
    expect(await show(database)).toEqual([{ idle: "0" }]);
  });

  it.each([
    ["lock_timeout", "55P03"],
    ["statement_timeout", "57014"],
  ])("reports a %s as unavailable", async (setting, state) => {
    const error = await database.transaction(async (holder) => {
      await holder.query("LOCK t");
      const waiter = database.transaction((session) => session.query(`SET LOCAL ${setting} = 20; LOCK t`));
      return waiter.catch((reason) => reason);
    });
    expect(error).toMatchObject(NOT_APPLIED);
    expect(sqlState(error)).toBe(state);
  });

  it("listens again after losing its connection", async () => {
    const heard = [];
    const onReconnect = vi.fn();
    database.listen("news", (payload) => heard.push(payload), onReconnect);
    await expect.poll(() => onReconnect.mock.calls.length).toBe(1);
    proxy.dropConnections();
    await expect.poll(() => onReconnect.mock.calls.length).toBe(2);
    await database.notify("news", "back");
    await expect.poll(() => heard).toEqual(["back"]);
  });
});
