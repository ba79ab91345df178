import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { workflowNotFound } from "../../kernel/access/access.js";
import { isExclusive } from "../../kernel/decide/decide.js";
import { limits } from "../../kernel/limits.js";
import { Refusal } from "../../kernel/refusal.js";
import type { Overlay } from "../../kernel/state/overlay.js";
import type { Keyring } from "../audit/keyring.js";
import { Batcher, evenShare } from "../batcher.js";
import type { BlobStore } from "../blobs/blob-store.js";
import {
  type Database,
  DatabaseUnavailable,
  type Session,
  isTransient,
  sqlState,
} from "../database/index.js";
import { allowLongPauses } from "../database/sql.js";
import {
  type Head,
  type OpenRequest,
  type Opened,
  type WorkflowRef,
  openWorkflows,
  refKey,
} from "../reading/head.js";
import { Source } from "../reading/source.js";
import { WorkflowCache } from "../reading/workflow-cache.js";
import { SchemaPending } from "../schema-runner.js";
import { Batch, type BatchContext } from "./batch.js";
import { type DecidedBatch, NextBatch } from "./next-batch.js";
import { stepHandlers } from "./storage-steps.js";
import type { PendingCommit, Committed, Outcome, Queued } from "./pending-commit.js";
import { type WriteUnit, isLarge, writeInParts, writeUnits } from "./unit.js";

/** How long work that spans workflows waits for one that is busy with its own commits. */
export const BUSY_MS = 250;

const COMMITS_PER_BATCH = 256;
const CACHE_BYTES = 32 * 1024 * 1024;
const STATEMENT_BYTES = 1024 * 1024;
const LARGE_WRITES_AT_ONCE = 3;
const LONG_BATCH = { operations: 256, bytes: 256 * 1024, timeoutMs: 60_000 };
const LOST_RACE_STATES = ["23505", "40P01"];

export interface PipelineContext {
  readonly database: Database;
  readonly blobs: BlobStore;
  readonly keyring: Keyring;
  readonly source: Source;
  readonly heads: Batcher<OpenRequest, Opened | undefined>;
  readonly now: () => number;
}

/**
 * Told of each batch that changed a workflow, once it is durable. `behindAt` is its time, if it had no room for all
 * the timers that were due. It must not throw.
 */
export type CommitObserver = (
  head: Head,
  written: Overlay,
  commits: number,
  behindAt: number | undefined,
) => void;

/** One workflow's commits. Those of the current batch stay in `waiting` until they are answered. */
interface Queue {
  readonly ref: WorkflowRef;
  readonly key: string;
  readonly waiting: Queued[];
  /** When the current batch began. */
  began: number;
  next?: NextBatch | undefined;
}

interface Decided {
  readonly outcomes: readonly Outcome[];
  readonly isBehind?: boolean;
}

type BatchResult =
  | ({ readonly kind: "decided" } & Decided)
  | { readonly kind: "split" | "lost race"; readonly batch: readonly Queued[] }
  | { readonly kind: "timed out"; readonly error: unknown };

/**
 * The one write path. Each workflow has a queue, drained a batch at a time. A batch is decided on the cached head and
 * written under its guard, in one statement with other workflows' batches; if the guard fails, it is decided again
 * under the workflow's row lock.
 */
export class Pipeline {
  readonly observers = new Set<CommitObserver>();
  /** Undefined for a commit that is to be decided here. */
  forward?: (commit: PendingCommit) => Promise<Committed> | undefined;
  private readonly queues = new Map<string, Queue>();
  private readonly caches: LRUCache<string, WorkflowCache>;
  /** Caches on which a batch could not be written. They are loaded afresh under the lock. */
  private readonly outdated = new WeakSet<WorkflowCache>();
  private readonly writer: Batcher<WriteUnit, boolean>;
  /** Takes one unit at a time, on connections of its own. */
  private readonly largeWriter: Batcher<WriteUnit, boolean>;

  /** The pipeline of a project's schema uses the cache of the `shared` one, so that one limit holds for all. */
  constructor(
    private readonly context: PipelineContext,
    shared?: Pipeline,
  ) {
    this.caches = shared?.caches ?? new LRUCache({ maxSize: CACHE_BYTES });
    const { database } = context;
    this.writer = new Batcher((units) => landed(units, writeUnits(database, units)), {
      inFlight: Math.min(2, database.concurrency),
      maxWeight: STATEMENT_BYTES,
      weigh: ({ bytes }) => bytes,
      spreads: true,
    });
    const writeApart = (units: WriteUnit[]) =>
      database.transaction((session) => Promise.all(units.map((unit) => writeInParts(session, unit))));
    this.largeWriter = new Batcher((units) => landed(units, writeApart(units)), {
      inFlight: Math.min(LARGE_WRITES_AT_ONCE, Math.ceil(database.concurrency / 3)),
      maxWeight: 1,
    });
  }

