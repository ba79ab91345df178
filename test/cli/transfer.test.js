import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliPath, runCli, spawnProgram } from "../support/process.js";
import { ADMIN_TOKEN, useBoard } from "../support/server.js";
import { otherServer, scratchFolder } from "./support.js";

const board = useBoard();
const against = (url) => ({
  cwd: scratchFolder(),
  env: { STATEBOARD_URL: url, STATEBOARD_TOKEN: ADMIN_TOKEN },
});
const HEADER = '{"type":"header"}\n';

test("an export, gzipped to a file or escaped on stdout, imports and verifies", async () => {
  const value = "a\u009b\u202e🌊";
  const { id } = await board.workflow({ ops: [{ op: "write", path: "shared/a", value }] });
  const here = against(board.url);
  expect((await runCli(["export", id, "a.gz"], here)).code).toBe(0);
  writeFileSync(join(here.cwd, "b"), (await runCli(["export", id], here)).stdout);
  for (const file of ["a.gz", "b"]) {
    expect(await runCli(["import", file, "--id", file], here)).toMatchObject({ code: 0, stderr: "" });
    expect((await board.admin.in(file).ok.get("/fields/shared/a")).value).toBe(value);
  }
  expect((await runCli(["verify", "b"], here)).stdout).toContain("intact");
  expect(await runCli(["import", "none"], here)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^.*no such file.*\n$/),
  });
});

test.each([
  ["is cut", (response) => response.write(HEADER, () => response.destroy())],
  ["ends early", (response) => response.end(HEADER)],
])("an export that %s leaves the earlier file, and no other", async (_how, answer) => {
  const here = against((await otherServer(answer)).url);
  writeFileSync(join(here.cwd, "out"), "earlier");
  expect(await runCli(["export", "wf", "out"], here)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^.*broke off.*\n$/),
  });
  expect([readdirSync(here.cwd), readFileSync(join(here.cwd, "out"), "utf8")]).toEqual([["out"], "earlier"]);
});

test("a long export reports progress, and leaves no file when it is interrupted", async () => {
  const here = against((await otherServer((response) => response.write(HEADER.repeat(100)))).url);
  const program = spawnProgram(process.execPath, [cliPath, "export", "wf", "out"], here);
  await expect.poll(program.stderr, { timeout: 60_000 }).toContain("Exporting: 1.8 KiB");
  expect(await program.kill("SIGINT")).toMatchObject({ signal: "SIGINT" });
  expect(readdirSync(here.cwd)).toEqual([]);
});
