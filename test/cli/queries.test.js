import { expect, test } from "vitest";
import { run, task } from "../queries/support.js";
import { useBoard } from "../support/server.js";
import { cliOn } from "./in-process.js";

const board = useBoard();
const cli = cliOn(board);

test("times may be relative, a date or exact, and anything else is refused with the forms", async () => {
  board.now = Date.now() - 3 * 86_400_000;
  const workflow = await board.workflow({ ops: [task("a"), task("b", { dependsOn: ["a"] })] });
  await run(board, workflow, "a", { error: { message: "No font" } });
  const count = async (...args) => JSON.parse((await cli(...args, "--json")).stdout).length;
  const found = { "4d": 1, "48h": 0, "30m": 0, today: 0, "2001-01-31": 1, "2001-01-31T00:00:00+01:00": 1 };
  for (const [time, expected] of Object.entries(found)) {
    expect(await count("tasks", "--status", "failed", "--since", time), time).toBe(expected);
    expect(await count("stats", "--until", time), time).toBe(1 - expected);
  }
  expect(await count("workflows", "--paused-by", "neverRunnable", "--search", workflow.id)).toBe(1);
  expect(await count("workflows", "--template", "other", "--template-version", "2")).toBe(0);
  expect(await cli("stats", "--since", "lately")).toMatchObject({
    stderr: expect.stringContaining("Write today, 30m"),
  });
  expect(await cli("tasks", workflow.id, "--since", "today")).toMatchObject({ code: 2, stdout: "" });
});
