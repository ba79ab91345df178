import { randomBytes } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { schemaLimits } from "../../src/kernel/limits.js";
import { PROJECT_ROWS, SHARED_TABLES } from "../../src/store/schemas/project-tables.js";
import { isolateProject, listProjects } from "../../src/store/schemas/projects.js";
import { fillAndRecord } from "../compatibility/stored.js";
import { expectWhole, withServer } from "../compatibility/support.js";
import { hasPgvector, memoriesOf } from "../memory/support.js";
import { administer, freshDatabase, isolated, onPostgres, withDatabase } from "../support/databases.js";
import { callerWith } from "../support/http.js";
import { runCli } from "../support/process.js";
import { inProject, ownDatabase } from "./support.js";

test("every table is either moved with a project or declared shared", async () => {
  const { target, drop } = await freshDatabase();
  onTestFinished(drop);
  const tables = await withDatabase(target, (database) =>
    database.query("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"),
  );
  expect([...Object.keys(PROJECT_ROWS), ...SHARED_TABLES].sort()).toEqual(
    tables.map(({ tablename }) => tablename).sort(),
  );
});

test("the command refuses the embedded database, and a name that no project can have", async () => {
  expect(await runCli(["projects", "isolate", "acme"])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/needs a Postgres server.*Set DATABASE_URL/),
  });
  expect(await runCli(["projects", "isolate", "a/b"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("must not contain /"),
  });
});

test.runIf(onPostgres)("the command says when the project is new, as a misspelt one is", async () => {
  const { cli } = await ownDatabase();
  expect(await cli("projects", "isolate", "acmee")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("It is new"),
  });
  expect(await cli("projects", "isolate", "acmee")).toMatchObject({ code: 0, stderr: "" });
});

/** Rows for the tables that `fillAndRecord` leaves empty. */
const MORE_ROWS = `
  WITH w AS (SELECT pk, project FROM workflows WHERE project = 'default' AND id = 'main'),
  a AS (INSERT INTO imports SELECT pk, 0, 0, 'admin' FROM w),
  b AS (INSERT INTO webhook_deliveries (workflow, seq, at, webhook, id, type, status) SELECT pk, 1, 0, 'hook', 'msg', 'x', 'failed' FROM w),
  c AS (INSERT INTO bulk_migrations (version, created_at, dry_run, project, id, template) VALUES (1, 0, true, 'default', 'job', 'order')),
  d AS (INSERT INTO bulk_migration_notes SELECT pk, project, 'job', '{}' FROM w),
  e AS (INSERT INTO jobs (run_at, project, kind, key, input) VALUES (0, 'default', 'of-a-later-release', '', '{}'))
  INSERT INTO memory_embeddings SELECT m.pk, m.scope, NULL, 1, '{1}' FROM memories m
  JOIN memory_scopes s ON s.pk = m.scope WHERE s.project = 'default' LIMIT 1`;

