import { drain, load, range } from "../lib/load.js";
import { startPostgres } from "../lib/postgres.js";
import { Workflow, startStateboard } from "../lib/stateboard.js";

const FIELDS_PER_COMMIT = 100;
const NOTE =
  "The tide turned an hour later than the table said, so the survey starts again at the north quay.";

export default async function contextCost(lab) {
  const board = await startStateboard(lab, await (await startPostgres(lab))());
  const contenders = {};
  for (const fields of [lab.size(10_000), 100]) {
    const workflow = await Workflow.create(board);
    await drain(1, Math.ceil(fields / FIELDS_PER_COMMIT), (batch) => {
      const ops = range(FIELDS_PER_COMMIT).map((index) => ({
        op: "write",
        path: `shared/${batch}/${index}`,
        value: NOTE,
      }));
      return workflow.commit("POST", "/commits", { ops });
    });
    const view = () => board.send("POST", `${workflow.url}/context`, { maxTokens: 2000 });
    contenders[`among ${fields} fields`] = () => load(1, lab.seconds, view);
  }
  return [{ title: "One view of 2,000 tokens", target: "at most 3", figure: "p50", unit: "ms", contenders }];
}
