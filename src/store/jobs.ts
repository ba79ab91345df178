import { setMaxListeners } from "node:events";
import type { Selectable } from "kysely";
import type { Logger } from "pino";
import type { Job } from "../kernel/commit/job.js";
import { jobLimits } from "../kernel/limits.js";
import { Batcher } from "./batcher.js";
import type { Database, Session } from "./database/index.js";
import { anyOf, arrayOf } from "./database/sql.js";
import type { Placements } from "./schemas/placements.js";
import type { JobRow } from "./tables.js";

const LEASE_MS = jobLimits.leaseSeconds * 1000;
const ROWS_PER_STATEMENT = 1000;
const SHARED_LANE = "";
/** For jobs that wait on the bucket of artifacts. No webhook has such an id. */
export const BUCKET_LANE = " bucket";

/** A failure that the handler expects. It is not logged, and sets its own wait. */
export class RetryLater extends Error {
  constructor(readonly seconds: number) {
    super(`The job runs again in ${seconds} s`);
  }
}

/** One bounded step, which is safe to repeat, even at the same time. Gives the next step's input, if there is one. */
export type JobHandler<Input = never> = (
  project: string,
  input: Input,
  stopping: AbortSignal,
) => Promise<object | undefined>;

/** Adds jobs in the caller's transaction, and counts the new ones. Their first lease is left for `runNow`. */
export async function addJobs(
  session: Session,
  project: string,
  jobs: readonly Job[],
  now: number,
): Promise<number> {
  const rows = jobs.map(({ kind, key, input }) => ({
    project,
    kind,
    key,
    input: JSON.stringify(input),
    run_at: now + LEASE_MS,
  }));
  let added = 0;
  while (rows.length > 0) {
    const result = await session.kysely
      .insertInto("jobs")
      .values(rows.splice(0, ROWS_PER_STATEMENT))
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirstOrThrow();
    added += Number(result.numInsertedOrUpdatedRows);
  }
  return added;
}

/** Lanes with a due job. It reads one index entry a lane, however many jobs wait in it. */
const DUE_LANES = `
  WITH RECURSIVE firsts AS (
    (SELECT lane, run_at FROM jobs ORDER BY lane, run_at LIMIT 1)
    UNION ALL
    SELECT next.* FROM firsts,
      LATERAL (SELECT lane, run_at FROM jobs WHERE lane > firsts.lane ORDER BY lane, run_at LIMIT 1) next
  )
  SELECT lane FROM firsts WHERE run_at <= $1`;

type StoredJob = Selectable<JobRow>;

/** The jobs that share a limit on how many run at once. Each webhook has a lane, as has the bucket; the rest share one. */
interface Lane {
  readonly name: string;
  readonly taker: Batcher<undefined, StoredJob | undefined>;
  workers: number;
}

/** Runs each job at least once, on any server. A server that dies stops renewing its leases, and another goes on. */
export class JobRunner {
  /** By kind. A job of another kind is left for a server that knows it. */
  readonly handlers = new Map<string, JobHandler>();
  private readonly leased = new Set<number>();
  private readonly lanes = new Map<string, Lane>();
  private readonly workers = new Set<Promise<void>>();
  private readonly stopping = new AbortController();
  private readonly remover = new Batcher<number, undefined>(
    async (ids) => {
      await this.database.kysely.deleteFrom("jobs").where("id", "=", anyOf(ids)).execute();
      return [];
    },
    { inFlight: 1, maxWeight: ROWS_PER_STATEMENT },
  );

  constructor(
    private readonly database: Database,
    private readonly now: () => number,
    private readonly log: Logger,
    private readonly placements: Pick<Placements, "moving">,
  ) {
    // Every running step may listen.
    setMaxListeners(0, this.stopping.signal);
  }

  /** Runs a job to its end for the request that started it. If a step fails, it throws and the job is retried later. */
  async runNow(project: string, { kind, key }: Pick<Job, "kind" | "key">): Promise<void> {
    let job = await this.database.kysely
      .selectFrom("jobs")
      .selectAll()
      .where("project", "=", project)
      .where("kind", "=", kind)
      .where("key", "=", key)
      .executeTakeFirst();
    while (job) job = await this.runStep(job, LEASE_MS);
  }

  /** Renews this server's leases and starts on what is due. It waits for no job, so a slow one delays no other. */
  async pass(): Promise<void> {
    if (this.leased.size > 0) await this.renewLeases();
    // Raw: Kysely has no short way to say it.
    for (const { lane } of await this.database.query<{ lane: string }>(DUE_LANES, [this.now()]))
      this.addWorkers(lane);
  }

