import pg from "pg";

// With TEST_CITUS_WORKERS=host:port,host:port, TEST_DATABASE_URL names the coordinator of a running Citus cluster.
// Citus joins databases of one name on each node, so each is created and dropped on every node.

const { TEST_DATABASE_URL, TEST_CITUS_WORKERS } = process.env;

export const citusWorkers = TEST_CITUS_WORKERS?.split(",") ?? [];
export const onCitus = citusWorkers.length > 0;

/** The same URL on another node. */
export const onNode = (url, host) => Object.assign(new URL(url), { host }).href;

export async function query(url, text, values) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

function onEveryNode(text, url = TEST_DATABASE_URL) {
  return Promise.all(
    [url, ...citusWorkers.map((host) => onNode(url, host))].map((each) => query(each, text)),
  );
}

/** A background process of Citus that is just starting is slow to end, so this may take several attempts. */
function drop(name, attempts = 6) {
  return onEveryNode(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`).catch((error) =>
    attempts > 1 ? drop(name, attempts - 1) : Promise.reject(error),
  );
}

/** Gives a function that drops the copy. `fill(url)` makes the template's contents, so one run at a time may use this. */
export async function copyCitusTemplate(name, template, fill) {
  const finished = "SELECT FROM pg_database WHERE datname = $1 AND NOT datallowconn";
  if ((await query(TEST_DATABASE_URL, finished, [template])).length === 0) await makeTemplate(template, fill);
  await onEveryNode(`CREATE DATABASE ${name} TEMPLATE ${template}`);
  return () => drop(name);
}

async function makeTemplate(name, fill) {
  const url = Object.assign(new URL(TEST_DATABASE_URL), { pathname: `/${name}` }).href;
  await drop(name);
  await onEveryNode(`CREATE DATABASE ${name}`);
  await onEveryNode("CREATE EXTENSION citus", url);
  await query(url, "SELECT citus_set_coordinator_host($1, $2)", new URL(url).host.split(":"));
  for (const host of citusWorkers) await query(url, "SELECT citus_add_node($1, $2)", host.split(":"));
  await fill(url);
  // Citus's own connections would keep it from being copied.
  await onEveryNode(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
  await onEveryNode(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '${name}'`);
}
