// Replays recorded multi-agent runs, and compares the tokens of each speaker's view with the whole transcript so far.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { createServer } from "../dist/index.js";

const BUDGETS = [2000, 4000, 8000];
const LONG_RUN_MESSAGES = 50;

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: node scripts/measure-context.js TRACES_FOLDER");
  process.exit(2);
}

const server = await createServer();

async function post(path, agent, body) {
  const response = await fetch(`${server.url}/v1/workflows${path}`, {
    method: "POST",
    headers: { authorization: `Bearer ${server.adminToken}`, "stateboard-agent": agent },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function replay({ question, history }) {
  const fields = { transcript: { write: ["*"], reducer: "append" } };
  const { id } = await post("", "recorder", { goal: question, fields });
  const count = (text) => countTokens(text, { disallowedSpecial: new Set() });
  const turns = [];
  let transcriptTokens = count(question);
  for (const [earlier, { name, role, content }] of history.entries()) {
    const speaker = name ?? role.split("(")[0].trim();
    for (const maxTokens of BUDGETS) {
      const { tokens, entries } = await post(`/${id}/context`, speaker, { maxTokens, structured: true });
      const shown = entries.filter(({ kind }) => kind === "item");
      const lacksLast = earlier > 0 && shown.at(-1)?.part !== `item ${earlier}`;
      turns.push({
        maxTokens,
        tokens,
        transcriptTokens,
        earlier,
        leftOut: earlier - shown.length,
        lacksLast,
      });
    }
    await post(`/${id}/fields/transcript`, speaker, { value: content });
    transcriptTokens += count(`${speaker}: ${content}\n`);
  }
  return { isLong: history.length >= LONG_RUN_MESSAGES, turns };
}

function row(label, runs, budget) {
  const turns = runs.flatMap((run) => run.turns).filter(({ maxTokens }) => maxTokens === budget);
  const sum = (member) => turns.reduce((total, turn) => total + Number(turn[member]), 0);
  const percent = (share) => `${Math.round(100 * share)}%`;
  const figures = [budget, sum("transcriptTokens"), sum("tokens")].map((figure) =>
    figure.toLocaleString("en"),
  );
  const saved = percent(1 - sum("tokens") / sum("transcriptTokens"));
  const leftOut = percent(sum("leftOut") / sum("earlier"));
  return `| ${runs.length} ${label} | ${figures.join(" | ")} | ${saved} | ${leftOut} | ${sum("lacksLast")} of ${turns.length} |`;
}

try {
  const runs = [];
  for (const file of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".json"))) {
    runs.push(await replay(JSON.parse(readFileSync(join(folder, file), "utf8"))));
  }
  console.log(
    "| Runs | Budget | Transcript tokens | View tokens | Fewer | Earlier messages left out | Turns without the last message |",
  );
  console.log("| --- | --- | --- | --- | --- | --- | --- |");
  for (const [label, isLong] of [
    ["long", true],
    ["short", false],
  ]) {
    for (const budget of BUDGETS)
      console.log(
        row(
          label,
          runs.filter((run) => run.isLong === isLong),
          budget,
        ),
      );
  }
} finally {
  await server.close();
}
