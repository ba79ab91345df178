import { randomBytes } from "node:crypto";

const WARM_UP_SHARE = 0.2;

export const range = (count) => Array.from({ length: count }, (_, index) => index);
/** 200 bytes, random so that they do not compress away. */
export const value = () => randomBytes(150).toString("base64");
export const VALUE = value();

let names = 0;
export const freshName = () => `n${++names}`;

export function percentile(numbers, share) {
  const sorted = Float64Array.from(numbers).sort();
  const place = (sorted.length - 1) * share;
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below + (above - below) * (place % 1);
}

export function summarise(delays, seconds) {
  if (delays.length === 0) throw new Error("Nothing finished in the time given. Raise --seconds.");
  return { rate: delays.length / seconds, p50: percentile(delays, 0.5), p99: percentile(delays, 0.99) };
}

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/**
 * Each worker repeats `step(worker)` for a warm-up and then for `seconds`. A step that times only a part of itself
 * returns `{ ms }`. `steps` counts the warm-up too, and `byWorker` does not.
 */
export async function load(workers, seconds, step) {
  const from = performance.now() + seconds * 1000 * WARM_UP_SHARE;
  const until = from + seconds * 1000;
  const delays = [];
  const byWorker = range(workers).fill(0);
  let steps = 0;
  await Promise.all(
    range(workers).map(async (worker) => {
      for (let started = performance.now(); started < until; started = performance.now()) {
        const own = await step(worker);
        const ended = performance.now();
        steps++;
        if (ended < from) continue;
        delays.push(own?.ms ?? ended - started);
        byWorker[worker]++;
      }
    }),
  );
  return { ...summarise(delays, (performance.now() - from) / 1000), steps, byWorker };
}

/** Runs `step(index)` `count` times, shared among the workers. */
export async function drain(workers, count, step) {
  const delays = [];
  let next = 0;
  const work = async () => {
    while (next < count) delays.push(await timed(() => step(next++)));
  };
  const ms = await timed(() => Promise.all(range(workers).map(work)));
  return { ...summarise(delays, ms / 1000), steps: count };
}
