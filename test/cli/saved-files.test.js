import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findTarget } from "../../src/cli/connection.js";
import { putCommand } from "../../src/cli/fields.js";
import { importCommand } from "../../src/cli/transfer.js";
import { workflowsCommand } from "../../src/cli/workflows.js";
import { Stateboard } from "../../src/client/index.js";
import { keptAdminToken, keptAuditKey } from "../../src/start/secrets.js";
import { ADMIN_TOKEN, useBoard } from "../support/server.js";
import { scratchFolder } from "./support.js";

const board = useBoard();
const powerShell = (text) => Buffer.from(`\ufeff${text}\r\n`, "utf16le");

function saved(bytes, name = "file", folder = scratchFolder()) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

/** In this process, which costs far less than a new one. */
function run(command, ...args) {
  // A mock of the output module would stay in the worker, and silence the commands of later test files.
  const quiet = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  return command()
    .parseAsync([...args, "--url", board.url, "--token", ADMIN_TOKEN], { from: "user" })
    .finally(() => quiet.mockRestore());
}

test("a value and an export mean the same as PowerShell saves them", async () => {
  const lead = await board.workflow();
  await run(putCommand, lead.id, "shared/a", "--file", saved(powerShell('{"name": "José"}')));
  await run(importCommand, saved(powerShell((await lead.get("/export")).text)), "--id", "copy");
  expect((await lead.in("copy").ok.get("/fields/shared/a")).value).toEqual({ name: "José" });
});

test("a value in Windows-1252 is refused by name", async () => {
  await expect(
    run(putCommand, "a", "shared/a", "--file", saved(Buffer.from('"é"', "latin1"))),
  ).rejects.toThrow(/not valid UTF-8.*Windows-1252/);
});

test.for([
  ["nothing", "", /is empty/],
  ["a mark and a line break", powerShell(""), /is empty/],
  ["comments", "# To do\n", /nothing but comments/],
  ["the start of a document", "---\n", /nothing but comments/],
])("a spec file that holds %s creates no workflow", async ([, bytes, cause]) => {
  const before = await board.admin.all("/v1/workflows");
  await expect(run(workflowsCommand, "create", saved(bytes))).rejects.toThrow(cause);
  expect(await board.admin.all("/v1/workflows")).toEqual(before);
});

function dataDirWith(tokenFile) {
  for (const name of ["URL", "TOKEN", "ADMIN_TOKEN"]) vi.stubEnv(`STATEBOARD_${name}`, "");
  onTestFinished(() => vi.unstubAllEnvs());
  const dataDir = scratchFolder();
  saved(JSON.stringify({ url: board.url, pid: process.pid }), "server.json", dataDir);
  saved(tokenFile, "admin-token", dataDir);
  return dataDir;
}

test.for([
  ["UTF-16", powerShell(ADMIN_TOKEN)],
  ["UTF-8 with a mark and a carriage return", `\ufeff${ADMIN_TOKEN}\r`],
])("the server and the command line read the same token from %s", async ([, bytes]) => {
  const dataDir = dataDirWith(bytes);
  expect([await keptAdminToken(dataDir), findTarget({ dataDir }).token]).toEqual([ADMIN_TOKEN, ADMIN_TOKEN]);
});

test.for([
  ["empty", "", /admin-token is empty/],
  ["no text", Buffer.of(0x61, 0xe9), /admin-token is not valid UTF-8/],
])("a token file that is %s is named", async ([, bytes, cause]) => {
  const dataDir = dataDirWith(bytes);
  await expect(keptAdminToken(dataDir)).rejects.toThrow(cause);
  expect(() => findTarget({ dataDir })).toThrow(cause);
  expect(findTarget({ dataDir, token: "given" }).token).toBe("given");
});

test("an audit key of raw bytes stays the key that it was", async () => {
  const dataDir = scratchFolder();
  saved(Buffer.of(0xff, 0xfe, 0x61, 0x62), "audit-key", dataDir);
  expect(await keptAuditKey(dataDir)).toBe("\ufffd\ufffdab");
});

test("the client takes a token with a mark or a carriage return, and names UTF-16", async () => {
  const client = (token) => new Stateboard({ url: board.url, token });
  expect(await client(`\ufeff${ADMIN_TOKEN}\r`).whoami()).toMatchObject({ admin: true });
  expect(() => client(powerShell(ADMIN_TOKEN).toString())).toThrow(/UTF-16/);
});
