import { DatabaseUnavailable } from "../errors.js";

interface Waiter {
  readonly grant: () => void;
  readonly timer: NodeJS.Timeout;
}

/**
 * First come, first served. The engine never waits for I/O, so a loop of queries would starve
 * sockets and timers; each grant therefore waits for a turn of the event loop.
 */
export class FairMutex {
  readonly #waiters = new Set<Waiter>();
  readonly #longestWaitMs: number;
  #held = false;

  constructor(longestWaitMs: number) {
    this.#longestWaitMs = longestWaitMs;
  }

  acquire(): Promise<void> {
    return new Promise((grant, reject) => {
      if (!this.#held) {
        this.#held = true;
        setImmediate(grant);
        return;
      }
      const timer = setTimeout(() => {
        this.#waiters.delete(waiter);
        reject(new DatabaseUnavailable(`its one connection was busy for ${this.#longestWaitMs} ms`));
      }, this.#longestWaitMs);
      const waiter = { grant, timer };
      this.#waiters.add(waiter);
    });
  }

  release(): void {
    const [next] = this.#waiters;
    if (next === undefined) {
      this.#held = false;
      return;
    }
    this.#waiters.delete(next);
    clearTimeout(next.timer);
    setImmediate(next.grant);
  }
}
