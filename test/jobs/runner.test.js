import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { openDatabase } from "../../src/store/database/index.js";
import { JobRunner, addJobs } from "../../src/store/jobs.js";
import { freshDatabase, silentLog } from "../support/databases.js";

let fresh, database;
let now = 0;
beforeAll(async () => {
  fresh = await freshDatabase();
  database = await openDatabase(fresh.target, silentLog);
});
afterEach(() => database.query("DELETE FROM jobs"));
afterAll(async () => {
  await database.close();
  await fresh.drop();
});

const jobsOf = (keys) => keys.map((key) => ({ kind: "test", key, input: { key } }));
const waiting = () => database.query("SELECT key, failures FROM jobs ORDER BY id");
/** As a server that died a minute ago left them. */
const add = (...keys) => addJobs(database, "p", jobsOf(keys), now - 60_000);

function runnerOf(handler) {
  const runner = new JobRunner(database, () => now, silentLog, { moving: [] });
  runner.handlers.set("test", async (_project, input) => handler(input));
  return runner;
}

async function runAfter(seconds, ...runners) {
  now += seconds * 1000;
  await Promise.all(runners.map((runner) => runner.pass().then(() => runner.idle())));
}

test("a job is stored only with its transaction, and once for its key", async () => {
  const failing = database.transaction(async (session) => {
    await addJobs(session, "p", jobsOf(["lost"]), now);
    throw new Error("rolled back");
  });
  await expect(failing).rejects.toThrow("rolled back");
  expect([await add("a"), await add("a", "b")]).toEqual([1, 1]);
  expect(await waiting()).toMatchObject([{ key: "a" }, { key: "b" }]);
});

test("two runners share the jobs, and run each once", async () => {
  const keys = Array.from({ length: 40 }, (_, n) => `job-${n}`);
  await add(...keys);
  const ran = [[], []];
  let release;
  const bothHaveJobs = new Promise((resolve) => (release = resolve));
  const runners = ran.map((own) =>
    runnerOf(({ key }) => {
      own.push(key);
      if (ran.every(({ length }) => length > 0)) release();
      return bothHaveJobs;
    }),
  );
  await runAfter(0, ...runners);
  expect(ran.flat().sort()).toEqual(keys.sort());
  for (const own of ran) expect(own.length).toBeGreaterThan(0);
  expect(await waiting()).toEqual([]);
});

test("a failing job backs off, goes on from its last step, and delays no other", async () => {
  await add("bad", "good");
  const steps = [];
  let broken = true;
  const runner = runnerOf(({ key, step = 1 }) => {
    if (key === "good") return undefined;
    steps.push(step);
    if (step === 1) return { key, step: 2 };
    if (broken) throw new Error("broken");
  });
  for (const [seconds, failures] of [
    [0, 1],
    [0.9, 1],
    [0.1, 2],
    [1.9, 2],
    [0.1, 3],
  ]) {
    await runAfter(seconds, runner);
    expect(await waiting()).toEqual([{ key: "bad", failures }]);
  }
  broken = false;
  await runAfter(4, runner);
  expect(steps).toEqual([1, 2, 2, 2, 2]);
  expect(await waiting()).toEqual([]);
});

test("a slow job delays no other, and is taken over only when its lease is not renewed", async () => {
  await add("slow", "quick");
  let finish;
  const slow = new Promise((resolve) => (finish = resolve));
  const first = runnerOf(({ key }) => (key === "slow" ? slow : undefined));
  const takeOver = vi.fn();
  const second = runnerOf(takeOver);
  await first.pass();
  await expect.poll(waiting).toMatchObject([{ key: "slow" }]);
  now += 4000;
  await first.pass();
  const stopped = first.stop();
  await runAfter(4, second);
  expect(takeOver).not.toHaveBeenCalled();
  await runAfter(1, second);
  expect(takeOver.mock.calls).toEqual([[{ key: "slow" }]]);
  finish();
  await stopped;
});

test("a job of an unknown kind is left for a server that knows it", async () => {
  await addJobs(database, "p", [{ kind: "newer", key: "a", input: {} }], now);
  await runAfter(60, runnerOf(vi.fn()));
  expect(await waiting()).toEqual([{ key: "a", failures: 0 }]);
});
