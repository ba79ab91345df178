import assert from "node:assert/strict";
import { Logger, makeWorkerUtils, runOnce } from "graphile-worker";
import pg from "pg";
import { VALUE, drain, range, timed } from "./load.js";
import { Workflow } from "./stateboard.js";

export const WORKERS = 32;
export const WORKFLOWS = 20;

// Each contender passes its timed part, without preparation and checks, through `watch`.
const unwatched = (run) => run();

/** Every claim names the one workflow. */
export async function drainOneWorkflow(board, count) {
  const workflow = await Workflow.create(board);
  await workflow.addTasks(count);
  return workflow.verified(drain(WORKERS, count, async () => workflow.complete(await workflow.claim())));
}

/** No claim names a workflow. With `next`, a completion brings the worker's next task. */
export async function drainWorkflows(board, count, next, watch = unwatched) {
  const workflows = await Promise.all(range(WORKFLOWS).map(() => Workflow.create(board)));
  for (const workflow of workflows) await workflow.addTasks(count / WORKFLOWS);
  const claimed = [];
  async function work() {
    let claim;
    // The last tasks may all be on their way to other workers.
    while (!claim) claim = claimed.pop() ?? (await board.send("POST", "/v1/claims", {}));
    const workflow = workflows.find(({ id }) => id === claim.workflow);
    workflow.commits++;
    const reply = await workflow.complete(claim, { next });
    if (reply.next) claimed.push(reply.next);
  }
  const sample = await watch(() => drain(WORKERS, count, work));
  for (const workflow of workflows) await workflow.verify();
  return sample;
}

/** Unbatched, in this process, with a connection for each worker. */
export async function startGraphile(lab, connectionString, count) {
  const pgPool = new pg.Pool({ connectionString, max: WORKERS });
  const ignore = () => undefined;
  pgPool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
  lab.defer(() => pgPool.end());
  const options = { pgPool, logger: new Logger(() => ignore) };
  const utils = await makeWorkerUtils(options);
  lab.defer(() => utils.release());

  return async (watch = unwatched) => {
    await utils.addJobs(range(count).map(() => ({ identifier: "work", payload: { input: VALUE } })));
    let done = 0;
    const taskList = { work: () => void done++ };
    const run = () => runOnce({ ...options, concurrency: WORKERS, noHandleSignals: true, taskList });
    const sample = await watch(async () => ({ rate: (count * 1000) / (await timed(run)), steps: count }));
    assert.equal(done, count);
    return sample;
  };
}
