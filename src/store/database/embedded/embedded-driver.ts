import { mkdirSync, statfsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Logger } from "pino";
import { artifactLimits } from "../../../kernel/limits.js";
import { ConnectionQueue } from "../connection-queue.js";
import type { Connection, Driver } from "../driver.js";
import { DatabaseUnavailable, reasonOf, StartupError } from "../errors.js";
import { Subscribers } from "../subscribers.js";
import { prepareCluster } from "./cluster-directory.js";
import { lockDirectory } from "./directory-lock.js";
import { syncDirectory } from "./disk-sync.js";
import { EmbeddedConnection } from "./embedded-connection.js";
import { Engine } from "./engine.js";
import { checkpointIfDue, maintain, MAINTENANCE_INTERVAL_MS } from "./maintenance.js";

const LONGEST_WAIT_MS = 30_000;
const RESTART_PAUSE_MS = 5_000;

interface Storage {
  readonly cluster: string;
  readonly unlock: () => void;
}

/** Without a directory the data lives in memory. */
export async function openEmbedded(dataDir: string | undefined, log: Logger): Promise<Driver> {
  if (dataDir === undefined) return new EmbeddedDriver(await Engine.start(undefined), log);
  const directory = resolve(dataDir);
  let unlock: (() => void) | undefined;
  try {
    const created = mkdirSync(directory, { recursive: true, mode: 0o700 });
    if (created !== undefined) syncDirectory(dirname(created));
    unlock = lockDirectory(directory);
    const cluster = await prepareCluster(directory);
    return new EmbeddedDriver(await Engine.start(cluster), log, { cluster, unlock });
  } catch (cause) {
    unlock?.();
    if (cause instanceof StartupError) throw cause;
    throw new StartupError(
      `Cannot open the data directory ${directory}: ${reasonOf(cause)}. Check its permissions and free space, restore it from a backup, or choose another STATEBOARD_DATA_DIR.`,
      { cause },
    );
  }
}

class EmbeddedDriver implements Driver {
  readonly concurrency = 1;
  readonly #mutex = new ConnectionQueue(1, LONGEST_WAIT_MS);
  readonly #subscribers: Subscribers;
  readonly #log: Logger;
  readonly #storage: Storage | undefined;
  readonly #timer: NodeJS.Timeout;
  #engine: Engine;
  #nextRestartAt = 0;
  #maintaining = false;
  #closed = false;

  constructor(engine: Engine, log: Logger, storage?: Storage) {
    this.#engine = engine;
    this.#log = log;
    this.#storage = storage;
    this.#subscribers = new Subscribers(log);
    this.#timer = setInterval(() => void this.#maintain(), MAINTENANCE_INTERVAL_MS).unref();
  }

  async acquire(): Promise<Connection> {
    if (this.#closed) throw new DatabaseUnavailable("it has been closed");
    await this.#mutex.acquire();
    try {
      if (this.#engine.crash) await this.#restart(this.#engine.crash);
      // Only a checkpoint lets the log reuse its files, and a log that cannot grow stops Postgres.
      if (this.#isDiskLow())
        await checkpointIfDue(async (text) => (await this.#engine.run(text, [])).rows, true);
    } catch (cause) {
      this.#mutex.release();
      throw new DatabaseUnavailable(reasonOf(cause), { cause });
    }
    return new EmbeddedConnection(this.#engine, () => {
      this.#mutex.release();
    });
  }

  freeBytes(): number {
    if (!this.#storage) return Infinity;
    const { bavail, blocks, bsize } = statfsSync(this.#storage.cluster);
    // Some network file systems give no sizes.
    return blocks === 0 ? Infinity : bavail * bsize;
  }

  #isDiskLow(): boolean {
    return this.freeBytes() < artifactLimits.diskReserveBytes;
  }

  // One process owns the database, so notifications need not pass through it.
  notify(channel: string, payload: string): Promise<void> {
    setImmediate(() => {
      this.#subscribers.deliver(channel, payload);
    });
    return Promise.resolve();
  }

  listen(channel: string, onPayload: (payload: string) => void, onReconnect: () => void): void {
    this.#subscribers.add({ channel, onPayload, onReconnect });
    setImmediate(() => {
      this.#subscribers.announceListening(channel);
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#timer);
    await this.#mutex.acquire();
    try {
      await this.#engine.close();
    } finally {
      this.#storage?.unlock();
    }
  }

  /** Postgres stops when it cannot write its log, on a full disk for one. A new engine replays it. */
  async #restart(crash: Error): Promise<void> {
    if (!this.#storage || performance.now() < this.#nextRestartAt) throw crash;
    this.#log.error({ reason: reasonOf(crash) }, "the embedded database stopped; restarting it");
    try {
      await this.#engine.close();
      this.#engine = await Engine.start(this.#storage.cluster);
    } catch (error) {
      this.#nextRestartAt = performance.now() + RESTART_PAUSE_MS;
      throw error;
    }
  }

  async #maintain(): Promise<void> {
    if (this.#maintaining) return;
    this.#maintaining = true;
    try {
      const statements = await maintain(async (text) => {
        const connection = await this.acquire();
        return (
          await connection.run(text, []).finally(() => {
            connection.release();
          })
        ).rows;
      }, this.#isDiskLow());
      if (statements.length > 0) this.#log.debug({ statements }, "database maintenance");
    } catch (error) {
      if (!this.#closed) this.#log.warn({ reason: reasonOf(error) }, "database maintenance failed");
    } finally {
      this.#maintaining = false;
    }
  }
}
