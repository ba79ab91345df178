import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";

/** A run that is still going may never stop saving. */
const LONGEST_WAIT_MS = 1000;

/** The saves under way, by thread. An aborted run rejects before its saves end, and the next run has to see them. */
export class PendingSaves {
  readonly #byThread = new Map<string, Set<Promise<void>>>();

  async track(thread: string, saving: Promise<void>): Promise<void> {
    const saves = this.#byThread.get(thread) ?? new Set();
    this.#byThread.set(thread, saves.add(saving));
    try {
      await saving;
    } finally {
      saves.delete(saving);
      if (saves.size === 0) this.#byThread.delete(thread);
    }
  }

  async waitFor(thread: string): Promise<void> {
    const until = performance.now() + LONGEST_WAIT_MS;
    for (let saves; (saves = this.#byThread.get(thread)) && performance.now() < until;) {
      await Promise.race([Promise.allSettled(saves), sleep(until - performance.now(), null, { ref: false })]);
      // LangGraph puts a checkpoint only once the one before it is stored.
      await nextTurn();
    }
  }
}