  async commit(commit: PendingCommit): Promise<Committed> {
    const committed = await (this.forward?.(commit) ??
      this.enqueue({ project: commit.actor.project, id: commit.workflow }, commit));
    if (!committed) throw new Error("A commit was settled with no outcome");
    const { refusal } = committed;
    if (refusal) throw new Refusal(refusal.code, refusal.detail, refusal.members);
    return committed;
  }

  async runDueTimers(ref: WorkflowRef): Promise<void> {
    await this.enqueue(ref, undefined);
  }

  /** Carries out as much of what is due as one batch has room for. */
  async stepTimers(ref: WorkflowRef): Promise<void> {
    await this.enqueue(ref, undefined, true);
  }

  hasCommitsQueued(ref: WorkflowRef): boolean {
    return this.queues.get(this.keyOf(ref))?.waiting.some(({ commit }) => commit !== undefined) ?? false;
  }

  /** Whether a commit would now wait behind a long one. */
  isBusy(ref: WorkflowRef): boolean {
    const queue = this.queues.get(this.keyOf(ref));
    return queue !== undefined && performance.now() - queue.began > BUSY_MS;
  }

  private keyOf(ref: WorkflowRef): string {
    const { schema } = this.context.database;
    return schema === undefined ? refKey(ref) : `${refKey(ref)}/${schema}`;
  }

  private enqueue(
    ref: WorkflowRef,
    commit: PendingCommit | undefined,
    isStep = false,
  ): Promise<Committed | undefined> {
    return new Promise((resolve, reject: (error: Error) => void) => {
      const settle = (outcome: Outcome): void => {
        if ("error" in outcome) reject(outcome.error as Error);
        else resolve(outcome.committed);
      };
      const exclusive = commit !== undefined && isExclusive(commit.request);
      const queued = { commit, isStep, exclusive, runsAlone: false, hasLostRace: false, settle };
      const key = this.keyOf(ref);
      const queue = this.queues.get(key);
      if (!queue) void this.drain({ ref, key, waiting: [queued], began: 0, next: undefined });
      else if (isStep || queue.waiting.length < limits.queuedCommitsPerWorkflow) {
        queue.waiting.push(queued);
        queue.next?.extend();
      } else
        reject(
          new Refusal("rate_limited", "Too many commits are waiting on this workflow. Retry shortly.", {
            retryAfterSeconds: 1,
          }),
        );
    });
  }

  private async drain(queue: Queue): Promise<void> {
    const { key, waiting } = queue;
    this.queues.set(key, queue);
    for (let answered = 0; waiting.length > 0;) {
      queue.began = performance.now();
      // Two batches of a size take turns: the callers of one send again while the other is written.
      const result = await this.runBatch(queue, evenShare(waiting.length + answered, 2));
      switch (result.kind) {
        case "decided":
          answered = result.outcomes.length;
          void answer(waiting.splice(0, answered), result.outcomes, waiting.length > 0);
          if (result.isBehind) settleSteps(waiting);
          break;
        case "split": // So that one commit cannot fail its neighbours.
          for (const queued of result.batch) queued.runsAlone = true;
          break;
        case "lost race":
          for (const queued of result.batch) queued.runsAlone = queued.hasLostRace = true;
          break;
        case "timed out": // Those behind the batch would each wait as long again.
          for (const queued of waiting.splice(0)) queued.settle({ error: result.error });
      }
    }
    this.queues.delete(key);
  }

