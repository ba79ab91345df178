import { createHash, randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statfsSync } from "node:fs";
import { cp, mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import pg from "pg";
import { pino } from "pino";
import { migrate, openDatabase } from "../../src/store/database/index.js";
import { isolateProject } from "../../src/store/schemas/projects.js";
import { copyCitusTemplate, onCitus } from "./citus.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const MIGRATIONS = join(ROOT, "migrations");
const CACHE = join(ROOT, "node_modules/.cache/stateboard");
const { TEST_BUCKET, TEST_DATABASE_URL, TEST_POOLER_URL } = process.env;

// An embedded database is 1,100 files in 40 MB, which a disk is slow to copy, sync and delete.
const IN_MEMORY = "/dev/shm";
const hasRoom = ({ bavail, bsize }) => bavail * bsize > 2 ** 31;
const DATA_DIRS = existsSync(IN_MEMORY) && hasRoom(statfsSync(IN_MEMORY)) ? IN_MEMORY : tmpdir();

export const onPostgres = Boolean(TEST_DATABASE_URL);
/** With TEST_ISOLATED=1, the project `default` has a schema of its own in each migrated database. */
export const isolated = onPostgres && Boolean(process.env.TEST_ISOLATED);
export const silentLog = pino({ level: "silent" });

/** A database of the test's own, migrated unless told otherwise. Close it before `drop()`. */
export async function freshDatabase({ migrated = true } = {}) {
  return onPostgres ? freshPostgres(migrated) : freshDataDir({ migrated });
}

/** A prefix of the test's own, if the suite has a bucket. */
export function freshArtifactStore() {
  return TEST_BUCKET && `s3://${TEST_BUCKET}/${uniqueName()}`;
}

/** An embedded database, whichever kind the suite runs on. */
export async function freshDataDir({ migrated = true } = {}) {
  const template = await (migrated ? migratedDirectory() : emptyDirectory());
  const dataDir = await mkdtemp(join(DATA_DIRS, "stateboard-test-"));
  await cp(template, dataDir, { recursive: true });
  return { target: { dataDir }, drop: () => rm(dataDir, { recursive: true, force: true }) };
}

export async function ensureTemplate() {
  if (!onCitus) await (onPostgres ? migratedPostgres() : migratedDirectory());
}

async function freshPostgres(migrated) {
  if (migrated && onCitus) return freshCitus();
  const template = migrated ? await migratedPostgres() : "template0";
  const name = uniqueName();
  await administer((admin) => admin.query(`CREATE DATABASE ${name} TEMPLATE ${template}`));
  if (migrated && isolated)
    await withDatabase({ url: urlOf(name) }, (database) => isolateProject(database, "default", 0));
  return {
    target: { url: urlOf(name, TEST_POOLER_URL || TEST_DATABASE_URL) },
    directUrl: urlOf(name),
    drop: () => administer((admin) => dropDatabase(admin, name)),
  };
}

async function freshCitus() {
  const name = uniqueName();
  const drop = await copyCitusTemplate(name, `stateboard_citus_${migrationsHash(String(isolated))}`, (url) =>
    withDatabase({ url }, (database) =>
      isolated ? isolateProject(database, "default", 0) : migrate(database),
    ),
  );
  return { target: { url: urlOf(name) }, directUrl: urlOf(name), drop };
}

function migratedPostgres() {
  // Only its owner may copy a database, so each user has a template.
  const name = `stateboard_template_${migrationsHash(new URL(TEST_DATABASE_URL).username)}`;
  return administer(async (admin) => {
    // Runs that share the cluster take turns; the lock ends with this connection.
    await admin.query("SELECT pg_advisory_lock(hashtext($1))", [name]);
    const found = await admin.query("SELECT 1 FROM pg_database WHERE datname = $1", [name]);
    if (found.rowCount > 0) return name;
    const draft = `${name}_draft`;
    await dropDatabase(admin, draft);
    await admin.query(`CREATE DATABASE ${draft} TEMPLATE template0`);
    await applyMigrations({ url: urlOf(draft) });
    await admin.query(`ALTER DATABASE ${draft} RENAME TO ${name}`);
    return name;
  });
}

async function dropDatabase(admin, name) {
  // Unless we are a superuser, FORCE fails while autovacuum is there. A plain drop cancels autovacuum, but fails
  // on a pooler's idle connections. So the two take turns.
  for (let attempt = 1; ; attempt++) {
    try {
      return await admin.query(`DROP DATABASE IF EXISTS ${name}${attempt % 2 ? " WITH (FORCE)" : ""}`);
    } catch (error) {
      if (attempt === 9) throw error;
    }
  }
}

/** Runs `work` on a connection to the cluster's own database. */
export async function administer(work) {
  const admin = new pg.Client(TEST_DATABASE_URL);
  await admin.connect();
  try {
    return await work(admin);
  } finally {
    await admin.end();
  }
}

export function uniqueName() {
  return `stateboard_test_${randomBytes(8).toString("hex")}`;
}

export function urlOf(database, clusterUrl = TEST_DATABASE_URL) {
  return Object.assign(new URL(clusterUrl), { pathname: `/${database}` }).href;
}

function emptyDirectory() {
  return cachedDirectory(`empty-${pgliteVersion()}`, async (dataDir) => {
    await (await openDatabase({ dataDir }, silentLog)).close();
  });
}

function migratedDirectory() {
  return cachedDirectory(`migrated-${migrationsHash(pgliteVersion())}`, async (dataDir) => {
    await cp(await emptyDirectory(), dataDir, { recursive: true });
    await applyMigrations({ dataDir });
  });
}

async function cachedDirectory(name, build) {
  const directory = join(CACHE, name);
  if (existsSync(directory)) return directory;
  await mkdir(CACHE, { recursive: true });
  const draft = await mkdtemp(`${directory}.draft-`);
  try {
    await build(draft);
    await rename(draft, directory);
  } catch (error) {
    // Another run may have finished the same directory first.
    if (!existsSync(directory)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return directory;
}

function applyMigrations(target) {
  return withDatabase(target, (database) => migrate(database));
}

export async function withDatabase(target, work) {
  const database = await openDatabase(target, silentLog);
  return work(database).finally(() => database.close());
}

function migrationsHash(salt) {
  const hash = createHash("sha256").update(salt);
  for (const file of existsSync(MIGRATIONS) ? readdirSync(MIGRATIONS).sort() : []) {
    hash.update(file).update(readFileSync(join(MIGRATIONS, file)));
  }
  return hash.digest("hex").slice(0, 16);
}

function pgliteVersion() {
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  return dependencies["@electric-sql/pglite"];
}
