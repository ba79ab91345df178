// Watches a server from outside. It reads /proc, so it needs Linux.
import { readFileSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { percentile, timed } from "./load.js";

const PAUSE_MS = 10;
const MS_PER_TICK = 10;

/** The CPU time of the process's main thread. */
export const threadMs = (pid) => parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"), 10) / 1e6;

/** The CPU time of a process, with all its threads and children. */
export function familyMs(pid) {
  let ticks = 0;
  for (const each of readdirSync("/proc").filter(Number)) {
    const fields = statFields(each);
    // The parent's id; then the process's own times, and those of its children that have ended.
    if (Number(each) === pid || fields[1] === pid) for (const time of fields.slice(11, 15)) ticks += time;
  }
  return ticks * MS_PER_TICK;
}

function statFields(pid) {
  try {
    return readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ").map(Number);
  } catch {
    return []; // It has just ended.
  }
}

export const peakMegabytes = (pid) =>
  (/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] * 1024) / 1e6;

/**
 * Repeats `step`, one at a time, while `work` runs, and gives its delays. `mostCpu` is the most CPU time that the
 * server's thread used during one step: a busy machine changes that less than it does a delay.
 */
export async function probe(pid, step, work) {
  const delays = [];
  let [mostCpu, working] = [0, true];
  const repeat = async () => {
    for (; working; await sleep(PAUSE_MS)) {
      const before = threadMs(pid);
      delays.push(await timed(step));
      mostCpu = Math.max(mostCpu, threadMs(pid) - before);
    }
  };
  await Promise.all([repeat(), work().finally(() => (working = false))]);
  const [p50, p99, longest] = [0.5, 0.99, 1].map((share) => percentile(delays, share));
  return { count: delays.length, p50, p99, longest, mostCpu };
}
