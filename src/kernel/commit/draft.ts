import { Access } from "../access/access.js";
import type { Actor } from "../access/actor.js";
import type { HeldLease } from "../access/lease.js";
import { describeBytes, limits } from "../limits.js";
import { Refusal, asRefusal } from "../refusal.js";
import { Overlay } from "../state/overlay.js";
import {
  type RecordContent,
  type RecordKind,
  type StateRecord,
  linksOf,
  recordId,
  recordOf,
} from "../state/records.js";
import type { Snapshot } from "../state/snapshot.js";
import { type TemplateRef, Workflow, type WorkflowMeta } from "../workflow/records.js";
import type { SpecSource } from "../workflow/spec-schema.js";
import { type CompiledSpec, loadSpec } from "../workflow/spec.js";
import type { OperationInput, CommitOptions, Content } from "./request.js";
import { type SchemaRunner, Work } from "./work.js";

const BYTES_PER_LINK = 100;

/** Everything impure that a decision needs, handed in. */
export interface Environment {
  readonly now: number;
  /** Unguessable and URL-safe. */
  randomText(): string;
  /** Lets other requests run, if this one has had the thread for long. */
  yieldIfBusy?(): Promise<void> | undefined;
  /** Keeps a slow schema check off this thread. */
  readonly runSchema?: SchemaRunner;
  /** From the workflow's project, up to the latest version by default. Refuses if one is missing. */
  loadTemplate?(name: string, from: number, to: number | undefined): Promise<TemplateVersions>;
}

/** As JSON text: the specs at both ends of a migration, and the steps of each version after the first. */
export interface TemplateVersions {
  readonly base: string;
  readonly target: { readonly version: number; readonly spec: string };
  readonly between: readonly {
    readonly version: number;
    readonly spec: string;
    readonly migration: string;
  }[];
}

export interface CommitRequest extends CommitOptions {
  readonly ops: readonly OperationInput[];
  /** Makes this the workflow's first commit; `seed` fills it before the operations apply. */
  readonly create?: {
    readonly id: string;
    readonly spec: SpecSource;
    /** Another workflow has this spec, so its schemas are not judged again. */
    readonly isSpecStored?: boolean;
    readonly from?: TemplateRef | undefined;
    seed?(draft: Draft): Promise<void>;
  };
  /** The bytes that came as the body of this very request. No caller can set it, so a hash grants nothing. */
  readonly upload?: Content | undefined;
  /** Unless it is on this version of its template, the workflow counts as not found. */
  readonly onlyOnVersion?: number | undefined;
  readonly traceparent?: string | undefined;
}

export interface Change<Meta = unknown> {
  readonly kind: RecordKind<Meta>;
  readonly key: string;
  /** As it was before the commit. */
  readonly before: StateRecord<Meta> | undefined;
  readonly after: StateRecord<Meta> | undefined;
}

/** What the store must do beside writing records, in the commit's transaction. */
export interface StorageStep {
  readonly name: string;
  readonly [member: string]: unknown;
}

/** What a commit has done so far, shared by every agent that it acts for. */
export class Ledger {
  readonly state: Overlay;
  readonly changes = new Map<string, Change>();
  /** The changes that reactions have yet to see. */
  readonly unseen = new Map<string, Change>();
  readonly storageSteps: StorageStep[] = [];
  /** Fields whose values the reply quotes, so that an erase can find the stored reply. */
  readonly copiedPaths = new Set<string>();
  replyHoldsSecret = false;
  /** The task that the audit log files the commit under. */
  task: string | undefined;
  /** Of keys and values that history keeps. */
  bytes = 0;
  indexBytes = 0;
  work = new Work();
  /** Of all that timers and fan-outs have read and written. */
  consequenceBytes = 0;
  /** What is written now follows from the request and is no part of it, so it is not refused for its size. */
  inConsequences = false;
  /** Another operation will run in this commit, and must find no fan-out unfinished. */
  operationFollows = true;

