import { expect, test } from "vitest";
import { useBoard } from "../support/server.js";

const board = useBoard();

test("tasks and artifacts are readable in plain SQL", async () => {
  const lead = await board.workflow();
  await lead.ok.post("/tasks", { id: "t", title: "Write" });
  const { token } = (await lead.ok.post("/tasks/t/claim")).lease;
  await lead.ok.post("/tasks/t/complete", { token, result: { pages: 2 } });
  await lead.ok.put("/artifacts/report", "bytes");
  const [tasks, artifacts] = await board.sql(async (session) => [
    await session.query("SELECT id, title, status, holder, attempt, result FROM tasks"),
    await session.query("SELECT name, version, size, producer, stale FROM artifacts"),
  ]);
  expect(tasks).toEqual([
    { id: "t", title: '"Write"', status: "completed", holder: null, attempt: 1, result: '{"pages":2}' },
  ]);
  expect(artifacts).toEqual([{ name: "report", version: 5, size: 5, producer: "lead", stale: false }]);
});
