interface Waiting<Request, Reply> {
  readonly request: Request;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

export interface BatcherOptions<Request> {
  readonly inFlight: number;
  /** A batch takes requests until their weights, 1 each by default, reach this. */
  readonly maxWeight: number;
  weigh?(request: Request): number;
  /** Shares the requests evenly among the calls in flight, so that one's replies go out while the next still runs. */
  readonly spreads?: boolean;
}

/** Splitting fewer than this costs more in statements than it gains. */
const SMALLEST_SHARE = 8;

export function evenShare(requests: number, batches: number): number {
  return Math.max(SMALLEST_SHARE, Math.ceil(requests / batches));
}

/** Gathers the requests that arrive together, or while earlier ones run, into one call. */
export class Batcher<Request, Reply> {
  private readonly waiting: Waiting<Request, Reply>[] = [];
  private running = 0;
  private requestsRunning = 0;
  private scheduled = false;

  constructor(
    private readonly run: (requests: Request[]) => Promise<Reply[]>,
    private readonly options: BatcherOptions<Request>,
  ) {}

  submit(request: Request): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ request, resolve, reject });
      this.schedule();
    });
  }

  private schedule(): void {
    if (this.scheduled || this.waiting.length === 0 || this.running >= this.options.inFlight) return;
    this.scheduled = true;
    setImmediate(() => {
      this.scheduled = false;
      void this.flush();
    });
  }

  private async flush(): Promise<void> {
    const { spreads, inFlight } = this.options;
    const most = spreads ? evenShare(this.waiting.length + this.requestsRunning, inFlight) : Infinity;
    let [count, weight] = [0, 0];
    for (const { request } of this.waiting) {
      if (weight >= this.options.maxWeight || count >= most) break;
      weight += this.options.weigh?.(request) ?? 1;
      count++;
    }
    const batch = this.waiting.splice(0, count);
    this.running++;
    this.requestsRunning += count;
    this.schedule();
    try {
      const replies = await this.run(batch.map(({ request }) => request));
      for (const [index, waiting] of batch.entries()) waiting.resolve(replies[index] as Reply);
    } catch (error) {
      for (const waiting of batch) waiting.reject(error);
    } finally {
      this.running--;
      this.requestsRunning -= count;
      this.schedule();
    }
  }
}
