import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from "vitest";
import { migrate, openDatabase, StartupError } from "../../src/store/database/index.js";
import { freshDatabase, onPostgres, silentLog } from "../support/databases.js";

let fresh, database, directory;
const add = (name, text) => writeFile(join(directory, name), text);

beforeAll(async () => {
  fresh = await freshDatabase({ migrated: false });
  database = await openDatabase(fresh.target, silentLog);
});
beforeEach(async () => {
  await database.query("DROP TABLE IF EXISTS schema_migrations, notes");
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
