import { expect, test } from "vitest";
import { useBoard } from "../support/server.js";
import { cliOn } from "./in-process.js";

const board = useBoard();
const cli = cliOn(board);

test("an option with one value is refused twice, unless 0.1.0 let the last win", async () => {
  await board.workflow({ id: "kept", labels: ["b"] });
  for (const [option, ...command] of [
    ["--label", "purge", "--yes"],
    ["--label", "tasks"],
    ["--label", "stats"],
    ["--template", "workflows", "create"],
  ])
    expect(await cli(...command, option, "a", `${option}=b`)).toEqual({
      code: 2,
      stdout: "",
      stderr: `stateboard: ${option} takes one value here. Give it only once.\n`,
    });
  const lastWins = await cli("workflows", "--status", "failed", "--status", "running", "--token", "wrong");
  expect(lastWins.stdout).toContain("kept");
});

test("a filter that matches nothing says so", async () => {
  const said = async (...args) => {
    const { code, stdout, stderr } = await cli(...args);
    expect(code).toBe(0);
    return stdout + stderr;
  };
  expect(await said("workflows", "--label", "none")).toBe("No workflows match.\n");
  expect(await said("workflows", "--status", "failed", "--since", "today")).toContain(
    "--paused-by neverRunnable",
  );
  expect(await said("purge", "--label", "none")).toContain("No workflow matches");
  expect(await said("purge", "--label", "none", "--yes")).toContain("Nothing was purged.");
});

test("a time's + needs no encoding", async () => {
  await board.workflow({ id: "timed" });
  const { createdAt } = await board.admin.ok.get("/v1/workflows/timed");
  const found = async (zone) =>
    (await board.admin.ok.get(`/v1/workflows?search=timed&since=${createdAt.replace("Z", zone)}`)).items
      .length;
  expect([await found("+01:00"), await found("-01:00")]).toEqual([1, 0]);
});