  get isBusy(): boolean {
    return this.workers.size > 0 || this.leased.size > 0;
  }

  async idle(): Promise<void> {
    while (this.workers.size > 0) await Promise.all(this.workers);
  }

  stop(): Promise<void> {
    this.stopping.abort();
    return this.idle();
  }

  private async renewLeases(): Promise<void> {
    const { kysely } = this.database;
    const until = this.now() + LEASE_MS;
    // One that has just ended may be locked for its removal, or be set to run later than this.
    const running = kysely
      .selectFrom("jobs")
      .select("id")
      .where("id", "=", anyOf([...this.leased]))
      .where("run_at", "<", until)
      .forUpdate()
      .skipLocked();
    await kysely
      .updateTable("jobs")
      .set({ run_at: until })
      .where("id", "=", anyOf(arrayOf(running)))
      .execute();
  }

  private addWorkers(name: string): void {
    if (this.stopping.signal.aborted) return;
    const limit = [SHARED_LANE, BUCKET_LANE].includes(name)
      ? jobLimits.runningPerServer
      : jobLimits.runningPerLane;
    const lane = this.lanes.get(name) ?? {
      name,
      taker: new Batcher(({ length }) => this.takeDue(name, length), { inFlight: 1, maxWeight: limit }),
      workers: 0,
    };
    this.lanes.set(name, lane);
    for (; lane.workers < limit; lane.workers++) {
      const worker = this.runOne(lane).then((goesOn) => {
        this.workers.delete(worker);
        if (--lane.workers === 0) this.lanes.delete(name);
        if (goesOn) this.addWorkers(name);
      });
      this.workers.add(worker);
    }
  }

  /** Says whether to take more before the next pass. */
  private async runOne(lane: Lane): Promise<boolean> {
    let job: StoredJob | undefined;
    try {
      job = await lane.taker.submit(undefined);
      if (job) await this.runStep(job, 0);
    } catch (error) {
      // So a lane in which everything fails costs a few attempts a second, whatever its backlog.
      if (error instanceof RetryLater) return false;
      // A database error's other members can hold rows, and so values.
      const { message, stack } = error as Error;
      this.log.warn(
        { err: { message, stack }, job: job?.id, kind: job?.kind },
        "a job failed and will run again",
      );
    }
    return job !== undefined;
  }

  private takeDue(lane: string, count: number): Promise<StoredJob[]> {
    const { kysely } = this.database;
    const { moving } = this.placements;
    const due = kysely
      .selectFrom("jobs")
      .select("id")
      .where("lane", "=", lane)
      .where("run_at", "<=", this.now())
      .where("kind", "in", [...this.handlers.keys()])
      .$if(moving.length > 0, (query) => query.where("project", "not in", moving))
      .orderBy("run_at")
      .limit(count)
      .forUpdate()
      .skipLocked();
    return kysely
      .updateTable("jobs")
      .set({ run_at: this.now() + LEASE_MS })
      .where("id", "=", anyOf(arrayOf(due)))
      .returningAll()
      .execute();
  }

  /** Gives the job as it is afterwards, unless it is done. Its next step is due in `nextInMs`. */
  private async runStep(job: StoredJob, nextInMs: number): Promise<StoredJob | undefined> {
    const update = this.database.kysely.updateTable("jobs").where("id", "=", job.id).returningAll();
    const handler = this.handlers.get(job.kind);
    if (!handler) throw new Error(`Jobs of the kind ${job.kind} have no handler`);
    // Its row is then locked, and waiting for it would hold up other projects. The step runs again after the move.
    const isMoving = (): boolean => this.placements.moving.includes(job.project);
    this.leased.add(job.id);
    try {
      const next = await handler(job.project, JSON.parse(job.input) as never, this.stopping.signal).finally(
        () => this.leased.delete(job.id),
      );
      if (isMoving()) throw new RetryLater(0);
      if (next)
        return await update
          .set({ input: JSON.stringify(next), failures: 0, run_at: this.now() + nextInMs })
          .executeTakeFirst();
      await this.remover.submit(job.id);
      return undefined;
    } catch (error) {
      if (isMoving()) throw error;
      const seconds =
        error instanceof RetryLater
          ? error.seconds
          : Math.min(2 ** job.failures, jobLimits.longestBackoffSeconds);
      await update.set({ failures: job.failures + 1, run_at: this.now() + seconds * 1000 }).execute();
      throw error;
    }
  }
}
