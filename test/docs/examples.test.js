import { readFileSync } from "node:fs";
import { join } from "node:path";
import { transform } from "esbuild";
import { expect, test } from "vitest";
import { finished, projectRoot, spawnProgram } from "../support/process.js";
import { ADMIN_TOKEN, useBoard } from "../support/server.js";

const board = useBoard();

test.each(["docs/client.md", "docs/langgraph.md"])(
  "the opening example of %s prints what its last comment shows",
  async (page) => {
    const [, example] = /^```ts\n([^]*?)^```/m.exec(readFileSync(join(projectRoot, page), "utf8"));
    const [, printed] = /\/\/ (.*\n)$/.exec(example);
    const { code } = await transform(example, { loader: "ts" });
    const env = { STATEBOARD_URL: board.url, STATEBOARD_TOKEN: ADMIN_TOKEN };
    // In its own folder, the package can be imported by its name.
    const program = spawnProgram(process.execPath, ["--input-type=module", "--eval", code], {
      cwd: projectRoot,
      env,
    });
    expect(await finished(program)).toMatchObject({ code: 0, stdout: printed, stderr: "" });
  },
);
