import pg from "pg";
import type { Logger } from "pino";
import { sqlState } from "../errors.js";
import { CONNECT_TIMEOUT_MS, SILENCE } from "./timeouts.js";

/**
 * Tells a database that has gone silent from one that is busy. When work waits and nothing answers, it asks on a
 * connection of its own. If that is not answered either, all work fails at once until it is.
 */
export class Liveness {
  readonly #config: pg.ClientConfig;
  readonly #log: Logger;
  readonly #waiting = new Set<(reason: Error) => void>();
  readonly #timer: NodeJS.Timeout;
  /** Counted, not timed, so that a stall of this process is not blamed on the database. */
  #silentTicks = 0;
  #away: Error | undefined;
  #probe: pg.Client | undefined;

  constructor(
    config: pg.ClientConfig,
    log: Logger,
    private readonly onAway: (reason: Error) => void,
  ) {
    this.#config = { ...config, query_timeout: CONNECT_TIMEOUT_MS };
    this.#log = log;
    this.#timer = setInterval(this.#tick, SILENCE.tickMs).unref();
  }

  /** Why no work should be sent now. */
  get away(): Error | undefined {
    return this.#away;
  }

  /** Calls `giveUp` if the database goes silent before the returned function is called. */
  watch(giveUp: (reason: Error) => void): () => void {
    this.#waiting.add(giveUp);
    return () => this.#waiting.delete(giveUp);
  }

  heard(): void {
    if (this.#away) this.#log.info("the database answers again");
    this.#silentTicks = 0;
    this.#away = undefined;
  }

  close(): void {
    clearInterval(this.#timer);
    this.#probe?.connection.stream.destroy();
  }

  readonly #tick = (): void => {
    this.#silentTicks = this.#waiting.size > 0 || this.#away ? this.#silentTicks + 1 : 0;
    if (this.#silentTicks >= SILENCE.ticksToProbe && !this.#probe) void this.#ask();
    if (this.#silentTicks !== SILENCE.ticksToGiveUp) return;
    const reason = new Error(`no answer in ${SILENCE.ticksToGiveUp * SILENCE.tickMs} ms`);
    this.#away = reason;
    this.#log.warn("the database has gone silent; requests are refused until it answers");
    for (const giveUp of this.#waiting) giveUp(reason);
    this.#waiting.clear();
    this.onAway(reason);
  };

  async #ask(): Promise<void> {
    try {
      this.#probe = new pg.Client(this.#config).on("error", () => undefined);
      await this.#probe.connect();
      await this.#probe.query("SELECT 1");
      this.heard();
    } catch (error) {
      // "Too many connections" is an answer. Class 08 is PgBouncer speaking for a database that it cannot reach.
      if (sqlState(error)?.startsWith("08") === false) this.heard();
    } finally {
      if (this.#probe) hangUp(this.#probe);
      this.#probe = undefined;
    }
  }
}

/** A silent server never answers a goodbye, so the socket is closed without waiting for it. */
export function hangUp(client: pg.Client): void {
  void client.end();
  client.connection.stream.destroy();
}
