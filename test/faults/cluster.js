import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { faultyProxy } from "../database/faulty-proxy.js";
import { listening, spawnProgram } from "../support/process.js";
import { commitCutter } from "./commit-cutter.js";
import { eventually } from "./timing.js";

export const ADMIN_TOKEN = "sb_faults_admin_token_0123456789";
const SERVERS = 3;

/** Three servers built in `root`, which reach one new database through a proxy. */
export async function startCluster(postgres, root) {
  const cutter = commitCutter();
  const proxy = await faultyProxy(await postgres.newDatabase(), cutter.newJudge);
  const env = {
    DATABASE_URL: proxy.url,
    LOG_LEVEL: "error",
    STATEBOARD_WEBHOOK_ALLOW: "127.0.0.1",
    STATEBOARD_ADMIN_TOKEN: ADMIN_TOKEN,
    STATEBOARD_AUDIT_KEY: "faults-audit-key-0123456789-0123456789",
  };
  const launch = () => spawnProgram(process.execPath, [join(root, "dist", "cli.js"), "serve"], { env });
  const servers = Array.from({ length: SERVERS }, () => new SupervisedServer(launch));
  const up = () => servers.filter(({ url }) => url);
  const untilUp = (count) =>
    eventually(`${count} servers to be up`, () => {
      if (up().length >= count) return true;
      throw new Error(servers.map(({ program }) => program.stderr()).join("\n"));
    });
  await untilUp(SERVERS);
  return {
    postgres,
    proxy,
    cutter,
    servers,
    up,
    untilUp,
    async close() {
      await Promise.all(servers.map((server) => server.close()));
      await proxy.close();
    },
  };
}

/** Started again whenever it ends. `url` is set while it listens. */
class SupervisedServer {
  url;
  program;
  /** What it printed each time that it died without being killed. */
  deaths = [];
  #closed = false;
  #supervising;

  constructor(launch) {
    this.#supervising = this.#supervise(launch);
  }

  async #supervise(launch) {
    while (!this.#closed) {
      this.program = launch();
      // A server refuses to start while its database is away.
      const started = await listening(this.program).catch(() => sleep(100));
      this.url = started?.url;
      const { signal } = await this.program.exited;
      this.url = undefined;
      if (started && signal !== "SIGKILL") this.deaths.push(this.program.stderr().slice(-2000));
    }
  }

  async close() {
    this.#closed = true;
    await this.program.kill("SIGKILL");
    await this.#supervising;
  }
}
