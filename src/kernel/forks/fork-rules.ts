import { Grants } from "../access/grants.js";
import { Approval, VoteReason } from "../approvals/records.js";
import { ArtifactVersion, parseVersionKey, versionKey } from "../artifacts/records.js";
import { Reservation } from "../budgets/records.js";
import type { Draft } from "../commit/draft.js";
import { Effect } from "../effects/records.js";
import { Proposal } from "../fields/proposal-record.js";
import { Erasure } from "../fields/records.js";
import { Deadline } from "../guard-rails/deadline.js";
import { Checkpoint } from "../history/checkpoints.js";
import { Origin } from "../history/origin.js";
import { Retention } from "../history/retention.js";
import { GuardPause } from "../lifecycle/pause.js";
import { Message } from "../messages/records.js";
import { artifactReference } from "../references/artifact.js";
import { type RecordKind, type StateRecord, splitKey } from "../state/records.js";
import { collect } from "../state/snapshot.js";
import { Task, TaskOutput, TaskPins, TaskQueue, TaskTally } from "../tasks/records.js";
import { refresh, returnToReady } from "../tasks/transitions.js";
import { Migration, Move } from "../templates/records.js";
import { Spec, StatusNote, Workflow } from "../workflow/records.js";

/** Everything that a fork copies has this version in it. */
export const FORK_SEQ = 1;

/** The origin at the point of the fork. */
export interface ForkPoint {
  readonly now: number;
  versionOf(reference: string): number;
  effectOpenedBy(approval: string): string | undefined;
  recordsOf<Meta>(kind: RecordKind<Meta>): readonly StateRecord<Meta>[];
}

type Copier<Meta> = (records: readonly StateRecord<Meta>[], point: ForkPoint) => readonly StateRecord<Meta>[];

function rule<Meta>(kind: RecordKind<Meta>, copy: Copier<Meta>): [string, Copier<unknown>] {
  return [kind.name, copy as Copier<unknown>];
}

function eachMeta<Meta>(kind: RecordKind<Meta>, change: (meta: Meta, point: ForkPoint, key: string) => Meta) {
  return rule(kind, (records, point) =>
    records.map((record) => ({ ...record, meta: change(record.meta, point, record.key) })),
  );
}

/** A cited version in the fork's numbering: current if it was current, and otherwise one that is not. */
function cite(point: ForkPoint, [reference, version]: readonly [string, number]): [string, number] {
  const present = point.versionOf(reference);
  return [reference, present > 0 === (version === present) ? FORK_SEQ : 0];
}

function citeAll(point: ForkPoint, reads: Readonly<Record<string, number>>): Record<string, number> {
  return Object.fromEntries(Object.entries(reads).map((read) => cite(point, read)));
}

function inForkCommit<Act extends { seq: number }>(act: Act): Act {
  return { ...act, seq: FORK_SEQ };
}

/** Kinds that describe the origin itself, or that the fork's own spec and status bring about anew. */
export const kindsLeftBehind: ReadonlySet<string> = new Set(
  [Workflow, Spec, StatusNote, Grants, Checkpoint, Origin, Retention, Deadline, GuardPause, Migration].map(
    ({ name }) => name,
  ),
);

/** By kind, how its records change in a fork. Any other kind that keeps history is copied as it is. */
export const forkRules = new Map([
  rule(Proposal, (records, point) =>
    records
      .toSorted((a, b) => a.meta.created.seq - b.meta.created.seq || a.meta.position - b.meta.position)
      .map(({ meta, ...record }, position) => ({
        ...record,
        meta: {
          ...meta,
          position,
          created: inForkCommit(meta.created),
          validation: meta.validation && inForkCommit(meta.validation),
          decision: meta.decision && inForkCommit(meta.decision),
          base: meta.base.map((read) => cite(point, read)),
          lost: meta.lost && { ...meta.lost, version: FORK_SEQ },
        },
      })),
  ),
  rule(Approval, (records, point) =>
    records
      .filter(({ meta }) => meta.status !== "pending")
      .map(({ meta, ...record }) => ({
        ...record,
        meta: {
          ...meta,
          reads: citeAll(point, meta.reads),
          // An effect may have used it after the point of the fork.
          usedBy: point.effectOpenedBy(record.key) ?? meta.usedBy,
          votes: meta.votes.map(inForkCommit),
        },
      })),
  ),
  rule(VoteReason, (records, point) => {
    const pending = point.recordsOf(Approval).filter(({ meta }) => meta.status === "pending");
    const dropped = new Set<string | undefined>(pending.map(({ key }) => key));
    return records.filter(({ key }) => !dropped.has(splitKey(key)[0]));
  }),
  // Only the current version of an artifact has a number in the fork, so lineage ends at superseded ones.
  rule(ArtifactVersion, (records, point) =>
    records.flatMap(({ key, meta, ...record }) => {
      const { name, version } = parseVersionKey(key);
      if (point.versionOf(artifactReference(name)) !== version) return [];
      const current = meta.from.filter(([reference, used]) => point.versionOf(reference) === used);
      const from = current.map((input) => cite(point, input));
      return [{ ...record, key: versionKey(name, FORK_SEQ), meta: { ...meta, from } }];
    }),
  ),
  eachMeta(Message, inForkCommit),
  eachMeta(Move, inForkCommit),
  eachMeta(Erasure, ({ wasSet }) => ({ wasSet })),
  // Whoever began one reports to the origin.
  eachMeta(Effect, (meta, point) => ({
    ...meta,
    ...(meta.status === "running" && { status: "unknown" as const, doubtedAt: point.now }),
    reads: meta.reads && citeAll(point, meta.reads),
  })),
  // Whoever holds one works in the origin, so here it lapses at once.
  eachMeta(Reservation, (meta, { now }) => ({ ...meta, expiresAt: Math.min(meta.expiresAt, now) })),
  eachMeta(Task, (meta) => ({
    ...meta,
    claimedSeq: meta.claimedSeq && FORK_SEQ,
    finishedSeq: meta.finishedSeq && FORK_SEQ,
    staleCauses: meta.staleCauses?.map(inForkCommit),
  })),
  eachMeta(TaskPins, (meta, point) => ({ ...meta, pins: meta.pins.map((pin) => cite(point, pin)) })),
  rule(TaskOutput, (records, point) =>
    records
      .filter(({ key, meta }) => point.versionOf(splitKey(key)[1] ?? "") === meta.to)
      .map((record) => ({ ...record, meta: { from: FORK_SEQ, to: FORK_SEQ } })),
  ),
  eachMeta(TaskQueue, (meta) => ({ ...meta, open: true })),
  eachMeta(TaskTally, (meta) => ({ ...meta, idleSteps: 0, claimedSeq: 0, changedSeq: FORK_SEQ })),
]);

/** Leases and pending approvals stayed behind, and effects may have moved on, so the tasks that rested on them are looked at again. */
export async function settleForkedTasks(draft: Draft): Promise<void> {
  for (const { key, meta } of await collect(draft.state.scan(Task))) {
    if (meta.status === "running") await returnToReady(draft, key);
    else if (meta.gated ?? meta.waits === "open") await refresh(draft, key);
  }
}