describe.runIf(onPostgres)("isolating a project", () => {
  test.skipIf(isolated)(
    "moves each of its rows unchanged and no other, and work goes on where it stopped",
    async () => {
      const { target, query, isolate, rowsIn } = await ownDatabase();
      const recorded = await withServer(target, fillAndRecord);
      await query(MORE_ROWS);
      const before = await rowsIn("public");

      expect(await isolate("default")).toEqual({ schema: "project_default", wasThere: false });
      const [left, moved] = [await rowsIn("public"), await rowsIn("project_default")];
      expect([...left, ...moved].sort()).toEqual(before);
      expect(new Set(moved.map((row) => row.split(" ")[0]))).toEqual(new Set(Object.keys(PROJECT_ROWS)));
      expect(await isolate("default")).toEqual({ schema: "project_default", wasThere: true });
      expect(await rowsIn("project_default")).toEqual(moved);

      await isolate("abroad");
      expect([await rowsIn("project_abroad"), await rowsIn("public")]).toEqual([left, []]);
      await withServer(target, (server) => expectWhole(server, recorded));
      expect(await rowsIn("public")).toEqual([]);
      expect(await query("SELECT FROM fields")).toEqual([]);
      expect(await query("SELECT DISTINCT project FROM project_default.fields")).toEqual([
        { project: "default" },
      ]);
      const foreignKeysOut = `SELECT conname FROM pg_constraint JOIN pg_class c ON c.oid = confrelid
      WHERE connamespace <> c.relnamespace`;
      expect(await query(foreignKeysOut)).toEqual([]);
      for (const table of ["audit", "purges"])
        await expect(query(`SET search_path = project_default; DELETE FROM ${table}`)).rejects.toThrow(
          "append-only",
        );
    },
  );

  test("closes the old place to it, and to no other project", async () => {
    const { query, isolate } = await ownDatabase();
    await isolate("acme");
    const inserts = (project) => [
      `INSERT INTO workflows (project, id) VALUES ('${project}', 'w')`,
      `INSERT INTO idempotency (at, project, agent, key, fingerprint) VALUES (0, '${project}', '', '', '')`,
      `INSERT INTO memory_scopes (project, name) VALUES ('${project}', 'project')`,
      `INSERT INTO blobs (project) VALUES ('${project}')`,
    ];
    for (const insert of inserts("acme")) await expect(query(insert)).rejects.toThrow("has moved");
    for (const insert of inserts("other")) await query(insert);
  });

  test("works on a new database, for any name, up to the limit", async () => {
    const { target, query, isolate, cli } = await ownDatabase({ migrated: false });
    expect((await cli("projects", "list")).stderr).toContain("run `stateboard migrate`");
    const names = ["A-b", "a b", `"; Ünï'$1 ${"x".repeat(100)}`];
    for (const name of names) await isolate(name);
    await withServer(target, async (server) => {
      for (const project of [...names, "plain"]) {
        const { token } = await callerWith(server).ok.post("/v1/tokens", { agent: "lead", project });
        await callerWith(server, token).ok.post("/v1/workflows", { id: "same" });
      }
    });
    expect(JSON.parse((await cli("projects", "list", "--json")).stdout)).toEqual([
      { project: names[2], schema: `project__n_1_${"x".repeat(27)}`, state: "isolated" },
      { project: "A-b", schema: "project_a_b", state: "isolated" },
      { project: "a b", schema: "project_a_b_2", state: "isolated" },
      { project: "plain", schema: "public", state: "shared" },
    ]);
    await query(
      `INSERT INTO project_schemas SELECT 0, false, n, n FROM generate_series(4, ${schemaLimits.projects}) n`,
    );
    await expect(isolate("plain")).rejects.toThrow("which is the limit");
  });

  test("refuses a database that an earlier release may be serving", async () => {
    const { query, isolate } = await ownDatabase();
    await query("DELETE FROM schema_migrations WHERE name LIKE '%project_schemas'");
    await expect(isolate("acme")).rejects.toThrow("run `stateboard migrate`");
  });

  // The pooler's user may not create roles.
  test.skipIf(process.env.TEST_POOLER_URL)(
    "keeps the owner and the grants of an installation that has a schema of its own",
    async () => {
      const [owner, analyst] = ["owner", "analyst"].map(
        (role) => `${role}_${randomBytes(6).toString("hex")}`,
      );
      onTestFinished(() => administer((admin) => admin.query(`DROP ROLE ${owner}, ${analyst}`)));
      const { directUrl, query } = await ownDatabase({ migrated: false });
      await query(
        `CREATE ROLE ${owner} LOGIN; CREATE ROLE ${analyst}; CREATE SCHEMA "My board" AUTHORIZATION ${owner}`,
      );
      const as = (username) => ({
        url: Object.assign(new URL(directUrl), { username, search: 'options=-csearch_path="My\\ board"' })
          .href,
      });
      const inAcme = (server) => inProject(callerWith(server), "acme");
      await withServer(as(owner), (server) => inAcme(server).ok.post("/v1/workflows", { id: "w" }));
      await query(`GRANT USAGE ON SCHEMA "My board" TO ${analyst};
        GRANT SELECT ON "My board".workflow_summaries TO ${analyst}`);

      const isolateAs = (user) => withDatabase(as(user), (database) => isolateProject(database, "acme", 0));
      await expect(isolateAs(owner)).rejects.toThrow("grant it CREATE on the database");
      await query(`ALTER ROLE ${analyst} LOGIN`);
      for (const command of [["list"], ["isolate", "acme"]]) {
        const { code, stderr } = await runCli(["projects", ...command], {
          env: { DATABASE_URL: as(analyst).url },
        });
        expect([code, stderr]).toEqual([1, expect.stringMatching(/^[^\n]*owns Stateboard's tables\.\n$/)]);
      }
      await isolateAs(new URL(directUrl).username);
      await withServer(as(owner), async (server) => {
        const key = { "idempotency-key": "once" };
        const { token } = await inAcme(server).ok.post("/v1/tokens", { agent: "lead", admin: true }, key);
        await callerWith(server, token).in("w").ok.put("/fields/shared/a", { value: 1 });
        await inProject(callerWith(server), "other").ok.post("/v1/workflows", {});
      });
      expect(await withDatabase(as(owner), listProjects)).toMatchObject([
        { state: "isolated" },
        { schema: "My board" },
      ]);
      await query(`SET ROLE ${analyst}`);
      expect(await query("SELECT workflow FROM project_acme.workflow_summaries")).toEqual([
        { workflow: "w" },
      ]);
      await expect(query("SELECT FROM project_acme.fields")).rejects.toThrow("permission denied");
    },
  );
});

test.runIf(onPostgres && hasPgvector)(
  "the extension stays in the shared schema, and each project's schema indexes its own embeddings",
  async () => {
    const { target, query, isolate } = await ownDatabase();
    const of = (server, project) => memoriesOf(inProject(callerWith(server), project), "project");
    await isolate("first");
    await withServer(target, async (server) => {
      await of(server, "first").add("Tides", { embedding: [1, 0] });
      await of(server, "later").add("Moon", { embedding: [0, 1] });
    });
    await isolate("later");
    expect(await query("SELECT schemaname FROM pg_indexes WHERE indexdef LIKE '%hnsw%' ORDER BY 1")).toEqual(
      ["project_first", "project_later", "public"].map((schemaname) => ({ schemaname })),
    );
    await withServer(target, async (server) => {
      expect(await of(server, "later").search(undefined, { embedding: [0, 1] })).toEqual(["Moon"]);
    });
  },
);
