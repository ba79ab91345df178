import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCli } from "../support/process.js";
import { ADMIN_TOKEN, useBoard } from "../support/server.js";
import { otherServer, scratchFolder } from "./support.js";

const board = useBoard();
const oneLine = (code, pattern) => ({
  code,
  stdout: "",
  stderr: expect.stringMatching(`^stateboard: .*${pattern}.*\n$`),
});

function folderOf(url, pid = process.pid) {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, ".stateboard"));
  writeFileSync(join(cwd, ".stateboard", "server.json"), JSON.stringify({ url, pid }));
  writeFileSync(join(cwd, ".stateboard", "admin-token"), `${ADMIN_TOKEN}\n`);
  return { cwd };
}

test("the local server and its token are found with no flags, or under its own URL", async () => {
  const here = folderOf(board.url);
  writeFileSync(join(here.cwd, "spec.yaml"), "\ufeffid: from-yaml\r\ngoal: Tides\r\n");
  expect(await runCli(["workflows", "create", "spec.yaml"], here)).toMatchObject({
    code: 0,
    stdout: "from-yaml\n",
  });
  const url = `${board.url.replace("127.0.0.1", "localhost")}/`;
  expect((await runCli(["workflows", "--url", url], here)).stdout).toMatch(/from-yaml +running .* Tides/);
});

test("the local token goes to no other URL, nor to the port of a server that has died", async () => {
  const other = await otherServer();
  expect(await runCli(["workflows", "--url", other.url], folderOf(board.url))).toMatchObject(
    oneLine(5, "no token"),
  );
  const impossiblePid = 2 ** 30;
  expect(await runCli(["workflows"], folderOf(other.url, impossiblePid))).toMatchObject(
    oneLine(6, "No server"),
  );
  expect(other.requests).toEqual([]);
});

test("the admin token is never a silent fallback for an empty --token, or for a model", async () => {
  const here = folderOf(board.url);
  expect(await runCli(["workflows", "--token", ""], here)).toMatchObject(oneLine(2, "--token is empty"));
  expect(await runCli(["mcp"], here)).toMatchObject(oneLine(2, "--agent"));
});

test("a wrong URL or token gives one clear line", async () => {
  const other = await otherServer();
  const run = (command, url) => runCli([command, "--url", url, "--token", "wrong"]);
  expect(await run("workflows", board.url)).toMatchObject(oneLine(5, "refused the token"));
  expect(await run("mcp", board.url)).toMatchObject(oneLine(5, "refused the token"));
  expect(await run("workflows", other.url)).toMatchObject(oneLine(6, "did not answer as Stateboard"));
  other.close();
  expect(await run("workflows", other.url)).toMatchObject(oneLine(6, "Cannot reach"));
});