  constructor(
    readonly before: Snapshot,
    readonly request: CommitRequest,
    readonly environment: Environment,
    readonly run: (draft: Draft, input: OperationInput) => Promise<object>,
    public rules: { workflow: WorkflowMeta; spec: CompiledSpec },
  ) {
    this.state = new Overlay(before);
  }

  get isFull(): boolean {
    return this.consequenceBytes > (this.operationFollows ? limits.commitBytes : limits.consequenceBytes);
  }

  /** Roughly what storing the commit takes. */
  get size(): number {
    return this.bytes + this.indexBytes + this.consequenceBytes;
  }
}

/** A commit being decided, with one agent's rights. Nothing in it is stored unless all of it is. */
export class Draft {
  /** The state before the commit, which preconditions see. */
  readonly before: Snapshot;
  /** The state with the commit's changes so far. */
  readonly state: Snapshot;
  readonly seq: number;
  readonly now: number;
  /** The live lease that fences the commit. */
  lease: HeldLease | undefined;
  /** The task of a lease that was sent with facts alone, and is lost. */
  lostLeaseTask: string | undefined;
  private cachedAccess: Access | undefined;

  constructor(
    readonly ledger: Ledger,
    readonly actor: Actor,
    readonly request: CommitRequest = ledger.request,
  ) {
    this.before = ledger.before;
    this.state = ledger.state;
    this.seq = ledger.before.seq + 1;
    this.now = ledger.environment.now;
  }

  get access(): Access {
    const { workflow, spec } = this.ledger.rules;
    if (this.cachedAccess?.workflow !== workflow)
      this.cachedAccess = new Access(this.state, this.actor, workflow, spec);
    return this.cachedAccess;
  }

  /** The same commit with another agent's rights and no lease; what it writes is recorded as that agent's. */
  as(agent: string, admin = false): Draft {
    // What this agent read, and its priority, must not decide the other's conflicts.
    const request = { ...this.request, reads: undefined, priority: undefined };
    return new Draft(this.ledger, { project: this.actor.project, agent, admin }, request);
  }

  /** Runs an operation inside another. */
  async apply(input: OperationInput): Promise<object> {
    const { operationFollows } = this.ledger;
    this.ledger.operationFollows = true;
    const result = await this.ledger.run(this, input);
    this.ledger.operationFollows = operationFollows;
    return result;
  }

  /** Await it in any loop whose length a caller decides. */
  yieldIfBusy(): Promise<void> | undefined {
    return this.ledger.environment.yieldIfBusy?.();
  }

  /** Undefined if `work` succeeds; if it is refused, nothing of it remains and the refusal is returned. */
  async attempt(work: (trial: Draft) => Promise<unknown>): Promise<Refusal | undefined> {
    const { spent } = this.ledger.work;
    const refusal = await this.rehearse(work);
    if (refusal) return refusal;
    // Counted twice, what passed its rehearsal could still be refused.
    this.ledger.work.spent = spent;
    await work(this);
    return undefined;
  }

  /** The refusal that `work` would meet, if any. Nothing of it remains either way. */
  async rehearse(work: (trial: Draft) => Promise<unknown>): Promise<Refusal | undefined> {
    const { before, request, environment, run, rules, state, changes } = this.ledger;
    const rehearsal = new Ledger(before, request, environment, run, rules);
    rehearsal.work = this.ledger.work;
    rehearsal.state.absorb(state);
    for (const [id, change] of changes) rehearsal.changes.set(id, change);
    try {
      await work(Object.assign(new Draft(rehearsal, this.actor, this.request), { lease: this.lease }));
    } catch (error) {
      const refusal = error instanceof RefusalWithCommit ? error.refusal : asRefusal(error);
      // Too much work is the fault of the whole commit, and says nothing about what was rehearsed.
      if (refusal && !rehearsal.work.isOverLimit) return refusal;
      throw error;
    }
    return undefined;
  }

