import { startPostgres } from "../lib/postgres.js";
import { startStateboard, steadyClaims } from "../lib/stateboard.js";

export default async function claimCost(lab) {
  const database = await startPostgres(lab);
  const board = await startStateboard(lab, await database());
  const among = (tasks) => [`among ${tasks} tasks`, () => steadyClaims(board, tasks, lab.seconds)];
  const contenders = Object.fromEntries([lab.size(10_000), lab.size(100)].map(among));
  return [{ title: "One claim", target: "at most 2", figure: "p50", unit: "ms", contenders }];
}
