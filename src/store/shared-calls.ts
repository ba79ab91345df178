import { setImmediate } from "node:timers/promises";

interface Call {
  hasStarted: boolean;
  readonly result: Promise<unknown>;
}

/** Callers who ask the same share one call. It starts after they all came, so its answer is current for each. */
export class SharedCalls {
  private readonly latest = new Map<string, Call>();

  run<Result>(question: string, answer: () => Promise<Result>): Promise<Result> {
    const earlier = this.latest.get(question);
    if (earlier && !earlier.hasStarted) return earlier.result as Promise<Result>;
    const start = async (): Promise<Result> => {
      await Promise.allSettled([earlier?.result]);
      await setImmediate();
      call.hasStarted = true;
      try {
        return await answer();
      } finally {
        if (this.latest.get(question) === call) this.latest.delete(question);
      }
    };
    const call: Call = { hasStarted: false, result: start() };
    this.latest.set(question, call);
    return call.result as Promise<Result>;
  }
}