  /** `op` is the name under which the audit log shows the change; without one it supports another change. */
  put<Meta>(kind: RecordKind<Meta>, key: string, content: RecordContent<Meta>, op?: string): Promise<void> {
    return this.change(kind, key, content, op);
  }

  remove<Meta>(kind: RecordKind<Meta>, key: string, op?: string): Promise<void> {
    return this.change(kind, key, undefined, op);
  }

  private async change<Meta>(
    kind: RecordKind<Meta>,
    key: string,
    content?: RecordContent<Meta>,
    op?: string,
  ): Promise<void> {
    const { state, changes, unseen } = this.ledger;
    const turn = this.yieldIfBusy();
    if (turn) await turn;
    const previous = kind.keep === "history" ? undefined : await state.get(kind, key);
    const earlier = state.pendingRevision(kind, key, this.seq);
    const ops = [...(earlier?.ops ?? []), ...(op === undefined ? [] : [op])];
    const { meta, value, added } = content ?? {};
    const revision = {
      kind: kind.name,
      key,
      seq: this.seq,
      agent: this.actor.agent,
      at: this.now,
      ops,
      meta,
      value,
      added,
    };
    if (this.ledger.inConsequences)
      this.ledger.consequenceBytes +=
        sizeOf(revision) +
        (previous?.value?.length ?? 0) +
        JSON.stringify(meta ?? previous?.meta ?? 0).length;
    if (kind.keep === "current") this.ledger.indexBytes += sizeOf(revision);
    // A value that is rewritten counts each time, or a short list of patches could hold the server for minutes.
    else this.count(sizeOf(revision) - (earlier ? sizeOf({ key, added: earlier.added }) : 0));

    const after = recordOf(revision);
    if (kind.keep !== "current") state.setRevision(revision);
    if (kind.keep !== "history") state.setRecord(kind.name, key, after);
    if (kind.links ?? kind.dueAt) this.relink(kind, previous, after);

    const id = recordId(kind.name, key);
    const change = { kind, key, before: changes.has(id) ? changes.get(id)?.before : previous, after };
    changes.set(id, change);
    unseen.set(id, change);

    if (kind.name === Workflow.name && after) {
      const workflow = after.meta as WorkflowMeta;
      this.ledger.rules = { workflow, spec: await loadSpec(state, workflow) };
    }
  }

  private relink<Meta>(
    kind: RecordKind<Meta>,
    previous?: StateRecord<Meta>,
    after?: StateRecord<Meta>,
  ): void {
    const dropped = new Map(linksOf(kind, previous).map((link) => [recordId(link.topic, link.entry), link]));
    const linked = new Map(linksOf(kind, after).map((link) => [recordId(link.topic, link.entry), link]));
    if (this.ledger.inConsequences)
      this.ledger.consequenceBytes += BYTES_PER_LINK * (dropped.size + linked.size);
    for (const [id, link] of linked)
      if (!dropped.delete(id)) this.ledger.state.setLink(link.topic, link.entry, link);
    for (const link of dropped.values()) this.ledger.state.setLink(link.topic, link.entry, undefined);
  }

  private count(bytes: number): void {
    this.ledger.bytes += bytes;
    if (this.ledger.bytes > limits.commitBytes && !this.ledger.inConsequences) {
      throw new Refusal(
        "too_large",
        `The commit would write more than ${describeBytes(limits.commitBytes)}. Split it.`,
      );
    }
  }
}

function sizeOf({
  key,
  value,
  added,
}: {
  key: string;
  value?: string | undefined;
  added?: string | undefined;
}): number {
  return 100 + key.length + (value?.length ?? 0) + (added?.length ?? 0);
}

/**
 * Thrown to drop the commit and store something else in its place, such as a proposal. The caller still gets
 * the refusal that `instead` returns. Where nothing may be stored, `refusal` stands for it.
 */
export class RefusalWithCommit extends Error {
  constructor(
    readonly refusal: Refusal,
    readonly instead: (draft: Draft) => Promise<Refusal>,
  ) {
    super(refusal.detail);
  }
}
