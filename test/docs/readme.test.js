import { mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { freshDatabase } from "../support/databases.js";
import { databaseEnv, finished, projectRoot, spawnProgram, spawnServer } from "../support/process.js";

const REPLY_END = "--- end of reply ---";

/** The README's `bash` blocks. A comment in them is the reply to the command above it, with `…` for what is left out. */
function walkThrough() {
  const readme = readFileSync(join(projectRoot, "README.md"), "utf8");
  const script = [...readme.matchAll(/^```bash\n([^]*?)^```/gm)].map(([, block]) => block).join("\n");
  const replies = [...script.matchAll(/^# (.*)$/gm)].map(([, reply]) => {
    const pieces = reply.split("…").map((piece) => piece.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
    return new RegExp(`^${pieces.join(".*")}\n$`);
  });
  return { script: script.replace(/^# .*$/gm, `echo '${REPLY_END}'`), replies };
}

test.skipIf(process.platform === "win32")(
  "the README's walk-through gives the replies that it shows",
  async () => {
    const { target, drop } = await freshDatabase();
    const cwd = mkdtempSync(join(tmpdir(), "stateboard-readme-"));
    onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
    onTestFinished(drop);
    if (target.dataDir) symlinkSync(target.dataDir, join(cwd, ".stateboard"));
    const server = await spawnServer({ cwd, env: databaseEnv(target) });
    onTestFinished(() => server.kill());

    const { script, replies } = walkThrough();
    const run = await finished(
      spawnProgram("bash", ["-euc", script], { cwd, env: { STATEBOARD_URL: server.url } }),
    );

    expect(run).toMatchObject({ code: 0, stderr: "" });
    expect(replies).toHaveLength(9);
    expect(run.stdout.split(`${REPLY_END}\n`).slice(0, -1)).toEqual(
      replies.map((reply) => expect.stringMatching(reply)),
    );
  },
);
