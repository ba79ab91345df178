import { WORKERS, WORKFLOWS, drainWorkflows, startGraphile } from "../lib/claims.js";
import { drain } from "../lib/load.js";
import { startPostgres } from "../lib/postgres.js";
import { Workflow, startBuilds } from "../lib/stateboard.js";

export default async function claims(lab) {
  const database = await startPostgres(lab);
  const eachBuild = await startBuilds(lab, database);
  const count = WORKFLOWS * lab.size(150);
  const graphile = { "graphile-worker": await startGraphile(lab, await database(), count) };

  async function drainOne(board) {
    const workflow = await Workflow.create(board);
    await workflow.addTasks(count);
    return workflow.verified(drain(WORKERS, count, async () => workflow.complete(await workflow.claim())));
  }

  const title = `Claim and complete ${count} tasks, ${WORKERS} workers`;
  return [
    { title: `${title}, one workflow`, target: "", contenders: { ...eachBuild(drainOne), ...graphile } },
    {
      title: `${title}, ${WORKFLOWS} workflows`,
      target: "0.5 × graphile-worker",
      contenders: {
        "Stateboard, with `next`": eachBuild((board) => drainWorkflows(board, count, {})).Stateboard,
        ...eachBuild((board) => drainWorkflows(board, count)),
        ...graphile,
      },
    },
  ];
}
