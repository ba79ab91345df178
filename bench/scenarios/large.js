import { COMMITS_PER_WORKFLOW, ORIGINALS, fillWithWorkflows } from "../lib/crowd.js";
import { load } from "../lib/load.js";
import { pagesByList } from "../lib/plans.js";
import { startPostgres } from "../lib/postgres.js";
import { Workflow, startStateboard, steadyClaims, versionedWrites } from "../lib/stateboard.js";

async function filled(lab, url, workflows) {
  const board = await startStateboard(lab, url);
  const [workflow] = await fillWithWorkflows(board, url, workflows);
  return { board, url, workflow };
}

export default async function large(lab) {
  const { seconds } = lab;
  const database = await startPostgres(lab, { counting: true });
  const workflows = Math.max(ORIGINALS, lab.size(100_000));
  const full = await filled(lab, await database(), workflows);
  const small = await filled(lab, await database(), ORIGINALS);
  const compare = (measure) => ({
    [`${workflows * COMMITS_PER_WORKFLOW} commits, ${workflows} workflows`]: () => measure(full),
    [`${ORIGINALS} workflows`]: () => measure(small),
  });
  const work = {
    write: ({ board }) => versionedWrites([board], { workers: 1, groups: 1, seconds }),
    async read({ board }) {
      const workflow = await Workflow.create(board);
      await workflow.write("a");
      return workflow.verified(load(1, seconds, () => workflow.read("a")));
    },
    claim: ({ board }) => steadyClaims(board, 100, seconds),
    list: ({ board }) => load(1, seconds, () => board.send("GET", "/v1/workflows?limit=20")),
  };
  const timings = Object.entries(work).map(([name, measure]) => ({
    title: `One ${name} in a large database`,
    target: "at most 1.5",
    figure: "p50",
    unit: "ms",
    contenders: compare(measure),
  }));
  for (const each of [full, small]) each.pages = await pagesByList(each);
  const plans = Object.keys(full.pages).map((name) => ({
    title: `Pages for ${name}`,
    target: "no scan",
    figure: "pages",
    unit: "pages",
    rounds: 1,
    contenders: compare(({ pages }) => ({ pages: pages[name] })),
  }));
  return [...timings, ...plans];
}
