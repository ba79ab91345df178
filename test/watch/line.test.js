import { setImmediate as settle } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { Line } from "../../src/store/feed/line.js";

const forever = () => new AbortController().signal;

test("a change during an attempt is not lost", async () => {
  const line = new Line({ firstWave: 1, widestWave: 1 });
  const attempt = vi
    .fn()
    .mockImplementationOnce(async () => line.wake())
    .mockResolvedValue("found");
  expect(await line.wait(attempt, forever())).toBe("found");
});

test("one new entry wakes one of a hundred waiters", async () => {
  const entries = [];
  const line = new Line({ firstWave: 1, widestWave: 32, isHopeless: async () => entries.length === 0 });
  const attempt = vi.fn(async () => entries.pop());
  const waits = Array.from({ length: 100 }, () => line.wait(attempt, forever()));
  await settle();
  entries.push("task");
  line.wake();
  expect(await Promise.race(waits)).toBe("task");
  await settle();
  expect(attempt).toHaveBeenCalledTimes(101);
});

test("a miss spares the waiters that are alike, and no others", async () => {
  const line = new Line({ firstWave: 1, widestWave: 32 });
  const miss = vi.fn(async () => undefined);
  for (let n = 0; n < 50; n++) void line.wait(miss, forever(), "writers");
  const reader = line.wait(vi.fn().mockResolvedValueOnce().mockResolvedValue("task"), forever(), "readers");
  await settle();
  line.wake();
  expect(await reader).toBe("task");
  expect(miss).toHaveBeenCalledTimes(51);
});

test("what an attempt takes as the time runs out is still handed over", async () => {
  const until = new AbortController();
  const attempt = async () => {
    await settle();
    until.abort();
    return "task";
  };
  expect(await new Line({ firstWave: 1, widestWave: 1 }).wait(attempt, until.signal)).toBe("task");
});
