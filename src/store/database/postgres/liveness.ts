import type { Logger } from "pino";
import { ReadOnlyDatabase, sqlState } from "../errors.js";
import { type ConnectFailed, type Connector } from "./connector.js";
import { SILENCE } from "./timeouts.js";

/**
 * Tells a database that has gone silent from one that is busy. When work waits and nothing answers, it asks on a
 * connection of its own. If that is not answered either, all work fails at once until it is.
 */
export class Liveness {
  readonly #log: Logger;
  readonly #waiting = new Set<(reason: Error) => void>();
  readonly #timer: NodeJS.Timeout;
  /** Counted, not timed, so that a stall of this process is not blamed on the database. */
  #silentTicks = 0;
  #away: Error | undefined;
  #probing = false;

  constructor(
    private readonly answers: () => Promise<boolean>,
    log: Logger,
    private readonly onAway?: (reason: Error) => void,
  ) {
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
  }

  readonly #tick = (): void => {
    this.#silentTicks = this.#waiting.size > 0 || this.#away ? this.#silentTicks + 1 : 0;
    if (this.#silentTicks >= SILENCE.ticksToProbe && !this.#probing) void this.#ask();
    if (this.#silentTicks !== SILENCE.ticksToGiveUp) return;
    const reason = new Error(`no answer in ${SILENCE.ticksToGiveUp * SILENCE.tickMs} ms`);
    this.#away = reason;
    this.#log.warn("the database has gone silent; requests are refused until it answers");
    for (const giveUp of this.#waiting) giveUp(reason);
    this.#waiting.clear();
    this.onAway?.(reason);
  };

  async #ask(): Promise<void> {
    this.#probing = true;
    if (await this.answers()) this.heard();
    this.#probing = false;
  }
}

export function databaseAnswers(connector: Connector): Promise<boolean> {
  return connector.search().then(
    () => true,
    // Another host's refusal says nothing of the one that the work waits for.
    (failed: unknown) =>
      (failed as ConnectFailed).failures.some(
        ({ place, error }) => place === connector.route.place && isAnswer(error),
      ),
  );
}

/** "Too many connections" is an answer. Class 08 is PgBouncer speaking for a database that it cannot reach. */
function isAnswer(error: unknown): boolean {
  return error instanceof ReadOnlyDatabase || sqlState(error)?.startsWith("08") === false;
}
