import pg from "pg";
import type { Logger } from "pino";
import type { Connection, Driver } from "../driver.js";
import { DatabaseUnavailable, reasonOf } from "../errors.js";
import { parserFor } from "../values.js";
import { Listener } from "./listener.js";
import { Liveness } from "./liveness.js";
import { PostgresConnection } from "./postgres-connection.js";
import { checkServer, describeUrl, explainFailure } from "./startup-checks.js";
import { CONNECT_TIMEOUT_MS, KEEP_ALIVE_MS } from "./timeouts.js";

const DEFAULT_POOL_SIZE = 10;

export async function openPostgres(
  { url, poolSize = DEFAULT_POOL_SIZE }: { url: string; poolSize?: number },
  log: Logger,
): Promise<Driver> {
  const config: pg.ClientConfig = {
    connectionString: url.trim(),
    // One of the few startup parameters that PgBouncer accepts.
    fallback_application_name: "stateboard",
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
    types: { getTypeParser: parserFor },
  };
  const place = describeUrl(config);
  const pool = new pg.Pool({ ...config, max: poolSize, idleTimeoutMillis: 60_000 });
  // These errors carry their client, so only the reason is logged.
  pool.on("error", (error) => {
    log.warn({ reason: reasonOf(error) }, "idle connection lost");
  });
  const clients = new Set<pg.PoolClient>();
  // An error on a client with no listener would end the process.
  pool.on("connect", (client) => clients.add(client.on("error", () => undefined)));
  pool.on("remove", (client) => clients.delete(client));
  // After a failover the idle connections lead nowhere, and each would cost a request its whole timeout.
  const liveness = new Liveness(config, log, (reason) => {
    for (const client of clients) client.connection.stream.destroy(reason);
  });
  const listener = new Listener(config, log);

  function connect(): Promise<pg.PoolClient> {
    if (liveness.away) return Promise.reject(liveness.away);
    return new Promise((resolve, reject) => {
      let abandoned = false;
      const unwatch = liveness.watch((reason) => {
        abandoned = true;
        reject(reason);
      });
      const handOver = (client: pg.PoolClient): void => {
        if (abandoned) client.release();
        else resolve(client);
      };
      void pool.connect().then(handOver, reject).finally(unwatch);
    });
  }

  async function acquire(): Promise<Connection> {
    try {
      return new PostgresConnection(await connect(), liveness);
    } catch (cause) {
      throw new DatabaseUnavailable(reasonOf(cause), { cause });
    }
  }

  async function run(text: string, values: string[] = []): Promise<unknown[]> {
    const connection = await acquire();
    try {
      return (await connection.run(text, values)).rows;
    } finally {
      connection.release();
    }
  }

  try {
    await checkServer(run, place);
  } catch (error) {
    liveness.close();
    await pool.end();
    throw explainFailure(error, place);
  }

  return {
    concurrency: poolSize,
    acquire,
    async notify(channel, payload) {
      await run("SELECT pg_notify($1, $2)", [channel, payload]);
    },
    listen: (channel, onPayload, onReconnect) => {
      listener.add(channel, onPayload, onReconnect);
    },
    async close() {
      await Promise.all([listener.close(), pool.end()]);
      liveness.close();
    },
  };
}