  private async runBatch(queue: Queue, most: number): Promise<BatchResult> {
    const { ref, key, waiting, next } = queue;
    queue.next = undefined;
    let decided = next && (await next.result());
    let batch = nextBatch(waiting).slice(0, decided?.outcomes.length ?? most);
    // Commits that arrive while the lock is awaited share it.
    const takeBatch = (): Queued[] => (batch = nextBatch(waiting));
    try {
      if (!decided) {
        const cache = this.caches.get(key) ?? (batch[0]?.exclusive ? undefined : await this.open(ref));
        if (cache === null) return { kind: "decided", ...notFound(ref, batch) };
        if (cache && !cache.contended && !batch[0]?.exclusive) decided = await this.decideOn(cache, batch);
      }
      if (decided && (await this.writeUnderGuard(queue, decided)))
        return { kind: "decided", outcomes: decided.outcomes, isBehind: decided.batch.isBehind };
      return { kind: "decided", ...(await this.runUnderLock(ref, takeBatch)) };
    } catch (error) {
      this.caches.delete(key);
      queue.next = undefined;
      if (!(error instanceof SchemaPending)) return resultOfFailure(error, batch);
      await error.done;
      return { kind: "decided", outcomes: [] };
    }
  }

  /** Null if there is no such workflow. */
  private async open(ref: WorkflowRef): Promise<WorkflowCache | null> {
    const opened = await this.context.heads.submit(ref);
    return opened ? new WorkflowCache(opened.head, opened.records) : null;
  }

  private unlocked(cache: WorkflowCache): BatchContext {
    const { source, keyring, now } = this.context;
    return { source, cache, keyring, now, locked: false };
  }

  /** Undefined if the batch has to be decided under the lock. */
  private async decideOn(cache: WorkflowCache, queued: readonly Queued[]): Promise<DecidedBatch | undefined> {
    const batch = new Batch(this.unlocked(cache));
    try {
      return { batch, outcomes: await batch.decide(queued) };
    } catch (error) {
      // Mostly `HeadMoved`. Any other fault shows again under the lock.
      if (error instanceof DatabaseUnavailable) throw error;
      this.outdated.add(cache);
      return undefined;
    }
  }

  /** False if the batch has to be decided again under the lock. */
  private async writeUnderGuard(queue: Queue, { batch, outcomes }: DecidedBatch): Promise<boolean> {
    const { cache } = batch;
    if (batch.storageSteps.length === 0) {
      const landing = this.write(await batch.toUnit());
      cache.advance(batch.head, batch.state);
      const behind = () => ordinaryCommits(queue.waiting, outcomes.length);
      const next = (queue.next = new NextBatch(this.unlocked(cache), landing, behind));
      if (queue.waiting.length > outcomes.length) next.extend();
      try {
        if (await landing) {
          this.publish(queue.key, batch);
          return true;
        }
      } finally {
        next.close();
      }
    }
    queue.next = undefined;
    this.outdated.add(cache);
    return false;
  }

  private async runUnderLock(ref: WorkflowRef, takeBatch: () => readonly Queued[]): Promise<Decided> {
    const { database, keyring } = this.context;
    let queued = takeBatch();
    const done = await database.transaction(async (session) => {
      const cache = await this.lock(session, ref, queued[0]?.commit?.request.create !== undefined);
      if (!cache) return undefined;
      queued = takeBatch();
      // To Postgres, the time spent deciding is idle time.
      if (mayTakeLong(queued)) await allowLongPauses(session);
      const batch = new Batch({
        source: new Source(session),
        cache,
        keyring,
        now: this.context.now,
        locked: true,
      });
      const outcomes = await batch.decide(queued);
      const unit = await batch.toUnit();
      if (unit.bytes > LONG_BATCH.bytes)
        await session.query(`SET LOCAL statement_timeout = ${LONG_BATCH.timeoutMs}`);
      if (batch.head.seq === 0)
        await session.kysely.deleteFrom("workflows").where("pk", "=", batch.head.pk).execute();
      else if (!(await writeInParts(session, unit))) throw new KeyTaken();
      for (const step of batch.storageSteps)
        await stepHandlers[step.name]?.(session, batch.head, step, this.context.blobs);
      return { batch, outcomes };
    });
    if (done && done.batch.head.seq > 0) {
      done.batch.cache.advance(done.batch.head, done.batch.state);
      this.publish(this.keyOf(ref), done.batch);
    }
    // A storage step changes rows behind the cache's back.
    if (!done || done.batch.storageSteps.length > 0) this.caches.delete(this.keyOf(ref));
    return done ? { outcomes: done.outcomes, isBehind: done.batch.isBehind } : notFound(ref, queued);
  }

