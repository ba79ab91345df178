import type { Logger } from "pino";
import { type Access, findAccess, workflowNotFound } from "../kernel/access/access.js";
import { feedLimits } from "../kernel/limits.js";
import { Refusal } from "../kernel/refusal.js";
import type { RecordKind } from "../kernel/state/records.js";
import type { Records, Snapshot } from "../kernel/state/snapshot.js";
import { Keyring } from "./audit/keyring.js";
import type { BlobStore } from "./blobs/blob-store.js";
import { BucketBlobs } from "./blobs/bucket-blobs.js";
import { openBucket, warnOfOthersObjects } from "./blobs/bucket-ownership.js";
import { bucketUrl } from "./blobs/bucket-url.js";
import type { Bucket } from "./blobs/bucket.js";
import { DatabaseBlobs } from "./blobs/database-blobs.js";
import { dropOldBulkMigrations } from "./bulk-migrations.js";
import { DatabaseClock } from "./clock.js";
import { type Database, type DatabaseTarget, type Session, migrate, openDatabase } from "./database/index.js";
import { WorkflowFailures } from "./failures.js";
import { Feed } from "./feed/feed.js";
import { dropExpiredKeys, type ProjectWrite, writeOnce } from "./idempotency.js";
import { JobRunner } from "./jobs.js";
import { Embedder, type EmbeddingsEndpoint } from "./memories/embedder.js";
import { dropExpiredMemories } from "./memories/forget.js";
import { type Head, type Opened, headLoader, openWorkflows } from "./reading/head.js";
import { PastRecords } from "./reading/past-records.js";
import { Source } from "./reading/source.js";
import { StoredSnapshot } from "./reading/stored-snapshot.js";
import { unlessGone } from "./reading/unless-gone.js";
import { WorkflowCache } from "./reading/workflow-cache.js";
import { type Attempt, recordRefusal, refusalRow } from "./refusals.js";
import { purgeExpiredWorkflows } from "./retention.js";
import { Placements } from "./schemas/placements.js";
import { sharedSchemaOf } from "./schemas/projects.js";
import { SharedCalls } from "./shared-calls.js";
import { Sweeper } from "./sweeper.js";
import { Timers } from "./timers.js";
import { Tokens } from "./tokens.js";
import { dropAbandonedImports } from "./transfer/import-batches.js";
import { AddressGuard } from "./webhooks/address-guard.js";
import { dropOldDeliveries } from "./webhooks/retention.js";
import { WebhookSender } from "./webhooks/sender.js";
import { Pipeline } from "./writing/pipeline.js";

export interface StoreOptions {
  readonly database: DatabaseTarget;
  readonly auditKeys: readonly string[];
  readonly log: Logger;
  readonly artifactStore?: string | undefined;
  readonly embeddings?: EmbeddingsEndpoint | undefined;
  /** Replaces the database's clock. */
  readonly clock?: (() => number) | undefined;
  readonly webhookAllow?: readonly string[] | undefined;
}

export interface Reader extends Attempt {
  readonly workflow: string;
}

export interface PinnedRecords extends Records {
  at(seq: number): Records;
}

/** One workflow at one `seq` that was current during the request, with the reader's rights. */
export interface Reading<State extends PinnedRecords = PinnedRecords> {
  readonly head: Head;
  readonly state: State;
  readonly access: Access;
  readonly session: Session;
}

/** All that is stored in one schema. `Stores` finds a project's. */
export class Store {
  /** The store of the shared schema, which may be this one. */
  readonly shared: Store;
  readonly placements: Placements;
  readonly pipeline: Pipeline;
  readonly feed: Feed;
  readonly blobs: BlobStore;
  readonly sweeper: Sweeper;
  readonly timers: Timers;
  readonly failures: WorkflowFailures;
  readonly jobs: JobRunner;
  readonly webhooks: WebhookSender;
  readonly source: Source;
  readonly searches = new SharedCalls();
  readonly heads: ReturnType<typeof headLoader>;

