import { exec } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { isolateProject } from "../../src/store/schemas/projects.js";
import { citusWorkers } from "../support/citus.js";
import { withDatabase } from "../support/databases.js";
import { startBoard } from "../support/server.js";
import { keepBusy, move, startWriters } from "./support.js";

/** Long enough for every timeout to pass. */
const DOWN_MS = 15_000;

/** TEST_CITUS_CONTROL is a command for the last worker, in which `{}` stands for kill, start, pause or unpause. */
const control = (action) => promisify(exec)(process.env.TEST_CITUS_CONTROL.replace("{}", action));

test.each([
  ["kill", "start"],
  ["pause", "unpause"],
])("after a %s of one worker, its projects get 503 and recover, and others go on", async (stop, resume) => {
  const board = await startBoard();
  onTestFinished(() => board.close());
  // Together the three on the last worker could take every connection.
  const places = {
    up: citusWorkers[0],
    a: citusWorkers.at(-1),
    b: citusWorkers.at(-1),
    c: citusWorkers.at(-1),
  };
  for (const [project, node] of Object.entries(places)) {
    await withDatabase(board.database.target, (database) => isolateProject(database, project, 0));
    await move(board, project, node);
  }
  await board.server.sweep();
  const start = async (project) => startWriters(await board.agent("lead", { project }), 4);
  const going = await Promise.all(["up", "shared"].map(start));
  const stopped = await Promise.all(["a", "b", "c"].map(start));
  const reads = keepBusy(
    stopped.map(
      ({ workflows }) =>
        () =>
          workflows[0].get("/tasks"),
    ),
  );
  const all = [...going, ...stopped];
  await Promise.all(all.map((writers) => writers.untilMore(50)));

  await control(stop);
  const stoppedAt = performance.now();
  let resumedAt;
  try {
    await sleep(DOWN_MS);
    await Promise.all(going.map((writers) => writers.untilMore(50)));
    const fresh = await board.secondServer();
    expect((await board.admin.via(fresh).get("/readyz")).status).toBe(200);
    await going[0].workflows[0].via(fresh).ok.get();
    expect((await stopped[0].workflows[0].via(fresh).get()).status).toBe(503);
  } finally {
    resumedAt = performance.now();
    await control(resume);
  }
  await Promise.all(stopped.map((writers) => writers.untilMore(50)));
  await Promise.all([reads, ...all].map((each) => each.stop()));

  const replies = [reads, ...stopped].flatMap((each) => each.replies);
  const longest = (some) => Math.round(Math.max(...some.map(({ ms }) => ms)));
  const refused = replies.filter(({ status }) => status === 503);
  const later = refused.filter(({ at }) => at > stoppedAt + DOWN_MS / 2 && at < stoppedAt + DOWN_MS);
  const back = replies.filter(({ status, at }) => status < 300 && at > stoppedAt + DOWN_MS);
  console.log(`${stop}:`, {
    longest503Ms: longest(refused),
    longestLater503Ms: longest(later),
    backAfterMs: Math.round(Math.min(...back.map(({ at, ms }) => at + ms)) - resumedAt),
    othersLongestMs: going.map((writers) => writers.longestMs()),
  });
  for (const writers of going) expect(writers.statuses()).toEqual([201]);
  for (const writers of stopped) expect(writers.statuses()).toEqual([201, 503]);
  expect(reads.statuses()).toEqual([200, 503]);
  for (const writers of all) await writers.check();
});
