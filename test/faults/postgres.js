import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { eventually } from "./timing.js";

// Debian keeps the server's programs off the PATH.
const DEBIAN = "/usr/lib/postgresql";
const BIN = existsSync(DEBIAN)
  ? join(DEBIAN, String(Math.max(...readdirSync(DEBIAN).map(Number))), "bin")
  : "";
const INITDB = [
  "-D",
  "data",
  "-U",
  "postgres",
  "--auth=trust",
  "--encoding=UTF8",
  "--no-locale",
  "--no-sync",
];

/** A private cluster with the default, durable settings. It ends with this process at the latest. */
export async function privatePostgres() {
  const place = { cwd: mkdtempSync(join(tmpdir(), "stateboard-faults-")), ...unprivilegedUser() };
  if (place.uid) chownSync(place.cwd, place.uid, place.gid);
  let postmaster, log;
  process.once("exit", () => {
    postmaster?.kill("SIGQUIT");
    rmSync(place.cwd, { recursive: true, force: true, maxRetries: 5 });
  });
  try {
    execFileSync(join(BIN, "initdb"), INITDB, place);
  } catch (cause) {
    throw new Error("initdb failed. Install Postgres 15 or later, and put its programs on the PATH.", {
      cause,
    });
  }
  const port = await freePort();
  const urlOf = (database) => `postgres://postgres@127.0.0.1:${port}/${database}`;
  const isRunning = () => postmaster?.exitCode === null && postmaster.signalCode === null;

  async function query(text) {
    const client = new pg.Client(urlOf("postgres")).on("error", () => undefined);
    await client.connect();
    return client.query(text).finally(() => client.end());
  }

  function launch() {
    const args = ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", ""];
    postmaster = spawn(join(BIN, "postgres"), args, { ...place, stdio: ["ignore", "ignore", "pipe"] });
    postmaster.stderr.on("data", (text) => (log = String(text)));
  }

  function start() {
    return eventually("Postgres to start", () => {
      if (!isRunning()) launch();
      return query("SELECT 1").catch((cause) => Promise.reject(new Error(log, { cause })));
    });
  }

  /** No checkpoint and no flush: what was not in the write-ahead log is gone, and the next start recovers. */
  async function crash() {
    if (!isRunning()) return;
    postmaster.kill("SIGQUIT");
    await once(postmaster, "exit");
  }

  await start();
  let databases = 0;
  return {
    start,
    crash,
    async newDatabase() {
      const name = `board_${++databases}`;
      await query(`CREATE DATABASE ${name}`);
      return urlOf(name);
    },
  };
}

/** Postgres refuses to run as root. */
function unprivilegedUser() {
  if (process.getuid() !== 0) return {};
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "nobody"])));
  return { uid, gid };
}

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