  private async lock(
    session: Session,
    { project, id }: WorkflowRef,
    create: boolean,
  ): Promise<WorkflowCache | undefined> {
    const created =
      create &&
      (await session.kysely
        .insertInto("workflows")
        .values({ project, id })
        .onConflict((conflict) => conflict.doNothing())
        .returning(["pk", "guard", "seq", "hash", "at"])
        .executeTakeFirst());
    if (created) return new WorkflowCache({ project, id, ...created, dueAt: undefined });
    const row = await session.kysely
      .selectFrom("workflows")
      .select("guard")
      .where("project", "=", project)
      .where("id", "=", id)
      .forNoKeyUpdate()
      .executeTakeFirst();
    if (!row) return undefined;
    const known = this.caches.get(this.keyOf({ project, id }));
    if (known?.head.guard === row.guard && !this.outdated.has(known))
      return Object.assign(known, { contended: false });
    const [opened] = await openWorkflows(session, [{ project, id }]);
    return (
      opened &&
      Object.assign(new WorkflowCache(opened.head, opened.records), { contended: known !== undefined })
    );
  }

  private publish(key: string, { cache, before, head, state, isBehind, now }: Batch): void {
    // The size of an entry is taken only when its value is new.
    this.caches.delete(key);
    this.caches.set(key, cache, { size: cache.bytes });
    if (head.guard === before.guard) return;
    for (const observer of this.observers)
      observer(head, state, head.seq - before.seq, isBehind ? now : undefined);
  }

  private write(unit: WriteUnit): Promise<boolean> {
    return (isLarge(unit) ? this.largeWriter : this.writer).submit(unit);
  }
}

async function landed(units: readonly WriteUnit[], write: Promise<boolean[]>): Promise<boolean[]> {
  try {
    return await write;
  } catch (error) {
    // Only an error from Postgres itself is a definite rollback, after which each unit may try alone.
    if (error instanceof DatabaseUnavailable) throw error;
    if (sqlState(error) === undefined)
      throw new DatabaseUnavailable("the write was interrupted", { outcomeUnknown: true, cause: error });
    return units.map(() => false);
  }
}

/** A request on another workflow took one of the batch's idempotency keys after it was looked up. */
class KeyTaken extends Error {}

function resultOfFailure(error: unknown, batch: readonly Queued[]): BatchResult {
  const state = sqlState(error);
  if (error instanceof DatabaseUnavailable) {
    if (isTransient(state)) return { kind: "timed out", error };
  } else {
    if (batch.length > 1) return { kind: "split", batch };
    const lostRace = error instanceof KeyTaken || LOST_RACE_STATES.includes(state ?? "");
    if (lostRace && !batch[0]?.hasLostRace) return { kind: "lost race", batch };
  }
  return { kind: "decided", outcomes: batch.map(() => ({ error })) };
}

function mayTakeLong(queued: readonly Queued[]): boolean {
  const operations = queued.reduce((sum, { commit }) => sum + (commit?.request.ops.length ?? 0), 0);
  return operations > LONG_BATCH.operations || queued.some(({ exclusive }) => exclusive);
}

function nextBatch(queue: readonly Queued[]): Queued[] {
  const candidates = queue.slice(0, queue[0]?.runsAlone ? 1 : COMMITS_PER_BATCH);
  const exclusive = candidates.findIndex((queued) => queued.exclusive);
  return exclusive === -1 ? candidates : candidates.slice(0, Math.max(exclusive, 1));
}

/** Those from `start` on that can be decided before their turn. */
function ordinaryCommits(queue: readonly Queued[], start: number): Queued[] {
  const candidates = queue.slice(start, start + COMMITS_PER_BATCH);
  const end = candidates.findIndex(({ commit, exclusive, runsAlone }) => !commit || exclusive || runsAlone);
  return end === -1 ? candidates : candidates.slice(0, end);
}

async function answer(
  batch: readonly Queued[],
  outcomes: readonly Outcome[],
  moreWait: boolean,
): Promise<void> {
  // The next batch is sent in the first of these turns, and Postgres writes it while the replies go out.
  if (moreWait) await setImmediate().then(() => setImmediate());
  for (const [index, outcome] of outcomes.entries()) batch[index]?.settle(outcome);
}

function settleSteps(queue: Queued[]): void {
  for (const queued of queue.splice(0)) {
    if (queued.isStep) queued.settle({ committed: undefined });
    else queue.push(queued);
  }
}

function notFound({ id }: WorkflowRef, queued: readonly Queued[]): Decided {
  return {
    outcomes: queued.map(({ commit }) =>
      commit ? { error: workflowNotFound(id) } : { committed: undefined },
    ),
  };
}
