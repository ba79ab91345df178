import { StateboardError, isStateboardError, isTransient } from "./errors.js";
import type { Schemas } from "./routes.js";
import { after, backoffSeconds, pause } from "./timing.js";
import type { TaskHandler } from "./work.js";
import type { Operation, Workflow } from "./workflow.js";

export type Claim = Schemas["ClaimNextReply"];

export interface Job extends Omit<Claim, "workflow"> {
  /** Fenced: its writes are refused once the lease has ended. */
  readonly workflow: Workflow;
  /** Aborted when the lease is lost or the worker stops. */
  readonly signal: AbortSignal;
  /** Adds operations to the commit that completes the task. */
  readonly stage: (...ops: Operation[]) => void;
  /** Gives the task back when the handler returns, in place of completing it; blocked on `waitFor`, if given. */
  readonly release: (options?: { waitFor?: string[] }) => void;
}

interface Terms {
  readonly leaseSeconds: number;
  /** The workflow with a short timeout, for heartbeats. */
  readonly renewals: Workflow;
  readonly controller: AbortController;
  readonly report: (error: unknown, job: Job) => Promise<void>;
}

const MESSAGE_CHARACTERS = 4000;

/** Runs the handler under a lease that is kept alive, and reports how it ended. */
export async function runJob(
  claim: Claim,
  workflow: Workflow,
  handler: TaskHandler,
  terms: Terms,
): Promise<void> {
  const { signal } = terms.controller;
  const { token } = claim.lease;
  const params = { task: claim.task.id };
  const plan: { ops: Operation[]; release?: { waitFor?: string[] } } = { ops: [] };
  const job: Job = {
    ...claim,
    workflow: workflow.withLease(token),
    signal,
    stage: (...ops) => plan.ops.push(...ops),
    release: (options = {}) => (plan.release = options),
  };
  const release = (options?: object, idempotencyKey?: string): Promise<unknown> =>
    workflow.call("POST W/tasks/{task}/release", { params, body: { ...options, token }, idempotencyKey });

  const finished = new AbortController();
  const renewing = keepLease(claim, terms, finished.signal);
  try {
    const result = await handler(job);
    const body = { token, result, ops: plan.ops };
    await deliver(terms, (idempotencyKey) =>
      plan.release
        ? release(plan.release, idempotencyKey)
        : workflow.call("POST W/tasks/{task}/complete", { params, body, idempotencyKey }),
    );
  } catch (error) {
    const lost = [signal.reason, error].find((each) => isStateboardError(each, "lease_lost"));
    const report = (failure: unknown): Promise<void> => terms.report(failure, job);
    if (lost) await report(lost);
    else if (signal.aborted) await release().catch(report);
    else {
      await workflow
        .call("POST W/tasks/{task}/fail", { params, body: { token, error: failureOf(error) } })
        .catch(report);
      await report(error);
    }
  } finally {
    finished.abort();
    await renewing;
  }
}

/** Finished work outlasts an outage for as long as one lease, under one key. */
async function deliver(terms: Terms, send: (idempotencyKey: string) => Promise<unknown>): Promise<unknown> {
  const { signal } = terms.controller;
  const idempotencyKey = crypto.randomUUID();
  const deadline = performance.now() + terms.leaseSeconds * 1000;
  for (let failures = 0; ; failures += 1) {
    try {
      return await send(idempotencyKey);
    } catch (error) {
      if (!isTransient(error)) throw error;
      const seconds = (error.retryAfterSeconds ?? 0) + backoffSeconds(failures);
      if (signal.aborted || performance.now() + seconds * 1000 > deadline) throw error;
      await pause(seconds, signal);
    }
  }
}

function failureOf(error: unknown): Schemas["TaskFailure"] {
  const message = (error instanceof Error ? error.message : String(error)) || "The handler failed.";
  const retryable = (error as { retryable?: unknown } | null | undefined)?.retryable !== false;
  return { message: message.slice(0, MESSAGE_CHARACTERS), retryable };
}

/** Renews until `signal`, and aborts the handler once the lease is known, or must be presumed, to have ended. */
async function keepLease(claim: Claim, terms: Terms, signal: AbortSignal): Promise<void> {
  const { leaseSeconds, renewals, controller } = terms;
  const lose = (cause?: unknown): void => {
    const message = `The lease on task ${JSON.stringify(claim.task.id)} has ended. Stop working on it.`;
    controller.abort(new StateboardError("lease_lost", message, { cause }));
  };
  const parts = { params: { task: claim.task.id }, body: { token: claim.lease.token, leaseSeconds }, signal };
  let cancelExpiry = after(leaseSeconds, lose);
  for (;;) {
    await pause(leaseSeconds / 3, signal);
    try {
      const sent = performance.now();
      await renewals.call("POST W/tasks/{task}/heartbeat", parts);
      cancelExpiry();
      cancelExpiry = after(leaseSeconds - (performance.now() - sent) / 1000, lose);
    } catch (error) {
      if (isTransient(error)) continue;
      if (!signal.aborted) lose(error);
      break;
    }
  }
  cancelExpiry();
}
