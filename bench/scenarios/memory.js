import { execFileSync } from "node:child_process";
import { WORKFLOWS, drainWorkflows } from "../lib/claims.js";
import { percentile } from "../lib/load.js";
import { startPostgres } from "../lib/postgres.js";
import { measured } from "../lib/report.js";
import { startStateboard, versionedWrites } from "../lib/stateboard.js";

const SOAK_SECONDS = 600;

export default async function memory(lab) {
  const database = await startPostgres(lab);
  const board = await startStateboard(lab, await database());
  const seconds = lab.size(SOAK_SECONDS);
  const resident = [];
  const measure = () =>
    resident.push((Number(execFileSync("ps", ["-o", "rss=", "-p", String(board.pid)])) * 1024) / 1e6);
  const timer = setInterval(measure, (seconds * 1000) / 100);
  lab.defer(() => clearInterval(timer));
  // Each run takes new workflows, so that a cache without a bound would show.
  for (const until = Date.now() + seconds * 1000; Date.now() < until;) {
    await versionedWrites([board], { workers: 32, groups: 32, seconds: lab.seconds });
    await drainWorkflows(board, WORKFLOWS * lab.size(150), {});
  }
  clearInterval(timer);

  const quarter = (index) =>
    percentile(resident.slice((resident.length * index) / 4, (resident.length * (index + 1)) / 4), 0.5);
  return [
    measured("Resident memory under load", "under 250 MB", "MB", { peak: Math.max(...resident) }),
    measured(`Resident memory over ${seconds} s`, "flat", "MB", {
      "last quarter": quarter(3),
      "second quarter": quarter(1),
    }),
  ];
}
