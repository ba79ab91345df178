import { mkdtemp, rm } from "node:fs/promises";
import { once } from "node:events";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { freshDatabase } from "../support/databases.js";
import { databaseEnv, spawnServer } from "../support/process.js";

export async function scratchDirectory() {
  const directory = await mkdtemp(join(tmpdir(), "stateboard-start-"));
  onTestFinished(() => rm(directory, { recursive: true, force: true }));
  return directory;
}

/** A fresh database and a data directory, with the variables that name them. */
export async function installation(options) {
  const { target, drop } = await freshDatabase(options);
  onTestFinished(() => drop());
  const dataDir = target.dataDir ?? (await scratchDirectory());
  return { target, dataDir, env: { ...databaseEnv(target), STATEBOARD_DATA_DIR: dataDir } };
}

export async function serverForTest(options) {
  const server = await spawnServer(options);
  onTestFinished(() => server.kill("SIGKILL"));
  return server;
}

/** Holds a port with a listener that hangs up on every caller. */
export async function occupiedPort() {
  const listener = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(listener, "listening");
  onTestFinished(() => listener.close());
  return listener.address().port;
}

export async function whoamiStatus(url, token) {
  const reply = await fetch(`${url}/v1/whoami`, { headers: { authorization: `Bearer ${token}` } });
  await reply.arrayBuffer();
  return reply.status;
}

/** Checks for exit code 1 and exactly one line beside the JSON log, and returns that line. */
export function failureLine({ code, stdout, stderr }) {
  const lines = stderr.split("\n").filter((line) => line !== "" && !line.startsWith('{"level"'));
  expect({ code, stdout, lines }).toEqual({
    code: 1,
    stdout: "",
    lines: [expect.stringMatching(/^stateboard: /)],
  });
  return lines[0];
}
