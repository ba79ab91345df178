import { readFileSync, readdirSync } from "node:fs";
import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { taskStatuses } from "../../src/kernel/tasks/records.js";
import { migrate, openDatabase } from "../../src/store/database/index.js";
import { isolateProject } from "../../src/store/schemas/projects.js";
import { freshDataDir, freshDatabase, onPostgres, silentLog, withDatabase } from "../support/databases.js";
import { callerWith } from "../support/http.js";
import { projectRoot } from "../support/process.js";
import { FIXTURES, answerTo } from "./stored.js";
import { expectWhole, withServer } from "./support.js";

/** What an export leaves behind, or what an import adds to. */
const NOT_EXPORTED = /\/(refusals|forks)$/;

/** Queries across workflows agree with what each workflow says of itself. */
async function expectIndexed(root) {
  const workflows = await root.all("/v1/workflows");
  const found = async (path) =>
    (await root.all(path)).map(({ workflow, id }) => [workflow, id].join()).sort();
  for (const status of taskStatuses) {
    const each = workflows.map(async ({ id }) =>
      (await found(`/v1/workflows/${id}/tasks?status=${status}`)).map((task) => id + task),
    );
    expect(await found(`/v1/tasks?status=${status}`), status).toEqual(
      (await Promise.all(each)).flat().sort(),
    );
  }
  for (const { id, goal = id } of workflows)
    expect(await found(`/v1/workflows?search=${encodeURIComponent(goal)}`)).toContain(`,${id}`);
  const sum = (rows) => rows.reduce((total, { spent }) => total + (spent.usd ?? 0), 0);
  const [all, byAgent] = [await root.all("/v1/stats"), await root.all("/v1/stats?by=agent")];
  expect(sum(all)).toBeGreaterThan(0);
  expect(sum(byAgent)).toBeCloseTo(sum(all));
}

// A dump cannot show this: a PGlite that writes another format needs a migration of existing directories.
test("the embedded database keeps the format on disk that 0.1.0 wrote", async ({ onTestFinished }) => {
  const { target, drop } = await freshDataDir();
  onTestFinished(drop);
  const [file] = readdirSync(target.dataDir, { recursive: true }).filter((path) =>
    path.endsWith("PG_VERSION"),
  );
  expect(readFileSync(join(target.dataDir, file), "utf8")).toBe("19\n");
});

/** A database as that version left it. `more` is SQL to run on it. */
async function restored(version, onTestFinished, more = "") {
  const read = (name) => readFileSync(join(FIXTURES, version, name), "utf8");
  const { target, drop } = await freshDatabase({ migrated: false });
  const folder = await mkdtemp(join(tmpdir(), "stateboard-migrations-"));
  onTestFinished(() => Promise.all([drop(), rm(folder, { recursive: true })]));
  for (const name of JSON.parse(read("answers.json")).migrations)
    await copyFile(join(projectRoot, "migrations", `${name}.sql`), join(folder, `${name}.sql`));
  const database = await openDatabase(target, silentLog);
  try {
    await migrate(database, folder);
    await database.transaction((session) => session.query(read("data.sql") + more));
  } finally {
    await database.close();
  }
  return target;
}

const PLACES = onPostgres ? ["shared", "isolated"] : ["shared"];

function put(target, place) {
  if (place === "shared") return undefined;
  return withDatabase(target, async (database) => {
    await migrate(database);
    for (const project of ["default", "abroad"]) await isolateProject(database, project, 0);
  });
}

test.for(PLACES)(
  "the memories of 0.1.0 are found at once, and indexed anew with no manual step: %s",
  async (place, { onTestFinished }) => {
    const target = await restored(
      "0.1.0",
      onTestFinished,
      "UPDATE memories SET tags = '{billing}' WHERE pk = 1",
    );
    await put(target, place);
    await withServer(target, async (server) => {
      const search = async (query) =>
        (await callerWith(server).ok.post("/v1/memories/search", { query })).items;
      const before = await search("tides");
      expect(before).toHaveLength(1);
      await server.sweep();
      expect(await search("billing")).toEqual([{ ...before[0], score: expect.any(Number) }]);
    });
  },
);

describe.each(readdirSync(FIXTURES))("what version %s stored", (version) => {
  const read = (name) => readFileSync(join(FIXTURES, version, name), "utf8");
  const recorded = JSON.parse(read("answers.json"));

  test.for(PLACES)("in its database migrates, and reads as it did: %s", async (place, { onTestFinished }) => {
    const target = await restored(version, onTestFinished);
    await put(target, place);
    await withServer(target, async (server) => {
      await expectWhole(server, recorded);
      await expectIndexed(callerWith(server));
      // 0.1.0 had no jobs.
      if (!recorded.erasure) return;
      const { admin, copy } = recorded.erasure;
      const statusOfCopy = async () => (await callerWith(server).get(copy, undefined, admin)).status;
      await expect.poll(statusOfCopy, { timeout: 30_000 }).toBe(404);
    });
  });

  test("in an export file imports, and reads as it did", async ({ onTestFinished }) => {
    const { target, drop } = await freshDatabase();
    onTestFinished(drop);
    await withServer(target, async (server) => {
      const root = callerWith(server);
      await root.ok.post("/v1/imports", read("export.ndjson"));
      for (const [url, answer] of Object.entries(recorded.answers)) {
        if (!url.startsWith("workflows/main/") || NOT_EXPORTED.test(url)) continue;
        expect({ answer: await answerTo(root, `/v1/${url}`) }, url).toMatchObject({ answer });
      }
    });
  });
});
