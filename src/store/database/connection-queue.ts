import { DatabaseUnavailable } from "./errors.js";

interface Waiter {
  readonly grant: () => void;
  readonly timer: NodeJS.Timeout;
}

/**
 * Hands out a number of connections, first come, first served. The embedded engine never waits for I/O, so a loop of
 * queries would starve sockets and timers; each grant therefore waits for a turn of the event loop.
 */
export class ConnectionQueue {
  readonly #waiters = new Set<Waiter>();
  readonly #longestWaitMs: number;
  #free: number;

  constructor(connections: number, longestWaitMs: number) {
    this.#free = connections;
    this.#longestWaitMs = longestWaitMs;
  }

  acquire(): Promise<void> {
    return new Promise((grant, reject) => {
      if (this.#free > 0) {
        this.#free--;
        setImmediate(grant);
        return;
      }
      const timer = setTimeout(() => {
        this.#waiters.delete(waiter);
        reject(new DatabaseUnavailable(`no connection came free in ${this.#longestWaitMs} ms`));
      }, this.#longestWaitMs);
      const waiter = { grant, timer };
      this.#waiters.add(waiter);
    });
  }

  release(): void {
    const [next] = this.#waiters;
    if (next === undefined) {
      this.#free++;
      return;
    }
    this.#waiters.delete(next);
    clearTimeout(next.timer);
    setImmediate(next.grant);
  }
}
