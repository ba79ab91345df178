import type { Logger } from "pino";
import { schemaLimits } from "../kernel/limits.js";

interface Loop {
  readonly name: string;
  readonly everySeconds: number;
  /** One bounded pass that is safe on many servers at once. True means that more is waiting. */
  readonly pass: () => unknown;
  /** Turns left out since its last pass. */
  skipped: number;
}

/** Runs background loops. Nothing that a request sees depends on them: a request carries out what is due first. */
export class Sweeper {
  private readonly loops: Loop[] = [];
  private readonly timers = new Map<Loop, NodeJS.Timeout>();
  private readonly running = new Set<Promise<void>>();
  private started = false;
  private wokenAt = -Infinity;

  /** While `mayRest` and nothing has woken it for a time, it leaves out most turns. */
  constructor(
    private readonly log: Logger,
    private readonly mayRest = (): boolean => false,
  ) {}

  readonly wake = (): void => {
    this.wokenAt = performance.now();
  };

  every(everySeconds: number, name: string, pass: Loop["pass"]): void {
    // At random, so that resting sweepers do not all take the same turn.
    const loop = { name, everySeconds, pass, skipped: Math.floor(Math.random() * schemaLimits.quietFactor) };
    this.loops.push(loop);
    if (this.started) this.schedule(loop, loop.everySeconds);
  }

  start(): void {
    this.started = true;
    for (const loop of this.loops) this.schedule(loop, loop.everySeconds);
  }

  /** Runs every loop until it has nothing left. */
  async sweep(): Promise<void> {
    for (const loop of this.loops) while ((await loop.pass()) === true);
  }

  async stop(): Promise<void> {
    this.started = false;
    for (const timer of this.timers.values()) clearTimeout(timer);
    await Promise.all(this.running);
  }

  private schedule(loop: Loop, seconds: number): void {
    const timer = setTimeout(() => {
      const run = this.run(loop).finally(() => this.running.delete(run));
      this.running.add(run);
    }, seconds * 1000);
    this.timers.set(loop, timer.unref());
  }

  private skips(loop: Loop): boolean {
    const rests = this.mayRest() && performance.now() - this.wokenAt > schemaLimits.quietSeconds * 1000;
    loop.skipped = rests ? (loop.skipped + 1) % schemaLimits.quietFactor : 0;
    return loop.skipped > 0;
  }

  private async run(loop: Loop): Promise<void> {
    let more = false;
    try {
      more = !this.skips(loop) && (await loop.pass()) === true;
      if (more) this.wake();
    } catch (error) {
      // A database error's other members can hold rows, and so values.
      const { message, stack } = error as Error;
      this.log.warn(
        { err: { message, stack }, loop: loop.name },
        "a background pass failed and will run again",
      );
    }
    if (this.started) this.schedule(loop, more ? 0 : loop.everySeconds);
  }
}
