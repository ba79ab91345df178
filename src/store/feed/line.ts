import { setTimeout as sleep } from "node:timers/promises";

const LONGEST_REST_MS = 200;

export interface LineOptions {
  /** How many attempts run together in a round's first wave. Each wave doubles it, up to `widestWave`. */
  readonly firstWave: number;
  readonly widestWave: number;
  /** True if no attempt could succeed now. */
  isHopeless?(): Promise<boolean>;
}

interface Waiter {
  readonly alike: string | undefined;
  /** The changes that it need not look at again. */
  seen: number;
  /** True if the attempt found nothing. */
  takeTurn(): Promise<boolean>;
}

/** The requests that wait on one subject. After a change they try again in waves, and not all at once. */
export class Line {
  private readonly asleep = new Set<Waiter>();
  private changes = 0;
  private running = false;

  constructor(private readonly options: LineOptions) {}

  readonly wake = (): void => {
    this.changes++;
    void this.run();
  };

  /**
   * Attempts now and after each change. An attempt under way is always awaited, since it may have taken something.
   * When one finds nothing, the waiters with the same `alike` are spared theirs.
   */
  wait<Result>(
    attempt: () => Promise<Result | undefined>,
    until: AbortSignal,
    alike?: string,
  ): Promise<Result | undefined> {
    return new Promise((resolve, reject: (error: Error) => void) => {
      const takeTurn = async (): Promise<boolean> => {
        this.asleep.delete(waiter);
        waiter.seen = this.changes;
        try {
          const result = await attempt();
          if (result === undefined && !until.aborted) this.asleep.add(waiter);
          else resolve(result);
          return result === undefined;
        } catch (error) {
          reject(error as Error);
          return false;
        }
      };
      const waiter: Waiter = { alike, seen: this.changes, takeTurn };
      until.addEventListener("abort", () => {
        if (this.asleep.delete(waiter)) resolve(undefined);
      });
      void takeTurn().then(() => (waiter.seen < this.changes ? this.run() : undefined));
    });
  }

  private async run(): Promise<void> {
    if (this.running) return;
    this.running = true;
    for (let due = this.due(); due.length > 0; due = this.due()) {
      const started = performance.now();
      await this.round(due);
      // Under constant change, waiters get half of the time at most, and writers the rest.
      const restMs = Math.min(performance.now() - started, LONGEST_REST_MS);
      if (this.due().length > 0) await sleep(restMs);
    }
    this.running = false;
  }

  private due(): Waiter[] {
    return [...this.asleep].filter(({ seen }) => seen < this.changes);
  }

  private async round(due: Waiter[]): Promise<void> {
    const { changes, options } = this;
    const inVain = new Set<string | undefined>();
    const needsTurn = (waiter: Waiter): boolean =>
      this.asleep.has(waiter) && (waiter.alike === undefined || !inVain.has(waiter.alike));
    let remaining = due;
    for (
      let width = options.firstWave;
      remaining.length > 0;
      width = Math.min(width * 2, options.widestWave)
    ) {
      if (await options.isHopeless?.().catch(() => false)) break;
      const wave = remaining.splice(0, width).filter(needsTurn);
      await Promise.all(wave.map(async (waiter) => (await waiter.takeTurn()) && inVain.add(waiter.alike)));
      remaining = remaining.filter(needsTurn);
    }
    for (const waiter of due) waiter.seen = Math.max(waiter.seen, changes);
  }
}
