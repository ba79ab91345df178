import { WORKERS, WORKFLOWS, drainOneWorkflow, drainWorkflows, startGraphile } from "../lib/claims.js";
import { startPostgres } from "../lib/postgres.js";
import { startBuilds } from "../lib/stateboard.js";

export default async function claims(lab) {
  const database = await startPostgres(lab);
  const eachBuild = await startBuilds(lab, database);
  const count = WORKFLOWS * lab.size(150);
  const graphile = { "graphile-worker": await startGraphile(lab, await database(), count) };

  const title = `Claim and complete ${count} tasks, ${WORKERS} workers`;
  return [
    {
      title: `${title}, one workflow`,
      target: "",
      contenders: { ...eachBuild((board) => drainOneWorkflow(board, count)), ...graphile },
    },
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
