import { drain, load } from "../lib/load.js";
import { query, startPostgres } from "../lib/postgres.js";
import { Workflow, startStateboard, steadyClaims, versionedWrites } from "../lib/stateboard.js";

const COMMITS_PER_WORKFLOW = 10;
/** So that the empty database's list is a full page too. */
const PAGE = 20;

async function filledBoard(lab, url, workflows) {
  const board = await startStateboard(lab, url);
  await drain(64, workflows, async () => {
    const workflow = await Workflow.create(board);
    await workflow.addTasks(1);
    while (workflow.commits < COMMITS_PER_WORKFLOW) await workflow.write(workflow.commits % 4);
    await workflow.verify();
  });
  await query(url, "VACUUM ANALYZE");
  return board;
}

export default async function large(lab) {
  const { seconds } = lab;
  const database = await startPostgres(lab);
  const workflows = Math.max(PAGE, lab.size(100_000));
  const full = await filledBoard(lab, await database(), workflows);
  const empty = await filledBoard(lab, await database(), PAGE);
  const work = {
    write: (board) => versionedWrites([board], { workers: 1, groups: 1, seconds }),
    async read(board) {
      const workflow = await Workflow.create(board);
      await workflow.write("a");
      return workflow.verified(load(1, seconds, () => workflow.read("a")));
    },
    claim: (board) => steadyClaims(board, 100, seconds),
    list: (board) => load(1, seconds, () => board.send("GET", `/v1/workflows?limit=${PAGE}`)),
  };
  return Object.entries(work).map(([name, run]) => ({
    title: `One ${name} in a large database`,
    target: "at most 1.5",
    figure: "p50",
    unit: "ms",
    contenders: {
      [`${workflows * COMMITS_PER_WORKFLOW} commits, ${workflows} workflows`]: () => run(full),
      "nearly empty": () => run(empty),
    },
  }));
}