  private constructor(
    readonly database: Database,
    readonly keyring: Keyring,
    readonly now: () => number,
    readonly log: Logger,
    guard: AddressGuard,
    readonly embedder: Embedder | undefined,
    readonly bucket: Bucket | undefined,
    readonly tokens: Tokens,
    shared?: Store,
  ) {
    this.shared = shared ?? this;
    this.placements = shared?.placements ?? new Placements(database);
    this.source = new Source(database, 2);
    this.heads = headLoader(database);
    this.pipeline = new Pipeline(this, shared?.pipeline);
    this.feed = new Feed(database, log);
    this.pipeline.observers.add(this.feed.observe);
    this.failures = new WorkflowFailures(now, log);
    this.timers = new Timers(this);
    this.pipeline.observers.add(this.timers.observe);
    this.blobs = bucket ? new BucketBlobs(database, now, bucket) : new DatabaseBlobs(database, now);
    this.jobs = new JobRunner(database, now, log, this.placements);
    this.webhooks = new WebhookSender(this, guard);
    this.sweeper = new Sweeper(log, () => shared !== undefined && !this.jobs.isBusy && !this.feed.isWatched);
    if (shared) this.pipeline.observers.add(this.sweeper.wake);
    this.sweeper.every(1, "timers", () => this.timers.pass());
    this.sweeper.every(1, "jobs", () => this.jobs.pass());
    this.sweeper.every(feedLimits.pollSeconds, "feed", () => this.feed.poll());
    this.sweeper.every(2, "retention", () => purgeExpiredWorkflows(database, this.failures, now()));
    this.sweeper.every(10, "artifact bytes", () => this.blobs.sweep());
    this.sweeper.every(600, "others' objects", () => warnOfOthersObjects(database, bucket?.owner, log));
    this.sweeper.every(10, "memories", () => dropExpiredMemories(database, now()));
    this.sweeper.every(60, "webhook deliveries", () => dropOldDeliveries(this));
    this.sweeper.every(600, "results of jobs", () => dropOldBulkMigrations(database, now()));
    this.sweeper.every(600, "imports", () => dropAbandonedImports(database, now()));
    this.sweeper.every(60, "idempotency keys", () => dropExpiredKeys(database, now()));
  }

