import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { projectRoot } from "../support/process.js";
import { emptyDirectory, expectWorkingServer, freshClone, serveAsUser, succeed } from "./support.js";

const EMBEDDING = `
import { createServer } from "stateboard";

const server = await createServer({ database: { memory: true }, port: 0 });
// @ts-expect-error This compiles only if the package's types were lost.
const wrong: number = server.url;
console.log((await fetch(server.url + "/healthz")).status);
await server.close();
`;

async function projectWith(...dependencies) {
  const project = await emptyDirectory();
  await writeFile(join(project, "package.json"), '{"private": true, "type": "module"}');
  await succeed(project, ["npm", "install", "--no-audit", "--no-fund", ...dependencies]);
  return project;
}

async function expectWorkingCommand(project) {
  const server = await serveAsUser(project, [join(project, "node_modules/.bin/stateboard"), "serve"]);
  await expectWorkingServer(server);
  expect(await server.kill()).toEqual({ code: 0, signal: null });
}

test("the tarball packed from a fresh clone serves, and embeds with its types", async () => {
  const clone = await freshClone();
  const tarball = (await succeed(clone, ["npm", "pack", "--silent"])).stdout.trim();
  const project = await projectWith(join(clone, tarball), "@types/node@20");
  const shipped = await readdir(join(project, "node_modules", "stateboard"));
  expect(shipped).toEqual(expect.arrayContaining(["dist", "migrations", "openapi"]));
  expect(shipped.filter((name) => ["src", "test", "scripts"].includes(name))).toEqual([]);
  await expectWorkingCommand(project);

  await writeFile(join(project, "embed.ts"), EMBEDDING);
  const compiler = join(projectRoot, "node_modules/typescript/bin/tsc");
  await succeed(project, [
    "node",
    compiler,
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "embed.ts",
  ]);
  expect((await succeed(project, ["node", "embed.js"])).stdout).toBe("200\n");
});

test("a git dependency builds itself and serves", async () => {
  await expectWorkingCommand(await projectWith(`git+file://${await freshClone()}`));
});
