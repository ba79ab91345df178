import { drain, value } from "../lib/load.js";
import { startPostgres } from "../lib/postgres.js";
import { Workflow, startStateboard } from "../lib/stateboard.js";

export default async function appendCost(lab) {
  const database = await startPostgres(lab);
  const board = await startStateboard(lab, await database());
  const timeAppendsFrom = async (length) => {
    const workflow = await Workflow.create(board);
    const append = () => workflow.append(value());
    await drain(32, length, append);
    return workflow.verified(drain(1, 50, append));
  };
  const onto = (length) => [`onto ${length} items`, () => timeAppendsFrom(length)];
  const contenders = Object.fromEntries([lab.size(10_000), lab.size(100)].map(onto));
  return [{ title: "One append", target: "about 1", figure: "p50", unit: "ms", contenders }];
}
