import { existsSync } from "node:fs";
import { cp, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { finished } from "../support/process.js";
import {
  emptyDirectory,
  expectWorkingServer,
  freshClone,
  serveAsUser,
  startAsUser,
  succeed,
} from "./support.js";

/** Replays each stage's COPY and npm steps in a folder that stands for /app, and returns the last one. */
async function replayStages(dockerfile, context) {
  const allowed = (await readFile(join(context, ".dockerignore"), "utf8")).split("\n");
  const stages = [];
  for (const line of dockerfile.split("\n")) {
    const [instruction, ...words] = line.split(" ");
    const stage = stages.at(-1);
    if (instruction === "FROM") {
      stages.push(await emptyDirectory());
    } else if (instruction === "RUN" && words[0] === "npm") {
      await succeed(stage, ["sh", "-c", words.join(" ")]);
    } else if (instruction === "COPY" && words[0] === "--from=build") {
      const source = join(stages[0], relative("/app", words[1]));
      await cp(source, join(stage, words[2]), { recursive: true, verbatimSymlinks: true });
    } else if (instruction === "COPY") {
      const target = words.pop();
      for (const source of words) {
        expect(allowed).toContain(`!${source}`);
        await cp(join(context, source), join(stage, target === "./" ? source : target), { recursive: true });
      }
    }
  }
  return stages.at(-1);
}

test("the Dockerfile's steps give a server that passes its health check without build tools", async () => {
  const context = await freshClone();
  const dockerfile = await readFile(join(context, "Dockerfile"), "utf8");
  const image = await replayStages(dockerfile, context);
  expect(existsSync(join(image, "node_modules", "vitest"))).toBe(false);

  const server = await serveAsUser(image, [join(image, "dist", "cli.js"), "serve"], {
    NODE_ENV: "production",
  });
  await expectWorkingServer(server);

  const healthCheck = JSON.parse(/^HEALTHCHECK[^]*?CMD (.*)$/m.exec(dockerfile)[1]);
  const checkHealth = () => finished(startAsUser(image, healthCheck, { PORT: new URL(server.url).port }));
  expect((await checkHealth()).code).toBe(0);
  await server.kill();
  expect((await checkHealth()).code).toBe(1);
});
