import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect, it, onTestFinished } from "vitest";
import { migrate, openDatabase, StartupError } from "../../src/store/database/index.js";
import { freshDatabase, onPostgres, silentLog } from "../support/databases.js";

let fresh, database, directory;
const add = (name, text) => writeFile(join(directory, name), text);

beforeAll(async () => {
  fresh = await freshDatabase({ migrated: false });
  database = await openDatabase(fresh.target, silentLog);
});
beforeEach(async () => {
  await database.query("DROP TABLE IF EXISTS schema_migrations, stateboard_migrations, notes");
  directory = await mkdtemp(join(tmpdir(), "stateboard-migrations-"));
  await add("0001_notes.sql", "CREATE TABLE notes (n int); INSERT INTO notes VALUES (1);");
  await add("0003_double.sql", "DO $$ BEGIN UPDATE notes SET n = n * 2; END $$;");
  await add("README.md", "not a migration");
});
afterEach(() => rm(directory, { recursive: true }));
afterAll(async () => {
  await database?.close();
  await fresh?.drop();
});

it("applies each migration once, in order, and later fills a gap", async () => {
  expect(await migrate(database, directory)).toEqual(["0001_notes", "0003_double"]);
  expect(await migrate(database, directory)).toEqual([]);
  await add("0002_late.sql", "UPDATE notes SET n = n + 1");
  expect(await migrate(database, directory)).toEqual(["0002_late"]);
  expect(await database.query("SELECT n FROM notes")).toEqual([{ n: 3 }]);
});

it("ends no statement at a semicolon in a comment, a text or a name", async () => {
  await add(
    "0004_semicolons.sql",
    `-- It's one; not two.
     UPDATE notes AS "a;b" SET n = length('--;'';') + length($x$ $$; $x$); -- The last; no more.`,
  );
  await migrate(database, directory);
  expect(await database.query("SELECT n FROM notes")).toEqual([{ n: 10 }]);
});

it("names a failing migration and applies none", async () => {
  await add("0004_broken.sql", "SELECT 1 / 0");
  await expect(migrate(database, directory)).rejects.toThrow(/0004_broken failed: division/);
  expect(await database.query("SELECT to_regclass('notes') AS found")).toEqual([{ found: null }]);
});

it("refuses a database from a newer release", async () => {
  await migrate(database, directory);
  await rm(join(directory, "0003_double.sql"));
  const attempt = migrate(database, directory);
  await expect(attempt).rejects.toBeInstanceOf(StartupError);
  await expect(attempt).rejects.toThrow(/newer release.*0003_double/);
});

it.each([
  ["Rails", "(version varchar PRIMARY KEY)", "('20240101120000')"],
  ["a program with our columns", "(name text, applied_at timestamptz)", "('0001_users', now())"],
  ["a program with our names", "(name text)", "('0001_notes')"],
])("leaves the schema_migrations of %s alone", async (_, columns, row) => {
  await database.query(
    `CREATE TABLE schema_migrations ${columns}; INSERT INTO schema_migrations VALUES ${row}`,
  );
  const theirs = await database.query("TABLE schema_migrations");
  expect(await migrate(database, directory)).toEqual(["0001_notes", "0003_double"]);
  expect(await migrate(database, directory)).toEqual([]);
  expect(await database.query("TABLE schema_migrations")).toEqual(theirs);
});

it.runIf(onPostgres)(
  "finds its own schema_migrations behind another program's on the search path",
  async () => {
    await migrate(database, directory);
    // The default search path starts with the schema that has the user's name.
    const [{ user }] = await database.query("SELECT quote_ident(current_user) AS user");
    await database.query(`CREATE SCHEMA ${user} CREATE TABLE schema_migrations (version text)`);
    onTestFinished(() => database.query(`DROP SCHEMA ${user} CASCADE`));
    expect(await migrate(database, directory)).toEqual([]);
  },
);

it.runIf(onPostgres)("lets five servers start at once on an empty database", async () => {
  const servers = await Promise.all([1, 2, 3, 4, 5].map(() => openDatabase(fresh.target, silentLog)));
  try {
    const applied = await Promise.all(servers.map((server) => migrate(server, directory)));
    expect(applied.flat()).toEqual(["0001_notes", "0003_double"]);
    expect(await database.query("SELECT n FROM notes")).toEqual([{ n: 2 }]);
  } finally {
    await Promise.all(servers.map((server) => server.close()));
  }
});
