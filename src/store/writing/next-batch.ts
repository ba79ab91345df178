import { setImmediate } from "node:timers/promises";
import type { Result } from "../database/driver.js";
import type { Session } from "../database/index.js";
import { BaseSession } from "../database/session.js";
import type { WireValue } from "../database/values.js";
import { HeadMoved, Source } from "../reading/source.js";
import { Batch, type BatchContext } from "./batch.js";
import type { Outcome, Queued } from "./pending-commit.js";

/** A batch with the outcomes of the first commits of its queue. Nothing of it is written yet. */
export interface DecidedBatch {
  readonly batch: Batch;
  readonly outcomes: readonly Outcome[];
}

/**
 * Decides a workflow's next commits while its current batch is being written, so that the server and Postgres work at
 * the same time. They build on that batch's guard, so they cannot land unless it has.
 */
export class NextBatch {
  private batch: Batch | undefined;
  private readonly outcomes: Outcome[] = [];
  private deciding: Promise<void> | undefined;
  private isOpen = true;

  constructor(
    /** Its cache already holds the current batch. */
    private readonly context: BatchContext,
    private readonly hasLanded: Promise<boolean>,
    /** The commits that wait behind the current batch. */
    private readonly waiting: () => readonly Queued[],
  ) {}

  /** Call it when a commit has joined the queue. */
  extend(): void {
    if (this.isOpen) this.deciding ??= this.decideWaiting();
  }

  /** Call it as soon as the current batch's write has ended. */
  close(): void {
    this.isOpen = false;
  }

  /** Undefined if nothing was decided. */
  async result(): Promise<DecidedBatch | undefined> {
    await this.deciding;
    const { batch, outcomes } = this;
    return batch && outcomes.length > 0 ? { batch, outcomes } : undefined;
  }

  private async decideWaiting(): Promise<void> {
    // Requests that arrive together are decided together, so that they share their lookups.
    await setImmediate();
    try {
      for (let commits; this.isOpen && (commits = this.waiting().slice(this.outcomes.length)).length > 0;) {
        const source = () => new Source(new AfterWrite(this.context.source.session, this.hasLanded));
        this.batch ??= new Batch({ ...this.context, source: source() });
        const outcomes = await this.batch.decide(commits);
        this.outcomes.push(...outcomes);
        if (outcomes.length < commits.length) this.close();
      }
    } catch {
      // The commits are decided again in their turn, where the fault shows if it lasts.
      this.batch = undefined;
      this.close();
    }
    this.deciding = undefined;
  }
}

/** Holds reads back until a write has landed, since they would miss its rows. */
class AfterWrite extends BaseSession {
  constructor(
    private readonly session: Session,
    private readonly hasLanded: Promise<boolean>,
  ) {
    super(session.schema);
  }

  protected async run(text: string, values: WireValue[]): Promise<Result> {
    if (!(await this.hasLanded)) throw new HeadMoved();
    return { rows: await this.session.query(text, values), command: "SELECT", rowCount: null };
  }
}
