import { existsSync } from "node:fs";
import { appendFile, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectWorkingServer, freshClone, serveAsUser, succeed } from "./support.js";

test("npm start installs, builds, serves and stops, and later redoes only what is stale", async () => {
  const clone = await freshClone();
  const command = ["npm", "start", "--", "--data-dir", "chosen"];
  const server = await serveAsUser(clone, command, { NODE_ENV: "production" });
  expect(server.stderr()).toMatch(/Installing[^]*Building/);
  expect(server.stderr()).not.toContain("EBADENGINE");
  await expectWorkingServer(server);

  const serverFile = join(clone, "chosen", "server.json");
  expect(existsSync(serverFile)).toBe(true);
  await server.kill("SIGTERM");
  expect(server.stderr()).toContain('"stopping"');
  expect(existsSync(serverFile)).toBe(false);
  expect((await succeed(clone, ["git", "status", "--porcelain"])).stdout).toBe("");

  const setupSteps = async () =>
    (await succeed(clone, ["npm", "start", "--", "--help"])).stderr.match(/Installing|Building/g) ?? [];
  expect(await setupSteps()).toEqual([]);

  await appendFile(join(clone, "src", "index.ts"), "export const added = 1;\n");
  await writeFile(join(clone, "dist", "removed.js"), "");
  expect(await setupSteps()).toEqual(["Building"]);
  expect(await readFile(join(clone, "dist", "index.js"), "utf8")).toContain("added = 1");
  expect(existsSync(join(clone, "dist", "removed.js"))).toBe(false);

  await rm(join(clone, "node_modules", "commander"), { recursive: true });
  expect(await setupSteps()).toEqual(["Installing"]);
});
