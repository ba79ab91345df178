import { execFile } from "node:child_process";
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { test, vi } from "vitest";
import { freshDatabase, onPostgres } from "../support/databases.js";
import { fillAndRecord } from "./stored.js";
import { expectWhole, withServer } from "./support.js";

vi.setConfig({ testTimeout: 600_000 });

const run = promisify(execFile);

test.runIf(onPostgres)(
  "a pg_dump of a running server's database restores whole",
  async ({ onTestFinished }) => {
    const [original, copy] = [await freshDatabase(), await freshDatabase({ migrated: false })];
    const folder = await mkdtemp(join(tmpdir(), "stateboard-backup-"));
    onTestFinished(() => Promise.all([original.drop(), copy.drop(), rm(folder, { recursive: true })]));
    const file = join(folder, "stateboard.dump");
    const recorded = await withServer(original.target, async (server) => {
      const recorded = await fillAndRecord(server);
      await run("pg_dump", ["--format=custom", "--file", file, original.directUrl]);
      return recorded;
    });
    await run("pg_restore", ["--no-owner", "--single-transaction", "--dbname", copy.directUrl, file]);
    await withServer(copy.target, (server) => expectWhole(server, recorded));
  },
);

test.skipIf(onPostgres)("a copy of a stopped embedded directory opens whole", async ({ onTestFinished }) => {
  const original = await freshDatabase();
  const dataDir = await mkdtemp(join(tmpdir(), "stateboard-backup-"));
  onTestFinished(() => Promise.all([original.drop(), rm(dataDir, { recursive: true })]));
  const recorded = await withServer(original.target, fillAndRecord);
  await cp(original.target.dataDir, dataDir, { recursive: true });
  await original.drop();
  await withServer({ dataDir }, (server) => expectWhole(server, recorded));
});
