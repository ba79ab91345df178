import type { Logger } from "pino";
import { ConnectionQueue } from "./connection-queue.js";
import type { Driver, Result } from "./driver.js";
import { openPostgres } from "./postgres/postgres-driver.js";
import { CONNECT_TIMEOUT_MS } from "./postgres/timeouts.js";
import { BaseSession } from "./session.js";
import { runTransaction } from "./transaction.js";
import type { Database, DatabaseTarget, Session, TransactionOptions } from "./types.js";
import type { WireValue } from "./values.js";

export async function openDatabase(target: DatabaseTarget, log: Logger): Promise<Database> {
  if ("url" in target) return new DriverDatabase(await openPostgres(target, log));
  // Loaded on demand, so a server on Postgres needs neither the WASM nor the native lock.
  const { openEmbedded } = await import("./embedded/embedded-driver.js");
  const dataDir = "dataDir" in target ? target.dataDir : undefined;
  return new DriverDatabase(await openEmbedded(dataDir, log));
}

class DriverDatabase extends BaseSession implements Database {
  readonly #driver: Driver;
  /** By node, or by schema. */
  readonly #queues = new Map<string, ConnectionQueue>();
  readonly shared: Database;
  #closing: Promise<void> | undefined;

  constructor(driver: Driver, schema?: string, shared?: Database) {
    super(schema);
    this.#driver = driver;
    this.shared = shared ?? this;
  }

  inSchema(schema: string, node: () => string | null): Database {
    const driver = this.#driver;
    const concurrency = Math.max(1, Math.floor((driver.concurrency - 1) / 2));
    const acquire: Driver["acquire"] = async () => {
      const name = node() ?? schema;
      const queue = this.#queues.get(name) ?? new ConnectionQueue(concurrency, CONNECT_TIMEOUT_MS);
      this.#queues.set(name, queue);
      await queue.acquire();
      const connection = await driver.acquire(schema, node()).catch((error: unknown) => {
        queue.release();
        throw error;
      });
      const release = connection.release.bind(connection);
      connection.release = () => {
        release();
        queue.release();
      };
      return connection;
    };
    const own: Driver = {
      concurrency,
      acquire,
      freeBytes: () => driver.freeBytes(),
      notify: (channel, payload) => driver.notify(`${channel} ${schema}`, payload),
      listen: (channel, ...handlers) => {
        driver.listen(`${channel} ${schema}`, ...handlers);
      },
      close: () => Promise.resolve(),
    };
    return new DriverDatabase(own, schema, this);
  }

  get concurrency(): number {
    return this.#driver.concurrency;
  }

  freeBytes(): number {
    return this.#driver.freeBytes();
  }

  protected async run(text: string, values: WireValue[]): Promise<Result> {
    const connection = await this.#driver.acquire();
    try {
      return await connection.run(text, values);
    } finally {
      connection.release();
    }
  }

  async transaction<T>(work: (session: Session) => Promise<T>, options?: TransactionOptions): Promise<T> {
    const connection = await this.#driver.acquire();
    try {
      return await runTransaction(connection, work, options?.snapshot ?? false, this.schema);
    } finally {
      connection.release();
    }
  }

  notify(channel: string, payload: string): Promise<void> {
    return this.#driver.notify(channel, payload);
  }

  listen(channel: string, onPayload: (payload: string) => void, onReconnect: () => void): void {
    this.#driver.listen(channel, onPayload, onReconnect);
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#driver.close());
  }
}
