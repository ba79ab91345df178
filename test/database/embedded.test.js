import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { maintain, MAINTENANCE_INTERVAL_MS } from "../../src/store/database/embedded/maintenance.js";
import { openDatabase, StartupError } from "../../src/store/database/index.js";
import { freshDataDir, onPostgres, silentLog } from "../support/databases.js";

const WRITER = fileURLToPath(new URL("embedded-writer.js", import.meta.url));

describe.skipIf(onPostgres)("the embedded database", () => {
  let fresh, dataDir, database;
  const open = async () => (database = await openDatabase({ dataDir }, silentLog));

  function startWriter() {
    const child = spawn(process.execPath, ["--import", "tsx", WRITER, dataDir], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    const closed = once(child, "close");
    let output = "";
    child.stdout.on("data", (chunk) => (output += chunk));
    const kill = () => (child.kill("SIGKILL"), closed);
    onTestFinished(kill);
    return { child, kill, acknowledged: () => output.split("\n").length - 1 };
  }

  beforeEach(async () => {
    fresh = await freshDataDir({ migrated: false });
    ({ dataDir } = fresh.target);
  });
  afterEach(async () => {
    vi.useRealTimers();
    vi.restoreAllMocks();
    await database?.close();
    await fresh.drop();
  });

  it("syncs to disk for each commit, and not for a read", async () => {
    await (await open()).query("CREATE TABLE t (n int)");
    const fsync = vi.spyOn(fs, "fsyncSync");
    await database.query("INSERT INTO t VALUES ($1)", [1]);
    expect(fsync).toHaveBeenCalledTimes(1);
    await database.transaction((session) => session.query("INSERT INTO t VALUES (2)"));
    await database.query("SELECT * FROM t");
    expect(fsync).toHaveBeenCalledTimes(2);
  });

  it("does not acknowledge a commit whose sync failed, and recovers", async () => {
    await (await open()).query("CREATE TABLE t AS SELECT 1 AS n");
    vi.spyOn(fs, "fsyncSync").mockImplementationOnce(() => {
      throw new Error("EIO");
    });
    await expect(database.query("INSERT INTO t VALUES ($1)", [2])).rejects.toMatchObject({
      name: "DatabaseUnavailable",
      outcomeUnknown: true,
    });
    await database.query("INSERT INTO t VALUES ($1)", [3]);
    expect(await database.query("SELECT n FROM t WHERE n <> 2")).toEqual([{ n: 1 }, { n: 3 }]);
  });

  it("keeps its lock while frozen, and every acknowledged commit when killed", async () => {
    const writer = startWriter();
    await expect.poll(writer.acknowledged, { timeout: 100_000 }).toBeGreaterThan(50);
    if (process.platform !== "win32") writer.child.kill("SIGSTOP");
    await expect(open()).rejects.toThrow(`${dataDir} is in use by another process (pid ${writer.child.pid})`);
    await writer.kill();
    const [{ count }] = await (
      await open()
    ).query("SELECT count(*) FROM written WHERE n <= $1", [writer.acknowledged()]);
    expect(count).toBe(writer.acknowledged());
  });

  it("opens after a kill during the first start", { timeout: 300_000 }, async () => {
    fs.rmSync(join(dataDir, "postgres"), { recursive: true });
    const writer = startWriter();
    const halfWritten = () => fs.existsSync(join(dataDir, "postgres.draft/base"));
    await expect.poll(halfWritten, { timeout: 150_000, interval: 5 }).toBe(true);
    await writer.kill();
    expect(await (await open()).query("SELECT 1 AS n")).toEqual([{ n: 1 }]);
    expect(fs.readdirSync(dataDir).sort()).toEqual(["lock", "lock.pid", "postgres"]);
  });

  it("refuses a second opening, and shuts down cleanly for the next", async () => {
    const { exitCode } = process;
    await open();
    await expect(open()).rejects.toBeInstanceOf(StartupError);
    await database.query("CREATE UNLOGGED TABLE lost_in_a_crash AS SELECT 1 AS n");
    await database.close();
    expect(await (await open()).query("SELECT n FROM lost_in_a_crash")).toEqual([{ n: 1 }]);
    expect(process.exitCode).toBe(exitCode);
  });

  it.each([
    ["PG_VERSION", "16\n", /format of Postgres 16/],
    ["global/pg_control", "x".repeat(8192), /Cannot open the data directory.*(incompatible|checksum)/],
  ])("refuses a directory whose %s it cannot read", async (file, content, message) => {
    fs.writeFileSync(join(dataDir, "postgres", file), content);
    const attempt = open();
    await expect(attempt).rejects.toBeInstanceOf(StartupError);
    await expect(attempt).rejects.toThrow(message);
  });

  it("offers pgvector without creating it", async () => {
    const installed = "SELECT 1 FROM pg_extension WHERE extname = 'vector'";
    expect(await (await open()).query(installed)).toEqual([]);
    const distance = "CREATE EXTENSION vector; SELECT '[0,3]'::vector <-> '[4,0]' AS distance";
    expect(await database.query(distance)).toEqual([{ distance: 5 }]);
  });

  it("serves callers in order and lets the event loop turn between them", async () => {
    await open();
    const order = [];
    const queries = [1, 2, 3].map((n) => database.query("SELECT 1").then(() => order.push(n)));
    setImmediate(() => order.push("loop"));
    await Promise.all(queries);
    expect(order).toEqual([1, "loop", 2, 3]);
  });

  it("keeps its log and tables bounded under endless rewriting", async () => {
    await (
      await open()
    ).query(`CREATE TABLE t (pad text); ALTER TABLE t ALTER pad SET STORAGE PLAIN;
      INSERT INTO t SELECT repeat('x', 4000) FROM generate_series(1, 4000)`);
    for (let round = 0; round < 12; round++) {
      await database.query("UPDATE t SET pad = repeat($1, 4000)", [String(round % 10)]);
      await maintain((text) => database.query(text));
    }
    const [megabytes] = await database.query(`SELECT pg_total_relation_size('t') >> 20 AS table,
      (SELECT sum(size)::int8 >> 20 FROM pg_ls_waldir()) AS log`);
    // Some 200 MB were written to each.
    expect(megabytes.table).toBeLessThan(50);
    expect(megabytes.log).toBeLessThanOrEqual(128);
  });

  it("analyzes a changed table by itself", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    await (await open()).query("CREATE TABLE t AS SELECT generate_series(1, 500) AS n");
    vi.advanceTimersByTime(MAINTENANCE_INTERVAL_MS);
    const estimate = () => database.query("SELECT reltuples FROM pg_class WHERE relname = 't'");
    await expect.poll(estimate).toEqual([{ reltuples: 500 }]);
  });

  it("ignores the timeouts that a transaction sets", async () => {
    const rows = await (
      await open()
    ).transaction(async (session) => {
      await session.query("SET LOCAL idle_in_transaction_session_timeout = 1");
      // The engine would set a real timer, which this one outlasts.
      await new Promise((resolve) => setTimeout(resolve, 20));
      return session.query("SELECT 1 AS n");
    });
    expect(rows).toEqual([{ n: 1 }]);
  });

  it("runs in memory", async () => {
    database = await openDatabase({ memory: true }, silentLog);
    expect(await database.query("SELECT $1::int8 AS n", [1])).toEqual([{ n: 1 }]);
  });
});
