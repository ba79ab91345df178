import { describe, expect, test } from "vitest";
import { refused, useBoard } from "../support/server.js";
import { withTasks } from "./support.js";

const board = useBoard();
const poll = (agent, body, headers) => board.admin.as(agent).post("/v1/claims", body, headers);

async function drain(agent, body) {
  const ids = [];
  for (let reply; (reply = await poll(agent, body)).status === 200;) ids.push(reply.body.task.id);
  return ids;
}

describe("POST /v1/claims", () => {
  test("gives the agent's own tasks by priority, then by age, across workflows", async () => {
    const agents = { "ada*": { roles: ["maths"] }, bob: {} };
    await withTasks(
      board,
      [
        { id: "z", assignee: ["role:maths"] },
        { id: "y" },
        { id: "bobs", assignee: ["bob"], priority: 9 },
        { id: "first", assignee: ["ad*"], priority: 5 },
      ],
      { agents },
    );
    await withTasks(
      board,
      [
        { id: "second", assignee: ["ada"], priority: 3 },
        { id: "last", priority: -1 },
      ],
      { agents },
    );
    await withTasks(board, [{ id: "foreign", priority: 9 }], { agents: {} });
    expect(await drain("ada")).toEqual(["first", "second", "z", "y", "last"]);
  });

  test("a server that remembers tasks as ready gives none out once another has", async () => {
    const { lead } = await withTasks(
      board,
      ["a", "b", "c", "d", "e", "f"].map((id) => ({ id })),
    );
    const other = lead.via(await board.secondServer());
    const claimNext = async (caller, length) => {
      const ops = Array.from({ length }, () => ({ op: "task.claimNext" }));
      return (await caller.ok.post("/commits", { ops })).results.map(({ task }) => task.id);
    };
    expect(await claimNext(other, 1)).toEqual(["a"]);
    expect(await claimNext(lead, 3)).toEqual(["b", "c", "d"]);
    expect(await claimNext(other, 2)).toEqual(["e", "f"]);
  });

  test("finds work behind many workflows that are not the agent's", async () => {
    await Promise.all(
      Array.from({ length: 20 }, () =>
        withTasks(board, [{ id: "no", assignee: ["role:r"], priority: 1 }], { agents: { cy: {} } }),
      ),
    );
    await withTasks(board, [{ id: "yes" }], { agents: { cy: {} } });
    expect(await drain("cy")).toEqual(["yes"]);
  });

  test("32 workers at once get 32 different tasks, and losers leave no refusals", async () => {
    const { lead } = await withTasks(
      board,
      Array.from({ length: 32 }, (_, n) => ({ id: `t${n}` })),
      { agents: { "w*": {} } },
    );
    const replies = await Promise.all(
      Array.from({ length: 40 }, (_, n) => poll(`w${n}`, { workflow: lead.id, leaseSeconds: 9999 })),
    );
    expect(new Set(replies.flatMap(({ body }) => body?.task.id ?? [])).size).toBe(32);
    expect(replies.filter(({ status }) => status === 204)).toHaveLength(8);
    expect(await lead.all("/refusals")).toEqual([]);
  });

  test("claims as one of `agents`, if the token may act as it", async () => {
    const { lead } = await withTasks(board, [{ id: "a", assignee: ["pool_b"] }]);
    const pool = await board.agent("pool", { actAs: ["pool_*"] });
    expect(await pool.post("/v1/claims", { agents: ["lead"] })).toMatchObject(refused(403, "forbidden"));
    expect(await pool.ok.post("/v1/claims", { agents: ["pool_a", "pool_b"] })).toMatchObject({
      workflow: lead.id,
      agent: "pool_b",
      task: { holder: "pool_b" },
    });
    expect(await pool.post("/v1/claims", { workflow: "nowhere" })).toMatchObject(refused(404, "not_found"));
  });

  test("keeps a token to its workflow", async () => {
    await withTasks(board, [{ id: "outside", assignee: ["dee"] }]);
    const { lead } = await withTasks(board, []);
    expect((await (await board.agent("dee", { workflow: lead.id })).post("/v1/claims")).status).toBe(204);
  });

  test("a retry gets the same claim, and an empty poll does not use up its key", async () => {
    const retry = () => poll("eve", {}, { "idempotency-key": "k" });
    expect((await retry()).status).toBe(204);
    await withTasks(board, [{ id: "a", assignee: ["eve"] }]);
    const first = await retry();
    expect(first.status).toBe(200);
    expect((await retry()).body).toEqual(first.body);
  });

  test("duplicates in flight claim once, whichever of `agents` each would choose", async () => {
    const agents = ["ida", "jo", "kit"];
    const spec = { agents: Object.fromEntries(agents.map((agent) => [agent, {}])) };
    const boards = await Promise.all(
      agents.map((agent) => withTasks(board, [{ id: "a", assignee: [agent] }], spec)),
    );
    const pool = await board.agent("pool", { actAs: agents });
    const servers = [board.server, await board.secondServer()];
    const replies = await Promise.all(
      Array.from({ length: 12 }, (_, n) =>
        pool.via(servers[n % 2]).ok.post("/v1/claims", { agents }, { "idempotency-key": "once" }),
      ),
    );
    expect(replies).toEqual(Array(12).fill(replies[0]));
    const statuses = await Promise.all(boards.map(async ({ task }) => (await task("a")).status));
    expect(statuses.sort()).toEqual(["ready", "ready", "running"]);
  });

  test("two long polls with one key both get the only task", async () => {
    const wait = () => poll("lee", { waitSeconds: 3 }, { "idempotency-key": "twice" });
    const waiting = [wait(), wait()];
    await withTasks(board, [{ id: "a", assignee: ["lee"] }]);
    const replies = await Promise.all(waiting);
    // On a slow machine a wait may end before the task exists.
    const [first, second] = await Promise.all(replies.map((reply) => (reply.body ? reply : wait())));
    expect(first.status).toBe(200);
    expect(second.body).toEqual(first.body);
  });

  test("takes no receipt, since it could not be checked", async () => {
    expect(await poll("max", { receipt: "r" })).toMatchObject(refused(400, "invalid_request"));
  });

  test("hands out a task whose lease has just expired", async () => {
    await withTasks(board, [{ id: "a", assignee: ["fay"] }]);
    await poll("fay", { leaseSeconds: 1 });
    board.advance(1);
    expect((await poll("fay")).body.task.attempt).toBe(2);
  });

  test.each([
    ["any workflow", false],
    ["one workflow", true],
  ])("a long poll on %s wakes when it is resumed", async (_name, named) => {
    const { lead } = await withTasks(board, [{ id: "a", assignee: ["gus"] }]);
    await lead.ok.post("/status", { status: "paused" });
    const body = { workflow: named ? lead.id : undefined };
    const waiting = poll("gus", { ...body, waitSeconds: 25 });
    expect((await poll("gus", { ...body, waitSeconds: 0.1 })).status).toBe(204);
    await lead.via(await board.secondServer()).ok.post("/status", { status: "running" });
    expect((await waiting).body).toMatchObject({ workflow: lead.id, task: { id: "a" } });
  });
});
