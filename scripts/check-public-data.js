// Runs public test data through a real server: npx tsx scripts/check-public-data.js FOLDER
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createServer } from "../src/server.js";
import { answersShown, poster, readRuns, replay, sharesOf } from "./public-data/context-quality.js";
import { knownMisses } from "./public-data/known-misses.js";
import { suites } from "./public-data/suites.js";

const [folder = ""] = process.argv.slice(2);
const absent = [...Object.keys(suites), "traces", "xquad"].filter((name) => !existsSync(join(folder, name)));
if (absent.length > 0) {
  console.error(`Usage: npx tsx scripts/check-public-data.js FOLDER\nFOLDER lacks: ${absent.join(", ")}`);
  process.exit(2);
}

const server = await createServer();

async function send(method, path, body, headers = {}) {
  const response = await fetch(`${server.url}/v1/workflows${path}`, {
    method,
    body,
    headers: { authorization: `Bearer ${server.adminToken}`, ...headers },
  });
  return { status: response.status, text: await response.text() };
}

async function checkContextViews() {
  const post = poster(server);
  const sums = [];
  for (const run of readRuns(join(folder, "traces")).filter(({ length }) => length === "long"))
    sums.push(...(await replay(post, run, [{ maxTokens: 4000, fit: "passages" }])));
  const { kept, keptPerMessage, saved } = sharesOf(sums);
  const answered = await answersShown(post, join(folder, "xquad/xquad.en.json"), {
    maxTokens: 1000,
    fit: "passages",
  });
  for (const [name, share, least] of [
    ["facts kept per message", keptPerMessage, 0.85],
    ["facts kept of all", kept, 0.85],
    ["tokens saved", saved, 0.8],
    ["answers shown", answered, 0.9],
  ]) {
    console.log(`context, ${name}: ${(100 * share).toFixed(1)}%, of at least ${100 * least}%`);
    if (!(share >= least)) process.exitCode = 1;
  }
}

const seen = new Map();
try {
  for (const [suite, cases] of Object.entries(suites)) {
    let [passed, total] = [0, 0];
    for await (const { name, miss } of cases(join(folder, suite), send)) {
      total++;
      if (miss === undefined) {
        passed++;
        continue;
      }
      const known = knownMisses.find((kind) => kind.name.test(name) && kind.reply.test(miss));
      console.log(known ? `  known miss ${name}: ${known.why}` : `  MISS ${name}: ${miss.slice(0, 300)}`);
      if (known) seen.set(known, (seen.get(known) ?? 0) + 1);
      else process.exitCode = 1;
    }
    console.log(`${suite}: ${passed} of ${total}`);
    if (total === 0) process.exitCode = 1;
  }
  for (const known of knownMisses) {
    if (seen.get(known) === known.count) continue;
    console.log(`Expected ${known.count} misses, not ${seen.get(known) ?? 0}, where ${known.why}`);
    process.exitCode = 1;
  }
  await checkContextViews();
} finally {
  await server.close();
}
