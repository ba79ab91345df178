import { findAccess } from "../../kernel/access/access.js";
import type { StorageStep, Environment } from "../../kernel/commit/draft.js";
import { type Decision, decide, decideTimers } from "../../kernel/decide/decide.js";
import { prefetch } from "../../kernel/decide/prefetch.js";
import { eventsOf } from "../../kernel/events/events.js";
import { type Refusal, asRefusal } from "../../kernel/refusal.js";
import { Overlay } from "../../kernel/state/overlay.js";
import { DUE_TOPIC, parseLinkEntry } from "../../kernel/state/records.js";
import { first } from "../../kernel/state/snapshot.js";
import type { Keyring } from "../audit/keyring.js";
import { DatabaseUnavailable } from "../database/index.js";
import { type StoredReply, encodeReply, findReply, replay } from "../idempotency.js";
import { newGuard, randomText } from "../random.js";
import type { Head } from "../reading/head.js";
import { HeadMoved, type Source } from "../reading/source.js";
import { StoredSnapshot } from "../reading/stored-snapshot.js";
import type { WorkflowCache } from "../reading/workflow-cache.js";
import { refusalRow } from "../refusals.js";
import { SchemaPending, schemaRunnerFor } from "../schema-runner.js";
import { loadTemplateVersions } from "../templates.js";
import { yieldingWhenBusy } from "../yielding.js";
import type { PendingCommit, Committed, Outcome, Queued } from "./pending-commit.js";
import { sealCommit, stateRows } from "./seal.js";
import type { WriteUnit } from "./unit.js";

/** A batch takes no further commit once it holds this much. */
const BATCH_BYTES = 4 * 1024 * 1024;
/** About one full commit of timers. A backlog goes a batch at a time, so that nobody need wait for all of it. */
const TIMER_BYTES = 64 * 1024;

export interface BatchContext {
  readonly source: Source;
  readonly cache: WorkflowCache;
  readonly keyring: Keyring;
  now(): number;
  /**
   * Whether the workflow's row lock is held. Without it every read checks the guard, and an idempotency key is looked
   * up only if its commit is refused; `write_batch` catches the rest.
   */
  readonly locked: boolean;
}

/** Commits of one workflow, decided in order, each on top of those before it. Nothing here writes. */
export class Batch {
  readonly state: Overlay;
  readonly storageSteps: StorageStep[] = [];
  head: Head;
  /** The head that the batch builds on. */
  readonly before: Head;
  readonly cache: WorkflowCache;
  private environment: Environment;
  private readonly rows: Pick<WriteUnit, "entries" | "revisions" | "keys" | "refusals" | "events"> = {
    entries: [],
    revisions: [],
    keys: [],
    refusals: [],
    events: [],
  };
  private bytes = 0;
  private timerBytes = 0;

  constructor(private readonly context: BatchContext) {
    const { source, cache, locked } = context;
    this.cache = cache;
    this.head = this.before = cache.head;
    this.state = new Overlay(new StoredSnapshot(source, cache, locked ? undefined : cache.head.guard));
    this.environment = {
      now: this.head.at,
      randomText,
      yieldIfBusy: yieldingWhenBusy(),
      loadTemplate: (...range) => loadTemplateVersions(source.session, cache.head.project, ...range),
    };
  }

  get now(): number {
    return this.environment.now;
  }

  /** It had no room for all the timers that are due. */
  get isBehind(): boolean {
    return this.timerBytes >= TIMER_BYTES && this.isDue;
  }

  private get isDue(): boolean {
    return (this.head.dueAt ?? Infinity) <= this.now;
  }

  /** Adds as many of the first commits as fit. Their outcomes hold only once the batch's unit has landed. */
  async decide(queue: readonly Queued[]): Promise<Outcome[]> {
    this.environment = { ...this.environment, now: Math.max(this.context.now(), this.now) };
    await prefetch(
      this.state,
      queue.map(({ commit }) => commit).filter((commit) => commit !== undefined),
    );
    const outcomes: Outcome[] = [];
    for (const { commit } of queue) {
      while (this.isDue && this.bytes < BATCH_BYTES && !this.isBehind) await this.runTimers();
      if (this.isDue || this.bytes >= BATCH_BYTES) break;
      outcomes.push(commit ? await this.outcomeOf(commit) : { committed: undefined });
    }
    return outcomes;
  }

  async toUnit(): Promise<WriteUnit> {
    const { before } = this;
    const { pk, guard, seq, hash, at, dueAt = null } = this.head;
    const head = {
      pk,
      guard: before.guard,
      next_guard: guard === before.guard ? null : guard,
      seq,
      hash,
      at,
      due_at: dueAt,
    };
    return {
      head,
      ...this.rows,
      ...(await stateRows(this.head, this.state, this.environment)),
      bytes: this.bytes,
    };
  }

