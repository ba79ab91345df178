import pg from "pg";
import { describe, expect, test, vi } from "vitest";
import { onPostgres, useBoard } from "../support/server.js";

const board = useBoard();
const TRIES = 5;

/** The fewest of several tries, since the server's chores can only add to a count. */
async function roundTrips(prepare) {
  const counts = [];
  for (let n = 0; n < TRIES; n++) {
    const request = await prepare(n);
    const query = vi.spyOn(pg.Client.prototype, "query");
    await request().finally(() => {
      counts.push(query.mock.calls.length);
      query.mockRestore();
    });
  }
  return Math.min(...counts);
}

const tasks = (length) => Array.from({ length }, (_, n) => ({ op: "task.create", id: `t${n}` }));

async function working(agent) {
  const ops = tasks(100).map((op) => ({ ...op, assignee: [agent] }));
  const lead = await board.workflow({ ops });
  const [inRun, anywhere] = [lead.as(agent), board.admin.as(agent)];
  const claim = (body) => anywhere.ok.post("/v1/claims", body);
  const first = await claim({});
  return { inRun, claim, first, workflow: first.workflow };
}

describe.runIf(onPostgres)("round trips to Postgres", () => {
  test("creating a workflow", async () => {
    expect(await roundTrips(() => () => board.workflow({ ops: tasks(3) }))).toBe(5);
  });

  test("a write to a new field, a write over it, and a read", async () => {
    const lead = await board.workflow();
    const write = (n) => () =>
      lead.ok.put(`/fields/shared/${n}`, { value: n }, { "idempotency-key": `${Math.random()}` });
    const read = (n) => () => lead.ok.get(`/fields/shared/${n}`);
    expect([await roundTrips(write), await roundTrips(write), await roundTrips(read)]).toEqual([1, 1, 1]);
  });

  test("a claim in a named workflow, a heartbeat and a completion", async () => {
    const { inRun, claim, workflow } = await working("named");
    const afterClaim = (action) => async () => {
      const { task, lease } = await claim({ workflow });
      return () => inRun.ok.post(`/tasks/${task.id}/${action}`, { token: lease.token });
    };
    expect(await roundTrips(() => () => claim({ workflow }))).toBe(1);
    expect([await roundTrips(afterClaim("heartbeat")), await roundTrips(afterClaim("complete"))]).toEqual([
      1, 1,
    ]);
  });

  test("a claim in any workflow", async () => {
    const { claim } = await working("any");
    expect(await roundTrips(() => () => claim({}))).toBe(2);
  });

  test("a claim that finds no task in any workflow", async () => {
    await board.workflow();
    const idle = await board.agent("idle", { project: "empty" });
    expect(await roundTrips(() => () => idle.post("/v1/claims", {}))).toBe(1);
  });

  test("claims that arrive together share their search and their write, and get different tasks", async () => {
    const { claim } = await working("many");
    const claims = [];
    const sixteen = async () =>
      claims.push(...(await Promise.all(Array.from({ length: 16 }, () => claim({})))));
    expect(await roundTrips(() => sixteen)).toBeLessThan(16 * 2);
    expect(new Set(claims.map(({ task }) => task.id)).size).toBe(16 * TRIES);
  });

  test("a context view", async () => {
    const lead = await board.workflow({ ops: [...tasks(3), { op: "write", path: "shared/plan", value: 1 }] });
    expect(await roundTrips(() => () => lead.ok.post("/context", { task: "t0", maxTokens: 1000 }))).toBe(14);
  });
});
