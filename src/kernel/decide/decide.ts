import { findAccess, workflowNotFound } from "../access/access.js";
import { type Actor, systemActor } from "../access/actor.js";
import { requireLease, taskOfToken } from "../access/lease.js";
import { RefusalWithCommit, Draft, type Environment, Ledger, type CommitRequest } from "../commit/draft.js";
import { type OperationInput, Reason } from "../commit/request.js";
import { encodeSpec, requireValidSchemas, specSummary } from "../lifecycle/spec-operations.js";
import { requireStatusAllows } from "../lifecycle/status.js";
import { Refusal, asRefusal, quote } from "../refusal.js";
import { DUE_TOPIC, ONLY } from "../state/records.js";
import { type Snapshot, collect } from "../state/snapshot.js";
import { Task } from "../tasks/records.js";
import { Spec, Workflow } from "../workflow/records.js";
import { compileSpec } from "../workflow/spec.js";
import { requireFreshReads, requireUnchanged } from "./preconditions.js";
import { finishingSteps, operationOf, reactionsByKind, timersByKind } from "./registry.js";

const TIMERS_PER_COMMIT = 200;

export interface Decision {
  readonly draft: Draft;
  readonly results: readonly object[];
  /** Set when the request was refused and the draft holds what was stored in its place. */
  readonly refusal?: Refusal;
}

export interface Submission {
  readonly workflow: string;
  readonly actor: Actor;
  readonly request: CommitRequest;
}

/**
 * Decides one commit, or throws its refusal. The order of checks: membership, lease, `reads`, `unchangedSince`,
 * then for each operation the workflow's status and the operation's own rules.
 */
export async function decide(
  before: Snapshot,
  submission: Submission,
  environment: Environment,
): Promise<Decision> {
  const draft = await openDraft(before, submission, environment);
  const { reads, unchangedSince, ops } = submission.request;
  if (reads) await requireFreshReads(draft, reads);
  if (unchangedSince) await requireUnchanged(draft, unchangedSince);
  const results: object[] = [];
  try {
    for (const input of ops) {
      draft.ledger.operationFollows = results.length < ops.length - 1;
      results.push(await applyOperation(draft, input));
    }
  } catch (error) {
    const opIndex = results.length;
    if (!(error instanceof RefusalWithCommit)) throw asRefusal(error)?.with({ opIndex }) ?? error;
    const substitute = await openDraft(before, submission, environment);
    const refusal = (await error.instead(substitute)).with({ opIndex });
    await settle(substitute);
    return { draft: substitute, results: [], refusal };
  }
  await settle(draft);
  return { draft, results };
}

/** The commit by `system` that carries out what is due. More may be due after it. */
export async function decideTimers(
  before: Snapshot,
  { project, workflow }: { project: string; workflow: string },
  environment: Environment,
): Promise<Decision> {
  const draft = await openDraft(
    before,
    { workflow, actor: systemActor(project), request: { ops: [] } },
    environment,
  );
  const next = await collect(before.links(DUE_TOPIC), TIMERS_PER_COMMIT);
  const due = next.filter(({ sort }) => Number(sort) <= environment.now);
  await Promise.all(due.flatMap(({ kind, key }) => timersByKind.get(kind)?.readAhead?.(before, key) ?? []));
  beginConsequences(draft);
  for (const { kind, key } of due) {
    if (draft.ledger.isFull) break;
    const timer = timersByKind.get(kind);
    if (!timer) throw new Error(`Records of kind ${kind} fall due, but no timer handles them`);
    const record = await draft.state.get(timer.kind, key);
    // An earlier timer of this commit may have settled this one.
    if (record && (timer.kind.dueAt?.(record) ?? Infinity) <= environment.now) await timer.run(draft, record);
  }
  await settle(draft);
  return { draft, results: [] };
}

export function isExclusive({ create, ops }: CommitRequest): boolean {
  return create !== undefined || ops.some((input) => operationOf(input).exclusive);
}

async function applyOperation(draft: Draft, input: OperationInput): Promise<object> {
  const operation = operationOf(input);
  const turn = draft.yieldIfBusy();
  if (turn) await turn;
  if (!operation.isFact?.(input)) await requireStatusAllows(draft, operation);
  return operation.apply(draft, input);
}

async function openDraft(before: Snapshot, submission: Submission, environment: Environment): Promise<Draft> {
  const { workflow, actor, request } = submission;
  if (request.create) return openFirstDraft(before, submission, request.create, environment);
  const access = await findAccess(before, actor);
  if (!access || (request.onlyOnVersion && request.onlyOnVersion !== access.workflow.templateVersion))
    throw workflowNotFound(workflow);
  const draft = new Draft(new Ledger(before, request, environment, applyOperation, access), actor);
  if (request.lease !== undefined) await fence(draft, request.lease);
  return draft;
}

async function fence(draft: Draft, token: string): Promise<void> {
  try {
    draft.lease = await requireLease(draft.before, token, draft.actor.agent);
    draft.ledger.task = draft.lease.task;
  } catch (error) {
    const holdsOnlyFacts = draft.request.ops.every((input) => operationOf(input).isFact?.(input));
    if (!holdsOnlyFacts || asRefusal(error)?.code !== "lease_lost") throw error;
    draft.lostLeaseTask = (await draft.before.get(Task, taskOfToken(token) ?? ""))?.key;
  }
}

async function openFirstDraft(
  before: Snapshot,
  { actor, request }: Submission,
  create: NonNullable<CommitRequest["create"]>,
  environment: Environment,
): Promise<Draft> {
  const { id } = create;
  if (actor.workflow !== undefined && actor.workflow !== id) {
    throw new Refusal(
      "forbidden",
      `This token is limited to the workflow ${quote(actor.workflow)}, and can create no other.`,
    );
  }
  if (before.seq > 0)
    throw new Refusal(
      "already_exists",
      `The workflow ${quote(id)} already exists. Choose another id, or omit it.`,
    );
  const text = encodeSpec(create.spec);
  const workflow = {
    id,
    status: "running",
    creator: actor.agent,
    createdAt: environment.now,
    ...specSummary(text, 1),
    ...create.from,
  } as const;
  const draft = new Draft(
    new Ledger(before, request, environment, applyOperation, { workflow, spec: compileSpec(text) }),
    actor,
  );
  if (!create.isSpecStored) await requireValidSchemas(draft, draft.access.spec);
  await draft.put(Spec, ONLY, { meta: {}, value: text }, "workflow.create");
  await draft.put(Workflow, ONLY, { meta: workflow });
  await create.seed?.(draft);
  return draft;
}

function beginConsequences({ ledger }: Draft): void {
  ledger.operationFollows = false;
  ledger.inConsequences = true;
}

/** Lets every capability follow up on what the commit changed, until nothing more does. */
async function settle(draft: Draft): Promise<void> {
  beginConsequences(draft);
  await react(draft);
  if (draft.state.seq < draft.seq) return;
  for (const { after, run } of finishingSteps) {
    if (!after.some(({ name }) => draft.ledger.state.pendingRecords.has(name))) continue;
    await run(draft);
    await react(draft);
  }
  const { reason } = draft.request;
  if (reason !== undefined) await draft.put(Reason, ONLY, { meta: {}, value: JSON.stringify(reason) });
}

async function react(draft: Draft): Promise<void> {
  const { unseen } = draft.ledger;
  // A Map's iterator also visits entries that are added while it runs.
  for (const [id, change] of unseen) {
    unseen.delete(id);
    for (const reaction of reactionsByKind.get(change.kind.name) ?? [])
      if (reaction.mayApply(draft)) await reaction.run(draft, change);
  }
}
