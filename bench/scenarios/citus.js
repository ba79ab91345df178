import { join } from "node:path";
import { root, run } from "../../scripts/lib/run.js";
import { drain, load } from "../lib/load.js";
import { Workflow, startStateboard, versionedWrites } from "../lib/stateboard.js";

/** Each URL names an empty database: one on a running Citus cluster, and one on plain Postgres of the same build. */
export default async function citus(lab) {
  const { BENCH_CITUS_URL, BENCH_POSTGRES_URL } = process.env;
  if (!BENCH_CITUS_URL || !BENCH_POSTGRES_URL) {
    console.error("citus: left out, since it needs BENCH_CITUS_URL and BENCH_POSTGRES_URL");
    return [];
  }
  const isolate = [join(root, "dist/cli.js"), "projects", "isolate", "default"];
  run(process.execPath, isolate, { env: { DATABASE_URL: BENCH_CITUS_URL }, stdio: ["ignore", 2, 2] });
  const onCitus = await startStateboard(lab, BENCH_CITUS_URL);
  const onPostgres = await startStateboard(lab, BENCH_POSTGRES_URL);
  const { seconds } = lab;

  async function reads(board, workers) {
    const workflow = await Workflow.create(board);
    await workflow.write("a");
    return workflow.verified(load(workers, seconds, () => workflow.read("a")));
  }

  async function claims(board) {
    const [workflow, count] = [await Workflow.create(board), lab.size(1000)];
    await workflow.addTasks(count);
    return workflow.verified(drain(32, count, async () => workflow.complete(await workflow.claim())));
  }

  const writes = (workers) => (board) => versionedWrites([board], { workers, groups: workers, seconds });
  return Object.entries({
    "Versioned writes, 32 connections, 32 workflows": writes(32),
    "Versioned writes, 1 connection": writes(1),
    "Reads of one field, 32 connections": (board) => reads(board, 32),
    "Reads of one field, 1 connection": (board) => reads(board, 1),
    "Claim and complete, 32 workers, one workflow": claims,
    "Create a workflow, 1 connection": (board) => load(1, seconds, () => Workflow.create(board)),
  }).map(([title, work]) => ({
    title,
    target: "",
    contenders: { Citus: () => work(onCitus), Postgres: () => work(onPostgres) },
  }));
}
