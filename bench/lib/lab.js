import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const START_SECONDS = 120;

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** What a scenario runs in: its options, and the processes and folders that go when it ends. */
export class Lab {
  #cleanUps = [];

  constructor({ seconds, rounds, scale, baseline, only, largest }) {
    this.only = only;
    this.largest = largest;
    this.baseline = baseline;
    this.rounds = rounds;
    this.seconds = seconds;
    this.scale = scale;
  }

  size(full) {
    return Math.max(1, Math.round(full * this.scale));
  }

  defer(cleanUp) {
    this.#cleanUps.push(cleanUp);
  }

  directory() {
    const path = mkdtempSync(join(tmpdir(), "stateboard-bench-"));
    this.defer(() => rmSync(path, { recursive: true, force: true }));
    return path;
  }

  /** Starts a server, logging to a file, and waits until `probe` succeeds. */
  async start(command, args, { probe, stopSignal = "SIGTERM", ...options }) {
    const logPath = join(this.directory(), "log");
    const log = openSync(logPath, "w");
    const child = spawn(command, args, { ...options, stdio: ["ignore", log, log] });
    closeSync(log);
    await once(child, "spawn").catch((cause) => {
      throw new Error(`Could not run ${command}. bench/README.md says what to install.`, {
        cause,
      });
    });
    const exited = once(child, "exit");
    this.defer(() => child.kill(stopSignal) && exited);
    for (const deadline = Date.now() + START_SECONDS * 1000; ; await sleep(100)) {
      try {
        await probe();
        return Object.assign(child, { logPath });
      } catch (cause) {
        if (child.exitCode !== null || Date.now() > deadline)
          throw new Error(`${command} did not start:\n${readFileSync(logPath, "utf8")}`, { cause });
      }
    }
  }

  async close() {
    while (this.#cleanUps.length > 0) await this.#cleanUps.pop()();
  }
}
