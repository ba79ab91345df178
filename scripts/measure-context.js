// Reports what context views keep beside the tokens that they save, on recorded multi-agent runs and on XQuAD.
import { join } from "node:path";
import { createServer } from "../dist/index.js";
import { answersShown, poster, readRuns, replay, sharesOf } from "./public-data/context-quality.js";

const BUDGETS = [1000, 2000, 4000, 8000];
const FITS = ["whole", "passages"];

const [traces, xquad] = process.argv.slice(2);
if (!traces) {
  console.error("Usage: node scripts/measure-context.js TRACES_FOLDER [XQUAD_FOLDER]");
  process.exit(2);
}

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);
function printHeading(...cells) {
  console.log();
  printRow(...cells);
  printRow(...cells.map(() => "---"));
}

const server = await createServer();
const post = poster(server);
try {
  const requests = BUDGETS.flatMap((maxTokens) => FITS.map((fit) => ({ maxTokens, fit })));
  const runs = [];
  for (const run of readRuns(traces)) runs.push({ ...run, sums: await replay(post, run, requests) });
  printHeading(
    "Runs",
    "Facts",
    "Budget",
    ...FITS.flatMap((fit) => [`Kept, \`${fit}\``, "Per message", "Fewer tokens"]),
  );
  for (const length of ["long", "short"]) {
    const some = runs.filter((run) => run.length === length);
    for (const budget of some.length > 0 ? BUDGETS : []) {
      const shares = requests.flatMap(({ maxTokens }, index) =>
        maxTokens === budget ? sharesOf(some.map(({ sums }) => sums[index])) : [],
      );
      const figures = shares.flatMap(({ kept, keptPerMessage, saved }) =>
        [kept, keptPerMessage, saved].map(percent),
      );
      printRow(`${some.length} ${length}`, shares[0].needed, budget, ...figures);
    }
  }
  if (xquad) printHeading("XQuAD", ...FITS.map((fit) => `Answer in 1,000 tokens, \`${fit}\``));
  for (const language of xquad ? ["en", "de", "zh"] : []) {
    const file = join(xquad, `xquad.${language}.json`);
    const shares = [];
    for (const fit of FITS) shares.push(percent(await answersShown(post, file, { maxTokens: 1000, fit })));
    printRow(language, ...shares);
  }
} finally {
  await server.close();
}
