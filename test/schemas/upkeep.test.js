import { describe, expect, onTestFinished, test, vi } from "vitest";
import { schemaLimits } from "../../src/kernel/limits.js";
import { Sweeper } from "../../src/store/sweeper.js";
import { withServer } from "../compatibility/support.js";
import { onCitus } from "../support/citus.js";
import { onPostgres, silentLog } from "../support/databases.js";
import { callerWith } from "../support/http.js";
import { SLOWLY, inProject, ownDatabase } from "./support.js";

/** Makes the schema one of a release that lacks a migration. */
const downgrade = (project) => `
  ALTER TABLE project_${project}.blob_chunks DROP digest;
  DELETE FROM project_${project}.schema_migrations WHERE name = '0011_chunk_digests';
  UPDATE project_schemas SET migrations = migrations - 1 WHERE project = '${project}';`;

async function withProjects(...projects) {
  const database = await ownDatabase();
  for (const project of projects) await database.isolate(project);
  return database;
}

async function upload(admin, project) {
  await inProject(admin, project).post("/v1/workflows", { id: "w" });
  return (await inProject(admin, project).in("w").put("/artifacts/a", "Bytes")).status;
}

describe.runIf(onPostgres)("projects' schemas", () => {
  test("are each migrated by `stateboard migrate`, past one that fails", async () => {
    const { query, cli } = await withProjects("a", "b");
    await query(`${downgrade("a")} ${downgrade("b")} ALTER TABLE project_a.blob_chunks ADD digest text`);
    expect(await cli("migrate")).toMatchObject({
      code: 1,
      stdout: "Applied 0011_chunk_digests in project_b\n",
      stderr: expect.stringMatching(/project_a failed: Migration 0011_chunk_digests failed/),
    });
    await query("ALTER TABLE project_a.blob_chunks DROP digest");
    expect((await cli("migrate")).stdout).toBe(
      "Applied 0011_chunk_digests in project_a\nThe database is up to date.\n",
    );
  });

  test("are migrated by a server, which serves none that is newer or gone", async () => {
    const { target, query } = await withProjects("old", "new", "gone");
    await query(`${downgrade("old")} UPDATE project_schemas SET migrations = migrations + 1 WHERE project = 'new';
      DROP SCHEMA project_gone CASCADE`);
    await withServer(target, async (server) => {
      const read = (project) => inProject(callerWith(server), project).get("/v1/workflows");
      const refused = read("new");
      await expect.poll(() => upload(callerWith(server), "old"), SLOWLY).toBe(201);
      expect((await read("gone")).status).toBe(500);
      expect(await refused).toMatchObject({
        status: 503,
        body: { detail: expect.stringContaining("newer release") },
      });
    });
  });

  // On Citus a worker's schemas share their connections. test/citus stops a whole worker instead.
  test.skipIf(onCitus)(
    "that hang stop neither the start, nor readiness, nor other projects' requests and timers",
    async () => {
      const { serve, connect, query } = await withProjects("a", "b", "well");
      const blocker = await connect();
      await blocker("BEGIN; LOCK project_a.workflows, project_b.workflows");
      const server = await serve();
      const of = (project) => inProject(server.admin, project);
      const flood = ["a", "b"].flatMap((project) =>
        Array.from({ length: 12 }, () => of(project).post("/v1/workflows", {})),
      );
      const waiting =
        "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
      await expect.poll(() => query(waiting), SLOWLY).toHaveLength(8);
      expect((await server.admin.get("/readyz")).status).toBe(200);
      expect([await upload(server.admin, "well"), await upload(server.admin, "plain")]).toEqual([201, 201]);
      await of("well").in("w").ok.put("/fields/shared/brief", { value: 1, ttlSeconds: 1 });
      await expect.poll(() => query("SELECT FROM project_well.fields"), SLOWLY).toEqual([]);
      await blocker("ROLLBACK");
      for (const { status } of await Promise.all(flood)) expect([201, 503]).toContain(status);
    },
  );
});

test("a sweeper that may rest takes few turns, until it is woken", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const [sweeper, pass] = [new Sweeper(silentLog, () => true), vi.fn()];
  sweeper.every(1, "test", pass);
  sweeper.start();
  const passesIn = async (seconds) => {
    pass.mockClear();
    await vi.advanceTimersByTimeAsync(seconds * 1000);
    return pass.mock.calls.length;
  };
  expect(await passesIn(100)).toBe(100 / schemaLimits.quietFactor);
  sweeper.wake();
  expect(await passesIn(schemaLimits.quietSeconds)).toBe(schemaLimits.quietSeconds);
  expect(await passesIn(100)).toBe(100 / schemaLimits.quietFactor);
  await sweeper.stop();
});
