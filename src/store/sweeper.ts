import type { Logger } from "pino";

export interface Chore {
  readonly name: string;
  readonly everySeconds: number;
  /** One bounded pass that is safe on many servers at once. True means that more is waiting. */
  pass(): Promise<boolean>;
}

/** Runs background chores. Nothing that a request sees depends on them: a request carries out what is due first. */
export class Sweeper {
  private readonly chores: Chore[] = [];
  private readonly timers = new Map<Chore, NodeJS.Timeout>();
  private readonly running = new Set<Promise<void>>();
  private started = false;

  constructor(private readonly log: Logger) {}

  add(chore: Chore): void {
    this.chores.push(chore);
    if (this.started) this.schedule(chore, chore.everySeconds);
  }

  start(): void {
    this.started = true;
    for (const chore of this.chores) this.schedule(chore, chore.everySeconds);
  }

  /** Runs every chore until it has nothing left. */
  async sweep(): Promise<void> {
    for (const chore of this.chores) while (await chore.pass());
  }

  async stop(): Promise<void> {
    this.started = false;
    for (const timer of this.timers.values()) clearTimeout(timer);
    await Promise.all(this.running);
  }

  private schedule(chore: Chore, seconds: number): void {
    const timer = setTimeout(() => {
      const run = this.run(chore).finally(() => this.running.delete(run));
      this.running.add(run);
    }, seconds * 1000);
    this.timers.set(chore, timer.unref());
  }

  private async run(chore: Chore): Promise<void> {
    const more = await chore.pass().catch((error: unknown) => {
      // A database error's other members can hold rows, and so values.
      const { message, stack } = error as Error;
      this.log.warn(
        { err: { message, stack }, chore: chore.name },
        "a background pass failed and will run again",
      );
      return false;
    });
    if (this.started) this.schedule(chore, more ? 0 : chore.everySeconds);
  }
}
