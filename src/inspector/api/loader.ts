import { isStateboardError } from "../../client/index.js";
import { limits } from "../limits.js";
import { mayRetry } from "./connect.js";

/** Neither while it loads. Both if the latest attempt failed in a way that may pass. */
export interface Outcome<Data> {
  readonly data?: Data | undefined;
  readonly error?: Error | undefined;
}

interface Request<Data> {
  /** Names what `load` gives. */
  readonly key: string;
  readonly load: () => Promise<Data>;
}

/** Runs one load at a time, and then the latest that was asked for: a busy run can neither starve nor flood it. */
export class Loader<Data> {
  private last: { key: string; outcome: Outcome<Data> } | undefined;
  private request: Request<Data> | undefined;
  private isDue = false;
  private isRunning = false;
  private retry: number | undefined;

  constructor(private readonly redraw: () => void) {}

  /** Never what was loaded under another key. */
  outcomeOf(key: string): Outcome<Data> {
    return this.last?.key === key ? this.last.outcome : {};
  }

  /** The server records each refusal for lack of rights, so only a person repeats one. */
  refresh(request: Request<Data>): void {
    if (this.last?.key !== request.key) this.last = undefined;
    this.request = request;
    if (!isForbidden(this.outcomeOf(request.key))) this.reload();
  }

  readonly reload = (): void => {
    this.isDue = true;
    if (!this.isRunning) void this.run();
  };

  stop(): void {
    this.request = undefined;
  }

  private async run(): Promise<void> {
    this.isRunning = true;
    while (this.isDue && this.request) {
      this.isDue = false;
      clearTimeout(this.retry);
      await this.attempt(this.request);
    }
    this.isRunning = false;
  }

  private async attempt({ key, load }: Request<Data>): Promise<void> {
    let outcome: Outcome<Data>;
    try {
      outcome = { data: await load() };
    } catch (error) {
      outcome = { error: error as Error, data: mayRetry(error) ? this.outcomeOf(key).data : undefined };
    }
    if (this.request?.key !== key) return;
    this.last = { key, outcome };
    if (isForbidden(outcome)) this.isDue = false;
    else if (outcome.error && mayRetry(outcome.error))
      this.retry = window.setTimeout(this.reload, limits.pollMilliseconds);
    this.redraw();
  }
}

function isForbidden({ error }: Outcome<unknown>): boolean {
  return isStateboardError(error, "forbidden");
}
