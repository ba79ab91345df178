import { setTimeout as sleep } from "node:timers/promises";
import { isolateProject, withDatabase } from "../../dist/start/with-database.js";
import { COMMITS_PER_WORKFLOW, ORIGINALS, fillWithWorkflows } from "../lib/crowd.js";
import { startPostgres, statementTotals } from "../lib/postgres.js";
import { startStateboard, versionedWrites } from "../lib/stateboard.js";

const IDLE_SECONDS = 20;

const isolate = (url, project, noticeSeconds) =>
  withDatabase({ database: { url }, logLevel: "error" }, (database) =>
    isolateProject(database, project, noticeSeconds),
  );

export default async function schemas(lab) {
  const database = await startPostgres(lab, { counting: true });
  async function start(projects) {
    const url = await database();
    for (let n = 0; n < projects; n++) await isolate(url, n === 0 ? "default" : `idle-${n}`, 0);
    return { url, board: await startStateboard(lab, url) };
  }
  async function idle({ url }) {
    const before = await statementTotals(url);
    await sleep(IDLE_SECONDS * 1000);
    return { statements: ((await statementTotals(url)).calls - before.calls) / IDLE_SECONDS };
  }
  async function move(workflows) {
    const { url, board } = await start(0);
    await fillWithWorkflows(board, url, workflows);
    const started = performance.now();
    await isolate(url, "default");
    return { seconds: (performance.now() - started) / 1000 };
  }
  const [projects, workflows] = [lab.size(100), Math.max(ORIGINALS, lab.size(10_000))];
  const [many, one, none] = [await start(projects), await start(1), await start(0)];
  return [
    {
      title: "Statements of an idle server",
      target: "",
      figure: "statements",
      unit: "a second",
      rounds: 1,
      contenders: { [`${projects} isolated projects`]: () => idle(many), none: () => idle(none) },
    },
    ...[1, 32].map((workers) => {
      const shape = { workers, groups: workers, seconds: lab.seconds };
      return {
        title: `Versioned writes, ${workers} at once`,
        target: "",
        contenders: {
          "own schema": () => versionedWrites([one.board], shape),
          "shared schema": () => versionedWrites([none.board], shape),
        },
      };
    }),
    {
      title: "Isolating a project",
      target: "",
      figure: "seconds",
      unit: "s",
      rounds: 1,
      contenders: Object.fromEntries(
        [workflows, ORIGINALS].map((count) => [`${count * COMMITS_PER_WORKFLOW} commits`, () => move(count)]),
      ),
    },
  ];
}