  static async open({
    database: target,
    auditKeys,
    log,
    clock,
    webhookAllow,
    artifactStore,
    embeddings,
  }: StoreOptions): Promise<Store> {
    const guard = new AddressGuard(webhookAllow);
    const url = artifactStore && bucketUrl(artifactStore, "artifactStore");
    const keyring = new Keyring(auditKeys);
    const database = await openDatabase(target, log);
    try {
      await migrate(database);
      await keyring.register(database);
      const databaseClock = new DatabaseClock();
      await databaseClock.synchronise(database);
      const now = clock ?? databaseClock.now;
      const store = new Store(
        database,
        keyring,
        now,
        log,
        guard,
        embeddings && new Embedder(embeddings),
        url ? await openBucket(database, url) : undefined,
        new Tokens(database, now, await sharedSchemaOf(database)),
      );
      store.sweeper.every(10, "clock", () => databaseClock.synchronise(database));
      store.bucket?.logIfUnusable(log);
      return store;
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  /** The store of a project's schema. */
  on(database: Database): Store {
    const { keyring, now, webhooks, embedder, bucket, tokens } = this;
    const log = this.log.child({ schema: database.schema });
    return new Store(database, keyring, now, log, webhooks.guard, embedder, bucket, tokens, this);
  }

  /**
   * Reads with no transaction: the head and `wanted` in one shared query, and anything else from history at that
   * `seq`. The cheapest way to a few records, to history and to the audit log.
   */
  async readPinned<Result>(
    reader: Reader,
    work: (reading: Reading) => Promise<Result> | Result,
    wanted?: { kind: RecordKind; key: string },
  ): Promise<Result> {
    const ref = { project: reader.actor.project, id: reader.workflow };
    const now = this.now();
    for (;;) {
      const opened = await this.heads.submit({ ...ref, kind: wanted?.kind.name, key: wanted?.key });
      if (!opened) throw workflowNotFound(ref.id);
      if (!isDue(opened.head, now)) return this.readOpened(opened, reader, work);
      await this.pipeline.runDueTimers(ref);
    }
  }

  /**
   * As `readPinned`, for a route that spans workflows. One with a backlog of timers is read as of its last commit, and
   * `isBehind` says so. Undefined for one that is gone, that is not the actor's, or that fails.
   */
  async readAmongOthers<Result>(
    reader: Reader,
    work: (reading: Reading, isBehind: boolean) => Promise<Result> | Result,
  ): Promise<Result | undefined> {
    const ref = { project: reader.actor.project, id: reader.workflow };
    const now = this.now();
    let opened = await this.heads.submit(ref);
    if (opened && isDue(opened.head, now) && (await this.timers.advance(opened.head)))
      opened = await this.heads.submit(ref);
    if (!opened) return undefined;
    const read = this.readOpened(opened, reader, (reading) => work(reading, isDue(reading.head, now)));
    return this.failures.contain("read", opened.head, unlessGone(read));
  }

  /**
   * Reads current rows and links in one snapshot transaction. `work` must query through the reading alone and must
   * not commit or wait: the embedded database has one connection.
   */
  async read<Result>(reader: Reader, work: (reading: Reading<Snapshot>) => Promise<Result>): Promise<Result> {
    const ref = { project: reader.actor.project, id: reader.workflow };
    const now = this.now();
    const seen: { head?: Head } = {};
    const attempt = async (session: Session): Promise<{ result: Result } | undefined> => {
      const [opened] = await openWorkflows(session, [ref]);
      if (!opened) throw workflowNotFound(ref.id);
      const head = (seen.head = opened.head);
      if (isDue(head, now)) return undefined;
      const state = new StoredSnapshot(new Source(session), new WorkflowCache(head, opened.records));
      return { result: await work({ head, state, access: await requireAccess(state, reader), session }) };
    };
    for (;;) {
      const done = await this.database
        .transaction(attempt, { snapshot: true })
        .catch(async (error: unknown) => {
          throw seen.head ? await this.noteIfForbidden(seen.head, reader, error) : error;
        });
      if (done) return done.result;
      await this.pipeline.runDueTimers(ref);
    }
  }

  /** Changes a resource of the project, outside any workflow. */
  write<Reply extends object>(
    write: ProjectWrite,
    work: (session: Session) => Promise<Reply>,
  ): Promise<Reply> {
    return writeOnce(this, write, work);
  }

  /** Ends its background work. The database stays open. */
  async stop(): Promise<void> {
    this.embedder?.close();
    this.bucket?.close();
    await this.sweeper.stop();
    await this.jobs.stop();
    this.webhooks.close();
  }

  private async readOpened<Result>(
    { head, records }: Opened,
    reader: Reader,
    work: (reading: Reading) => Promise<Result> | Result,
  ): Promise<Result> {
    const state = new PastRecords(this.source, head.pk, head.seq, records);
    try {
      return await work({ head, state, access: await requireAccess(state, reader), session: this.database });
    } catch (error) {
      throw await this.noteIfForbidden(head, reader, error);
    }
  }

  private async noteIfForbidden(head: Head, reader: Reader, error: unknown): Promise<unknown> {
    if (error instanceof Refusal && error.code === "forbidden") {
      await recordRefusal(this.database, refusalRow(head, reader, error, this.now()));
    }
    return error;
  }
}

function isDue({ dueAt = Infinity }: Head, now: number): boolean {
  return dueAt <= now;
}

async function requireAccess(state: Records, { actor, workflow }: Reader): Promise<Access> {
  const access = await findAccess(state, actor);
  if (!access) throw workflowNotFound(workflow);
  return access;
}
