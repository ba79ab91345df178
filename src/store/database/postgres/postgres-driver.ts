import pg from "pg";
import type { Logger } from "pino";
import type { Connection, Driver } from "../driver.js";
import { DatabaseUnavailable, reasonOf } from "../errors.js";
import { relationNames } from "../migrate.js";
import { encodeParams } from "../values.js";
import { CitusNodes } from "./citus-nodes.js";
import { ConnectFailed, Connector } from "./connector.js";
import { warnOfGrants } from "./grants.js";
import { Listener } from "./listener.js";
import { Liveness, databaseAnswers } from "./liveness.js";
import { PostgresConnection } from "./postgres-connection.js";
import { checkServer, explainFailure } from "./startup-checks.js";
import { CONNECT_TIMEOUT_MS } from "./timeouts.js";

const DEFAULT_POOL_SIZE = 10;

export async function openPostgres(
  { url, poolSize = DEFAULT_POOL_SIZE }: { url: string; poolSize?: number },
  log: Logger,
): Promise<Driver> {
  const connector = new Connector(url, log);
  const pool = new pg.Pool({
    ...connector.poolConfig,
    max: poolSize,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    idleTimeoutMillis: 60_000,
  });
  // These errors carry their client, so only the reason is logged.
  pool.on("error", (error) => {
    log.warn({ reason: reasonOf(error) }, "idle connection lost");
  });
  const clients = new Set<pg.PoolClient>();
  pool.on("connect", (client) => clients.add(client));
  pool.on("remove", (client) => clients.delete(client));
  // After a failover the idle connections lead nowhere, and each would cost a request its whole timeout.
  const dropConnections = (reason: Error): void => {
    for (const client of clients) client.connection.stream.destroy(reason);
  };
  connector.onMove = () => {
    dropConnections(new Error("another host has taken over"));
  };
  const liveness = new Liveness(() => databaseAnswers(connector), log, dropConnections);
  const nodes = new CitusNodes(connector, log);
  const listener = new Listener(connector, log);

  async function connectToAnyHost(): Promise<pg.PoolClient> {
    const { route } = connector;
    try {
      return await pool.connect();
    } catch (error) {
      if (connector.hasChoice && connector.route === route) await connector.search();
      if (connector.route === route) throw error;
      return pool.connect();
    }
  }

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
      void connectToAnyHost().then(handOver, reject).finally(unwatch);
    });
  }

  async function acquire(schema?: string, node?: string | null): Promise<Connection> {
    const nodeLiveness = node ? nodes.liveness(node) : undefined;
    try {
      if (nodeLiveness?.away) throw nodeLiveness.away;
      return new PostgresConnection(await connect(), liveness, schema, nodeLiveness);
    } catch (error) {
      const cause = error instanceof ConnectFailed ? error.cause : error;
      throw new DatabaseUnavailable(reasonOf(cause), { cause });
    }
  }

  async function run(text: string, params: unknown[] = []): Promise<unknown[]> {
    const connection = await acquire();
    try {
      return (await connection.run(text, encodeParams(params))).rows;
    } finally {
      connection.release();
    }
  }

  try {
    await connector.search();
    await checkServer(run, connector.route.place);
    await warnOfGrants(run, await relationNames(), log);
  } catch (error) {
    liveness.close();
    await pool.end();
    throw explainFailure(error, connector.route.place);
  }

  return {
    concurrency: poolSize,
    freeBytes: () => Infinity,
    acquire,
    async notify(channel, payload) {
      await run("SELECT pg_notify($1, $2)", [channel, payload]);
    },
    listen: (channel, onPayload, onReconnect) => {
      listener.add(channel, onPayload, onReconnect);
    },
    async close() {
      const closing = [listener.close(), pool.end()];
      connector.close();
      await Promise.all(closing);
      liveness.close();
      nodes.close();
    },
  };
}
