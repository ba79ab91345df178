import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { finished, projectRoot, spawnProgram } from "../support/process.js";

function logAndExit(lines, lineBytes) {
  const script = `
    const { openLog } = await import("${pathToFileURL(join(projectRoot, "dist/start/log.js"))}");
    const log = openLog("info");
    for (let line = 0; line < ${lines}; line++) log.logger.info({ line }, "x".repeat(${lineBytes}));
    await log.finish();
    process.exit(0);`;
  const program = spawnProgram(process.execPath, ["--input-type=module", "--eval", script]);
  onTestFinished(() => program.kill("SIGKILL"));
  return program;
}

test("every buffered line is written, in order, before the exit", async () => {
  const { stderr } = await finished(logAndExit(300, 100));
  const lines = stderr
    .trim()
    .split("\n")
    .map((text) => JSON.parse(text).line);
  expect(lines).toEqual(Array.from({ length: 300 }, (_, line) => line));
});

test.each([
  ["stops reading", (stream) => stream.pause()],
  ["has gone", (stream) => stream.destroy()],
])("the process still exits when the log's reader %s", async (_, disturb) => {
  const { child } = logAndExit(2000, 10_000);
  disturb(child.stderr);
  expect(await once(child, "exit")).toEqual([0, null]);
});
