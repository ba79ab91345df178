import { expect, test } from "vitest";
import { callerWith } from "../support/http.js";
import { refused, useBoard } from "../support/server.js";
import { creating, withTasks } from "./support.js";

const board = useBoard();

test("40 workers on two servers drain 1,000 tasks while some die", { timeout: 300_000 }, async () => {
  const tasks = Array.from({ length: 1000 }, (_, n) => ({
    id: `t${n}`,
    dependsOn: n >= 900 ? [`t${n - 900}`] : [],
  }));
  const { lead } = await withTasks(board, [], { fields: { done: { write: ["*"], reducer: "append" } } });
  for (let n = 0; n < tasks.length; n += 100)
    await lead.ok.post("/commits", { ops: creating(tasks.slice(n, n + 100)) });
  const servers = [board.server, await board.secondServer()];
  const lateWrites = [];

  async function work(n) {
    const worker = callerWith(servers[n % 2]).as(`worker_${n}`);
    for (let reply; (reply = await worker.post("/v1/claims")).status !== 204;) {
      expect(reply.status).toBe(200);
      const { task, lease } = reply.body;
      const complete = (value) =>
        worker.in(lead.id).post(`/tasks/${task.id}/complete`, {
          token: lease.token,
          ops: [{ op: "write", path: "done", value }],
        });
      if (task.attempt === 1 && task.id.endsWith("7")) lateWrites.push(() => complete("late"));
      else expect((await complete(task.id)).status).toBe(200);
    }
  }
  const late = [];
  for (let round = 0; round < 3; round++) {
    // Those who died in the last round come back while others redo their tasks.
    const revived = Promise.all(lateWrites.splice(0).map((write) => write()));
    await Promise.all(Array.from({ length: 40 }, (_, n) => work(n)));
    late.push(...(await revived));
    board.advance(61);
  }

  expect(late).toMatchObject(Array(100).fill(refused(409, "lease_lost")));
  expect((await lead.ok.get("/fields/done")).value.sort()).toEqual(tasks.map(({ id }) => id).sort());
  expect(await lead.ok.get("")).toMatchObject({ progress: { completed: 1000 }, steps: 1100 });
  expect((await lead.ok.get("/audit/verify")).ok).toBe(true);
});
