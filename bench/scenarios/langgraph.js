import { RUNS, STEPS, graphSteps, saverFor } from "../lib/graph-steps.js";
import { openCheckpointer } from "../lib/langgraph.js";
import { startPostgres } from "../lib/postgres.js";
import { startBuilds } from "../lib/stateboard.js";

const TARGETS = [
  [1, "0.8"],
  [8, "1"],
];

export default async function langgraph(lab) {
  const database = await startPostgres(lab);
  const onEachBuild = await startBuilds(lab, database);
  const peer = await openCheckpointer(lab, await database());
  const steps = lab.size(STEPS);
  // LangGraph's default saves a step while the next one runs.
  return ["async", "sync"].flatMap((durability) =>
    TARGETS.map(([threads, target]) => {
      const work = { threads, steps, durability, seconds: lab.seconds };
      return {
        title: `Graph steps, ${threads} at a time, ${RUNS} runs of ${steps} a thread, durability ${durability}`,
        target,
        contenders: {
          ...onEachBuild(async (board) => graphSteps(await saverFor(board), work)),
          PostgresSaver: () => graphSteps(peer, work),
        },
      };
    }),
  );
}
