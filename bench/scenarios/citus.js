import { join } from "node:path";
import { root, run } from "../../scripts/lib/run.js";
import { drainOneWorkflow } from "../lib/claims.js";
import { load } from "../lib/load.js";
import { Workflow, fieldReads, startStateboard, versionedWrites } from "../lib/stateboard.js";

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

  const reads = (workers) => (board) => fieldReads(board, { workers, seconds });
  const writes = (workers) => (board) => versionedWrites([board], { workers, groups: workers, seconds });
  return Object.entries({
    "Versioned writes, 32 connections, 32 workflows": writes(32),
    "Versioned writes, 1 connection": writes(1),
    "Reads of one field, 32 connections": reads(32),
    "Reads of one field, 1 connection": reads(1),
    "Claim and complete, 32 workers, one workflow": (board) => drainOneWorkflow(board, lab.size(1000)),
    "Create a workflow, 1 connection": (board) => load(1, seconds, () => Workflow.create(board)),
  }).map(([title, work]) => ({
    title,
    target: "",
    contenders: { Citus: () => work(onCitus), Postgres: () => work(onPostgres) },
  }));
}