  private async runTimers(): Promise<void> {
    const { project, id: workflow } = this.head;
    const decision = await decideTimers(this.state, { project, workflow }, this.environment);
    await this.take(decision);
    this.timerBytes += decision.draft.ledger.size;
    const next = await first(this.state.links(DUE_TOPIC));
    this.head = { ...this.head, guard: newGuard(), dueAt: next && Number(next.sort) };
    if (decision.draft.ledger.changes.size === 0 && this.isDue) {
      throw new Error(`A ${next?.kind ?? ""} record is due, but its timer changed nothing`);
    }
  }

  private async outcomeOf(commit: PendingCommit): Promise<Outcome> {
    try {
      const earlier = commit.idempotency && (await this.replayed(commit, this.context.locked));
      return { committed: earlier ?? (await this.decideOnce(commit)) };
    } catch (error) {
      if (
        error instanceof DatabaseUnavailable ||
        error instanceof HeadMoved ||
        error instanceof SchemaPending
      )
        throw error;
      const refusal = asRefusal(error);
      if (refusal) await this.noteRefusal(commit, refusal);
      return { error };
    }
  }

  private async decideOnce(commit: PendingCommit): Promise<Committed> {
    const runSchema = schemaRunnerFor(commit, this.context.locked);
    let decision: Decision;
    try {
      decision = await decide(this.state, commit, { ...this.environment, runSchema });
    } catch (error) {
      // A retry is often refused because of its own first attempt.
      const earlier = this.context.locked ? undefined : await this.replayed(commit, true);
      if (earlier) return earlier;
      throw error;
    }
    const { draft, results, refusal } = decision;
    const committed: Committed = {
      workflow: commit.workflow,
      seq: draft.state.seq,
      status: draft.access.workflow.status,
      results,
      refusal: refusal && { code: refusal.code, detail: refusal.detail, members: refusal.members },
    };
    if (commit.request.dryRun) return committed;
    await this.take(decision);
    // A pause stored in a claim's place is nothing of the caller's, so its retry is decided afresh.
    if (commit.idempotency && refusal?.code !== "workflow_paused") {
      const { copiedPaths, replyHoldsSecret } = draft.ledger;
      const reply = encodeReply(committed, replyHoldsSecret, this.context.keyring);
      const { project, agent } = commit.keyOwner ?? commit.actor;
      const copies = copiedPaths.size > 0 ? [...copiedPaths] : null;
      this.rows.keys.push({
        project,
        agent,
        ...commit.idempotency,
        at: draft.now,
        workflow: this.head.pk,
        copies,
        reply,
      });
      this.bytes += reply.length;
    }
    return committed;
  }

  private async replayed(
    { actor, keyOwner = actor, idempotency }: PendingCommit,
    askDatabase: boolean,
  ): Promise<Committed | undefined> {
    if (!idempotency) return undefined;
    const stored: StoredReply | undefined =
      this.rows.keys.find(({ agent, key }) => agent === keyOwner.agent && key === idempotency.key) ??
      (askDatabase ? await findReply(this.context.source.session, keyOwner, idempotency.key) : undefined);
    return stored && (replay(stored, idempotency, this.context.keyring) as Committed);
  }

  private async take({ draft }: Decision): Promise<void> {
    const { state, changes, storageSteps, size } = draft.ledger;
    if (changes.size === 0) return;
    let { seq, hash, dueAt } = this.head;
    if (state.seq > seq) {
      const { entry, revisions } = await sealCommit(this.head, draft, this.context.keyring);
      this.rows.entries.push(entry);
      for (const revision of revisions) this.rows.revisions.push(revision);
      ({ seq, hash } = entry);
      for (const { type, subject } of eventsOf(draft)) {
        const { pk: workflow, project } = this.head;
        const { labels } = draft.access.workflow;
        this.rows.events.push({ workflow, seq, at: draft.now, project, labels, type, subject });
      }
    }
    for (const [entry, link] of state.pendingLinks.get(DUE_TOPIC) ?? []) {
      if (link) dueAt = Math.min(dueAt ?? Infinity, Number(parseLinkEntry(entry).sort));
    }
    this.state.absorb(state);
    this.storageSteps.push(...storageSteps);
    this.bytes += size;
    this.head = { ...this.head, guard: newGuard(), seq, hash, at: draft.now, dueAt };
  }

  private async noteRefusal(commit: PendingCommit, refusal: Refusal): Promise<void> {
    const { dryRun, create } = commit.request;
    if (dryRun || create || commit.expectsRefusal || !(await findAccess(this.state, commit.actor))) return;
    this.rows.refusals.push(refusalRow(this.head, commit, refusal, this.environment.now));
    // An earlier attempt under this key may still be on its way to the database, and must not land after the refusal.
    if (commit.idempotency) this.head = { ...this.head, guard: newGuard() };
  }
}
