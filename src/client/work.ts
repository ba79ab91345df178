import type { Caller } from "./caller.js";
import { invalid, isTransient } from "./errors.js";
import { type Claim, type JobIn, runJob } from "./job.js";
import { randomId } from "./random-id.js";
import type { WorkflowRoute } from "./routes.js";
import { backoffSeconds, onAbort, pause } from "./timing.js";
import type { Transport } from "./transport.js";

export interface WorkerOptions<Job> {
  /** Any of the project's by default. */
  readonly workflow?: string | undefined;
  /** Claims as whichever of these has the best task. */
  readonly agents?: string[] | undefined;
  /** Claims only in workflows that have all of these labels. */
  readonly labels?: string[] | undefined;
  /** Claims only in workflows of this template. */
  readonly template?: string | undefined;
  /** Claims only in those that are on this version of it. */
  readonly templateVersion?: number | undefined;
  /** First takes back the tasks that the agent holds, as after a restart. No other process may work under its name. */
  readonly resume?: boolean | undefined;
  /** 60 by default. The lease is renewed three times in that span. */
  readonly leaseSeconds?: number | undefined;
  /** Tasks at once; 1 by default. */
  readonly concurrency?: number | undefined;
  /** Returns once no task is ready and no handler is running, in place of waiting for more. */
  readonly untilIdle?: boolean | undefined;
  /** Stops claiming and aborts the handlers. A task whose handler then throws is released. */
  readonly signal?: AbortSignal | undefined;
  /** Hears of each failed attempt, lost lease and outage. If it throws, the worker stops and rejects with that. */
  readonly onError?: ((error: unknown, job?: Job) => unknown) | undefined;
}

const POLL_SECONDS = 30;
const SHORTEST_HEARTBEAT_TIMEOUT_SECONDS = 5;

export async function work<Workflow extends Caller<WorkflowRoute>>(
  transport: Transport,
  WorkflowClass: new (transport: Transport, id: string) => Workflow,
  handler: (job: JobIn<Workflow>) => unknown,
  options: WorkerOptions<JobIn<Workflow>>,
): Promise<void> {
  const {
    workflow,
    agents,
    labels,
    template,
    templateVersion,
    leaseSeconds = 60,
    concurrency = 1,
    untilIdle = false,
    onError,
  } = options;
  if (!Number.isInteger(concurrency) || concurrency < 1)
    throw invalid("concurrency must be a whole number from 1.");
  const body = {
    workflow,
    agents,
    labels,
    template,
    templateVersion,
    leaseSeconds,
    waitSeconds: untilIdle ? 0 : POLL_SECONDS,
  };
  const running = new Map<Promise<unknown>, AbortController>();
  const stopping = new AbortController();
  const { signal } = stopping;
  const stop = (): void => {
    for (const controller of [stopping, ...running.values()]) controller.abort();
  };
  const stopped = (): boolean => signal.aborted;
  const stopListening = onAbort(options.signal, stop);
  let thrown: { error: unknown } | undefined;

  /** Never rejects, since nothing awaits a job while the worker is claiming. */
  async function report(...failure: [error: unknown, job?: JobIn<Workflow>]): Promise<void> {
    try {
      await onError?.(...failure);
    } catch (error) {
      thrown ??= { error };
      stop();
    }
  }

  async function claimNext(changes?: object): Promise<Claim | undefined> {
    // One key through an outage: a claim whose reply was lost is handed over, not left to expire.
    const parts = { body: { ...body, ...changes }, signal, idempotencyKey: randomId() };
    for (let failures = 0; !stopped(); failures += 1) {
      try {
        return (await transport.json("POST /v1/claims", parts)) as Claim | undefined;
      } catch (error) {
        if (stopped()) break;
        if (!isTransient(error) || !transport.hasAnswered) throw error;
        await report(error);
        await pause((error.retryAfterSeconds ?? 0) + backoffSeconds(failures), signal);
      }
    }
    return undefined;
  }

  function start(claim: Claim): void {
    const controller = new AbortController();
    if (stopped()) controller.abort();
    const asAgent = agents ? transport.withAgent(claim.agent) : transport;
    // One hung connection must not use up the whole lease.
    const heartbeatSeconds = Math.max(leaseSeconds / 3, SHORTEST_HEARTBEAT_TIMEOUT_SECONDS);
    const done = runJob(claim, {
      workflow: new WorkflowClass(asAgent, claim.workflow),
      fenced: new WorkflowClass(asAgent.withLease(claim.lease.token), claim.workflow),
      heartbeats: new WorkflowClass(asAgent.withTimeoutAtMost(heartbeatSeconds), claim.workflow),
      leaseSeconds,
      controller,
      json: transport.settings.json,
      stopping: signal,
      handler,
      report,
    }).finally(() => running.delete(done));
    running.set(done, controller);
  }

  /**
   * The server gives the held tasks in turn, and each resume ends that task's last token. So handlers start only
   * once a task has come twice, or there is one for each place; and no resume is sent while any runs.
   */
  async function resumeHeld(): Promise<void> {
    for (let mayHoldMore = true; mayHoldMore && !stopped();) {
      await Promise.all(running.keys());
      const claims = new Map<string, Claim>();
      while (mayHoldMore && claims.size < concurrency) {
        const claim = await claimNext({ resume: true, waitSeconds: 0 });
        const key = JSON.stringify([claim?.workflow, claim?.task.id]);
        mayHoldMore = claim !== undefined && !claims.has(key);
        if (claim) claims.set(key, claim);
      }
      for (const claim of claims.values()) start(claim);
    }
  }

  try {
    if (options.resume) await resumeHeld();
    while (!stopped()) {
      const before = running.size;
      const claim = await claimNext();
      if (claim) start(claim);
      else if (untilIdle && before === 0) break;
      // A task that ended during the claim may have made another ready.
      const idle = !claim && untilIdle && running.size === before;
      if (idle || running.size >= concurrency) await Promise.race(running.keys());
    }
  } finally {
    stopListening();
    stop();
    await Promise.all(running.keys());
  }
  if (thrown) throw thrown.error;
}
