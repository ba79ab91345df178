import { execFileSync } from "node:child_process";
import { chownSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { freePort } from "./lab.js";
import { freshName } from "./load.js";

// Debian keeps the server's programs off the PATH.
const DEBIAN = "/usr/lib/postgresql";

export function program(name) {
  const newest = existsSync(DEBIAN) && Math.max(...readdirSync(DEBIAN).map(Number));
  return newest ? join(DEBIAN, String(newest), "bin", name) : name;
}

/** Options for `spawn`: a new folder, and a user who owns it. Postgres refuses to run as root. */
export function unprivilegedPlace(lab) {
  const cwd = lab.directory();
  const idOf = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  const user = process.getuid() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : {};
  if (user.uid) chownSync(cwd, user.uid, user.gid);
  return { cwd, ...user };
}

export async function query(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/**
 * A cluster with default, durable settings. Gives a function that creates a database and returns its URL.
 * `statementTotals` needs `counting`.
 */
export async function startPostgres(lab, { counting = false } = {}) {
  const [place, port] = [unprivilegedPlace(lab), await freePort()];
  const init = [
    "--pgdata=data",
    "--username=postgres",
    "--auth=trust",
    "--encoding=UTF8",
    "--no-locale",
    "--no-sync",
  ];
  execFileSync(program("initdb"), init, place);
  const urlOf = (database) => `postgres://postgres@127.0.0.1:${port}/${database}`;
  const all = [
    `port=${port}`,
    "listen_addresses=127.0.0.1",
    "unix_socket_directories=",
    "max_connections=200",
    ...(counting ? ["shared_preload_libraries=pg_stat_statements"] : []),
  ];
  const { pid } = await lab.start(
    program("postgres"),
    ["-D", "data", ...all.flatMap((setting) => ["-c", setting])],
    {
      ...place,
      stopSignal: "SIGINT",
      probe: () => query(urlOf("postgres"), "SELECT 1"),
    },
  );
  if (counting) await query(urlOf("postgres"), "CREATE EXTENSION pg_stat_statements");
  const create = async () => {
    const name = freshName();
    await query(urlOf("postgres"), `CREATE DATABASE ${name}`);
    return urlOf(name);
  };
  return Object.assign(create, { pid });
}

/** Every table, with its indexes and out-of-line values. */
export async function tableBytes(url) {
  const sizes = "SELECT sum(pg_total_relation_size(relid)) AS bytes FROM pg_stat_user_tables";
  return Number((await query(url, sizes))[0].bytes);
}

/** How many statements the database has run, and how many pages they touched. */
export async function statementTotals(url) {
  const [{ calls, pages }] = await query(
    Object.assign(new URL(url), { pathname: "/postgres" }).href,
    `SELECT sum(calls) AS calls, sum(shared_blks_hit + shared_blks_read) AS pages FROM pg_stat_statements
     WHERE dbid = (SELECT oid FROM pg_database WHERE datname = '${new URL(url).pathname.slice(1)}')`,
  );
  return { calls: Number(calls), pages: Number(pages) };
}
