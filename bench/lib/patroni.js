import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { blocksOf } from "../../test/docs/shown-output.js";
import { eventually } from "../../test/faults/timing.js";
import { startEtcd } from "./etcd.js";
import { freePort } from "./lab.js";
import { program, query, unprivilegedPlace } from "./postgres.js";

/** Patroni queries Postgres for each health check. */
const POLL_MS = 1000;
const GUIDE = "docs/failover.md";
const [CONFIGURATION] = blocksOf(GUIDE, "yaml");
const [CREATE_DATABASE] = blocksOf(GUIDE, "sql");
const COMMANDS = blocksOf(GUIDE, "sh").join("");

/** The words of the guide's line that runs this program. */
const commandOf = (name) => new RegExp(`^${name} [^#\n]*`, "m").exec(COMMANDS)[0].trim().split(" ");

/** One machine of the guide: a Patroni and the Postgres that it runs. */
class Member {
  #patroni;

  constructor(lab, name, { etcd, postgres, api }) {
    Object.assign(this, { lab, name, address: `127.0.0.1:${postgres}`, api: `http://127.0.0.1:${api}` });
    const place = unprivilegedPlace(lab);
    this.place = { ...place, env: { PATH: process.env.PATH, HOME: place.cwd } };
    const configuration = CONFIGURATION.replace(/etcd1:.*/, `127.0.0.1:${etcd}`)
      .replaceAll("db1:8008", `127.0.0.1:${api}`)
      .replaceAll("db1:5432", this.address)
      .replaceAll("db1", name)
      .replace(/\/usr\/lib\/postgresql.*/, dirname(program("postgres")))
      .replace(
        /\/var\/lib\/postgresql.*/,
        `${place.cwd}/data\n  parameters: { unix_socket_directories: ${place.cwd} }`,
      );
    writeFileSync(join(place.cwd, "patroni.yml"), configuration);
  }

  async start() {
    const [command, ...args] = commandOf("patroni");
    this.#patroni = await this.lab.start(command, args, { ...this.place, probe: () => fetch(this.api) });
    this.lab.defer(() => this.kill());
  }

  endOfLog() {
    return `The log of ${this.name} ends:\n${readFileSync(this.#patroni.logPath, "utf8").slice(-3000)}`;
  }

  /** Patroni detaches Postgres, so that is found by its pid file. */
  #pids() {
    const file = join(this.place.cwd, "data", "postmaster.pid");
    const parents = [this.#patroni.pid];
    if (existsSync(file)) parents.push(parseInt(readFileSync(file, "utf8")));
    // Stopped first, so that they start no process after the list is made.
    for (const pid of parents) signalIfAlive(pid, "SIGSTOP");
    const children = spawnSync("pgrep", ["--parent", parents.join()], { encoding: "utf8" }).stdout;
    return [...parents, ...(children.match(/\d+/g) ?? []).map(Number)];
  }

  /** Gives a function that lets it go on. */
  freeze() {
    const pids = this.#pids();
    for (const pid of pids) signalIfAlive(pid, "SIGSTOP");
    return () => pids.forEach((pid) => signalIfAlive(pid, "SIGCONT"));
  }

  async kill() {
    if (this.#patroni.signalCode !== null) return;
    for (const pid of this.#pids()) signalIfAlive(pid, "SIGKILL");
    if (this.#patroni.exitCode === null) await once(this.#patroni, "exit");
  }
}

/** `role` is one of Patroni's health checks. */
async function withRole(members, role) {
  const replies = await Promise.all(members.map(({ api }) => fetch(`${api}/${role}`)));
  return members.filter((_, index) => replies[index].ok);
}

function signalIfAlive(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

/** The cluster of docs/failover.md, on loopback and with one etcd. Only addresses and folders differ. */
export async function startPatroni(lab) {
  const { port: etcd } = await startEtcd(lab);
  const members = [];
  for (const name of ["db1", "db2", "db3"]) {
    members.push(new Member(lab, name, { etcd, postgres: await freePort(), api: await freePort() }));
    await members.at(-1).start();
  }

  async function settledPrimary() {
    await sleep(POLL_MS);
    const [primary] = await withRole(members, "primary");
    if (!primary) return undefined;
    const { replication = [] } = await (await fetch(primary.api)).json();
    const streaming = replication.filter(({ state }) => state === "streaming");
    return streaming.length === 2 && (await withRole(members, "synchronous")).length === 1 && primary;
  }

  /** Waits for a primary that streams to both others, one of them synchronous, and gives it. */
  const settled = () =>
    eventually("a primary and two standbys", settledPrimary).catch((cause) => {
      throw new Error(members.map((member) => member.endOfLog()).join("\n"), { cause });
    });

  const { address } = await settled();
  for (const statement of CREATE_DATABASE.trim().split("\n"))
    await query(`postgres://postgres:SUPERUSER_PASSWORD@${address}/postgres`, statement);
  const urlOf = (hosts) =>
    /DATABASE_URL='(.*)'/
      .exec(COMMANDS)[1]
      .replace(/db1:.*db3:5432/, hosts.map(({ address }) => address).join());
  return {
    members,
    settled,
    url: urlOf(members),
    urlOf: (member) => urlOf([member]),
    /** Each takes the primary away, and gives a function that brings it back. */
    faults: {
      async switchover(primary) {
        const [command, ...args] = commandOf("patronictl");
        await promisify(execFile)(command, args, primary.place);
        return () => undefined;
      },
      async crash(primary) {
        await primary.kill();
        return () => primary.start();
      },
      freeze: (primary) => primary.freeze(),
    },
  };
}
