import { setTimeout as sleep } from "node:timers/promises";

/** Far above what a loaded machine needs: only something that is stuck gets this far. */
const PATIENCE_MS = 180_000;

/** Repeats `attempt`, which may throw, until it gives something truthy. */
export async function eventually(what, attempt) {
  const deadline = performance.now() + PATIENCE_MS;
  let cause;
  while (performance.now() < deadline) {
    try {
      const result = await attempt();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    await sleep(25);
  }
  throw new Error(`Waited ${PATIENCE_MS / 1000} s for ${what}.`, { cause });
}
