import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { listProjects } from "../../src/store/schemas/projects.js";
import { citusWorkers, query } from "../support/citus.js";
import { withDatabase } from "../support/databases.js";

if (citusWorkers.length < 2)
  throw new Error("Set TEST_DATABASE_URL and TEST_CITUS_WORKERS: see docs/citus.md.");

export async function nodeOf(board, project = "default") {
  const projects = await withDatabase(board.database.target, listProjects);
  return projects.find((each) => each.project === project).node;
}

/** To another worker, unless one is named. */
export async function move(board, project = "default", to = undefined) {
  const from = await nodeOf(board, project);
  to ??= citusWorkers.find((node) => node !== from);
  if (to === from) return;
  const values = [`project_${project}`, ...to.split(":")];
  await query(board.database.directUrl, "SELECT citus_schema_move($1, $2::text, $3::int)", values);
  expect(await nodeOf(board, project)).toBe(to);
}

/** Repeats each step until `stop()`. `replies` gets each reply's status, with when it was asked for and how long it took. */
export function keepBusy(steps) {
  const replies = [];
  let stopped = false;
  const loops = steps.map(async (step) => {
    while (!stopped) {
      const at = performance.now();
      const { status } = await step();
      replies.push({ status, at, ms: performance.now() - at });
      if (status === 503) await sleep(100);
    }
  });
  const ended = Promise.all(loops).finally(() => (stopped = true));
  return {
    replies,
    statuses: () => [...new Set(replies.map(({ status }) => status))].sort(),
    longestMs: () => Math.round(replies.reduce((most, { ms }) => Math.max(most, ms), 0)),
    async untilMore(count) {
      const succeeded = () => replies.filter(({ status }) => status < 300).length;
      const wanted = succeeded() + count;
      await Promise.race([ended, expect.poll(succeeded).toBeGreaterThanOrEqual(wanted)]);
    },
    stop() {
      stopped = true;
      return ended;
    },
  };
}

/** Writers of a workflow each, which never retry. Every other commit also raises an event. */
export async function startWriters(caller, count) {
  const writers = [];
  for (let n = 0; n < count; n++) {
    const { id } = await caller.ok.post("/v1/workflows", {
      fields: { log: { write: ["*"], reducer: "append" } },
    });
    writers.push({ workflow: caller.in(id), sent: 0, acknowledged: [], unknown: [] });
  }
  const write = async (writer) => {
    const value = writer.sent++;
    const ops = [
      { op: "write", path: "log", value },
      ...(value % 2 ? [{ op: "task.create", id: `t${value}` }] : []),
    ];
    const reply = await writer.workflow.post("/commits", { ops });
    if (reply.status < 300) writer.acknowledged.push(value);
    else if (reply.body.outcomeUnknown) writer.unknown.push(value);
    return reply;
  };
  return {
    ...keepBusy(writers.map((writer) => () => write(writer))),
    workflows: writers.map(({ workflow }) => workflow),
    /** Each acknowledged commit is there once, in order, and no refused one is. */
    async check() {
      for (const { workflow, acknowledged, unknown } of writers) {
        const { value } = await workflow.ok.get("/fields/log");
        expect(value.filter((item) => !unknown.includes(item))).toEqual(acknowledged);
        expect(new Set(value).size).toBe(value.length);
        expect(await workflow.ok.get("/audit/verify")).toMatchObject({ ok: true, seq: value.length + 1 });
      }
    },
  };
}
