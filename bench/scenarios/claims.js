import assert from "node:assert/strict";
import { Logger, makeWorkerUtils, runOnce } from "graphile-worker";
import pg from "pg";
import { VALUE, drain, range, timed } from "../lib/load.js";
import { startPostgres } from "../lib/postgres.js";
import { Workflow, startBuilds } from "../lib/stateboard.js";

const WORKERS = 32;
const WORKFLOWS = 20;

export default async function claims(lab) {
  const database = await startPostgres(lab);
  const eachBuild = await startBuilds(lab, database);
  const count = WORKFLOWS * lab.size(150);
  const graphile = await startGraphile(lab, await database(), count);

  async function drainOne(board) {
    const workflow = await Workflow.create(board);
    await workflow.addTasks(count);
    return workflow.verified(drain(WORKERS, count, async () => workflow.complete(await workflow.claim())));
  }

  /** No claim names a workflow. With `next`, a completion brings the worker's next task. */
  async function drainMany(board, next) {
    const workflows = await Promise.all(range(WORKFLOWS).map(() => Workflow.create(board)));
    for (const workflow of workflows) await workflow.addTasks(count / WORKFLOWS);
    const claimed = [];
    const sample = await drain(WORKERS, count, async () => {
      let claim;
      // The last tasks may all be on their way to other workers.
      while (!claim) claim = claimed.pop() ?? (await board.send("POST", "/v1/claims", {}));
      const workflow = workflows.find(({ id }) => id === claim.workflow);
      workflow.commits++;
      const reply = await workflow.complete(claim, { next });
      if (reply.next) claimed.push(reply.next);
    });
    for (const workflow of workflows) await workflow.verify();
    return sample;
  }

  const title = `Claim and complete ${count} tasks, ${WORKERS} workers`;
  return [
    { title: `${title}, one workflow`, target: "", contenders: { ...eachBuild(drainOne), ...graphile } },
    {
      title: `${title}, ${WORKFLOWS} workflows`,
      target: "0.5 × graphile-worker",
      contenders: {
        "Stateboard, with `next`": eachBuild((board) => drainMany(board, {})).Stateboard,
        ...eachBuild(drainMany),
        ...graphile,
      },
    },
  ];
}

/** Unbatched, in this process, with a connection for each worker. */
async function startGraphile(lab, connectionString, count) {
  const pgPool = new pg.Pool({ connectionString, max: WORKERS });
  const ignore = () => undefined;
  pgPool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
  lab.defer(() => pgPool.end());
  const options = { pgPool, logger: new Logger(() => ignore) };
  const utils = await makeWorkerUtils(options);
  lab.defer(() => utils.release());

  async function drainJobs() {
    await utils.addJobs(range(count).map(() => ({ identifier: "work", payload: { input: VALUE } })));
    let done = 0;
    const taskList = { work: () => void done++ };
    const ms = await timed(() =>
      runOnce({ ...options, concurrency: WORKERS, noHandleSignals: true, taskList }),
    );
    assert.equal(done, count);
    return { rate: (count * 1000) / ms };
  }
  return { "graphile-worker": drainJobs };
}
