import { startPostgres } from "../lib/postgres.js";
import { startPythonGraphs } from "../lib/python.js";
import { startStateboard } from "../lib/stateboard.js";

const TARGETS = [
  [1, "0.8"],
  [8, "1"],
];

export default async function langgraphPython(lab) {
  const database = await startPostgres(lab);
  const board = await startStateboard(lab, await database());
  const python = startPythonGraphs(lab, board, await database());
  const steps = lab.size(20);
  // LangGraph's default saves a step while the next one runs.
  return ["async", "sync"].flatMap((durability) =>
    TARGETS.map(([threads, target]) => {
      const work = { threads, steps, durability };
      return {
        title: `Python graph steps, ${threads} at a time, ${steps} a run, durability ${durability}`,
        target,
        contenders: {
          Stateboard: () => python.ours(work),
          PostgresSaver: () => python.peers(work),
        },
      };
    }),
  );
}
